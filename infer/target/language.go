package target

import (
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// CheckLanguage reports the syntax that the records' release cannot read, for a program that need not
// be a backend. Without any of LLVM's headers that is the newest release. With only a part of an older
// release's headers, nothing tells which, and all syntax passes.
func CheckLanguage(set *records.Set) []*diag.Diagnostic {
	switch {
	case set.Class("PatFrag") != nil && set.Def("PHI") != nil:
		return ReleaseOf(set).checkConstructs(set)
	case set.Def("iPTR") != nil && set.Class("ValueType").HasField("Value"):
		return nil
	case set.Class("Intrinsic") != nil && set.Def("iPTR") != nil:
		return ReleaseOf(set).checkConstructs(set)
	}
	return rulesOf(23).checkConstructs(set)
}

// checkConstructs reports the syntax that this release cannot read.
func (r Release) checkConstructs(set *records.Set) []*diag.Diagnostic {
	var faults []*diag.Diagnostic
	for _, used := range set.Constructs() {
		switch first, last := readers(used.Name); {
		case r.Major < first:
			faults = append(faults, diag.New(diag.Syntax, used.Span,
				"%s needs LLVM %d or later, but this is read as %s", used.Name, first, r))
		case last != 0 && r.Major > last && !r.Older:
			faults = append(faults, diag.New(diag.Syntax, used.Span,
				"%s was removed after LLVM %d, and this is read as %s", used.Name, last, r))
		}
	}
	return faults
}

// readers returns the first and last release that reads a construct of the language; 0 is no bound.
func readers(construct string) (first, last int) {
	switch construct {
	case records.DoubledPaste:
		return 0, 10
	case "!exists":
		return 15, 0
	case "!div", "!logtwo", "!listremove":
		return 16, 0
	case records.NamedArgument, records.ComputedListIndex, records.SliceOfOne, records.DefvarOnMember, records.IndexPastList,
		"!range", "!tolower", "!toupper",
		"!getdagarg", "!getdagname", "!setdagarg", "!setdagname":
		return 17, 0
	case records.Dump, "!repr", records.RangeStep:
		return 18, 0
	case records.Deftype:
		return 19, 0
	case "!initialized", "!listflatten", records.ListAsDagOperator, records.DumpOfMissingRecord:
		return 20, 0
	case "!instances", "!match", records.DiamondInheritance:
		return 21, 0
	case "!getdagopname", "!setdagopname":
		return 22, 0
	case "!sort", "!switch", records.JoiningLet:
		return 23, 0
	case "!getop", "!setop", records.WideShift:
		return 0, 21
	}
	return 0, 0
}

// DialectOf returns the rules by which the records' release evaluates the language.
func DialectOf(set *records.Set) records.Dialect { return ReleaseOf(set).dialect() }

func (r Release) dialect() records.Dialect {
	var dialect records.Dialect
	for last, rules := range map[int]records.Dialect{
		16: records.OuterNamesFirst | records.LookupsInRecords,
		17: records.SaturatedLiterals,
		19: records.StrictLogic,
		20: records.EagerLogic | records.StaticIsA | records.ConstantCondDefault | records.ForeachDropsName,
		21: records.ConDropsName,
	} {
		if r.Major <= last {
			dialect |= rules
		}
	}
	return dialect
}

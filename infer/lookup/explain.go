package lookup

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/lookup/irtype"
)

func (x *Index) explainUnknown(a *Answer, q Query) {
	a.conclude(UnknownName, "%s (%s) has no node or intrinsic named %s", x.t.Name, x.t.Release, q.Name)
	scope, _, scoped := strings.Cut(q.Name, genericScope)
	switch a.Similar = x.Similar(q.Name); {
	case x.backend.Prelude:
		a.note("the built-in prelude has only the common nodes and none of LLVM's intrinsics; pass -I with LLVM's include folder")
	case scoped && scope != "" && !slices.ContainsFunc(x.nodeNames(true), func(name string) bool { return strings.HasPrefix(name, scope+genericScope) }):
		a.note("no node of %s is in %sISD, so this one belongs to another backend", x.t.Name, scope)
	case q.Origin != Written:
		a.note("the input may come from another release of LLVM, in which the name differs")
	}
	if len(a.Similar) > 0 {
		a.Message += "; did you mean " + list(a.Similar, "or") + "?"
	}
}

func (x *Index) explainForeign(a *Answer, s *subject) {
	prefix := s.intrinsic.Text("TargetPrefix")
	o, known := owners[prefix]
	a.conclude(OtherTarget, "%s is an intrinsic of %s, and no pattern of %s matches it", s.label, cmp.Or(o.known, prefix), x.t.Name)
	a.note("it is declared at %s", s.intrinsic.Span().Location())
	a.Help = "compile for " + cmp.Or(o.known, prefix)
	if known {
		a.Help += " (-mtriple=" + o.arch + "-...)"
	}
	if a.Similar = x.counterparts(s.intrinsic); len(a.Similar) > 0 {
		a.Help += ", or use " + a.Similar[0]
	} else {
		a.Help += ", or use generic IR or an intrinsic of " + x.t.Name
	}
}

func (x *Index) explainSelectable(a *Answer, s *subject, asked []irtype.Type) {
	best := a.Patterns[0]
	verb := "match"
	if len(a.Patterns) == 1 {
		verb = "matches"
	}
	a.conclude(Selectable, "%s of %s %s %s%s", count(len(a.Patterns), "pattern"), x.t.Name, verb, s.describe(), under(a.Patterns))
	if len(best.Conditions) > 0 {
		a.note("none matches every node of these types: the most general applies only if %s", list(best.Conditions, "and"))
	}
	if s.Failure == Legalization {
		x.noteConditionalTypes(a, asked)
	}
	predicates := list(recordNames(best.Predicates()), "and")
	switch {
	case len(best.Features) > 0:
		a.Help = "enable " + mattr(best.Features) + ", or choose a CPU that has it"
	case predicates != "":
		a.Help = "choose a triple, CPU and features for which " + predicates + " holds"
	}
	if s.Failure != Selection {
		return
	}
	var causes []string
	if predicates != "" {
		causes = append(causes, "a feature was missing (a predicate was false)")
	}
	if !s.isTyped() && len(a.Supported) > 0 && (s.intrinsic == nil || len(readDeclaration(s.intrinsic).suffix) > 0) {
		causes = append(causes, "the types, which the log leaves out, were none of those listed")
	}
	if len(best.Conditions) > 0 {
		causes = append(causes, "an operand did not meet the pattern's conditions")
	}
	if len(causes) == 0 {
		causes = []string{"the compiler was built from other sources or ran in another hardware mode"}
	}
	a.note("selection failed all the same, so %s", strings.Join(causes, ", or "))
}

func mattr(features []string) string { return "-mattr=+" + strings.Join(features, ",+") }

// under says under which predicates the most general of some patterns apply.
func under(uses []Use) string {
	var sets []string
	for _, use := range uses {
		if use.narrow == uses[0].narrow {
			sets = append(sets, strings.Join(recordNames(use.Predicates()), " and "))
		}
	}
	const most = 3
	switch sets = distinct(sets); {
	case len(sets) == 1 && sets[0] == "":
		return ", on every subtarget"
	case slices.Contains(sets, ""):
		return ", some on every subtarget"
	case len(sets) > most:
		sets = append(sets[:most], "other predicates")
	}
	return ", under " + strings.Join(sets, ", or ")
}

// describe returns the operation with what was asked of it.
func (s *subject) describe() string {
	text := s.label
	known := func(t irtype.Type) bool { return t != irtype.Unknown }
	switch operands := s.operandTypes(); {
	case slices.ContainsFunc(operands, known) && s.Results != nil:
		text += " as " + signature(s.Results, operands)
	case slices.ContainsFunc(operands, known):
		text += " of " + irtype.Join(operands)
	case len(s.Types) > 0:
		text += " for " + irtype.Join(s.Types)
	case slices.ContainsFunc(s.Results, known):
		text += " giving " + irtype.Join(s.Results)
	}
	if s.Condition != "" {
		text += " with " + s.Condition
	}
	if s.Access.Indexed {
		text += " indexed"
	}
	return text + s.Access.String()
}

func (x *Index) explainIllegal(a *Answer, s *subject, illegal []irtype.Type) {
	var parts []string
	for _, t := range illegal {
		part := fmt.Sprintf("no register class of %s holds %s", x.t.Name, t)
		if near := x.nearLegal(t); len(near) == 1 {
			part += "; " + near[0] + " is legal"
		} else if len(near) > 1 {
			part += "; " + list(near, "and") + " are legal"
		}
		parts = append(parts, part)
	}
	a.conclude(IllegalType, "%s", strings.Join(parts, "; "))
	if s.isTargetSpecific() {
		a.note("LLVM cannot split, widen or promote %s by itself: only the backend's C++ can", s.label)
		a.Help = "use a legal type, splitting or extending the value in the IR; or handle the type in ReplaceNodeResults"
	} else {
		a.note("that need not be an error: LLVM splits, widens or promotes most generic operations to legal types before selection")
		a.Help = "ask again with the legal type that the value becomes"
	}
	x.notePromotion(a, s, illegal)
	x.noteLowering(a, s)
}

func (s *subject) isTargetSpecific() bool {
	if s.intrinsic != nil {
		return s.intrinsic.Text("TargetPrefix") != ""
	}
	return !strings.HasPrefix(s.operations[0], genericScope)
}

// notePromotion says whether patterns would match once narrow integers had been widened.
func (x *Index) notePromotion(a *Answer, s *subject, illegal []irtype.Type) {
	const widestPromoted = 32
	narrow := func(t irtype.Type) bool { return t.IsInteger() && t.Bits() <= widestPromoted }
	if slices.ContainsFunc(illegal, func(t irtype.Type) bool { return !narrow(t) }) {
		return
	}
	for _, wide := range []irtype.Type{"i32", "i64"} {
		promote := func(list []irtype.Type) []irtype.Type {
			list = slices.Clone(list)
			for i, t := range list {
				if slices.Contains(illegal, t) {
					list[i] = wide
				}
			}
			return list
		}
		promoted := *s
		promoted.Results, promoted.Types, promoted.Operands = promote(s.Results), promote(s.Types), OperandsOf(promote(s.operandTypes()))
		if uses := x.survey(&promoted).matching; len(uses) > 0 {
			a.note("once %s is promoted to %s, patterns match%s", irtype.Join(illegal), wide, under(uses))
			return
		}
	}
}

// nearLegal returns the legal types that an illegal one could become, the likeliest kind only.
func (x *Index) nearLegal(t irtype.Type) []string {
	sameShape := func(l irtype.Type) bool { return l.IsVector() == t.IsVector() && l.IsScalable() == t.IsScalable() }
	for _, near := range []func(irtype.Type) bool{
		func(l irtype.Type) bool { return sameShape(l) && l.Element() == t.Element() },
		func(l irtype.Type) bool { return l.IsVector() && t.IsVector() && l.Element() == t.Element() },
		func(l irtype.Type) bool {
			return sameShape(l) && l.Count() == t.Count() && l.Element().IsFloat() == t.Element().IsFloat()
		},
		func(l irtype.Type) bool { return l == t.Element() },
		func(l irtype.Type) bool { return !l.IsVector() },
	} {
		found := slices.DeleteFunc(x.t.Types.Names(x.t.Types.Legal()), func(name string) bool {
			return !irtype.Type(name).IsNumeric() || !near(irtype.Type(name))
		})
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// explainMissing words the verdicts for an operation of legal types that no pattern matches.
func (x *Index) explainMissing(a *Answer, s *subject, v *survey, asked []irtype.Type) {
	switch {
	case len(v.otherOperands) > 0:
		a.conclude(NoPattern, "no pattern of %s matches %s with these operands", x.t.Name, s.describe())
		if nearest := v.otherOperands[0]; len(nearest.Conditions) > 0 {
			a.note("the nearest applies only if %s", list(nearest.Conditions, "and"))
		}
	case len(v.otherTypes) > 0:
		a.conclude(NoPatternForType, "no pattern of %s %s; patterns exist only for other types", x.t.Name, s.lacking())
	default:
		a.conclude(NoPattern, "no pattern of %s %s", x.t.Name, s.lacking())
	}
	if len(v.inner) > 0 {
		a.note("it stands inside a larger tree in %s, which cannot select it alone", count(len(v.inner), "pattern"))
	}
	x.noteBrokenPatterns(a, s)
	x.noteLowering(a, s)
	a.Help = s.remedy()
	if s.intrinsic == nil || !s.isTargetSpecific() {
		return
	}
	features := x.noteConditionalTypes(a, asked)
	if named := x.featureInName(s); len(features) == 0 && named != "" {
		features = []string{named}
	}
	if len(features) > 0 {
		a.Help = "if it fails, check first for a missing feature: " + mattr(features)
	}
}

// lacking says what no pattern does.
func (s *subject) lacking() string {
	values := slices.Concat(s.Results, s.operandTypes(), s.Types)
	if len(values) == 0 || values[0] == irtype.Unknown || s.Access.Memory == irtype.Unknown || !s.Access.Conversion.changes() || s.Access.Indexed {
		return "matches " + s.describe()
	}
	if s.Access.Conversion == Truncate {
		return fmt.Sprintf("stores %s from %s (%s,%s)", s.Access.Memory, values[0], s.label, s.Access)
	}
	return fmt.Sprintf("loads %s from %s (%s,%s)", values[0], s.Access.Memory, s.label, s.Access)
}

// remedy says how a backend can deal with an operation that it has no pattern for.
func (s *subject) remedy() string {
	value := "VT"
	values := slices.Concat(s.Results, s.operandTypes(), s.Types)
	if actsOnOperand(s.operations[0]) && len(s.Operands) > 0 {
		values = s.operandTypes()
	}
	if len(values) > 0 && values[0].IsNumeric() {
		value = "MVT::" + string(values[0])
	}
	memory := "MemVT"
	if s.Access.Memory != irtype.Unknown {
		memory = "MVT::" + string(s.Access.Memory)
	}
	const start = "if selection fails, add a pattern, or "
	switch opcode := s.operations[0]; {
	case s.intrinsic != nil && !s.isTargetSpecific():
		return "look elsewhere first: LLVM removes or expands most generic intrinsics before selection"
	case s.intrinsic != nil:
		return start + "lower it in LowerOperation; a call must have types that the backend handles"
	case s.isTargetSpecific():
		return start + "keep the C++ that builds this node from doing so for these types and features"
	case s.Access.Conversion == Truncate && opcode == "ISD::STORE":
		return fmt.Sprintf("%scall setTruncStoreAction(%s, %s, Expand)", start, value, memory)
	case s.Access.Conversion.changes() && opcode == "ISD::LOAD":
		return fmt.Sprintf("%scall setLoadExtAction(ISD::%s, %s, %s, Expand)", start, loadKind(s.Access.Conversion), value, memory)
	case strings.HasPrefix(opcode, "ISD::ATOMIC_LOAD_") || opcode == "ISD::ATOMIC_SWAP":
		return fmt.Sprintf("%shave it expanded: by shouldExpandAtomicRMWInIR, or setOperationAction(%s, %s, Expand)", start, opcode, value)
	case opcode == "ISD::ADDRSPACECAST" || strings.HasSuffix(opcode, "Address") || opcode == "ISD::JumpTable" || opcode == "ISD::ConstantPool":
		return fmt.Sprintf("%scall setOperationAction(%s, %s, Custom) and lower it: LLVM cannot expand it", start, opcode, value)
	case s.Results != nil && len(s.Results) == 0 && !strings.HasSuffix(opcode, "STORE") && !actsOnOperand(opcode):
		return fmt.Sprintf("%scall setOperationAction(%s, MVT::Other, Expand)", start, opcode)
	default:
		return fmt.Sprintf("%scall setOperationAction(%s, %s, Expand)", start, opcode, value)
	}
}

// actsOnOperand reports whether the legalizer looks an opcode's action up by its first operand's type.
func actsOnOperand(opcode string) bool {
	name := strings.TrimPrefix(strings.TrimPrefix(opcode, genericScope), "STRICT_")
	return strings.HasPrefix(name, "VECREDUCE_") || slices.Contains([]string{
		"FP_TO_FP16", "FP_TO_BF16", "SINT_TO_FP", "UINT_TO_FP", "EXTRACT_VECTOR_ELT", "SETCC", "FSETCC", "FSETCCS",
		"LROUND", "LLROUND", "LRINT", "LLRINT",
	}, name)
}

func loadKind(conversion Conversion) string {
	for kind, each := range loadKinds {
		if each == conversion {
			return kind
		}
	}
	return ""
}

func (x *Index) noteBrokenPatterns(a *Answer, s *subject) {
	names := x.candidates(s.operations)
	for _, failure := range x.backend.Types.Failures() {
		if names(failure.Record) {
			at := failure.Record.Span()
			a.note("the pattern at %s:%d names it, but fails or is dropped; run tdinfer check", filepath.Base(at.Path()), at.Position().Line)
			return
		}
	}
}

package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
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

func (x *Index) explainOtherTarget(a *Answer, s *resolvedQuery) {
	prefix := s.intrinsic.Text("TargetPrefix")
	arch, known := architectures[prefix]
	a.conclude(OtherTarget, "%s is an intrinsic of %s, and no pattern of %s matches it", s.label, cmp.Or(arch.name, prefix), x.t.Name)
	a.note("it is declared at %s", s.intrinsic.Span().Brief())
	a.Help = "compile for " + cmp.Or(arch.name, prefix)
	if known {
		a.Help += " (-mtriple=" + arch.triple + "-...)"
	}
	a.Similar = x.counterparts(s.intrinsic)
	if len(a.Similar) > 0 {
		a.Help += ", or use " + a.Similar[0]
	} else {
		a.Help += ", or use generic IR or an intrinsic of " + x.t.Name
	}
}

func (x *Index) explainBadSignature(a *Answer, s *resolvedQuery, problem string) {
	d := x.t.Declaration(s.intrinsic)
	a.conclude(BadSignature, "this does not fit the declaration of %s: %s", s.label, problem)
	a.note("%s declares it as %s", s.intrinsic.Span().Brief(), declared(d))
	a.Help = "make the name and the types agree with that; IR for another release of LLVM may have other operands"
	bound, problem := bind(d, &s.Query, nil)
	if problem != "" || s.Origin != Declared {
		return
	}
	name := s.label
	for _, i := range d.Suffix {
		if !bound[i].IsNumeric() && !bound[i].Element().IsPointer() {
			return
		}
		name += "." + string(bound[i])
	}
	if len(d.Suffix) > 0 {
		a.note("only the suffix is wrong, which LLVM mends as it reads IR; it need not be why a build fails")
	}
	a.Help = "name it " + name
}

// explainSelectable words the answer for a.Patterns. The advice may be for any of all, which includes them.
func (x *Index) explainSelectable(a *Answer, s *resolvedQuery, all []Use) {
	best, r := mostGeneral(a.Patterns), x.bestRemedy(s, all)
	a.conclude(Selectable, "%s of %s %s %s%s", prose.Count(len(a.Patterns), "pattern"), x.t.Name, matchVerb(a.Patterns), s.describe(), predicateClause(a.Patterns))
	doubtful := !slices.ContainsFunc(a.Patterns, func(use Use) bool { return !use.doubtful })
	if len(best.Conditions) > 0 && s.fragment == nil && doubtful {
		a.note("none matches every node of these types: the most general applies only if %s", list(best.Conditions, "and"))
		x.noteLeaves(a, best)
	}
	if r != nil {
		best = r.use
	}
	uses := a.Patterns
	if s.isTree() && !s.Subtarget.Known() { // one subtarget must have all that cover it, and the advice is for best
		uses = goingWith(goingWith(uses, s.assumed), best.when[:1])
	}
	x.noteWinner(a, s, uses)
	if r != nil {
		a.advise(r)
	}
	predicates := list(best.Requirements(), "and")
	if a.Help == "" && predicates != "" && !s.Subtarget.Known() {
		a.Help = "choose a triple, CPU and features that satisfy " + predicates
	}
	x.cover(a, s, uses)
	if s.Failure != Selection {
		return
	}
	var causes []string
	if (predicates != "" || len(a.Features) > 0) && !s.Subtarget.Known() {
		causes = append(causes, "a feature was missing (a predicate was false)")
	}
	if !s.isTyped() && len(a.Supported) > 0 && x.isOverloaded(s) {
		causes = append(causes, "the types, which the log leaves out, were none of those listed")
	}
	if len(best.Conditions) > 0 && doubtful {
		causes = append(causes, "an operand did not meet the pattern's conditions")
	}
	if len(causes) == 0 {
		causes = []string{"the compiler was built from other sources, or the function has attributes that the log does not show"}
	}
	a.note("selection failed all the same, so %s", strings.Join(causes, ", or "))
}

func matchVerb(uses []Use) string {
	if len(uses) == 1 {
		return "matches"
	}
	return "match"
}

func matchClause(uses []Use) string {
	return prose.Count(len(uses), "pattern") + " " + matchVerb(uses) + " it" + predicateClause(uses)
}

// predicateClause says under which predicates the most general of some patterns apply.
func predicateClause(uses []Use) string {
	var sets []string
	general := mostGeneral(uses)
	for _, use := range uses {
		if use.specificity == general.specificity {
			names := use.Requirements()
			if len(use.Modes) > 0 {
				names = append(names, "hardware mode "+strings.Join(use.Modes, "/"))
			}
			sets = append(sets, strings.Join(names, " and "))
		}
	}
	const most = 3
	switch sets = lists.Distinct(sets); {
	case len(sets) == 1 && sets[0] == "":
		return ", with no predicate"
	case slices.Contains(sets, ""):
		return ", some with no predicate"
	case len(sets) > most:
		sets = append(sets[:most], "other predicates")
	}
	return ", under " + strings.Join(sets, ", or ")
}

// describe returns the operation with what was asked of it.
func (s *resolvedQuery) describe() string {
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
	text += s.Access.String()
	if space := s.Access.AddressSpace; space != "" && space != "0" {
		text += " in address space " + space
	}
	return text
}

func (x *Index) explainIllegal(a *Answer, s *resolvedQuery, illegal []irtype.Type) {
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
	} else if s.Origin == Logged {
		a.note("the node came to selection with that type, so the backend's C++ makes it legal, or LLVM does not legalize it here")
		a.Help = "if addRegisterClass names the type, add it to that class; otherwise replace the node in ReplaceNodeResults or LowerOperation"
	} else {
		a.note("that need not be an error: LLVM splits, widens or promotes most generic operations to legal types before selection")
		a.Help = "ask again with the legal type that the value becomes"
	}
	x.notePromotion(a, s, illegal)
	x.noteLowering(a, s)
}

func (s *resolvedQuery) isTargetSpecific() bool {
	if s.intrinsic != nil {
		return s.intrinsic.Text("TargetPrefix") != ""
	}
	return !strings.HasPrefix(s.operations[0], genericScope)
}

// notePromotion says whether patterns would match once narrow integers had been widened.
func (x *Index) notePromotion(a *Answer, s *resolvedQuery, illegal []irtype.Type) {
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
		if uses := x.findCandidates(&promoted).matching; len(uses) > 0 {
			a.note("once %s is promoted to %s, patterns match%s", irtype.Join(illegal), wide, predicateClause(uses))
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
func (x *Index) explainMissing(a *Answer, s *resolvedQuery, v *candidates) {
	switch {
	case len(v.dead) > 0:
		a.conclude(NoPattern, "no pattern of %s %s", x.t.Name, s.describeMissing())
		a.note("the pattern at %s can never match: %s", v.dead[0].Record.Statement().Brief(), v.dead[0].Dead)
		a.Help = "mend that pattern"
		return
	case len(v.otherTypes) > 0:
		a.conclude(NoPatternForType, "no pattern of %s %s; patterns exist only for other types", x.t.Name, s.describeMissing())
		if nearest := a.Others[0]; len(s.Operands) > 0 && x.distance(s, nearest) == otherType {
			a.note("the nearest, at %s, is for %s", nearest.Record.Statement().Brief(), nearest.Signature)
		}
	default:
		a.conclude(NoPattern, "no pattern of %s %s", x.t.Name, s.describeMissing())
	}
	if len(a.Inner) > 0 {
		a.note("it stands inside a larger tree in %s, which cannot select it alone", prose.Count(len(a.Inner), "pattern"))
	}
	x.noteBrokenPatterns(a, s)
	x.noteOtherAtomics(a, s)
	x.noteLowering(a, s)
	a.Help = s.missingPatternHelp()
	if s.intrinsic == nil || !s.isTargetSpecific() {
		return
	}
	if len(a.Others) > 0 {
		a.Help = "use one of the listed signatures, unless the C++ handles this one"
		return
	}
	r := x.withTypes(s, x.remedyFor(s.on, x.features().Of()))
	a.Notes, a.Features = append(a.Notes, r.notes...), r.add
	if named := x.featureInName(s); named != nil && r.result.Has(named) == features.False {
		a.Features = append(a.Features, named.Text("Name"))
	}
	if len(a.Features) > 0 {
		a.Help = "if it fails, look first for a missing feature, which LLVM may report as a type that it cannot split: " + mattr(a.Features)
	}
}

// describeMissing says what no pattern does.
func (s *resolvedQuery) describeMissing() string {
	values := slices.Concat(s.Results, s.operandTypes(), s.Types)
	if len(values) == 0 || values[0] == irtype.Unknown || s.Access.Memory == irtype.Unknown || !s.Access.Conversion.Changes() || s.Access.Indexed {
		return "matches " + s.describe()
	}
	if s.Access.Conversion == target.Truncate {
		return fmt.Sprintf("stores %s from %s (%s,%s)", s.Access.Memory, values[0], s.label, s.Access)
	}
	return fmt.Sprintf("loads %s from %s (%s,%s)", values[0], s.Access.Memory, s.label, s.Access)
}

// noteOtherAtomics lists what could stand in for a read-modify-write that has no pattern at all.
func (x *Index) noteOtherAtomics(a *Answer, s *resolvedQuery) {
	const family = "ISD::ATOMIC_LOAD_"
	if !strings.HasPrefix(s.operations[0], family) || len(a.Others) > 0 {
		return
	}
	var others []string
	for operation := range x.users {
		if name, related := strings.CutPrefix(operation, family); related && len(x.patternsNaming([]string{operation})) > 0 {
			others = append(others, strings.ToLower(name))
		}
	}
	slices.Sort(others)
	if len(others) > 0 {
		a.note("there are patterns for the atomic %s", list(others, "and"))
	}
}

func (x *Index) noteBrokenPatterns(a *Answer, s *resolvedQuery) {
	names := x.usersOf(s.operations)
	for _, failure := range x.backend.Types.Failures() {
		if names(failure.Record) {
			a.note("the pattern at %s names it, but fails or is dropped; run tdinfer check", failure.Record.Statement().Brief())
			return
		}
	}
}

// list joins items as a sentence does, and counts those that would make it too long.
func list(items []string, conjunction string) string {
	return prose.Series(items, len(items), 7, conjunction)
}

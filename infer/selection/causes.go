package selection

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/gisel"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// explainMatching words the answer for an operation that some patterns match, on one subtarget or another.
func (x *Index) explainMatching(a *Answer, s *resolvedQuery, v *candidates) {
	if s.Failure == GlobalSelection && gisel.Available(x.t) {
		imported, skipped := partition(v.matching, func(use Use) bool { return x.importer().Imports(use.Pattern) })
		a.Patterns, a.Others = imported, slices.Concat(skipped, a.Others)
		if len(imported) == 0 {
			x.explainSkipped(a, s, skipped)
			return
		}
		v.matching = imported
	}
	usable, disabled := partition(v.matching, func(use Use) bool { return use.Applies != features.False })
	switch {
	case !s.Subtarget.Known():
		// GlobalISel's log has no command line, but an intrinsic that cannot fail otherwise shows what was missing.
		r := x.bestRemedy(s, usable)
		if s.Failure == GlobalSelection && s.intrinsic != nil && r != nil && len(r.add) > 0 {
			x.explainMissingFeature(a, s, usable)
			return
		}
	case len(usable) == 0 || x.lacksType(s):
		x.explainMissingFeature(a, s, v.matching)
		return
	case s.Failure == NoStage && !s.isTree() && slices.ContainsFunc(disabled, Use.General) &&
		!slices.ContainsFunc(usable, func(use Use) bool { return use.General() || !use.doubtful }):
		// All that is left takes only some larger trees.
		x.explainMissingFeature(a, s, disabled)
		return
	case s.Failure == NoStage || s.OneOfSeveral:
	case s.Failure == Legalization:
		x.explainLegalization(a, s, v.matching)
		return
	default:
		if x.explainFailure(a, s, v) {
			return
		}
	}
	if s.Subtarget.Known() {
		a.Patterns, a.Others = usable, slices.Concat(disabled, a.Others)
	}
	if s.Failure == GlobalSelection {
		a.conclude(NoPattern, "GlobalISel selected %s with none of the patterns that match it", s.describe())
		a.note("the registers may be in other banks than the patterns' classes, or an operand or a predicate was refused")
		a.Help = "see which banks RegBankSelect gives it, or select the instruction in the backend's InstructionSelector"
		return
	}
	x.explainSelectable(a, s, v.matching)
}

// explainSkipped words a failure of GlobalISel on an operation for which it imports none of the patterns.
func (x *Index) explainSkipped(a *Answer, s *resolvedQuery, skipped []Use) {
	a.conclude(NoPattern, "GlobalISel imports no pattern for %s; for SelectionDAG, %s", s.describe(), matchClause(skipped))
	nearest := mostGeneral(skipped)
	if r := x.bestRemedy(s, skipped); r != nil {
		nearest = r.use
	}
	var remedies []string
	for _, obstacle := range x.importer().Judge(nearest.Pattern).Obstacles {
		a.note("it skips %s: %s", nearest.title(), obstacle.Cause)
		remedies = append(remedies, x.importer().Remedy(obstacle))
	}
	a.Help = strings.TrimPrefix(strings.Join(lists.Distinct(remedies), "; and ")+"; or ", "; or ") + "select the instruction in the backend's InstructionSelector"
}

// explainLegalization words the failure of the type legalizer on an operation that the subtarget has patterns for.
func (x *Index) explainLegalization(a *Answer, s *resolvedQuery, uses []Use) {
	if r := x.bestRemedy(s, uses); r != nil && r.help() != "" {
		x.explainMissingFeature(a, s, uses)
		return
	}
	a.conclude(IllegalType, "patterns match %s, but LLVM failed to legalize a type: the subtarget (%s) has no registers for %s",
		s.describe(), s.Subtarget, cmp.Or(list(lists.Map(lists.Distinct(s.asked), func(t irtype.Type) string { return string(t) }), "or"), "one of its types"))
	a.Help = "see under which conditions the backend's C++ calls addRegisterClass for them"
}

// explainGlobalLegalization words a failure that comes before GlobalISel tries any pattern.
func (x *Index) explainGlobalLegalization(a *Answer, s *resolvedQuery) {
	a.conclude(IllegalType, "GlobalISel's legalizer has no rule for %s on this subtarget, so no pattern was tried", s.describe())
	if len(a.Patterns) > 0 {
		a.note("%s, and the rule may ask the same", matchClause(a.Patterns))
	}
	a.Help = "add a rule to the backend's LegalizerInfo, " + orFallBack
}

const orFallBack = "or fall back on SelectionDAG with -global-isel-abort=0"

func partition(uses []Use, test func(Use) bool) (passed, failed []Use) {
	return lists.Filter(uses, test), lists.Filter(uses, func(use Use) bool { return !test(use) })
}

// lacksType reports whether the subtarget has no registers for a type of an operation that LLVM cannot legalize.
func (x *Index) lacksType(s *resolvedQuery) bool {
	return s.isTargetSpecific() && (s.Failure == Legalization || x.sources().RegistersByName()) &&
		len(x.withTypes(s, x.remedyFor(s.on, x.features().Of())).add) > 0
}

// explainFailure finds why selection failed on a subtarget that some patterns may apply to. It reports false if
// they should have matched.
func (x *Index) explainFailure(a *Answer, s *resolvedQuery, v *candidates) bool {
	enabled, others := partition(v.matching, func(use Use) bool {
		return slices.ContainsFunc(use.when, func(c *features.Condition) bool {
			return s.on.Holds(c) != features.False && len(s.on.Assumptions(c)) == 0
		})
	})
	// An enabled pattern did not match, so its signature is ruled out unless it asks more than one of the others.
	suspects := lists.Filter(others, func(other Use) bool {
		return !slices.ContainsFunc(enabled, func(use Use) bool {
			return (s.isTyped() || use.Signature == other.Signature) && (!use.doubtful || other.doubtful && use.specificity <= other.specificity)
		})
	})
	doubted := lists.Filter(enabled, func(use Use) bool { return use.doubtful && len(use.Conditions) > 0 })
	switch certain := slices.ContainsFunc(enabled, func(use Use) bool { return !use.doubtful }); {
	case len(suspects) > 0 && (s.isTyped() || len(doubted) == 0 || certain):
		x.explainMissingFeature(a, s, suspects)
	case s.Failure == GlobalSelection:
		return false
	case len(doubted) > 0 && !(certain && s.isTyped()):
		x.explainDoubted(a, s, doubted)
	case !s.isTyped() && x.isOverloaded(s):
		a.conclude(NoPatternForType, "patterns match %s on this subtarget, so the call has none of their types", s.label)
		a.Patterns, a.Others, a.Help = nil, slices.Concat(a.Patterns, a.Others), askForIR
	case slices.ContainsFunc(enabled, func(use Use) bool { return use.Applies == features.Unknown }):
		x.explainMissingFeature(a, s, enabled)
	default:
		return false
	}
	return true
}

const askForIR = "the log leaves out the call's types and operands: pass the .ll file too, with --from"

func (x *Index) isOverloaded(s *resolvedQuery) bool {
	return s.intrinsic == nil || len(x.t.Declaration(s.intrinsic).Suffix) > 0
}

func (x *Index) explainMissingFeature(a *Answer, s *resolvedQuery, uses []Use) {
	if x.explainOtherMode(a, s, uses) {
		return
	}
	a.Patterns = uses
	subtarget := "the subtarget"
	if s.Subtarget.Known() {
		subtarget += " (" + s.Subtarget.String() + ")"
	}
	lacks := "lacks"
	if s.Subtarget.Known() && s.Failure != Legalization && !x.lacksType(s) && slices.ContainsFunc(uses, func(use Use) bool { return use.Applies != features.False }) {
		lacks = "seems to lack"
	}
	a.conclude(MissingFeature, "%s %s what %s needs: %s", subtarget, lacks, s.describe(), matchClause(uses))
	r := x.bestRemedy(s, uses)
	if !s.isTyped() && s.Failure != NoStage {
		r = x.remedyOfMost(a, s, uses)
	}
	if r != nil {
		a.advise(r)
	}
	general := mostGeneral(uses)
	if r != nil {
		general = r.use
	}
	x.noteLeaves(a, general)
	if a.Help == "" {
		unmet := lists.Filter(general.Predicates(), func(p *records.Record) bool { return s.on.Holds(x.features().Of(p)) != features.True })
		for _, p := range lists.Filter(unmet, func(p *records.Record) bool { return !p.Anonymous() }) {
			a.note("%s holds if %s", p.Name(), conditionText(p))
		}
		a.Help = "no feature to add is known: choose a triple, CPU and features that satisfy " + cmp.Or(list(predicateLabels(unmet), "and"), "a hardware mode of these types")
	}
	if !s.isTargetSpecific() && s.Failure == NoStage {
		a.note("that need not be an error: the backend may have it expanded on this subtarget")
	}
}

// explainOtherMode words the answer for patterns that all belong to a hardware mode which no feature can bring the
// subtarget into, and reports whether they do.
func (x *Index) explainOtherMode(a *Answer, s *resolvedQuery, uses []Use) bool {
	var modes []string
	for _, use := range uses {
		r := x.remedyFor(s.on, x.features().Of(use.Predicates()...))
		if len(use.Modes) == 0 || r == nil || x.bestRemedy(s, []Use{use}) != nil {
			return false
		}
		modes = append(modes, use.Modes...)
	}
	a.conclude(NoPatternForType, "patterns match %s only in the hardware mode %s, which is not that of the subtarget (%s)",
		s.describe(), list(lists.Distinct(modes), "or"), s.Subtarget)
	a.Patterns, a.Others = nil, slices.Concat(uses, a.Others)
	a.Help = "use the types of the subtarget's own mode, or another triple"
	return true
}

// remedyOfMost returns what more than half of the signatures need, for a log that does not say which one failed.
func (x *Index) remedyOfMost(a *Answer, s *resolvedQuery, uses []Use) *remedy {
	signatures := lists.Distinct(lists.Map(uses, func(use Use) string { return use.Signature }))
	var remedies []*remedy
	served := map[string][]string{}
	for _, signature := range signatures {
		if r := x.bestRemedy(s, lists.Filter(uses, func(use Use) bool { return use.Signature == signature })); r != nil {
			if served[r.help()] == nil {
				remedies = append(remedies, r)
			}
			served[r.help()] = append(served[r.help()], signature)
		}
	}
	if len(remedies) == 0 {
		return nil
	}
	most := slices.MaxFunc(remedies, func(p, q *remedy) int { return len(served[p.help()]) - len(served[q.help()]) })
	switch count := len(served[most.help()]); {
	case 2*count <= len(signatures):
		a.note("which feature is missing depends on the types")
		a.Help = askForIR
		return nil
	case count < len(signatures):
		a.note("the advice is for %s; for other types it differs, and %s", list(served[most.help()], "and"), askForIR)
	}
	return most
}

// explainDoubted words a failure that only the tests of the patterns' operands can have caused.
func (x *Index) explainDoubted(a *Answer, s *resolvedQuery, doubted []Use) {
	general := mostGeneral(doubted)
	a.conclude(BadOperand, "the subtarget has patterns for %s, so they refused its operands: the most general applies only if %s",
		s.describe(), list(general.Conditions, "and"))
	a.Patterns, a.Others = nil, slices.Concat(doubted, a.Others)
	x.noteLeaves(a, general)
	a.Help = "give it operands that meet those conditions"
	if s.Operands == nil {
		a.Help = askForIR
	}
}

// noteLeaves tells what the constants of a pattern must be.
func (x *Index) noteLeaves(a *Answer, use Use) {
	for i, operand := range use.typed.node.Operands {
		if values := operand.Values(); operand.IsImmediate() && len(operand.Predicates) > 0 && values.Exact() && use.doubtful {
			a.note("operand %d must be %s", i+1, values.Possible)
		}
		if use.doubtful {
			x.noteCode(a, operand)
		}
	}
}

// noteCode shows the code of a leaf, if it fits on a line.
func (x *Index) noteCode(a *Answer, n *infer.Node) {
	const longest = 120
	for _, fragment := range n.Predicates {
		p := x.t.Symbol(fragment).Predicate
		code := strings.Join(strings.Fields(cmp.Or(p.ImmediateCode, p.Code)), " ")
		if code != "" && len(code) <= longest && !strings.Contains(code, "//") && len(n.Operands) == 0 {
			a.note("%s, at %s, is { %s }", fragment.Name(), fragment.Statement().Brief(), code)
		}
	}
	a.Notes = lists.Distinct(a.Notes)
}

package rivals

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// Why says what makes LLVM try the first pattern, which is "it", before the second.
func Why(first, second *infer.Pattern) string {
	a, b := first.Priority(), second.Priority()
	_, criterion := a.Decide(&b)
	reason := ""
	switch criterion {
	case infer.ByType:
		return "its type comes first"
	case infer.ByComplexity:
		if added := first.AddedComplexity(); added > second.AddedComplexity() && added > 0 {
			reason = fmt.Sprintf(", with AddedComplexity = %d,", added)
		}
		return fmt.Sprintf("its complexity%s is %d against %d", reason, a.Complexity, b.Complexity)
	case infer.ByCost:
		reason = fmt.Sprintf("its result costs %d against %d", a.Cost, b.Cost)
	case infer.ByCodeSize:
		reason = fmt.Sprintf("its CodeSize is %d against %d", a.CodeSize, b.CodeSize)
	case infer.BySplit:
		reason = "its types do not depend on the hardware mode"
	case infer.ByVariant:
		reason = "a source as written comes before a rearranged one"
	case infer.ByDefinition:
		reason = "it is defined first"
	case infer.ByOwner:
		reason = "an instruction's own pattern comes before a Pat"
	case infer.ByName:
		reason = "its record comes first by name"
	case infer.ByAlternative:
		reason = "its alternative comes first"
	}
	return fmt.Sprintf("both have complexity %d, and %s", a.Complexity, reason)
}

// Emitted names what a pattern selects.
func Emitted(p *infer.Pattern) string {
	if main := MainInstruction(p); main != nil {
		return explain.Title(main)
	}
	return "a result without instructions"
}

// Needs names some predicates, by their C++ where they have no name.
func Needs(predicates []*records.Record) string {
	return prose.Series(lists.Map(predicates, func(r *records.Record) string {
		if r.Numbered() {
			return strings.Join(strings.Fields(r.Text("CondString")), " ")
		}
		return r.Name()
	}), len(predicates), 4, "and")
}

// Describe says how a rival stands to a pattern.
func (r Rival) Describe(p *infer.Pattern) string {
	nodes := "the same nodes"
	if !r.Narrower {
		nodes = "more nodes"
	} else if !r.Wider {
		nodes = "some of the nodes"
	}
	if len(r.Predicates()) > 0 {
		nodes += " if " + Needs(r.Predicates())
	}
	if r.Earlier {
		return fmt.Sprintf("%s is tried before it, for %s: %s", Emitted(r.Pattern), nodes, Why(r.Pattern, p))
	}
	return fmt.Sprintf("%s is tried after it, for %s, with complexity %d", Emitted(r.Pattern), nodes, r.Complexity())
}

// Overlap says how the winner's source takes in the loser's, in words that follow a name for the winner.
func (s Shadow) Overlap() string {
	commuted := ""
	if s.Winner.Variant > 0 {
		commuted = ", once its operands are rearranged"
	}
	x, y := firstDifference(s.Winner.Source, s.Loser.Source)
	switch {
	case x == nil:
		return "has the same source" + commuted
	case takesAny(x) && takesAny(y):
		return fmt.Sprintf("has the same source%s; %s and %s both match any %s", commuted, x.Label(), y.Label(), strings.Join(x.Types, ", "))
	case x.IsImmediate() && len(x.Predicates) > 0 && x.Values().Exact() && y.Values().Exact():
		return fmt.Sprintf("takes %s where the loser takes %s%s", x.Values().Sure, y.Values().Sure, commuted)
	}
	return fmt.Sprintf("takes any %s where the loser has %s%s", x.Brief(), y.Brief(), commuted)
}

// firstDifference returns the nodes at which two sources differ most plainly, or nil if they differ in names alone.
func firstDifference(wide, narrow *infer.Node) (x, y *infer.Node) {
	if !slices.Equal(wide.Predicates, narrow.Predicates) || len(wide.Operands) != len(narrow.Operands) ||
		len(wide.Operands) == 0 && (wide.Record != narrow.Record || wide.Value != narrow.Value) {
		return wide, narrow
	}
	for i, operand := range wide.Operands {
		a, b := firstDifference(operand, narrow.Operands[i])
		if a != nil && (x == nil || takesAny(y) && !takesAny(b)) {
			x, y = a, b
		}
	}
	return x, y
}

func takesAny(n *infer.Node) bool { return n.IsWildcard() && n.Predicates == nil }

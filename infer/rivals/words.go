package rivals

import (
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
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
		reason = "a source as written comes before a commuted one"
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

// Covers says how the source of wide takes in that of narrow, in words that follow a name for wide.
func Covers(wide, narrow *infer.Pattern) string {
	commuted := ""
	if wide.Variant > 0 {
		commuted = " when commuted"
	}
	x, y := firstDifference(wide.Source, narrow.Source)
	switch {
	case x == nil:
		return "has the same source" + commuted
	case x.IsImmediate() && len(x.Predicates) > 0 && x.Values().Exact() && y.Values().Exact():
		return fmt.Sprintf("takes %s where the loser takes %s%s", x.Values().Sure, y.Values().Sure, commuted)
	}
	return fmt.Sprintf("takes any %s where the loser has %s%s", x.Brief(), y.Brief(), commuted)
}

// firstDifference returns the first nodes of two sources that differ in more than names, or nil.
func firstDifference(wide, narrow *infer.Node) (x, y *infer.Node) {
	if wide.Record != narrow.Record || wide.Value != narrow.Value || len(wide.Operands) != len(narrow.Operands) ||
		!slices.Equal(wide.Predicates, narrow.Predicates) {
		return wide, narrow
	}
	for i, operand := range wide.Operands {
		x, y = firstDifference(operand, narrow.Operands[i])
		if x != nil {
			break
		}
	}
	return x, y
}

package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/infer/target/ranges"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Constant is the values that an operand may have instead of the one that it has.
type Constant struct {
	Operand int    // from 1, without chains and an intrinsic's ID
	Value   string // that it has, or empty for a variable
	Accepts ranges.Set
	Example int64
}

// explainBadOperand words the answer for operands that every pattern of their types refuses.
func (x *Index) explainBadOperand(a *Answer, s *resolvedQuery, uses []Use) {
	samePlaces := func(a, b refusal) bool {
		return a.position == b.position && a.outOfRange == b.outOfRange && a.nested == b.nested
	}
	alike := lists.Filter(uses, func(use Use) bool { return slices.EqualFunc(use.refusals, uses[0].refusals, samePlaces) })
	nearest, r := uses[0], x.bestRemedy(s, alike)
	if r != nil {
		nearest = r.use
		alike = lists.Filter(alike, func(use Use) bool { return applies(r.result, use.when) != features.False })
	}
	var faults, steps []string
	for i, refused := range nearest.refusals {
		if !refused.outOfRange {
			faults = append(faults, fmt.Sprintf("%s is %s, where the nearest needs %s", refused.place(), refused.asked.kind(), x.needed(refused)))
			if x.isConstant(refused.node) && refused.asked.Value == "" {
				steps = append(steps, fmt.Sprintf("make %s a constant%s", refused.place(), a.suggest(refused, refused.node.Values().Possible)))
			}
			continue
		}
		var accepted ranges.Set
		for _, use := range alike {
			accepted = accepted.Or(use.refusals[i].node.Values().Possible)
		}
		faults = append(faults, fmt.Sprintf("%s is %s, which is out of the range %s", refused.place(), refused.asked.Value, accepted))
		steps = append(steps, fmt.Sprintf("give %s a value in that range%s", refused.place(), a.suggest(refused, accepted)))
		x.noteCode(a, refused.node)
	}
	a.conclude(BadOperand, "no pattern of %s matches %s with these operands: %s", x.t.Name, s.describe(), list(faults, "and"))
	if len(steps) < len(faults) {
		a.Constants = nil
		x.noteLowering(a, s)
		a.Help = s.missingPatternHelp()
		return
	}
	if r != nil && s.Subtarget.Known() && r.help() != "" {
		a.advise(r)
		steps = append(steps, r.help())
	}
	a.Help = strings.Join(steps, "; and ")
}

// suggest records a value that the refused operand could have, and words it.
func (a *Answer) suggest(r refusal, accepted ranges.Set) string {
	example, found := r.node.Values().Sure.Example()
	if !found {
		return ""
	}
	if !r.nested {
		a.Constants = append(a.Constants, Constant{r.position, r.asked.Value, accepted, example})
	}
	return fmt.Sprintf(", such as %d", example)
}

func (o Operand) kind() string {
	switch {
	case o.Variable || o.Node == VariableNode:
		return "a variable"
	case o.Value != "":
		return cmp.Or(o.Node, "the constant") + " " + o.Value
	}
	return o.Node
}

// needed names what a pattern has in place of a refused operand.
func (x *Index) needed(r refusal) string {
	if r.node.IsImmediate() && r.asked.Value != "" {
		return r.node.Label() + ", which matches only " + strings.TrimPrefix(r.node.Record.Text("Opcode"), genericScope)
	}
	return x.kindOf(r.node)
}

package selection

import (
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// brokenProfile returns the SDNode whose profile a logged node breaks, and how. Several records may stand for one
// opcode, some with a laxer profile; the node is then sound if it meets one, unless it has a vector for an element.
func (x *Index) brokenProfile(s *resolvedQuery) (node *records.Record, problem string) {
	if s.Origin != Logged || s.Failure != Selection || s.intrinsic != nil {
		return nil, ""
	}
	all, sound := slices.Concat(s.Results, s.operandTypes()), false
	place := func(i int) string {
		if i < len(s.Results) {
			return "the result"
		}
		return fmt.Sprintf("operand %d", i-len(s.Results)+1)
	}
	for _, r := range x.t.Instances("SDNode") {
		if r.Text("Opcode") != s.operations[0] {
			continue
		}
		symbol, broken := x.t.Symbol(r), false
		if symbol.Profile == nil || symbol.Results != len(s.Results) {
			sound = true
			continue
		}
		for _, c := range symbol.Profile.Constraints {
			if min(c.A, c.B) < 0 || max(c.A, c.B) >= len(all) || !all[c.A].IsNumeric() || !all[c.B].IsNumeric() {
				continue
			}
			if need := needOf(c, all[c.A], all[c.B], place(c.B)); need != "" {
				node, problem, broken = r, fmt.Sprintf("%s is %s, but must be %s", place(c.A), all[c.A], need), true
				if c.Rule == target.Related && c.Relation == types.ElementOf && all[c.A].IsVector() {
					return node, problem
				}
			}
		}
		sound = sound || !broken
	}
	if sound {
		return nil, ""
	}
	return node, problem
}

// needOf says what a constraint asks of the type a that it is not, or nothing.
func needOf(c target.Constraint, a, b irtype.Type, other string) string {
	other = fmt.Sprintf("%s (%s)", other, b)
	related := func(r types.Relation) bool { return c.Rule == target.Related && c.Relation == r }
	in := func(class types.Class) bool { return c.Rule == target.InClass && c.Class == class }
	switch exact := c.Record.Def("VT"); {
	case c.Rule == target.HasType && exact != nil && irtype.Type(exact.Name()).IsNumeric() && exact.Name() != string(a):
		return exact.Name()
	case c.Rule == target.SameAs && a != b:
		return "as " + other
	case in(types.Integers) && !a.Element().IsInteger():
		return "an integer type"
	case in(types.Floats) && !a.Element().IsFloat():
		return "a floating-point type"
	case in(types.Vectors) && !a.IsVector():
		return "a vector"
	case related(types.ElementOf) && a != b.Element() && !(a.IsInteger() && b.Element().IsInteger()): // an integer may have been promoted
		return "the element type of " + other
	case related(types.SameCount) && a.Count() != b.Count():
		return "of as many elements as " + other
	case related(types.SameSize) && a.Bits() != b.Bits():
		return "of the size of " + other
	}
	return ""
}

func (x *Index) explainMalformed(a *Answer, s *resolvedQuery, node *records.Record, problem string) {
	a.conclude(BadSignature, "this node breaks the profile of %s: %s", s.label, problem)
	a.note("%s declares it, as %s", node.Span().Brief(), node.Name())
	a.Help = "mend the C++ that builds the node, in lowering or a combine; no pattern can have these types"
}

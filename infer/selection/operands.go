package selection

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// A comparison is the outcome of laying a query's operands against a pattern's source.
type comparison struct {
	refusals []refusal
	// doubtful says that the outcome also depends on C++, or on what the query leaves out.
	doubtful bool
	// rest holds the query's operations that fall under the pattern's leaves, for other patterns to select.
	rest []Query
}

// A refusal is an operand that a pattern cannot match.
type refusal struct {
	position int // from 1, among the root's operands
	nested   bool
	asked    Operand
	node     *infer.Node
	// outOfRange says that both are constants, and only the value is wrong.
	outOfRange bool
}

func (x *Index) compare(q *Query, root *infer.Node) comparison {
	var c comparison
	x.compareOperands(&c, q, root, 0)
	return c
}

func (x *Index) compareOperands(c *comparison, q *Query, n *infer.Node, position int) {
	c.doubtful = c.doubtful || n.Kind == infer.Complex || n.IsLeaf() || x.hasCode(n)
	if n.Kind == infer.Complex {
		return
	}
	for i, operand := range n.Operands {
		r := refusal{position: position, nested: position > 0, node: operand}
		if !r.nested {
			r.position = i + 1
		}
		if i < len(q.Operands) {
			r.asked = q.Operands[i]
		}
		if !x.compareOperand(c, &r, x.isAddress(n, i)) {
			c.refusals = append(c.refusals, r)
		}
	}
}

// hasCode reports whether C++ tests a node, beyond saying how it accesses memory.
func (x *Index) hasCode(n *infer.Node) bool {
	return slices.ContainsFunc(n.Predicates, func(r *records.Record) bool { return x.t.Symbol(r).Predicate.HasCode() })
}

// compareOperand reports whether an operand may match.
func (x *Index) compareOperand(c *comparison, r *refusal, isAddress bool) bool {
	asked, n := r.asked, r.node
	operations := []string{x.opcode(asked.Node)}
	var inner *resolvedQuery
	if asked.Tree != nil {
		inner = x.resolve(*asked.Tree)
	}
	if inner != nil {
		operations = inner.operations
	}
	isConstant := asked.Value != "" || slices.Contains(constantOpcodes, operations[0])
	switch {
	case r.nested && len(n.Types) > 0 && asked.Type.IsNumeric() && !fits(asked.Type, irtype.Type(n.Types[0])):
		return false
	case x.isConstant(n) && isConstant:
		return (n.Kind == infer.Literal || asked.Node == "" || x.is(n, operations)) && x.compareConstant(c, r)
	case x.isConstant(n) && (asked.Variable || asked.Node != ""):
		return false
	case n.Kind == infer.Leaf && x.t.Symbol(n.Record).Role == target.ConstantVector:
		c.doubtful = true
		return asked.Node == "" || x.is(n, operations) || operations[0] == "ISD::BITCAST"
	case n.Kind != infer.Operation && n.Kind != infer.Intrinsic || !x.restricts(n):
		c.doubtful = c.doubtful || x.restricts(n) || x.t.Traits(n.Record).Any(target.IsComplex) && !isAddress
		if asked.Tree != nil && len(n.Types) > 0 {
			c.rest = append(c.rest, *asked.Tree)
			c.rest[len(c.rest)-1].Results = []irtype.Type{irtype.Type(n.Types[0])}
		}
		return true
	case asked.Node == "":
		c.doubtful = true
		return !isConstant
	case inner == nil:
		c.doubtful = c.doubtful || len(n.Operands) > 0 || x.hasCode(n)
		return x.is(n, operations)
	case !x.isOperation(inner, n) || !x.typesFit(inner, x.typeNode(n)):
		return false
	}
	x.compareOperands(c, &inner.Query, n, r.position)
	return true
}

func (x *Index) compareConstant(c *comparison, r *refusal) bool {
	value, err := strconv.ParseInt(r.asked.Value, 10, 64)
	if err != nil {
		c.doubtful = true
		return true
	}
	// LLVM tests a constant as signed, but IR and patterns may write it as unsigned.
	signed := func(v int64) int64 { return v << ((64 - r.node.Bits()) % 64) >> ((64 - r.node.Bits()) % 64) }
	if r.node.Kind == infer.Literal {
		r.outOfRange = signed(value) != signed(r.node.Value)
		return !r.outOfRange
	}
	values := r.node.Values()
	c.doubtful = c.doubtful || !values.Sure.Has(signed(value))
	r.outOfRange = !values.Possible.Has(signed(value))
	return !r.outOfRange
}

func (r refusal) place() string {
	if r.nested {
		return fmt.Sprintf("a part of operand %d", r.position)
	}
	return fmt.Sprintf("operand %d", r.position)
}

// What each difference adds to a distance, where a value out of range adds 1.
const (
	otherType = 2
	otherKind = 3
)

// distance says how far a pattern is from matching. Another type or value is nearer than another kind of node.
func (x *Index) distance(s *resolvedQuery, use Use) int {
	sum := 0
	for _, r := range use.refusals {
		sum++
		if !r.outOfRange {
			sum += otherKind
		}
	}
	for _, pair := range [][2][]irtype.Type{{s.Results, use.typed.results}, {s.operandTypes(), use.typed.operands}} {
		for i := range min(len(pair[0]), len(pair[1])) {
			if !fits(pair[0][i], pair[1][i]) {
				sum += otherType
			}
		}
	}
	return sum
}

// whyDead says why no node that LLVM builds can match a pattern, or nothing.
func (x *Index) whyDead(p *infer.Pattern) string {
	if x.features().Of(p.Predicates()...).Impossible() {
		return "no subtarget meets its predicates"
	}
	return x.unmatchable(p)
}

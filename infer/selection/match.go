package selection

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
)

// fits reports whether a type that was asked for can be a pattern's type. The size of a pointer is
// not in the records, so a pointer fits any integer that could hold one.
func fits(asked, have irtype.Type) bool {
	if asked == have || asked == irtype.Unknown || have == irtype.Unknown || have == "Other" {
		return true
	}
	askedLength, a := asked.Split()
	haveLength, h := have.Split()
	if bits, untyped := strings.CutPrefix(string(a), "s"); untyped && h.IsNumeric() { // GlobalISel knows only sizes
		return bits == strconv.Itoa(h.Bits()) && (askedLength == haveLength || askedLength == "" && haveLength == "v1")
	}
	holdsPointer := func(t irtype.Type) bool {
		return t.IsPointer() || slices.Contains([]irtype.Type{"i16", "i32", "i64", "s32", "s64", "c64", "c128"}, t)
	}
	return askedLength == haveLength && (a.IsPointer() || h.IsPointer()) && holdsPointer(a) && holdsPointer(h)
}

// A typedNode is one node of a pattern with its types.
type typedNode struct {
	node              *infer.Node
	results, operands []irtype.Type
	// values holds the results, and the operands that are neither addresses nor constants.
	values []irtype.Type
	demand demand
}

func (x *Index) typeNode(n *infer.Node) typedNode {
	f := typedNode{node: n, demand: readAccess(x.t, n.Predicates)}
	for _, name := range n.Types {
		f.results = append(f.results, irtype.Type(name))
	}
	f.values = slices.Clone(f.results)
	if n.Kind == infer.Complex {
		return f // its operands are what C++ makes of the node
	}
	for i, operand := range n.Operands {
		t := irtype.Unknown
		if len(operand.Types) > 0 {
			t = irtype.Type(operand.Types[0])
		}
		if t == "Other" && x.t.Traits(operand.Record).Any(target.IsCondCode|target.IsValueType) {
			t = irtype.Type(operand.Record.Name())
		}
		f.operands = append(f.operands, t)
		if t != irtype.Pointer && t != "Other" && !x.isConstant(operand) && !x.isAddress(n, i) {
			f.values = append(f.values, t)
		}
	}
	return f
}

// value returns the type that the node is about: what it gives or, failing that, takes.
func (f typedNode) value() irtype.Type {
	if len(f.values) == 0 {
		return irtype.Unknown
	}
	return f.values[0]
}

func (f typedNode) String() string {
	return signature(f.results, f.operands) + f.demand.shown(f.value()).String()
}

func signature(results, operands []irtype.Type) string {
	text := irtype.Join(results)
	if len(results) == 0 {
		text = string(irtype.Void)
	}
	return text + " (" + irtype.Join(operands) + ")"
}

func (x *Index) isAddress(n *infer.Node, operand int) bool {
	profile := x.t.Symbol(n.Record).Profile
	return profile != nil && slices.ContainsFunc(profile.Constraints, func(c target.Constraint) bool {
		return c.A == len(n.Types)+operand && c.Record.Is(x.t.Records.Class("SDTCisPtrTy"))
	})
}

func (x *Index) isConstant(n *infer.Node) bool {
	return n.Kind == infer.Literal || x.is(n, constantOpcodes) && n.Kind == infer.Operation
}

var constantOpcodes = []string{"ISD::Constant", "ISD::TargetConstant"}

// restricts reports whether an operand of a pattern matches only some values of its type.
func (x *Index) restricts(n *infer.Node) bool {
	switch n.Kind {
	case infer.Literal, infer.Intrinsic:
		return true
	case infer.Operation:
		return len(n.Types) == 0 || n.Types[0] != "Other" // not a block or a condition
	case infer.Leaf:
		return len(n.Predicates) > 0 || x.t.Symbol(n.Record).Role == target.ConstantVector
	}
	return len(n.Predicates) > 0
}

func (x *Index) conditionOf(n *infer.Node) string {
	for _, operand := range n.Operands {
		if x.t.Traits(operand.Record).Any(target.IsCondCode) {
			return operand.Record.Name()
		}
	}
	return ""
}

// isOperation reports whether a node is the query's operation, whatever its types.
func (x *Index) isOperation(s *resolvedQuery, n *infer.Node) bool {
	return x.is(n, s.operations) && (s.fragment == nil || slices.Contains(n.Predicates, s.fragment) ||
		slices.ContainsFunc(n.Uses, func(use infer.Use) bool { return use.Fragment == s.fragment }))
}

// typesFit reports whether a node has the types and the memory access that were asked for.
func (x *Index) typesFit(s *resolvedQuery, f typedNode) bool {
	condition := x.conditionOf(f.node)
	isStore := x.is(f.node, []string{"ISD::STORE"})
	switch {
	case !allFit(s.Results, f.results) || !allFit(s.operandTypes(), f.operands),
		s.Origin != Logged && f.node.Kind == infer.Operation && (len(s.Results) > len(f.results) || len(s.Operands) > len(f.operands)),
		s.Condition != "" && condition != "" && condition != s.Condition,
		isStore && s.isTyped() && s.fragment == nil && s.Access.Indexed != (len(f.results) > 0):
		return false
	}
	left := slices.Clone(f.values)
	for _, t := range s.Types {
		at := slices.IndexFunc(left, func(have irtype.Type) bool { return fits(t, have) })
		if at >= 0 {
			left = slices.Delete(left, at, at+1)
		} else if len(s.Types) == 1 || !slices.ContainsFunc(f.operands, func(have irtype.Type) bool { return hasAddressOrConstant(f, have) && fits(t, have) }) {
			return false
		}
	}
	return f.demand.admits(s.Access, f.value())
}

// hasAddressOrConstant reports whether some operand of the type is an address or a constant.
func hasAddressOrConstant(f typedNode, t irtype.Type) bool {
	number := func(list []irtype.Type) int {
		return len(slices.DeleteFunc(slices.Clone(list), func(each irtype.Type) bool { return each != t }))
	}
	return t != "Other" && number(f.results)+number(f.operands) > number(f.values)
}

func allFit(asked, have []irtype.Type) bool {
	for i := range min(len(asked), len(have)) {
		if !fits(asked[i], have[i]) {
			return false
		}
	}
	return true
}

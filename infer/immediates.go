package infer

import (
	"github.com/tdinfer/tdinfer/infer/target/ranges"
)

// Bits returns the size of the node's first result if that is one scalar integer type, or else 0.
func (n *Node) Bits() int {
	if len(n.Domains) == 0 {
		return 0
	}
	set := n.t.Types.Entries(n.Domains[0]).Union()
	if set.Len() != 1 {
		return 0
	}
	if info := n.t.Types.Info(set.Min()); info.Integer && !info.Vector && n.t.HasFixedSize(set.Min()) {
		return info.Bits
	}
	return 0
}

// Opcode returns the C++ name of an SDNode, or "" for any other node.
func (n *Node) Opcode() string {
	if n.Kind != Operation {
		return ""
	}
	return n.t.Symbol(n.Record).Opcode
}

// IsImmediate reports whether the node is an imm or a timm.
func (n *Node) IsImmediate() bool {
	opcode := n.Opcode()
	return opcode == "ISD::Constant" || opcode == "ISD::TargetConstant"
}

// Values returns the constants that a literal, an imm or a timm of a source matches, before any transform.
// For any other node they are unknown.
func (n *Node) Values() ranges.Range {
	width := n.Bits()
	values := ranges.Exactly(ranges.All())
	switch {
	case n.Kind == Literal:
		values = ranges.Exactly(ranges.Between(n.Value, n.Value))
	case !n.IsImmediate():
		return ranges.Unknown()
	case width > 0:
		values = ranges.Exactly(ranges.Signed(width))
	}
	for _, fragment := range n.Predicates {
		values = values.And(n.t.Accepts(fragment, width))
	}
	return values
}

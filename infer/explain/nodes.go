package explain

import (
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
)

// parentOf returns the node of which n is an operand, and which operand it is.
func parentOf(f *infer.Failure, n *infer.Node) (*infer.Node, int) {
	for each := range nodesOf(f.Sources, f.Result) {
		if i := slices.Index(each.Operands, n); i >= 0 {
			return each, i
		}
	}
	return nil, 0
}

// nodesOf yields the nodes of some sources, then those of a result, which may be nil.
func nodesOf(sources []*infer.Node, result *infer.Node) iter.Seq[*infer.Node] {
	return func(yield func(*infer.Node) bool) {
		for _, tree := range append(slices.Clip(sources), result) {
			if tree == nil {
				continue
			}
			for n := range tree.All() {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// slotOf returns the entry of an instruction's operand list that a result, or an operand, stands for.
func (b *backend) slotOf(inst *infer.Node, v variable) (target.Slot, bool) {
	declared := b.t.Symbol(inst.Record).Instruction
	if v.node == inst {
		if v.result < min(declared.Outs, len(declared.Operands)) {
			return declared.Operands[v.result], true
		}
		return target.Slot{}, false
	}
	if i := slices.Index(inst.Operands, v.node); 0 <= i && i < len(inst.Slots) {
		return inst.Slots[i], true
	}
	return target.Slot{}, false
}

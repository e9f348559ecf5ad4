package explain

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
)

// parentOf returns the node of which n is an operand, and which operand it is.
func parentOf(f *infer.Failure, n *infer.Node) (*infer.Node, int) {
	for each := range f.Nodes() {
		if i := slices.Index(each.Operands, n); i >= 0 {
			return each, i
		}
	}
	return nil, 0
}

func failsInResult(f *infer.Failure) bool {
	return slices.Contains(slices.Collect(f.Result.All()), f.Node)
}

// slotOf returns the entry of an instruction's operand list that a result, or an operand, stands for.
func (b *backend) slotOf(inst *infer.Node, v variable) (target.Slot, bool) {
	slots, i := inst.Slots, slices.Index(inst.Operands, v.node)
	if declared := b.t.Symbol(inst.Record).Instruction; v.node == inst {
		slots, i = declared.Operands[:declared.Outs], v.result
	}
	if i < 0 || i >= len(slots) {
		return target.Slot{}, false
	}
	return slots[i], true
}

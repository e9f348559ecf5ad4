package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
)

// Address returns the address of a load or store that is not atomic, and nil for any other node.
func (n *Node) Address() *Node {
	if n.Kind != Operation {
		return nil
	}
	switch name := n.Record.Name(); {
	case name == "ld" && len(n.Operands) == 1, name == "st" && len(n.Operands) == 2:
		return n.Operands[len(n.Operands)-1]
	}
	return nil
}

// SlotsFrom returns the operands of the result's root that are filled by names from one part of the source.
func (p *Pattern) SlotsFrom(part *Node) (slots []target.Slot) {
	if p.Result.Kind != Instruction {
		return nil
	}
	var names []string
	for n := range part.All() {
		names = append(names, n.Name)
	}
	p.Result.EachFill(func(slot target.Slot, _ *target.Operand, operand *Node) {
		if operand.Name != "" && slices.Contains(names, operand.Name) {
			slots = append(slots, slot)
		}
	})
	return slots
}

package infer

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
)

// instructionResult returns the result tree of an instruction's own pattern: the instruction, applied
// to the bound inputs in the order of its operands.
func (b *binder) instructionResult(sym *target.Symbol, at Site) *node {
	result := b.newNode(Instruction, sym, sym.Results, len(sym.Instruction.Operands), at)
	b.takeOutputs(result)
	b.takeInputs(result)
	return result
}

// takeOutputs gives each result the domain of the destination that is named like its operand.
func (b *binder) takeOutputs(result *node) {
	outputs, slots := &b.outputs, result.sym.Instruction.Operands
	var missing target.Slot
	for i, slot := range slots[:min(len(outputs.nodes), len(slots))] {
		destination := outputs.take(slot.Name())
		switch {
		case destination == nil:
			if missing.Operand == nil {
				missing = slot
			}
		case i >= len(result.types):
			b.fail(OperandList, destination, "$%s is set, but is not among the outs of %s", slot.Name(), result.label()).OtherSpan = slot.Span()
		case b.agrees(destination, slot):
			b.solver.narrow(variable{result, i}, destination.types[0], cause{reason: Destination, at: destination, from: destination.first()})
		}
	}
	if extra := outputs.leftOver(); extra != nil && missing.Operand != nil {
		b.fail(OperandList, extra, "$%s is set, but the operand that set must define is $%s", extra.name, missing.Name()).OtherSpan = missing.Span()
	} else if extra != nil {
		b.fail(OperandList, extra, "$%s is set, but is no operand of %s", extra.name, result.label()).OtherSpan = faults.FieldPlace(b.record, "OutOperandList")
	}
}

func (b *binder) takeInputs(result *node) {
	inputs, slots := &b.inputs, result.sym.Instruction.Operands
	result.operands = result.operands[:0]
	var missing target.Slot
	for _, slot := range slots[min(len(b.outputs.nodes), len(slots)):] {
		input := inputs.take(slot.Name())
		if input == nil {
			if !slot.HasDefault && missing.Operand == nil {
				missing = slot
			}
			continue
		}
		if input.kind == Leaf && !b.agrees(input, slot) {
			return
		}
		operand := b.clone(input)
		operand.calls = nil
		if operand.transform != nil {
			operand = b.wrapInTransform(operand)
		}
		result.operands = append(result.operands, operand)
	}
	if extra := inputs.leftOver(); extra != nil {
		f := b.fail(OperandList, extra, "the input $%s is not among the ins of %s", extra.name, result.label())
		f.OtherSpan = faults.FieldPlace(b.record, "InOperandList")
		if missing.Operand != nil {
			f.OtherSpan = missing.Span()
		}
	} else if missing.Operand != nil {
		b.fail(OperandList, result, "the pattern does not use the operand $%s", missing.Name()).OtherSpan = missing.Span()
	}
}

// agrees checks that a leaf may stand for the operand of the same name.
func (b *binder) agrees(leaf *node, slot target.Slot) bool {
	if leaf.sym.Record == slot.Record || leaf.is(target.IsValueType|target.IsComplex) {
		return true
	}
	b.fail(OperandList, leaf, "$%s is %s in the pattern, but %s in the operand list", leaf.name, leaf.label(), slot.Record.Name()).
		OtherSpan = slot.Span()
	return false
}

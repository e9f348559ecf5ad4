package infer

import "github.com/tdinfer/tdinfer/infer/target"

// solveInstruction types an instruction's own pattern. Its source is the value of the first tree,
// and its result is the instruction applied to the inputs in the order of its operands.
func (s *solver) solveInstruction(sym *target.Symbol) {
	trees := s.readTrees(s.arena.operands.Take(len(sym.Instruction.Pattern))[:0], sym.Instruction.Pattern, "Pattern", inInstruction)
	for _, tree := range trees {
		if len(tree.types) > 0 {
			s.fail(Malformed, tree, "%s has a result, so an instruction's pattern must assign it with set", tree.label())
		}
	}
	s.scanTrees(trees)
	if !s.ok() {
		return
	}
	source := trees[0]
	result := s.newNode(Instruction, sym, sym.Results, len(sym.Instruction.Operands), source.site)
	s.takeOutputs(result)
	s.takeInputs(result)
	if source.role() == target.Set {
		source = source.operands[len(source.operands)-1]
	}
	s.solvePair(source, result)
}

// takeOutputs gives each result the domain of the destination that is named like its operand.
func (s *solver) takeOutputs(result *node) {
	outputs, slots := &s.scan.outputs, result.sym.Instruction.Operands
	var missing target.Slot
	for i, slot := range slots[:min(len(outputs.nodes), len(slots))] {
		destination := outputs.take(slot.Name())
		switch {
		case destination == nil:
			if missing.Operand == nil {
				missing = slot
			}
		case i >= len(result.types):
			s.fail(OperandList, destination, "$%s is set, but is not among the outs of %s", slot.Name(), result.label()).otherSpan = slot.Span()
		case s.agrees(destination, slot):
			s.narrow(variable{result, i}, destination.types[0], cause{reason: Destination, at: destination, from: destination.first()})
		}
	}
	if extra := outputs.leftOver(); extra != nil && missing.Operand != nil {
		s.fail(OperandList, extra, "$%s is set, but the operand that set must define is $%s", extra.name, missing.Name()).otherSpan = missing.Span()
	} else if extra != nil {
		s.fail(OperandList, extra, "$%s is set, but is no operand of %s", extra.name, result.label()).otherSpan = target.FieldPlace(s.record, "OutOperandList")
	}
}

func (s *solver) takeInputs(result *node) {
	inputs, slots := &s.scan.inputs, result.sym.Instruction.Operands
	result.operands = result.operands[:0]
	var missing target.Slot
	for _, slot := range slots[min(len(s.scan.outputs.nodes), len(slots)):] {
		input := inputs.take(slot.Name())
		if input == nil {
			if !slot.HasDefault && missing.Operand == nil {
				missing = slot
			}
			continue
		}
		if input.kind == Leaf && !s.agrees(input, slot) {
			return
		}
		operand := s.clone(input)
		operand.calls = nil
		if operand.transform != nil {
			operand = s.wrapInTransform(operand)
		}
		result.operands = append(result.operands, operand)
	}
	if extra := inputs.leftOver(); extra != nil {
		f := s.fail(OperandList, extra, "the input $%s is not among the ins of %s", extra.name, result.label())
		f.otherSpan = target.FieldPlace(s.record, "InOperandList")
		if missing.Operand != nil {
			f.otherSpan = missing.Span()
		}
	} else if missing.Operand != nil {
		s.fail(OperandList, result, "the pattern does not use the operand $%s", missing.Name()).otherSpan = missing.Span()
	}
}

// agrees checks that a leaf may stand for the operand of the same name.
func (s *solver) agrees(leaf *node, slot target.Slot) bool {
	if leaf.sym.Record == slot.Record || leaf.is(target.IsValueType|target.IsComplex) {
		return true
	}
	s.fail(OperandList, leaf, "$%s is %s in the pattern, but %s in the operand list", leaf.name, leaf.label(), slot.Record.Name()).
		otherSpan = slot.Span()
	return false
}

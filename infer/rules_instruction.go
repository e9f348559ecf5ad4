package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// visitInstruction types the operands before it visits them, so a literal may take a type that is
// not legal from the instruction instead of being seeded.
func (s *solver) visitInstruction(n *node) {
	inst := n.sym.Instruction
	outs := min(inst.Outs, inst.Defined)
	for i, out := range inst.Operands[:outs] {
		if i < len(n.types) {
			s.fill(variable{n, i}, out, out.Operand, n)
		} else if out.Domain != types.Unknown {
			s.defaultedOut(n)
		}
	}
	if inst.ImplicitDef != nil && outs >= len(n.types) {
		s.defaultedOut(n)
	} else if inst.ImplicitDef != nil {
		s.narrow(variable{n, outs}, inst.ImplicitType, cause{reason: ImplicitDef, at: n, record: inst.ImplicitDef})
	}
	switch n.sym.Role {
	case target.InsertSubreg:
		if len(n.types) > 0 && len(n.operands) > 0 && s.hasValue(n.operands[0], n) {
			s.unify(n.first(), n.operands[0].first(), cause{reason: InsertedInto, at: n, record: n.sym.Record})
		}
	case target.RegSequence:
		s.checkRegSequence(n)
	}
	s.fillOperands(n)
	s.visitOperands(n)
}

// defaultedOut rejects what makes llvm-tblgen write past the end of a node's results.
func (s *solver) defaultedOut(n *node) {
	s.fail(Malformed, n, "%s has an out with default values, so it can stand in a result only if its own pattern sets the other outs", n.label()).
		declaredBy(n.sym.Record)
}

func (s *solver) fillOperands(n *node) {
	unfilled, extra := n.matchSlots(func(slot target.Slot, class *target.Operand, operand *node) {
		if operand != nil {
			s.fill(operand.first(), slot, class, n)
		} else if slot.BadDefault != "" {
			s.badDefault = class
		}
	})
	if unfilled.Operand != nil {
		s.fail(OperandCount, n, "%s needs more than %s: too few are left for $%s", n.label(), prose.Count(len(n.operands), "operand"), unfilled.Name()).
			declaredBy(n.sym.Record).OtherSpan = unfilled.Span()
	} else if extra > 0 && !n.sym.Instruction.Variadic {
		s.fail(OperandCount, n, "%s takes %s, not %d", n.label(), prose.Count(len(n.operands)-extra, "operand"), len(n.operands)).
			declaredBy(n.sym.Record)
	}
}

// matchSlots hands the operands of an instruction's node, from left to right, to the entries of its operand
// list. The class is the slot's, or that of one of its parts; the operand is nil if a default fills the slot.
// It returns the slot for which too few operands were left, or else how many are left over.
func (n *node) matchSlots(fill func(slot target.Slot, class *target.Operand, operand *node)) (unfilled target.Slot, extra int) {
	return matchSlots(n.sym.Instruction, n.operands, width, fill)
}

func matchSlots[N any](inst *target.Instruction, rest []*N, width func(*N) int, fill func(target.Slot, *target.Operand, *N)) (unfilled target.Slot, extra int) {
	for i := inst.Defined; i < len(inst.Operands); i++ {
		switch slot := inst.Operands[i]; {
		case slot.HasDefault && (i < inst.Required || len(rest) == 0):
			fill(slot, slot.Operand, nil)
		case len(rest) > 0 && (len(slot.Parts) == 0 || width(rest[0]) >= len(slot.Parts)):
			fill(slot, slot.Operand, rest[0])
			rest = rest[1:]
		case len(rest) > 0 && len(rest) >= len(slot.Parts):
			for j := range slot.Parts {
				fill(slot, &slot.Parts[j], rest[j])
			}
			rest = rest[len(slot.Parts):]
		default:
			return slot, 0
		}
	}
	return target.Slot{}, len(rest)
}

// EachFill calls fill for each operand of an instruction's node, with the entry of the operand list that it fills.
// The class is that of the entry, or of one of its parts.
func (n *Node) EachFill(fill func(slot target.Slot, class *target.Operand, operand *Node)) {
	width := func(n *Node) int {
		if n.Kind == Leaf || n.Kind == Complex {
			return n.t.Symbol(n.Record).Width
		}
		return 1
	}
	matchSlots(n.t.Symbol(n.Record).Instruction, n.Operands, width, func(slot target.Slot, class *target.Operand, operand *Node) {
		if operand != nil {
			fill(slot, class, operand)
		}
	})
}

// width returns the number of machine operands that a node fills.
func width(n *node) int {
	if n.kind == Leaf || n.kind == Complex {
		return n.sym.Width
	}
	return 1
}

// fill narrows a variable by the operand of an instruction that it stands for.
func (s *solver) fill(v variable, slot target.Slot, operand *target.Operand, inst *node) {
	switch {
	case operand.Untypable && !s.t.InHeader(slot.Span()) && s.t.PointerClassFaults(inst.sym.Record, slot) != nil:
		s.blockOn(slot.Record).causes = s.t.PointerClassFaults(inst.sym.Record, slot) // the operand is what to change
	case operand.Untypable:
		if operand.Record == nil || s.usable(s.t.Symbol(operand.Record)) {
			s.fail(Malformed, inst, "%s cannot stand in a result, because one of its operands has no type in %s", inst.label(), s.t.Release).
				declaredBy(operand.Record)
		}
	case len(s.t.Symbol(operand.Record).UseFaults) > 0:
		s.blockOn(operand.Record).causes = s.t.Symbol(operand.Record).UseFaults
	case operand.Domain == types.Unknown || !s.hasValue(v.node, inst):
	case !narrowsNothing(v.domain(), operand.Domain):
		s.narrow(v, operand.Domain, cause{reason: InstructionOperand, at: inst, record: operand.Record})
	}
}

func (s *solver) checkRegSequence(n *node) {
	if len(n.operands) < 3 || len(n.operands)%2 == 0 {
		s.fail(OperandCount, n, "REG_SEQUENCE takes a register class, then pairs of a value and a sub-register index, but has %s",
			prose.Count(len(n.operands), "operand"))
		return
	}
	if class := n.operands[0]; !class.is(target.IsRegisterClass) {
		s.fail(Malformed, class, "REG_SEQUENCE needs a RegisterClass first, not %s", class.label())
	}
	for i := 2; i < len(n.operands); i += 2 {
		if index := n.operands[i]; !index.is(target.IsSubRegIndex) {
			s.fail(Malformed, index, "REG_SEQUENCE needs a sub-register index after each value, not %s", index.label())
		}
	}
}

// force gives the first ambiguous result of an instruction its first type, and reports whether
// there was one. This is LLVM's ForceArbitraryInstResultType.
func (s *solver) force(result *node) bool {
	n := result.find(func(n *node) bool { return n.kind == Instruction && n.isOpen() })
	if n == nil {
		return false
	}
	v := variable{n, slices.IndexFunc(n.types, types.Domain.Open)}
	n.forced = v.domain()
	s.assign(v, s.algebra.First(v.domain()), types.Unknown, cause{reason: Forced, at: n})
	return true
}

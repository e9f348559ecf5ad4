package records

import (
	"github.com/tdinfer/tdinfer/tdparse"
)

// resolveFields evaluates the fields of b against one another and stores them in record.
// Its look-ups see the first visible records.
func (x *evaluator) resolveFields(b *builder, record *Record, visible int32) {
	x.updateLayout(b)
	b.record = record
	saved := x.stage
	x.building, x.final, x.live = b, true, hasUnknown|hasLookup
	x.visible, x.pass = visible, x.newStamp()

	for slot := range b.slotsWith(open) {
		x.resolve(b, slot)
	}
	for _, c := range b.checks {
		x.runCheck(c)
	}
	x.stage = saved
	x.store(b, record)
}

func (x *evaluator) readField(ref *fieldRef) Value {
	b := x.building
	x.late++
	slot := ref.last.find(b.layout, ref.name)
	if slot < 0 || b.states[slot]&reentered != 0 {
		return ref
	}
	if b.states[slot]&resolving != 0 {
		if ref.typ.kind != bitsKind {
			return ref
		}
		b.states[slot] |= reentered
		v := x.eval(b.values[slot])
		b.states[slot] &^= reentered
		return v
	}
	if b.states[slot]&open != 0 {
		x.resolve(b, slot)
	}
	if isUnset(b.values[slot]) {
		return ref
	}
	return b.values[slot]
}

func (x *evaluator) resolve(b *builder, slot int) {
	before, f := b.values[slot], &b.layout.fields[slot]
	depth := int(traitsOf(before).depth) + 2
	x.depth += depth
	x.requireAtMost(x.depth, maxEvaluationDepth, "fields and classes refer to one another more than %d operators deep")
	b.states[slot] |= resolving
	v := x.convertForField(f, x.eval(before))
	if _, expandBits := before.(*Bits); !expandBits && f.typ.kind == bitsKind {
		if _, known := AsInt(v); !known {
			v = x.eval(x.expandBits(x.convertForField(f, x.evalEarly(before)), f.typ.width))
		}
	}
	x.depth -= depth

	state := b.states[slot] & changed
	if v != before {
		b.values[slot], state = v, changed
	}
	if !isConstant(v) {
		state |= leftOpen
	}
	b.states[slot] = state
}

// failOnLookup explains the head of a statement that is stuck for want of a record.
func (x *evaluator) failOnLookup(node tdparse.Node, head Value) {
	if x.inRecord() || traitsOf(head).flags&hasLookup == 0 {
		return
	}
	if x.follows(LookupsInRecords) {
		x.fail(node, "before LLVM 17, %s cannot be evaluated outside a record", brief(head))
	}
	x.evalFinal(head) // for the error of a !cast
	x.fail(node, "%s asks for a missing record, which only a field or the condition of an if can do", brief(head))
}

// store keeps only the slots that differ from the template.
func (x *evaluator) store(b *builder, record *Record) {
	s, own := shape{layout: b.layout, ancestry: b.ancestry, base: b.base}, b.own[:0]
	for slot := range b.slotsWith(changed) {
		if slot >= maskedSlots {
			break
		}
		if v := b.values[slot]; slot >= len(b.base.values) || v != b.base.values[slot] { // or a let has only repeated it
			s.changed[slot/64] |= 1 << (slot % 64)
			own = append(own, v)
		}
	}
	b.own = append(own, b.values[min(len(b.values), maskedSlots):]...)
	x.spend(8 + len(b.own) + len(b.states)/8)
	record.shape, record.own = x.sharedShape(&s), x.valueSlab.Take(len(b.own))
	copy(record.own, b.own)
}

// requireConstants rejects a def that has a stuck field, other than bits that name its operands.
func (x *evaluator) requireConstants(b *builder) {
	for slot := range b.slotsWith(leftOpen) {
		if b.layout.fields[slot].keyword {
			continue
		}
		bits, ok := b.values[slot].(*Bits)
		if !ok {
			x.failStuck(b, slot, b.values[slot])
		}
		for _, bit := range bits.elems {
			if of, ok := bit.(*bitOf); ok {
				bit = of.of
			}
			if _, isOperand := bit.(*fieldRef); !isOperand && !isConstant(bit) {
				x.failStuck(b, slot, bit)
			}
		}
	}
}

// failStuck reports the innermost part of v that could not be reduced.
func (x *evaluator) failStuck(b *builder, slot int, v Value) {
	for part := v; part != nil; part = firstStuckPart(v) {
		v = part
	}
	name := b.layout.fields[slot].name.text
	switch culprit := v.(type) {
	case *fieldRef:
		if at := b.layout.slot(culprit.name); at >= 0 && isConstant(b.values[at]) {
			x.fail(culprit.node, "field %s needs the value of %s, which is unset", name, culprit.name.text)
		}
		x.fail(culprit.node, "field %s needs the value of %s, which depends on itself", name, culprit.name.text)
	case *expr:
		if culprit.op == opCast {
			x.fail(culprit.node, "field %s: %s does not fit type %s", name, brief(culprit.args[0]), culprit.typ)
		}
		x.fail(culprit.node, "field %s: cannot evaluate %s", name, brief(v))
	}
	x.fail(x.statement, "field %s: cannot evaluate %s", name, brief(v))
}

func firstStuckPart(v Value) Value {
	parts := partsOf(v)
	if e, ok := v.(*expr); ok && (e.locals != nil || e.op == opIf) {
		parts = parts[:1]
	}
	for _, part := range parts {
		if !isConstant(part) {
			return part
		}
	}
	return nil
}

func partsOf(v Value) []Value {
	switch v := v.(type) {
	case *expr:
		return v.args
	case *List:
		return v.Items
	case *Dag:
		return append([]Value{v.Operator}, v.Args...)
	case *Bits:
		return v.elems
	case *bitOf:
		return []Value{v.of}
	}
	return nil
}

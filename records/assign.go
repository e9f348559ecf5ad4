package records

import "github.com/tdinfer/tdinfer/tdparse"

// An assignment is a `let` or a field's initial value.
type assignment struct {
	node  tdparse.Node // the whole assignment
	at    tdparse.Node // its value
	name  *symbol
	mode  tdparse.LetMode
	bits  []int // the bit that each bit of the value goes to; nil for the whole field
	value Value
}

// assign stores v, which is the assignment's value or has been evaluated from it.
func (x *evaluator) assign(b *builder, a *assignment, v Value) {
	slot, f := b.slot(a.name)
	if slot < 0 {
		x.failNoField(a.node, a.name, b.layout, "this record")
	}
	if a.mode != tdparse.Replace && !isUnset(b.values[slot]) {
		v = x.join(a, f, b.values[slot], v)
	}
	t := f.typ
	if a.bits != nil {
		t = bitsType(len(a.bits))
	} else if ref, ok := v.(*fieldRef); ok && ref.name == a.name {
		x.fail(a.at, "field %s cannot be set to itself", a.name.text)
	}
	fitted := x.coerceForField(a.at, f, t, v)
	switch {
	case a.bits != nil:
		fitted = x.assignBits(a, f, b.values[slot], fitted)
	case t.kind == bitsKind:
		fitted = x.convertForField(f, fitted)
	}
	b.put(slot, fitted)
}

var joinOperators = map[kind]opcode{listKind: opListConcat, stringKind: opStrConcat, dagKind: opCon}

// join returns the value of a field after `let append` or `let prepend`.
func (x *evaluator) join(a *assignment, f *field, old, v Value) Value {
	op, joinable := joinOperators[f.typ.kind]
	if !joinable {
		x.fail(a.node, "field %s is of type %s; only a list, a string or a dag can be added to", f.name.text, f.typ)
	}
	joiner, added := &form{op: op, typ: f.typ, node: a.at}, x.coerceForField(a.at, f, f.typ, v)
	if a.mode == tdparse.Prepend {
		return x.operate(joiner, added, old)
	}
	return x.operate(joiner, old, added)
}

func (x *evaluator) assignBits(a *assignment, f *field, old, v Value) Value {
	if f.typ.kind != bitsKind {
		x.fail(a.node, "field %s is of type %s, so it has no bits to set", f.name.text, f.typ)
	}
	var room [128]Value
	elems := appendBits(room[:0], old, f.typ.width)
	x.spend(len(elems) / 4)
	for i, bit := range a.bits {
		if bit >= len(elems) {
			x.fail(a.node, "field %s is of type %s, so it has no bit %d", f.name.text, f.typ, bit)
		}
		elems[bit] = bitAt(v, i)
	}
	return x.newBits(elems)
}

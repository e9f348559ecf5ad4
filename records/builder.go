package records

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
)

// A template is a class, or a def that is read once and built many times.
type template struct {
	layout   *layout
	ancestry *ancestry
	values   []Value
	states   []slotState
	checks   []*check
}

type slotState uint8

const (
	open      slotState = 1 << iota // not constant, and not evaluated yet
	busy                            // being evaluated, so that a reference to it is a cycle
	reentered                       // busy, and being evaluated again for a bit that another of its bits reads
	changed                         // differs from the builder's base
	leftOpen                        // evaluated, and still not constant
)

// A check is an assert, or a dump if it has no condition.
type check struct {
	node               tdparse.Node
	condition, message Value
}

// A builder is the working copy of a template or record.
type builder struct {
	template
	added  []field   // declared since layout was last brought up to date
	base   *template // what the unchanged slots come from
	record *Record   // set while it is being finished
}

// startBuilder returns a builder that holds base. Builders are released in reverse order.
func (x *evaluator) startBuilder(base *template) *builder {
	if x.nesting == len(x.builders) {
		if x.nesting > MaxRecursion {
			x.exceed("classes instantiate one another more than %d deep", MaxRecursion)
		}
		x.builders = append(x.builders, new(builder))
	}
	b := x.builders[x.nesting]
	x.nesting++
	b.added, b.record = b.added[:0], nil
	b.load(base)
	b.ancestry, b.checks = base.ancestry, append(b.checks[:0], base.checks...)
	return b
}

func (b *builder) load(base *template) {
	b.base, b.layout = base, base.layout
	b.values = append(b.values[:0], base.values...)
	b.states = append(b.states[:0], base.states...)
}

func (x *evaluator) releaseBuilder() { x.nesting-- }

// inRecord reports whether some class or def is being read or finished.
func (x *evaluator) inRecord() bool { return x.nesting > 0 }

// slot returns the slot and declaration of a field, or -1.
func (b *builder) slot(name *symbol) (int, *field) {
	if slot := b.layout.slot(name); slot >= 0 {
		return slot, &b.layout.fields[slot]
	}
	for i := range b.added {
		if b.added[i].name == name {
			return len(b.layout.fields) + i, &b.added[i]
		}
	}
	return -1, nil
}

func (b *builder) put(slot int, v Value) {
	b.values[slot], b.states[slot] = v, changed
	if !isConstant(v) {
		b.states[slot] = changed | open
	}
}

// declare adds a field, or resets one that exists, and returns its slot and first declaration.
func (x *evaluator) declare(b *builder, f field) (int, *field) {
	slot, first := b.slot(f.name)
	if slot < 0 {
		x.checkFieldCount(len(b.values) + 1)
		x.spend(len(b.added) / 8)
		slot, b.added = len(b.values), append(b.added, f)
		b.values, b.states = append(b.values, nil), append(b.states, 0)
		first = &b.added[len(b.added)-1]
	}
	b.put(slot, x.fit(first, Unset{}))
	return slot, first
}

func (x *evaluator) updateLayout(b *builder) {
	b.layout, b.added = x.extend(b.layout, b.added), b.added[:0]
}

// freeze returns a template of what b holds now.
func (x *evaluator) freeze(b *builder) *template {
	x.updateLayout(b)
	x.spend(8 + len(b.values))
	t := &template{b.layout, b.ancestry, slices.Clone(b.values), slices.Clone(b.states), slices.Clone(b.checks)}
	for slot := range t.states {
		t.states[slot] &= open
	}
	return t
}

// fit adapts the value of an expression to the field that its static type already suits.
// A bits field keeps an expression whole until its bits are needed one by one.
func (x *evaluator) fit(f *field, v Value) Value {
	x.rejectEmptyHead(v)
	if f.typ.kind == bitsKind {
		switch n := v.(type) {
		case Unset:
			return x.unsetBits(f.typ.width)
		case Int:
			return x.knownBits(f.typ.width, uint64(n))
		case Bit:
			return x.knownBits(f.typ.width, uint64(boolToInt(bool(n))))
		}
	}
	fitted := x.coerce(v, f.typ, x.statement)
	if fitted == nil {
		x.failMisfit(x.statement, f, f.typ, v)
	}
	return fitted
}

func (x *evaluator) failMisfit(node tdparse.Node, f *field, t *valueType, v Value) {
	x.fail(node, "field %s needs %s here, but %s is of type %s", f.name.text, t, brief(v), typeOf(v))
}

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
	fitted := x.coerce(v, t, a.at)
	switch {
	case fitted == nil:
		x.failMisfit(a.at, f, t, v)
	case a.bits != nil:
		fitted = x.assignBits(a, f, b.values[slot], fitted)
	case t.kind == bitsKind:
		fitted = x.fit(f, fitted)
	}
	b.put(slot, fitted)
}

// join returns the value of a field after `let append` or `let prepend`.
func (x *evaluator) join(a *assignment, f *field, old, v Value) Value {
	joiner := &form{typ: f.typ, node: a.at}
	switch f.typ.kind {
	case listKind:
		joiner.op = opListConcat
	case stringKind:
		joiner.op = opStrConcat
	case dagKind:
		joiner.op = opCon
	default:
		x.fail(a.node, "field %s is of type %s; only a list, a string or a dag can be added to", f.name.text, f.typ)
	}
	added := x.coerce(v, f.typ, a.at)
	if added == nil {
		x.failMisfit(a.at, f, f.typ, v)
	}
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

// inherit adds a parent to b, with its arguments and NAME substituted.
func (x *evaluator) inherit(b *builder, call *classCall, args []Value, name Value) {
	class := call.class
	if b.ancestry.has(class) {
		x.fail(call.node, "this record already inherits from %s", class.name)
	}
	parent := class.current()
	frame := x.openFrame()
	x.bind(class.ownName, name)
	x.bindParams(class.params, call.params, args)
	x.spend(1 + len(parent.values)/4)

	if len(b.values) == 0 {
		b.load(parent)
		for slot, state := range parent.states {
			if state&open == 0 {
				continue
			}
			if v := x.eval(parent.values[slot]); v != parent.values[slot] {
				b.put(slot, x.fit(&b.layout.fields[slot], v))
			}
		}
	} else {
		x.updateLayout(b)
		x.inheritFields(b, call, parent)
	}
	for _, c := range parent.checks {
		b.checks = append(b.checks, &check{c.node, x.eval(c.condition), x.eval(c.message)})
	}
	x.closeFrame(frame)

	b.ancestry = x.descend(b.ancestry, class)
	if b.ancestry.diamond {
		x.noteConstruct(DiamondInheritance, call.node)
	}
}

func (x *evaluator) inheritFields(b *builder, call *classCall, parent *template) {
	m := x.merge(b.layout, parent.layout)
	b.layout = m.layout
	for len(b.values) < len(m.layout.fields) {
		b.values, b.states = append(b.values, nil), append(b.states, 0)
	}
	for from, slot := range m.slots {
		v, f, declared := parent.values[from], &m.layout.fields[slot], &parent.layout.fields[from]
		if parent.states[from]&open != 0 {
			v = x.fit(declared, x.eval(v))
		}
		if f.typ != declared.typ {
			converted := x.coerce(v, f.typ, call.node)
			if converted == nil {
				x.failMisfit(call.node, f, f.typ, v)
			}
			v = x.fit(f, converted)
		}
		if v != b.values[slot] {
			b.put(slot, v)
		}
	}
}

package records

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
		for slot := range parent.slotsWith(open) {
			if v := x.eval(parent.values[slot]); v != parent.values[slot] {
				b.put(slot, x.convertForField(&b.layout.fields[slot], v))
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

	b.ancestry = x.addParent(b.ancestry, class)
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
			v = x.convertForField(declared, x.eval(v))
		}
		if f.typ != declared.typ {
			v = x.convertForField(f, x.coerceForField(call.node, f, f.typ, v))
		}
		if v != b.values[slot] {
			b.put(slot, v)
		}
	}
}

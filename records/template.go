package records

import (
	"encoding/binary"
	"iter"
	"math/bits"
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
	hash     uint64
}

type slotState = byte

const (
	open      slotState = 1 << iota // not constant, and not evaluated yet
	resolving                       // being evaluated, so that a reference to it is a cycle
	reentered                       // resolving, and being evaluated again for a bit that another of its bits reads
	changed                         // differs from the builder's base
	leftOpen                        // evaluated, and still not constant
)

// slotsWith yields the slots that have a state when their turn comes. Most have none, so it passes eight at a time.
func (t *template) slotsWith(state slotState) iter.Seq[int] {
	return func(yield func(int) bool) {
		for slot := 0; slot < len(t.states); slot++ {
			if rest := t.states[slot:]; len(rest) >= 8 {
				passed := bits.TrailingZeros64(binary.LittleEndian.Uint64(rest)&(0x0101010101010101*uint64(state))) / 8
				slot += min(passed, 7)
			}
			if t.states[slot]&state != 0 && !yield(slot) {
				return
			}
		}
	}
}

// A builder is the working copy of a template or record.
type builder struct {
	template
	added  []field   // declared since layout was last brought up to date
	base   *template // what the unchanged slots come from
	record *Record   // set while it is being finished
	own    []Value   // room for store
}

// startBuilder returns a builder that holds base. Builders are released in reverse order.
func (x *evaluator) startBuilder(base *template) *builder {
	if x.nesting == len(x.builders) {
		x.requireAtMost(x.nesting, MaxRecursion, "classes instantiate one another more than %d deep")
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

// declare adds a field, or resets one that exists.
func (x *evaluator) declare(b *builder, f field) {
	slot, first := b.slot(f.name)
	if slot < 0 {
		x.checkFieldCount(len(b.values) + 1)
		x.spend(len(b.added) / 8)
		slot, b.added = len(b.values), append(b.added, f)
		b.values, b.states = append(b.values, nil), append(b.states, 0)
		first = &b.added[len(b.added)-1]
	}
	b.put(slot, x.convertForField(first, Unset{}))
}

func (x *evaluator) updateLayout(b *builder) {
	b.layout, b.added = x.extend(b.layout, b.added), b.added[:0]
}

// freeze returns a template of what b holds now.
func (x *evaluator) freeze(b *builder) *template {
	x.updateLayout(b)
	x.spend(8 + len(b.values))
	t := &template{b.layout, b.ancestry, slices.Clone(b.values), slices.Clone(b.states), slices.Clone(b.checks), x.newStamp()}
	for slot := range t.states {
		t.states[slot] &= open
	}
	return t
}

// convertForField adapts the value of an expression to the field that its static type already suits.
// A bits field keeps an expression whole until its bits are needed one by one.
func (x *evaluator) convertForField(f *field, v Value) Value {
	x.rejectEmptyHead(v)
	if f.typ.kind == bitsKind {
		switch v.(type) {
		case Unset:
			return x.unsetBits(f.typ.width)
		case Int, Bit:
			n, _ := AsInt(v)
			return x.knownBits(f.typ.width, uint64(n))
		}
	}
	return x.coerceForField(x.statement, f, f.typ, v)
}

// coerceForField returns v as a value of t, which is the type of a field or of some of its bits.
func (x *evaluator) coerceForField(node tdparse.Node, f *field, t *valueType, v Value) Value {
	fitted := x.coerce(v, t, node)
	if fitted == nil {
		x.fail(node, "field %s needs %s here, but %s is of type %s", f.name.text, t, brief(v), typeOf(v))
	}
	return fitted
}

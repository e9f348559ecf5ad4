package records

import (
	"math/bits"
	"slices"
)

// A field is a slot's first declaration.
type field struct {
	name    *symbol
	typ     *valueType
	keyword bool // declared with `field`, so that it may stay stuck
}

// A layout gives each field a slot. Records with the same fields share one.
type layout struct {
	fields []field
	table  []uint16 // open addressing on the name's hash; slot+1, or 0 if free
}

func newLayout(fields []field) *layout {
	l := &layout{fields: fields, table: make([]uint16, 2<<bits.Len(uint(len(fields))))}
	mask := uint32(len(l.table) - 1)
	for slot, f := range fields {
		at := f.name.hash & mask
		for l.table[at] != 0 {
			at = (at + 1) & mask
		}
		l.table[at] = uint16(slot + 1)
	}
	return l
}

// slot returns the slot of a field, or -1.
func (l *layout) slot(name *symbol) int {
	return l.search(name.hash, func(own *symbol) bool { return own == name })
}

// A slotCache serves an expression that reads one field from many records of the same layout.
type slotCache struct {
	layout *layout
	slot   int
}

func (c *slotCache) find(l *layout, name *symbol) int {
	if c.layout != l {
		c.layout, c.slot = l, l.slot(name)
	}
	return c.slot
}

func (l *layout) slotNamed(name string) int {
	hash := hashText(name)
	return l.search(hash, func(own *symbol) bool { return own.hash == hash && own.text == name })
}

func (l *layout) search(hash uint32, matches func(*symbol) bool) int {
	for at := int(hash); ; at++ {
		if slot := int(l.table[at&(len(l.table)-1)]) - 1; slot < 0 || matches(l.fields[slot].name) {
			return slot
		}
	}
}

type extensionKey struct {
	base *layout
	hash uint64
}

// extend returns the layout with base's fields and then the added ones.
func (x *evaluator) extend(base *layout, added []field) *layout {
	if len(added) == 0 {
		return base
	}
	key := extensionKey{base: base}
	for _, f := range added {
		key.hash = mix(key.hash, uint64(f.name.hash)<<32|uint64(f.typ.width)<<8|uint64(f.typ.kind))
	}
	known := x.extensions[key]
	if known != nil && slices.EqualFunc(known.fields[len(base.fields):], added, func(a, b field) bool {
		return a.name == b.name && a.keyword == b.keyword && a.typ.equals(b.typ)
	}) {
		return known
	}
	x.checkFieldCount(len(base.fields) + len(added))
	x.spend(2 * (len(base.fields) + len(added)))
	extended := newLayout(slices.Concat(base.fields, added))
	overwriteEntry(x.registry, x.extensions, key, extended)
	return extended
}

// A merge says where the fields of a further parent go.
type merge struct {
	layout *layout
	slots  []int // for each of the parent's slots
}

func (x *evaluator) merge(own, parent *layout) *merge {
	key := [2]*layout{own, parent}
	if known := x.merges[key]; known != nil {
		return known
	}
	m := &merge{slots: make([]int, len(parent.fields))}
	var added []field
	for i, f := range parent.fields {
		m.slots[i] = own.slot(f.name)
		if m.slots[i] < 0 {
			m.slots[i] = len(own.fields) + len(added)
			added = append(added, f)
		}
	}
	m.layout = x.extend(own, added)
	overwriteEntry(x.registry, x.merges, key, m)
	return m
}

// An ancestry is a list of superclasses. Records with the same parents share one.
type ancestry struct {
	id      int32
	classes []*Class  // for each parent, its ancestors and then itself
	typ     valueType // of the direct parents
	diamond bool      // the last parent brought in a class for the second time
	extent  idRange   // holds all records that have ever had it
	filter  [4]uint64 // has the bit of each class's id, modulo its size
}

func (a *ancestry) has(class *Class) bool {
	return class != nil && a.filter[class.id>>6&3]&(1<<(class.id&63)) != 0 && slices.Contains(a.classes, class)
}

type parentKey struct {
	own, parents *ancestry
	class        *Class
}

// addParent returns an ancestry with one more parent.
func (x *evaluator) addParent(own *ancestry, parent *Class) *ancestry {
	key := parentKey{own, parent.ancestry, parent}
	if known := x.withParent[key]; known != nil {
		return known
	}
	a := &ancestry{
		id:      int32(len(x.ancestries)),
		classes: slices.Concat(own.classes, parent.ancestry.classes, []*Class{parent}),
		diamond: slices.ContainsFunc(parent.ancestry.classes, own.has),
	}
	x.requireAtMost(len(a.classes), MaxSuperclasses, "a record has more than %d superclasses")
	x.spend(len(a.classes) * (1 + len(own.classes)/16))
	for _, class := range a.classes {
		a.filter[class.id>>6&3] |= 1 << (class.id & 63)
	}
	direct := slices.DeleteFunc(slices.Clone(own.typ.classes), parent.ancestry.has)
	a.typ = valueType{kind: recordKind, classes: append(direct, parent)}
	x.ancestries = append(x.ancestries, a)
	overwriteEntry(x.registry, x.withParent, key, a)
	return a
}

package records

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
)

// recentValues holds the last value that was computed with each hash. A backend computes the same names,
// lists and encodings over and over, and a value that is found here takes no more memory.
type recentValues struct {
	strings [recentSize]*String
	lists   [recentSize]*List
	bits    [recentSize]*Bits
	shapes  [recentSize]*shape
}

const recentSize = 1 << 11

// computedString returns a string with that text, which it copies if it must.
func (x *evaluator) computedString(text []byte, code bool) *String {
	x.spend(2 + len(text)/16)
	last := &x.recent.strings[hashText(text)%recentSize]
	if s := *last; s == nil || s.Text != string(text) || s.Code != code {
		*last = newPassing(x, &x.temporary.strings)
		**last = String{string(text), code}
	}
	return *last
}

// computedList returns a list of those items, which it copies if it must.
func (x *evaluator) computedList(elem *valueType, items []Value, syntax *tdparse.List) *List {
	last := &x.recent.lists[hashShallow(items)%recentSize]
	if list := *last; list != nil && list.elem == elem && list.syntax == syntax && slices.Equal(list.Items, items) {
		x.spend(4 + len(items))
		return list
	}
	kept := x.newValues(len(items))
	copy(kept, items)
	*last = x.newList(elem, kept)
	(*last).syntax = syntax
	return *last
}

// computedBits returns a vector of those elements, which it copies if it must.
func (x *evaluator) computedBits(elems []Value) *Bits {
	last := &x.recent.bits[hashShallow(elems)%recentSize]
	if b := *last; b != nil && slices.Equal(b.elems, elems) {
		x.spend(4 + len(elems))
		return b
	}
	*last = &Bits{width: len(elems), elems: make([]Value, len(elems)), traits: x.combine(traits{}, elems)}
	copy((*last).elems, elems)
	return *last
}

// sharedShape returns a copy of a shape.
func (x *evaluator) sharedShape(s *shape) *shape {
	hash := mix(s.base.hash, uint64(s.ancestry.id))
	for _, word := range s.changed {
		hash = mix(hash, word)
	}
	last := &x.recent.shapes[hash>>32%recentSize]
	if *last == nil || **last != *s {
		*last = newPassing(x, &x.temporary.shapes)
		**last = *s
	}
	return *last
}

// hashShallow gives identical values the same number, without looking into their parts.
func hashShallow(values []Value) uint64 {
	hash := uint64(len(values))
	for _, v := range values {
		var own uint64
		switch v := v.(type) {
		case *Record:
			own = uint64(v.id)
		case Int:
			own = uint64(v)
		case Bit:
			own = uint64(boolToInt(bool(v)))
		case *bitOf:
			own = uint64(v.index) + 2
		case *String:
			own = uint64(hashText(v.Text))
		case *List:
			own = uint64(v.size)
		}
		hash = mix(hash, own)
	}
	return hash >> 32
}

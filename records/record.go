package records

import (
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// maskedSlots is how many slots can share their value with the template.
const maskedSlots = 256

// A Record is a finished def or C<...> value. It never changes.
type Record struct {
	name   string
	id     int32
	number int32 // of an anonymous record, or -1

	*shape
	own []Value // the changed slots, in order

	origin    *origin
	expansion *expansion
}

// A shape is all that tells where the values of a record are. Many records share one.
type shape struct {
	layout   *layout // nil until the record is finished
	ancestry *ancestry
	base     *template
	changed  [maskedSlots / 64]uint64
}

// ID returns the record's index in Set.Records.
func (r *Record) ID() int { return int(r.id) }

// Name returns the record's name. That of an anonymous record is made on each call.
func (r *Record) Name() string {
	if r.Anonymous() {
		return anonymousPrefix + strconv.Itoa(int(r.number))
	}
	return r.name
}

// Anonymous reports whether the record was written without a name.
func (r *Record) Anonymous() bool { return r.number >= 0 }

// Numbered reports whether the record's name starts with a number that edits elsewhere can change:
// it is anonymous, or a def of an anonymous defm.
func (r *Record) Numbered() bool { return r.Anonymous() || strings.HasPrefix(r.name, anonymousPrefix) }

// Is reports whether the record inherits from class, which may be nil.
func (r *Record) Is(class *Class) bool { return r.ancestry.has(class) }

// Classes returns the superclasses: for each parent, its ancestors and then itself. Do not modify it.
func (r *Record) Classes() []*Class { return r.ancestry.classes }

// Ancestry returns a small number that records share if they have the same parents.
func (r *Record) Ancestry() int { return int(r.ancestry.id) }

func (r *Record) at(slot int) Value {
	word, bit := slot>>6, uint64(1)<<(slot&63)
	index := slot - maskedSlots
	if slot < maskedSlots {
		if r.changed[word]&bit == 0 {
			return r.base.values[slot]
		}
		index = bits.OnesCount64(r.changed[word] & (bit - 1))
	}
	for _, earlier := range r.changed[:min(word, len(r.changed))] {
		index += bits.OnesCount64(earlier)
	}
	return r.own[index]
}

// Get returns the value of a field, or nil if the record has none of that name.
func (r *Record) Get(field string) Value {
	if slot := r.layout.slotNamed(field); slot >= 0 {
		return r.at(slot)
	}
	return nil
}

// HasKeyword reports whether a field was declared with the keyword `field`.
func (r *Record) HasKeyword(field string) bool {
	slot := r.layout.slotNamed(field)
	return slot >= 0 && r.layout.fields[slot].keyword
}

// Fields yields each field's name and value, in order of declaration.
func (r *Record) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for slot, f := range r.layout.fields {
			if !yield(f.name.text, r.at(slot)) {
				return
			}
		}
	}
}

// Int returns a field's number, if it has a known one.
func (r *Record) Int(field string) (int64, bool) { return AsInt(r.Get(field)) }

// Bool reports whether a field is a number other than 0.
func (r *Record) Bool(field string) bool {
	n, known := r.Int(field)
	return known && n != 0
}

// Text returns a field's string, or "".
func (r *Record) Text(field string) string {
	if s, ok := r.Get(field).(*String); ok {
		return s.Text
	}
	return ""
}

// Def returns a field's record, or nil.
func (r *Record) Def(field string) *Record {
	def, _ := r.Get(field).(*Record)
	return def
}

// Dag returns a field's dag, or nil.
func (r *Record) Dag(field string) *Dag {
	dag, _ := r.Get(field).(*Dag)
	return dag
}

// List returns the items of a field's list, or nil. Do not modify them.
func (r *Record) List(field string) []Value {
	if list, ok := r.Get(field).(*List); ok {
		return list.Items
	}
	return nil
}

// Defs returns the records in a field's list.
func (r *Record) Defs(field string) []*Record {
	items := r.List(field)
	defs := slices.Grow([]*Record(nil), len(items))
	for _, item := range items {
		if def, ok := item.(*Record); ok {
			defs = append(defs, def)
		}
	}
	return defs
}

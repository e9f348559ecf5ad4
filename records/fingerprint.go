package records

import (
	"hash/maphash"
	"math/bits"
	"sync/atomic"
)

// A Fingerprint stands for what a record says, apart from where it was written. Under one seed, two
// records with the same fingerprint have the same name, classes and fields, and so have all the
// records that their fields lead to. Stuck expressions all count alike.
type Fingerprint uint64

// NoFingerprint is that of a record which leads to a cycle, or down too long a chain of records.
const NoFingerprint Fingerprint = 1

// With returns the fingerprint of the pair.
func (f Fingerprint) With(next Fingerprint) Fingerprint {
	if f == NoFingerprint || next == NoFingerprint {
		return NoFingerprint
	}
	return f.fold(uint64(next))
}

// fold mixes in a number. Both halves of the product keep every bit of the inputs in play.
func (f Fingerprint) fold(n uint64) Fingerprint {
	if f == NoFingerprint {
		return f
	}
	high, low := bits.Mul64(uint64(f)^0xa0761d6478bd642f, n^0xe7037ed1a0b428db)
	return Fingerprint(high^low+uint64(f)) | 2
}

// Fingerprints remembers the fingerprints of one Set's records. Goroutines share it through Readers.
type Fingerprints struct {
	seed  maphash.Seed
	known []atomic.Uint64 // by ID; 0 until asked for
}

// Fingerprints returns an empty table for the set.
func (s *Set) Fingerprints(seed maphash.Seed) *Fingerprints {
	return &Fingerprints{seed: seed, known: make([]atomic.Uint64, len(s.Records()))}
}

// A FingerprintReader works out fingerprints for one goroutine.
type FingerprintReader struct {
	*Fingerprints
	shapes map[shape]Fingerprint
	large  map[Value]Fingerprint // many records may share a value that is costly to read
	owner  *Record
	depth  int
	self   bool // the owner was met within its own fields, so the value read is no fact about others
}

// A shape is what records of the same classes share.
type shape struct {
	base     *template
	layout   *layout
	ancestry *ancestry
}

const (
	largeValue = 64
	maxChain   = 2000
)

// Reader returns a reader that adds to the table.
func (f *Fingerprints) Reader() *FingerprintReader {
	return &FingerprintReader{Fingerprints: f, shapes: map[shape]Fingerprint{}, large: map[Value]Fingerprint{}}
}

// Text returns the fingerprint of a string.
func (f *Fingerprints) Text(text string) Fingerprint {
	return Fingerprint(maphash.String(f.seed, text)) | 2
}

// Of returns the fingerprint of a record. That of an anonymous one covers its number, since two
// such records are distinct even if their fields agree.
func (f *FingerprintReader) Of(r *Record) Fingerprint { return f.Content(r).fold(uint64(r.number)) }

// Content is like Of, but leaves out the record's own number.
func (f *FingerprintReader) Content(r *Record) Fingerprint {
	if known := f.known[r.id].Load(); known != 0 {
		return Fingerprint(known)
	}
	if f.depth == maxChain {
		return NoFingerprint
	}
	owner, self := f.owner, f.self
	f.owner, f.depth = r, f.depth+1
	sum := f.shape(shape{r.base, r.layout, r.ancestry}).With(f.Text(r.name))
	for _, word := range r.changed {
		sum = sum.fold(word)
	}
	sum = f.values(sum, r.own)
	f.owner, f.self, f.depth = owner, self, f.depth-1
	f.known[r.id].Store(uint64(sum))
	return sum
}

func (f *FingerprintReader) shape(s shape) Fingerprint {
	sum, known := f.shapes[s]
	if !known {
		sum = f.Text("").fold(uint64(len(s.ancestry.classes)))
		for _, class := range s.ancestry.classes {
			sum = sum.With(f.Text(class.name))
		}
		for _, field := range s.layout.fields {
			sum = sum.With(f.Text(field.name.text))
		}
		f.self = false
		if sum = f.values(sum, s.base.values); !f.self {
			f.shapes[s] = sum
		}
	}
	return sum
}

func (f *FingerprintReader) values(sum Fingerprint, values []Value) Fingerprint {
	for _, v := range values {
		sum = f.value(sum, v)
	}
	return sum.fold(uint64(len(values)))
}

// The marks that keep values of different kinds apart.
const (
	markUnset = iota
	markFalse
	markTrue
	markStuck
	markSelf
	markInt
	markBits
	markString
	markCode
	markRecord
	markList
	markDag
)

func (f *FingerprintReader) value(sum Fingerprint, v Value) Fingerprint {
	switch v := v.(type) {
	case Unset:
		return sum.fold(markUnset)
	case Bit:
		return sum.fold(markFalse + uint64(boolToInt(bool(v))))
	case Int:
		return sum.fold(markInt).fold(uint64(v))
	case *Record:
		if v == f.owner {
			f.self = true
			return sum.fold(markSelf)
		}
		if v.id < 0 || v.id > f.owner.id { // only a cycle leads forward
			return NoFingerprint
		}
		return sum.fold(markRecord).With(f.Of(v))
	case *String:
		return sum.With(f.compound(v, len(v.Text)/16))
	case *Bits:
		return sum.With(f.compound(v, len(v.elems)/2))
	case *List, *Dag:
		return sum.With(f.compound(v, int(traitsOf(v).size)))
	}
	return sum.fold(markStuck)
}

func (f *FingerprintReader) compound(v Value, size int) Fingerprint {
	if size < largeValue {
		return f.parts(v)
	}
	sum, known := f.large[v]
	if !known {
		self := f.self
		f.self = false
		if sum = f.parts(v); !f.self {
			f.large[v] = sum
		}
		f.self = f.self || self
	}
	return sum
}

func (f *FingerprintReader) parts(v Value) (sum Fingerprint) {
	switch v := v.(type) {
	case *String:
		sum = f.Text(v.Text).fold(markString + uint64(boolToInt(v.Code)))
	case *Bits:
		sum = f.values(sum.fold(markBits).fold(uint64(v.width)).fold(v.word), v.elems)
	case *List:
		sum = f.values(sum.fold(markList), v.Items)
	case *Dag:
		sum = f.values(f.value(f.Text(v.Name()).fold(markDag), v.Operator), v.Args)
		for i := range v.Args {
			sum = sum.With(f.Text(v.syntax.Args[i].Name))
		}
	}
	return sum
}

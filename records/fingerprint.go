package records

import (
	"hash/maphash"
	"maps"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// A Fingerprint stands for what a record says, apart from where it was written. Among the Sets of
// one Expander, two records with the same fingerprint have the same name, classes and fields, and so
// have all the records that their fields lead to. Within a Set, no two records have the same one.
// Stuck expressions all count alike, and the numbers of anonymous records do not count.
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

// Fingerprints remembers each record's fingerprint for as long as an Expander keeps the record.
// Goroutines share it through Readers.
type Fingerprints struct {
	seed  maphash.Seed
	known []atomic.Uint64 // by ID; 0 until asked for

	mu        sync.Mutex
	anonymous map[Fingerprint]int32 // the first anonymous record that was found with some content
}

// Fingerprints returns the set's table. Unlike other methods of a Set, it is for one goroutine at a time.
func (s *Set) Fingerprints() *Fingerprints {
	g := s.registry
	if g.fingerprints == nil {
		g.fingerprints = &Fingerprints{seed: maphash.MakeSeed(), anonymous: map[Fingerprint]int32{}}
	}
	f := g.fingerprints
	f.known = slices.Grow(f.known, len(g.records)-len(f.known))[:len(g.records)]
	return f
}

// forgetFrom drops the records from an ID on. The table may be nil.
func (f *Fingerprints) forgetFrom(id int) {
	if f != nil && id < len(f.known) {
		truncate(&f.known, id)
		maps.DeleteFunc(f.anonymous, func(_ Fingerprint, holder int32) bool { return int(holder) >= id })
	}
}

// distinguish tells an anonymous record from an earlier one of the same content by its number.
// The first does without, so that it keeps its fingerprint when an edit renumbers it.
func (f *Fingerprints) distinguish(r *Record, content Fingerprint) Fingerprint {
	f.mu.Lock()
	defer f.mu.Unlock()
	if holder, taken := f.anonymous[content]; taken && holder != r.id {
		return content.fold(uint64(r.number))
	}
	f.anonymous[content] = r.id
	return content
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

const (
	largeValue = 64
	maxChain   = 2000
)

// Reader returns a reader that adds to the table.
func (f *Fingerprints) Reader() *FingerprintReader {
	return &FingerprintReader{Fingerprints: f, shapes: map[shape]Fingerprint{}, large: map[Value]Fingerprint{}}
}

func (f *Fingerprints) text(text string) Fingerprint {
	return Fingerprint(maphash.String(f.seed, text)) | 2
}

// Of returns the fingerprint of a record.
func (f *FingerprintReader) Of(r *Record) Fingerprint {
	if known := f.known[r.id].Load(); known != 0 {
		return Fingerprint(known)
	}
	if f.depth == maxChain {
		return NoFingerprint
	}
	owner, self := f.owner, f.self
	f.owner, f.depth = r, f.depth+1
	sum := f.shape(shape{layout: r.layout, ancestry: r.ancestry, base: r.base}).With(f.text(r.name))
	for _, word := range r.changed {
		sum = sum.fold(word)
	}
	sum = f.values(sum, r.own)
	if r.Anonymous() {
		sum = f.distinguish(r, sum)
	}
	f.owner, f.self, f.depth = owner, self, f.depth-1
	f.known[r.id].Store(uint64(sum))
	return sum
}

func (f *FingerprintReader) shape(s shape) Fingerprint {
	return remember(f, f.shapes, s, func() Fingerprint { return f.values(f.names(s.ancestry, s.layout), s.base.values) })
}

// remember returns what read gives for a key, and keeps it unless it depends on the owner.
func remember[K comparable](f *FingerprintReader, kept map[K]Fingerprint, key K, read func() Fingerprint) Fingerprint {
	sum, known := kept[key]
	if !known {
		self := f.self
		f.self = false
		sum = read()
		if !f.self {
			kept[key] = sum
		}
		f.self = f.self || self
	}
	return sum
}

// names returns the fingerprint of the names of some classes and fields.
func (f *Fingerprints) names(a *ancestry, l *layout) Fingerprint {
	sum := f.text("").fold(uint64(len(a.classes)))
	for _, class := range a.classes {
		sum = sum.With(f.text(class.name))
	}
	for _, field := range l.fields {
		sum = sum.With(f.text(field.name.text))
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
	return remember(f, f.large, v, func() Fingerprint { return f.parts(v) })
}

func (f *FingerprintReader) parts(v Value) (sum Fingerprint) {
	switch v := v.(type) {
	case *String:
		sum = f.text(v.Text).fold(markString + uint64(boolToInt(v.Code)))
	case *Bits:
		sum = f.values(sum.fold(markBits).fold(uint64(v.width)).fold(v.word), v.elems)
	case *List:
		sum = f.values(sum.fold(markList), v.Items)
	case *Dag:
		sum = f.values(f.value(f.text(v.Name()).fold(markDag), v.Operator), v.Args)
		for i := range v.Args {
			sum = sum.With(f.text(v.syntax.Args[i].Name))
		}
	}
	return sum
}

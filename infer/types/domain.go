package types

import "slices"

// A Domain is what is known about one result: nothing, or a set of types for each hardware mode
// that has an entry. Its number depends on scheduling, so it must never decide an order.
type Domain uint32

// Unknown is the domain of a result about which nothing is known. It differs from the domain of all
// legal types, because a cast may still give it a type that is not legal.
const Unknown Domain = 0

// The low bits of a domain answer the solver's commonest questions without a memory access.
const (
	deadBit Domain = 1 << iota
	openBit
	concreteBit
	modalBit
	flagBits = iota
)

// Index returns a small number that no other domain has.
func (d Domain) Index() int { return int(d >> flagBits) }

// Dead reports whether the domain has entries and all are empty.
func (d Domain) Dead() bool { return d&deadBit != 0 }

// Open reports whether some entry holds more than one type.
func (d Domain) Open() bool { return d&openBit != 0 }

// Concrete reports whether the domain has entries and each holds exactly one type.
func (d Domain) Concrete() bool { return d&concreteBit != 0 }

// Modal reports whether a mode other than the default has an entry.
func (d Domain) Modal() bool { return d&modalBit != 0 }

// Possible reports whether some mode has a type.
func (d Domain) Possible() bool { return d != Unknown && !d.Dead() }

// An Entry is the types that remain in one mode.
type Entry struct {
	Mode  Mode
	Types Set
}

// Entries is the content of a domain, in rising order of mode.
type Entries []Entry

func (es Entries) find(mode Mode) (int, bool) {
	return slices.BinarySearchFunc(es, mode, func(e Entry, m Mode) int { return int(e.Mode) - int(m) })
}

func (es Entries) hasDefault() bool { return len(es) > 0 && es[0].Mode == DefaultMode }

// Modes returns the modes that have an entry.
func (es Entries) Modes() Modes {
	var listed Modes
	for i := range es {
		listed |= 1 << es[i].Mode
	}
	return listed
}

// In returns the types in a mode. A mode without an entry reads the first entry, which is the
// default if there is one; release builds of llvm-tblgen read the first entry even if there is none.
func (es Entries) In(mode Mode) Set {
	if i, ok := es.find(mode); ok {
		return es[i].Types
	}
	if len(es) == 0 {
		return Set{}
	}
	return es[0].Types
}

// Covers reports whether the mode has an entry or a default to read.
func (es Entries) Covers(mode Mode) bool { return es.hasDefault() || es.Modes().Has(mode) }

// Union returns the types that remain in any mode.
func (es Entries) Union() Set {
	var all Set
	for i := range es {
		all = all.Or(es[i].Types)
	}
	return all
}

// spread returns a copy that has an entry for each of the modes too.
func (es Entries) spread(modes Modes) Entries {
	modes |= es.Modes()
	var spread Entries
	for mode := range Mode(MaxModes) {
		if modes.Has(mode) {
			spread = append(spread, Entry{mode, es.In(mode)})
		}
	}
	return spread
}

// Append returns the entries after one more item of a list of types, such as a register class's.
// A mode's entry starts empty when first mentioned, so it lacks the types that were listed earlier.
// It may reuse the storage of es.
func (es Entries) Append(item Entries) Entries {
	for _, e := range item {
		if i, ok := es.find(e.Mode); !ok {
			es = slices.Insert(es, i, Entry{Mode: e.Mode})
		}
	}
	for i := range es {
		if item.Covers(es[i].Mode) {
			es[i].Types = es[i].Types.Or(item.In(es[i].Mode))
		}
	}
	return es
}

// strictlyIn is like In, but gives no types for a mode that es does not cover.
func (es Entries) strictlyIn(mode Mode) Set {
	if !es.Covers(mode) {
		return Set{}
	}
	return es.In(mode)
}

// equal reports whether both give the same types in every mode, whichever entries they have.
func (es Entries) equal(other Entries) bool {
	if es.hasDefault() != other.hasDefault() {
		return false
	}
	for mode := range (es.Modes() | other.Modes()).All() {
		if es.strictlyIn(mode) != other.strictlyIn(mode) {
			return false
		}
	}
	return true
}

func (es Entries) flags() Domain {
	flags := deadBit | concreteBit
	for i := range es {
		n := es[i].Types.Len()
		if n > 0 {
			flags &^= deadBit
		}
		if n != 1 {
			flags &^= concreteBit
		}
		if n > 1 {
			flags |= openBit
		}
		if es[i].Mode != DefaultMode {
			flags |= modalBit
		}
	}
	return flags
}

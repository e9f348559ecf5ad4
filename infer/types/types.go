// Package types holds value types, sets of them per hardware mode, and the operations that narrow
// such sets. It knows nothing of records or patterns.
//
// A [Domain] is what is known about one result of one node. Domains are interned in a [Universe], so
// that a domain is a small number and an [Algebra] can remember the outcome of every operation.
package types

import (
	"iter"
	"math/bits"
)

// MaxTypes is the number of distinct value types that a target may have.
const MaxTypes = 512

// A Type is a value type: its position in the release's order of types.
type Type uint16

// Info describes a value type.
type Info struct {
	Name         string // as llvm-tblgen prints it
	Bits         int    // the whole size; the least size if it is scalable
	Integer      bool   // also true of a vector of integers
	Float        bool   // also true of a vector of floating-point numbers
	Vector       bool
	Scalable     bool // a vector whose length is a multiple of Count
	ScalableSize bool // the size is a multiple of Bits, as it is for some types that are no vectors
	Capability   bool
	MeetsAll     bool // of iPTR: it stands for every other type, not only for scalar integers
	Element      Type // of a vector
	Count        int  // of a vector's elements
}

// A Set is a set of types. Sets compare with ==.
type Set [MaxTypes / 64]uint64

// SetOf returns the set of the given types.
func SetOf(members ...Type) Set {
	var s Set
	for _, t := range members {
		s.Add(t)
	}
	return s
}

// Add makes t a member.
func (s *Set) Add(t Type) { s[t/64] |= 1 << (t % 64) }

// Has reports whether t is a member.
func (s Set) Has(t Type) bool { return s[t/64]&(1<<(t%64)) != 0 }

// Empty reports whether the set has no member.
func (s Set) Empty() bool { return s == Set{} }

// Len returns the number of members.
func (s Set) Len() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// And returns the members of both sets.
func (s Set) And(other Set) Set {
	for i := range s {
		s[i] &= other[i]
	}
	return s
}

// Or returns the members of either set.
func (s Set) Or(other Set) Set {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

// Without returns the members of s that other lacks.
func (s Set) Without(other Set) Set {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

// Overlaps reports whether the sets share a member.
func (s Set) Overlaps(other Set) bool { return !s.And(other).Empty() }

// All yields the members in type order.
func (s Set) All() iter.Seq[Type] {
	return func(yield func(Type) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(Type(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Min returns the first member in type order, or type 0 if there is none.
func (s Set) Min() Type {
	for t := range s.All() {
		return t
	}
	return 0
}

// Where returns the members for which keep holds.
func (s Set) Where(keep func(Type) bool) Set {
	var kept Set
	for t := range s.All() {
		if keep(t) {
			kept.Add(t)
		}
	}
	return kept
}

// MaxModes is the number of hardware modes that a target may have, the default included.
const MaxModes = 64

// A Mode is a hardware mode. Modes other than the default are numbered from 1.
type Mode uint8

// DefaultMode is the mode that stands in for every mode without an entry.
const DefaultMode Mode = 0

// Modes is a set of hardware modes.
type Modes uint64

// AllModes holds every mode.
const AllModes = ^Modes(0)

// Has reports whether mode is a member.
func (m Modes) Has(mode Mode) bool { return m&(1<<mode) != 0 }

// All yields the numbered modes in order, then the default.
func (m Modes) All() iter.Seq[Mode] {
	return func(yield func(Mode) bool) {
		for rest := uint64(m &^ 1); rest != 0; rest &= rest - 1 {
			if !yield(Mode(bits.TrailingZeros64(rest))) {
				return
			}
		}
		if m.Has(DefaultMode) {
			yield(DefaultMode)
		}
	}
}

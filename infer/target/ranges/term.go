package ranges

import (
	"math"
	"math/bits"
)

// An integer is one of C++'s integer types.
type integer struct {
	width    int
	unsigned bool
}

var integers = map[string]integer{
	"int8_t": {8, false}, "int16_t": {16, false}, "int32_t": {32, false}, "int": {32, false}, "int64_t": {64, false},
	"uint8_t": {8, true}, "uint16_t": {16, true}, "uint32_t": {32, true}, "unsigned": {32, true}, "uint64_t": {64, true},
}

func (i integer) values() Set {
	if i.unsigned {
		return Unsigned(i.width)
	}
	return Signed(i.width)
}

// common returns the type in which C++ computes with two others.
func common(a, b integer) integer {
	width := max(a.width, b.width, 32)
	return integer{width, a.width == width && a.unsigned || b.width == width && b.unsigned}
}

// A term is an integer expression: a constant, or a function of the tested value. The nil term is unknown.
type term struct {
	integer
	constant int64
	// inputs returns the tested values for which the term's is in a set, if it can tell. It is nil for a constant.
	inputs func(Set) (Set, bool)
	bits   int // of a signed integer that holds every value of a function
}

// within returns the range of the test that the term's value is in a set.
func (t *term) within(s Set) Range {
	switch {
	case t == nil:
		return Unknown()
	case t.inputs == nil && s.Has(t.constant):
		return Exactly(All())
	case t.inputs == nil:
		return Range{}
	}
	if inputs, ok := t.inputs(s); ok {
		return Exactly(inputs)
	}
	return Unknown()
}

// after returns a function of t, given the way back from its values to those of t.
func (t *term) after(as integer, bits int, back func(Set) (Set, bool)) *term {
	return &term{integer: as, bits: bits, inputs: func(s Set) (Set, bool) {
		s, ok := back(s)
		if !ok {
			return s, false
		}
		return t.inputs(s.And(Signed(t.bits)))
	}}
}

// as converts a term to another type.
func (t *term) as(to integer) *term {
	switch spare := 64 - to.width; {
	case t == nil || t.integer == to:
		return t
	case t.inputs == nil && to.unsigned:
		return &term{integer: to, constant: int64(uint64(t.constant) << spare >> spare)}
	case t.inputs == nil:
		return &term{integer: to, constant: t.constant << spare >> spare}
	case spare == 0 || !to.unsigned && t.bits <= to.width:
		return &term{integer: to, bits: t.bits, inputs: t.inputs}
	case t.bits > to.width+2:
		return nil // too many values would give the same
	}
	return t.after(to, to.width+1, func(s Set) (all Set, ok bool) {
		for laps := int64(-2); laps <= 2; laps++ {
			more, ok := s.And(to.values()).plus(laps << to.width)
			if !ok {
				return all, false
			}
			all = all.Or(more)
		}
		return all, true
	})
}

func (t *term) plus(n int64) *term {
	if t.inputs == nil {
		return (&term{integer: integer{64, false}, constant: t.constant + n}).as(t.integer)
	}
	size := max(t.bits, bits.Len64(uint64(max(n, ^n)))+1) + 1
	return t.after(integer{64, false}, size, func(s Set) (Set, bool) { return s.plus(-n) }).as(t.integer)
}

func (t *term) negated() *term {
	if t.inputs == nil {
		return (&term{integer: integer{64, false}, constant: -t.constant}).as(t.integer)
	}
	return t.after(integer{64, false}, t.bits+1, func(s Set) (Set, bool) { return s.negated(), true }).as(t.integer)
}

// converted returns two terms in their common type, or two nils.
func converted(a, b *term) (*term, *term) {
	if a == nil || b == nil {
		return nil, nil
	}
	to := common(a.integer, b.integer)
	if to.width == ambiguousWidth {
		if !a.unsigned && !b.unsigned {
			return nil, nil
		}
		to = integer{32, true}
	}
	a, b = a.as(to), b.as(to)
	if a == nil || b == nil {
		return nil, nil
	}
	return a, b
}

func arithmetic(operator string, left, right *term) *term {
	a, b := converted(left, right)
	switch {
	case a == nil || a.width == 32 && max(left.width, right.width) == ambiguousWidth:
	case operator == "+" && a.inputs == nil:
		return b.plus(a.constant)
	case b.inputs != nil:
	case operator == "+":
		return a.plus(b.constant)
	case operator == "-":
		return a.plus(-b.constant)
	case a.inputs != nil:
	case operator == "*":
		return (&term{integer: integer{64, false}, constant: a.constant * b.constant}).as(a.integer)
	case operator == "<<" && left.width != ambiguousWidth && b.constant >= 0 && b.constant < int64(max(left.width, 32)):
		return (&term{integer: integer{64, false}, constant: left.constant << b.constant}).as(common(left.integer, left.integer))
	}
	return nil
}

func less(left, right *term) Range {
	a, b := converted(left, right)
	if a == nil || a.inputs != nil && b.inputs != nil {
		return Unknown()
	}
	// upTo returns the values that are at most n, in the order of the common type.
	upTo := func(n int64) Set {
		if a.unsigned {
			return run{0, n, anyZeros}.wrapped()
		}
		return Between(math.MinInt64, n)
	}
	if b.inputs == nil {
		return a.within(upTo(b.constant).Without(Between(b.constant, b.constant)))
	}
	return b.within(All().Without(upTo(a.constant)))
}

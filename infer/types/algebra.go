package types

import (
	"math"
	"slices"
)

// An Algebra performs operations on the domains of one universe and remembers their outcomes.
// A backend's patterns ask the same few thousand questions millions of times, so nearly every call
// is one table look-up. Each goroutine needs its own.
type Algebra struct {
	u    *Universe
	memo [1 << memoBits]answer
}

const memoBits = 14

type operation uint8

// Operations below firstOperation are relations.
const (
	opNarrow operation = iota + firstOperation
	opRestrict
	opEqual
	opFirst
	opProject
	opWidth
)

type answer struct {
	a, b  Domain
	x, y  Domain
	op    operation
	clash Clash
}

// NewAlgebra returns an algebra over the domains of u.
func NewAlgebra(u *Universe) *Algebra { return &Algebra{u: u} }

func (al *Algebra) ask(op operation, a, b Domain) *answer {
	hash := (uint64(a)<<32 | uint64(b)<<4 ^ uint64(op)) * 0x9E3779B97F4A7C15
	slot := &al.memo[hash>>(64-memoBits)]
	if slot.a != a || slot.b != b || slot.op != op {
		*slot = al.u.compute(op, a, b)
	}
	return slot
}

// compute answers a question afresh. For some operations b, or the outcome, is a plain number.
func (u *Universe) compute(op operation, a, b Domain) answer {
	out := answer{a: a, b: b, op: op}
	switch op {
	case opNarrow:
		out.x = u.narrow(a, b)
	case opRestrict:
		out.x = u.restrict(a, Class(b))
	case opEqual:
		if u.Entries(a).equal(u.Entries(b)) {
			out.x = 1
		}
	case opFirst:
		out.x = u.mapSets(a, func(s Set) Set { return s.And(SetOf(s.Min())) })
	case opProject:
		out.x = u.Plain(u.Entries(a).In(Mode(b)))
	case opWidth:
		out.x = Domain(u.leastWidth(a))
	default:
		out.x, out.y, out.clash = u.relate(Relation(op), a, b)
	}
	return out
}

// Narrow returns what is left of a once it must agree with b.
func (al *Algebra) Narrow(a, b Domain) Domain {
	switch {
	case a == b || b == Unknown:
		return a
	case a == Unknown:
		return b
	}
	return al.ask(opNarrow, a, b).x
}

func (u *Universe) narrow(a, b Domain) Domain {
	mine, theirs := u.Entries(a), u.Entries(b)
	if mine.equal(theirs) {
		return a
	}
	var gained Modes
	if mine.hasDefault() {
		gained = theirs.Modes()
	}
	mine = mine.spread(gained)
	for i := range mine {
		mine[i].Types = u.Meet(mine[i].Types, theirs.strictlyIn(mine[i].Mode))
	}
	return u.Intern(mine)
}

// A Class is a kind of type that a constraint can demand.
type Class uint8

// The classes. Integers and Floats include vectors of such elements.
const (
	AnyType Class = iota
	Integers
	Floats
	Vectors
	Scalars
)

// Restrict returns the types of d that belong to a class. An unknown domain is first seeded with the
// legal types.
func (al *Algebra) Restrict(d Domain, class Class) Domain {
	return al.ask(opRestrict, d, Domain(class)).x
}

func (u *Universe) restrict(d Domain, class Class) Domain {
	if d == Unknown {
		d = u.Plain(u.legal)
	}
	if class == AnyType {
		return d
	}
	members := [...]Set{Integers: u.integers.Or(u.pointer), Floats: u.floats, Vectors: u.vectors, Scalars: u.scalars}
	return u.mapSets(d, members[class].And)
}

func (u *Universe) mapSets(d Domain, f func(Set) Set) Domain {
	es := slices.Clone(u.Entries(d))
	for i := range es {
		es[i].Types = f(es[i].Types)
	}
	return u.Intern(es)
}

// Equal reports whether two domains give the same types in every mode.
func (al *Algebra) Equal(a, b Domain) bool {
	return a == b || (a|b).Modal() && al.ask(opEqual, a, b).x != 0
}

// First returns d with only the first type of each entry.
func (al *Algebra) First(d Domain) Domain { return al.ask(opFirst, d, 0).x }

// Project returns the plain domain of the types that d has in one mode.
func (al *Algebra) Project(d Domain, mode Mode) Domain {
	if !d.Modal() {
		return d
	}
	return al.ask(opProject, d, Domain(mode)).x
}

// Width returns the size in bits of the smallest type of d. Pointers have no size and do not count.
func (al *Algebra) Width(d Domain) int { return int(al.ask(opWidth, d, 0).x) }

func (u *Universe) leastWidth(d Domain) int {
	width := math.MaxInt32
	for t := range u.Entries(d).Union().Without(u.pointer).All() {
		width = min(width, max(u.infos[t].Bits, 0))
	}
	return width
}

// Fits reports whether a value is a signed or an unsigned number of the given width.
func Fits(value int64, width int) bool {
	return width >= 64 || value>>width == 0 || width > 0 && value>>(width-1) == -1
}

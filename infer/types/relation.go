package types

import (
	"cmp"
	"slices"
)

// A Relation is a constraint between two results that narrows both.
type Relation uint8

// The relations, with their names in LLVM.
const (
	ElementOf   Relation = iota + 1 // SDTCisEltOfVec: a is the element type of b
	SubvectorOf                     // SDTCisSubVecOfVec: a is a shorter vector than b
	SameCount                       // SDTCisSameNumEltsAs
	SameSize                        // SDTCisSameSizeAs
	SmallerThan                     // SDTCisOpSmallerThanOp: a is smaller than b

	firstOperation = iota + 1
)

// A Clash says why a relation could not be applied at all.
type Clash uint8

// The clashes.
const (
	NoClash  Clash = iota
	Unlike         // one side of SmallerThan has only integers, and the other none
	Sizeless       // the relation needs the size of a type that has NoSize
)

// NoSize stands for the size of a type on which llvm-tblgen crashes when a relation asks for it.
const NoSize = -1

// Relate returns what is left of two domains once the relation holds between them.
// Unknown domains are first seeded with the legal types that could take part.
func (al *Algebra) Relate(r Relation, a, b Domain) (Domain, Domain, Clash) {
	out := al.ask(operation(r), a, b)
	return out.x, out.y, out.clash
}

func (u *Universe) relate(r Relation, a, b Domain) (Domain, Domain, Clash) {
	classA, classB := AnyType, AnyType
	switch r {
	case ElementOf:
		classA, classB = Scalars, Vectors
	case SubvectorOf:
		classA, classB = Vectors, Vectors
	}
	left, right := u.Entries(u.restrict(a, classA)), u.Entries(u.restrict(b, classB))
	left, right = left.spread(right.Modes()), right.spread(left.Modes())
	worst := NoClash
	for i := range left {
		var clash Clash
		left[i].Types, right[i].Types, clash = u.relateSets(r, left[i].Types, right[i].Types)
		if clash == Unlike {
			return a, b, Unlike
		}
		worst = max(worst, clash)
	}
	return u.Intern(left), u.Intern(right), worst
}

func (u *Universe) relateSets(r Relation, a, b Set) (Set, Set, Clash) {
	if r == SmallerThan {
		return u.smaller(a, b)
	}
	if r == SameSize && a.Or(b).Overlaps(u.sizeless) {
		return a, b, Sizeless
	}
	var keptA, keptB Set
	for x := range a.All() {
		for y := range b.All() {
			if u.partners(r, x, y) {
				keptA.Add(x)
				keptB.Add(y)
			}
		}
	}
	return keptA, keptB, NoClash
}

func (u *Universe) partners(r Relation, x, y Type) bool {
	a, b := &u.infos[x], &u.infos[y]
	switch r {
	case ElementOf:
		return b.Element == x
	case SubvectorOf:
		return a.Element == b.Element && a.Scalable == b.Scalable && a.Count < b.Count
	case SameCount:
		return a.Vector == b.Vector && (!a.Vector || a.Count == b.Count && a.Scalable == b.Scalable)
	}
	return a.Bits == b.Bits && a.ScalableSize == b.ScalableSize
}

// smaller prunes by the least and greatest types only. Demanding a partner for every type would be
// stronger, and would resolve patterns that llvm-tblgen rejects.
func (u *Universe) smaller(small, big Set) (Set, Set, Clash) {
	integers := u.integers.Or(u.pointer)
	switch {
	case small.Overlaps(integers) && big.Overlaps(integers):
		small, big = small.And(integers), big.And(integers)
	case small.Overlaps(u.floats) && big.Overlaps(u.floats):
		small, big = small.And(u.floats), big.And(u.floats)
	case small.Empty() || big.Empty():
		return Set{}, Set{}, NoClash
	default:
		return small, big, Unlike
	}
	if !small.Overlaps(u.vectors) || !big.Overlaps(u.vectors) {
		small, big = small.And(u.scalars), big.And(u.scalars)
	}
	if small.Or(big).Overlaps(u.sizeless) && small.Overlaps(u.scalars) && big.Overlaps(u.scalars) {
		return small, big, Sizeless
	}
	for _, shape := range []Set{u.scalars, u.vectors} {
		if own := slices.Collect(small.And(shape).All()); own != nil {
			least := slices.MinFunc(own, u.compareSize)
			big = big.Where(func(t Type) bool { return !u.noLarger(t, least) })
		}
		if own := slices.Collect(big.And(shape).All()); own != nil {
			greatest := slices.MaxFunc(own, u.compareSize)
			small = small.Where(func(t Type) bool { return !u.noLarger(greatest, t) })
		}
	}
	return small, big, NoClash
}

// compareSize ranks fixed types below scalable ones, then by element size, then by whole size.
func (u *Universe) compareSize(x, y Type) int {
	a, b := &u.infos[x], &u.infos[y]
	switch {
	case a.Scalable && !b.Scalable:
		return 1
	case b.Scalable && !a.Scalable:
		return -1
	}
	return cmp.Or(cmp.Compare(u.elementBits(a), u.elementBits(b)), cmp.Compare(a.Bits, b.Bits))
}

func (u *Universe) elementBits(info *Info) int {
	if info.Vector {
		return u.infos[info.Element].Bits
	}
	return info.Bits
}

// noLarger reports whether x has the shape of y and at most its size.
func (u *Universe) noLarger(x, y Type) bool {
	a, b := &u.infos[x], &u.infos[y]
	return a.Vector == b.Vector && a.Scalable == b.Scalable && u.compareSize(x, y) <= 0
}

package registers

import (
	"cmp"
	"slices"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Subset is some registers, and stands for the class that llvm-tblgen infers of them. The zero value is empty.
type Subset struct{ members []register }

// Subset returns all members of the class.
func (c *Class) Subset() Subset { return Subset{c.members} }

// Len returns the number of registers.
func (s Subset) Len() int { return len(s.members) }

// subRegister returns what a register has under a declared index, at any depth.
func (x *indexer) subRegister(r register, index indexID) (register, bool) {
	id := x.nodeOf(r)
	for _, list := range [][]member{x.subRegs[id], x.spanned[id]} {
		if i := slices.IndexFunc(list, func(m member) bool { return m.index == index }); i >= 0 {
			return x.nodes[list[i].node].register, true
		}
	}
	return 0, false
}

// split returns the registers that have an index, and what they have there, both sorted.
func (b *Bank) split(registers []register, index *records.Record) (holders, subs []register) {
	x := b.indexed.Load()
	if x == nil {
		return nil, nil
	}
	id := indexID(slices.IndexFunc(x.indices, func(d declaredIndex) bool { return d.def == index }))
	for _, r := range registers {
		if sub, ok := x.subRegister(r, id); ok {
			holders, subs = append(holders, r), append(subs, sub)
		}
	}
	slices.Sort(subs)
	return holders, slices.Compact(subs)
}

// SubRegisters returns those under an index that are in some class. whole says that every register of s
// has one, and that one class holds them all. Like [Bank.Holders], it needs [Bank.Validate] to have passed.
func (b *Bank) SubRegisters(s Subset, index *records.Record) (subs Subset, whole bool) {
	holders, all := b.split(s.members, index)
	if len(all) > 0 && slices.ContainsFunc(b.Classes, func(c *Class) bool { return c.real && c.hasAll(all) }) {
		return Subset{all}, len(holders) == len(s.members)
	}
	return Subset{lists.Filter(all, func(r register) bool {
		return slices.ContainsFunc(b.Classes, func(c *Class) bool { return c.real && c.has(r) })
	})}, false
}

// Holders returns the members of a class that have an index, and the declared class whose types they take:
// the tightest that holds them, and an allocatable one if there is any.
func (b *Bank) Holders(c *Class, index *records.Record) (Subset, *Class) {
	holders, _ := b.split(c.members, index)
	if len(holders) == 0 || len(holders) == len(c.members) {
		return Subset{holders}, c
	}
	above := lists.Filter(b.Classes, func(other *Class) bool { return other == c || other.canContain(c) && other.hasAll(holders) })
	if i := slices.IndexFunc(above, func(other *Class) bool { return len(other.members) == len(holders) && compareSpills(other, c) == 0 }); i >= 0 {
		return Subset{holders}, above[i]
	}
	if allocatable := lists.Filter(above, (*Class).Allocatable); len(allocatable) > 0 {
		above = allocatable
	}
	return Subset{holders}, slices.MaxFunc(above, func(a, b *Class) int {
		return cmp.Or(compareSpills(a, b), len(b.members)-len(a.members), records.CompareNamesBytewise(a.Record, b.Record))
	})
}

// Allocatable reports whether virtual registers may have the class.
func (c *Class) Allocatable() bool { return c.Record.Bool("isAllocatable") }

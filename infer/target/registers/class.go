package registers

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Class is a RegisterClass record with its registers.
type Class struct {
	Record *records.Record
	// SpillSize and SpillAlignment are in bits, for the default mode.
	SpillSize, SpillAlignment int64

	members []register // sorted
	real    bool       // some member is not artificial
}

// Contains reports whether the class holds a register.
func (c *Class) Contains(r *records.Record) bool { return c.has(register(r.ID())) }

// HasSubclass reports whether another class is c, or holds only registers of c and spills them compatibly.
func (c *Class) HasSubclass(sub *Class) bool {
	return c == sub || c.canContain(sub) && c.hasAll(sub.members)
}

// Overlaps reports whether two classes share a register.
func (c *Class) Overlaps(other *Class) bool { return slices.ContainsFunc(c.members, other.has) }

// HasReal reports whether the class holds a register that is not artificial.
func (c *Class) HasReal() bool { return c.real }

// Names returns those of the registers and tuples of a class.
func (b *Bank) Names(c *Class) []string { return lists.Map(c.members, b.name) }

func (c *Class) has(member register) bool {
	_, ok := slices.BinarySearch(c.members, member)
	return ok
}

// A SizeFunc returns the size of a value type, and whether a register class can take that as its own.
type SizeFunc func(vt *records.Record) (bits int, usable bool)

func (e *setEvaluator) readClass(r *records.Record, sizeOf SizeFunc) *Class {
	class, found := &Class{Record: r, members: slices.Clone(e.expand(r))}, e.found
	slices.Sort(class.members)
	class.real = slices.ContainsFunc(class.members, e.isReal)
	found.Require(r, "Namespace", "Size", "CopyCost", "isAllocatable", "AllocationPriority")
	for _, member := range class.members {
		switch def := e.record(member); {
		case def == nil || def.Is(e.registerKind):
		case def.Is(e.set.Class("DwarfRegNum")): // it was meant to be one
			found.Add(def, def.Head(), "%s is used as a register, but does not derive from Register", def.Name()).
				Notef(faults.FieldPlace(r, "MemberList"), "it is a member of %s", r.Name())
		default:
			found.InField(r, "MemberList", "%s is a member of %s, but is no register", def.Name(), r.Name()).
				Notef(def.Head(), "%s is defined here", def.Name())
		}
	}
	for _, order := range r.List("AltOrders") {
		for _, member := range e.evaluate(order, r) {
			if !class.has(member) {
				found.InField(r, "AltOrders", "%s is in AltOrders, but is no member of %s", e.name(member), r.Name())
				break
			}
		}
	}
	if priority, _ := r.Int("AllocationPriority"); priority < 0 || priority > int64(e.rules.MaxPriority) {
		found.InField(r, "AllocationPriority", "AllocationPriority must be from 0 to %d, not %d", e.rules.MaxPriority, priority)
	}
	if cost, _ := r.Int("CopyCost"); cost > 255 && e.rules.ByteCopyCost {
		found.InField(r, "CopyCost", "CopyCost must be at most 255, not %d", cost)
	}
	class.readSpill(sizeOf, found)
	return class
}

// readSpill takes the size and alignment from RegInfos, or else from the class and its first type.
func (c *Class) readSpill(sizeOf SizeFunc, found *faults.List) {
	r := c.Record
	if byMode := r.Def("RegInfos"); byMode != nil {
		if i := slices.IndexFunc(byMode.Defs("Modes"), func(mode *records.Record) bool { return mode.Name() == "DefaultMode" }); i >= 0 {
			if infos := byMode.Defs("Objects"); i < len(infos) {
				c.SpillSize, _ = infos[i].Int("SpillSize")
				c.SpillAlignment, _ = infos[i].Int("SpillAlignment")
			}
			return
		}
	}
	found.Require(r, "Alignment")
	c.SpillSize, _ = r.Int("Size")
	c.SpillAlignment, _ = r.Int("Alignment")
	if c.SpillSize != 0 {
		return
	}
	first := r.Defs("RegTypes")[0]
	bits, usable := sizeOf(first)
	c.SpillSize = int64(bits)
	if !usable {
		found.Add(r, r.Head(), "%s needs a Size or RegInfos, because its first type, %s, has no one size", r.Name(), first.Name()).
			Help = "add `let Size = ...;` with the bits of a spill; for a scalable type, give the least"
	}
}

// CheckUse reports a class without a real register. Such a class may be declared, as X86's classes
// of upper halves are, but no pattern may use it.
func (b *Bank) CheckUse(c *Class, found *faults.List) {
	switch {
	case c.real:
	case len(c.members) > 0:
		found.InField(c.Record, "MemberList", "a pattern uses %s, but all of its registers are artificial", c.Record.Name())
	case !b.faulty:
		found.InField(c.Record, "MemberList", "a pattern uses %s, but it has no registers", c.Record.Name())
	}
}

package selection

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// A demand is what the fragments on a node require of its memory access.
type demand struct {
	Access
	perElement bool // Memory is the type of an element
	memory     []target.MemoryTest
	// tests names the fragments whose C++ has the last word.
	tests []string
}

func readAccess(t *target.Target, fragments []*records.Record) demand {
	var d demand
	for _, f := range fragments {
		predicate := t.Symbol(f).Predicate
		if predicate.HasCode() {
			d.tests = append(d.tests, f.Name())
		}
		m := predicate.ApparentMemory()
		d.memory, d.Conversion = append(d.memory, m), cmp.Or(m.Conversion, d.Conversion)
		if m.Type != irtype.Unknown {
			d.Memory, d.perElement = m.Type, m.PerElement
		}
	}
	return d
}

func (a *Access) fillFrom(other Access) {
	a.Conversion, a.Memory = cmp.Or(a.Conversion, other.Conversion), cmp.Or(a.Memory, other.Memory)
}

// String returns what follows the types in a signature, such as " trunc to f16".
func (a Access) String() string {
	memory := string(a.Memory)
	if memory == "" && a.Bits > 0 && a.Conversion == "" {
		memory = strconv.Itoa(a.Bits) + " bits"
	}
	switch {
	case a.Conversion.Changes():
		return " " + string(a.Conversion) + " " + cmp.Or(memory, "?")
	case memory != "" && a.Conversion == "":
		return " on " + memory
	}
	return ""
}

// shown returns the access with the whole type in memory, given that of the value.
func (d demand) shown(value irtype.Type) Access {
	if d.perElement {
		d.Memory = value.WithElement(d.Memory)
	}
	return d.Access
}

// admits reports whether the fragments let an access through, as far as their fields tell.
func (d demand) admits(a Access, value irtype.Type) bool {
	memory := d.shown(value).Memory
	if memory == irtype.Unknown && d.Conversion == "" && a.Conversion == "" && a.Memory != irtype.Unknown {
		memory = value
	}
	switch {
	case a.Conversion != "" && d.Conversion != "" && a.Conversion != d.Conversion,
		a.Conversion.Changes() && d.Conversion == "" && d.Memory == irtype.Unknown && len(d.tests) > 0,
		!fits(a.Memory, memory) && !(d.perElement && a.Memory == d.Memory),
		a.Bits > 0 && memory.IsNumeric() && (memory.Bits()+7)/8*8 != (a.Bits+7)/8*8:
		return false
	}
	space, err := strconv.ParseInt(a.AddressSpace, 10, 64)
	return !slices.ContainsFunc(d.memory, func(m target.MemoryTest) bool {
		return a.Indexed && m.Unindexed || slices.Contains(m.Refused, a.Ordering) ||
			err == nil && len(m.AddressSpaces) > 0 && !slices.Contains(m.AddressSpaces, space)
	})
}

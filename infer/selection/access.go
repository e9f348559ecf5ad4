package selection

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/records"
)

// A demand is what the fragments on a node require of its memory access.
type demand struct {
	Access
	perElement bool // Memory is the type of an element
	unindexed  bool
	fragments  []*records.Record
	// tests names the fragments whose C++ has the last word.
	tests []string
}

var conversionFields = map[string]Conversion{
	"IsNonExtLoad": Unchanged, "IsAnyExtLoad": AnyExtend, "IsSignExtLoad": SignExtend, "IsZeroExtLoad": ZeroExtend,
}

func readAccess(fragments []*records.Record) demand {
	d := demand{fragments: fragments}
	for _, f := range fragments {
		if code := f.Text("PredicateCode") + f.Text("ImmediateCode"); code != "" {
			d.tests = append(d.tests, f.Name())
			d.readCode(code)
		}
		for field, conversion := range conversionFields {
			if f.Bool(field) {
				d.Conversion = conversion
			}
		}
		if truncates, stated := f.Int("IsTruncStore"); stated {
			d.Conversion = storeConversion(truncates != 0)
		}
		if vt := f.Def("MemoryVT"); vt != nil {
			d.Memory, d.perElement = irtype.Type(vt.Name()), false
		} else if vt := f.Def("ScalarMemoryVT"); vt != nil {
			d.Memory, d.perElement = irtype.Type(vt.Name()), true
		}
		d.unindexed = d.unindexed || f.Bool("IsUnindexed")
	}
	return d
}

func storeConversion(truncates bool) Conversion {
	if truncates {
		return Truncate
	}
	return Unchanged
}

// Masked accesses, and all accesses in old releases, state their kind in a line of C++.
var (
	branchingCode  = regexp.MustCompile(`\|\||\?|\bif\b`)
	truncatingCode = regexp.MustCompile(`(!?)[\w<>()-]*isTruncatingStore\(\)`)
	extendingCode  = regexp.MustCompile(`getExtensionType\(\)\s*==\s*ISD::(\w+)`)
	memoryCode     = regexp.MustCompile(`getMemoryVT\(\)(\.getScalarType\(\))?\s*==\s*MVT::(\w+)`)
	loadKinds      = map[string]Conversion{"NON_EXTLOAD": Unchanged, "EXTLOAD": AnyExtend, "SEXTLOAD": SignExtend, "ZEXTLOAD": ZeroExtend}
)

func (d *demand) readCode(code string) {
	if !strings.Contains(code, "Load") && !strings.Contains(code, "Store") && !strings.Contains(code, "Mem") || branchingCode.MatchString(code) {
		return
	}
	if m := truncatingCode.FindStringSubmatch(code); m != nil {
		d.Conversion = storeConversion(m[1] == "")
	}
	if m := extendingCode.FindStringSubmatch(code); m != nil {
		d.Conversion = loadKinds[m[1]]
	}
	if m := memoryCode.FindStringSubmatch(code); m != nil {
		d.Memory, d.perElement = irtype.Type(m[2]), m[1] != ""
	}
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
	case a.Conversion.changes():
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
		a.Conversion.changes() && d.Conversion == "" && d.Memory == irtype.Unknown && len(d.tests) > 0,
		a.Indexed && d.unindexed,
		!fits(a.Memory, memory) && !(d.perElement && a.Memory == d.Memory),
		a.Bits > 0 && memory.IsNumeric() && (memory.Bits()+7)/8*8 != (a.Bits+7)/8*8:
		return false
	}
	return !slices.ContainsFunc(d.fragments, func(f *records.Record) bool {
		return !admitsOrdering(f, a.Ordering) || !admitsAddressSpace(f, a.AddressSpace)
	})
}

// orderingFields gives the orderings for which each field of a fragment holds.
var orderingFields = map[string][]string{
	"IsAtomicOrderingMonotonic":              {"monotonic"},
	"IsAtomicOrderingAcquire":                {"acquire"},
	"IsAtomicOrderingRelease":                {"release"},
	"IsAtomicOrderingAcquireRelease":         {"acq_rel"},
	"IsAtomicOrderingSequentiallyConsistent": {"seq_cst"},
	"IsAtomicOrderingAcquireOrStronger":      {"acquire", "acq_rel", "seq_cst"},
	"IsAtomicOrderingReleaseOrStronger":      {"release", "acq_rel", "seq_cst"},
}

func admitsOrdering(fragment *records.Record, ordering string) bool {
	if ordering == "" {
		return true
	}
	for field, orderings := range orderingFields {
		wanted, stated := fragment.Int(field)
		// Only the two OrStronger fields ask for the opposite when they are 0.
		if stated && (wanted != 0 || len(orderings) > 1) && slices.Contains(orderings, ordering) != (wanted != 0) {
			return false
		}
	}
	return true
}

func admitsAddressSpace(fragment *records.Record, space string) bool {
	allowed := fragment.List("AddressSpaces")
	return space == "" || len(allowed) == 0 || slices.ContainsFunc(allowed, func(v records.Value) bool { return records.Format(v) == space })
}

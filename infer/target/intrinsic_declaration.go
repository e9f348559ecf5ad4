package target

import (
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// A Declaration is the types of an intrinsic as IR sees them. Unlike in the [Signature] that types a
// pattern, a dependent type must here be what it says.
type Declaration struct {
	Slots    []DeclaredType // the results, then the operands
	Results  int
	Variadic bool
	// Suffix holds the slots that the overload suffix names, and Overloads those that depend on no other.
	Suffix, Overloads []int

	t *Target
}

// A DeclaredType is that of one slot of a declaration.
type DeclaredType struct {
	Declared irtype.Type // a value type, or a class of them such as iAny
	// Source is the slot that a dependent type is derived from, or -1, and Derivation the class that says
	// how, or "" for the same type.
	Source     int
	Derivation string
	Immediate  bool

	record    *records.Record
	dependent bool
}

// AddressSpace returns that of a pointer. Newer releases keep it only in the type's encoding, after one code.
func (s DeclaredType) AddressSpace() int64 {
	space, _ := s.record.Int("AddrSpace")
	if encoding := s.record.List("Sig"); len(encoding) == 2 {
		number, _ := encoding[1].(records.Int)
		space = int64(number)
	}
	return space
}

// overloadClasses describes each class of types, and tests for its members.
var overloadClasses = map[irtype.Type]struct {
	noun string
	has  func(irtype.Type) bool
}{
	"Any":     {"any type", func(irtype.Type) bool { return true }},
	"iAny":    {"an integer or a vector of integers", func(t irtype.Type) bool { return t.Element().IsInteger() }},
	"fAny":    {"a floating-point scalar or vector", func(t irtype.Type) bool { return t.Element().IsFloat() }},
	"vAny":    {"a vector", irtype.Type.IsVector},
	"pAny":    {"a pointer", irtype.Type.IsPointer},
	"iPTRAny": {"a pointer", irtype.Type.IsPointer},
}

func typeOf(llvmType *records.Record) irtype.Type {
	vt := llvmType.Def("VT")
	if vt == nil {
		return irtype.Unknown
	}
	if vt.Name() == "MetadataVT" {
		return "Metadata"
	}
	return irtype.Type(vt.Name())
}

// Declaration returns that of an intrinsic. It is shared, and must not be changed.
func (t *Target) Declaration(intrinsic *records.Record) *Declaration {
	slot := &t.declarations[intrinsic.ID()]
	if slot.Load() == nil {
		slot.Store(t.readDeclaration(intrinsic))
	}
	return slot.Load()
}

func (t *Target) readDeclaration(intrinsic *records.Record) *Declaration {
	d := &Declaration{t: t}
	for _, field := range []string{"RetTypes", "ParamTypes"} {
		d.Results = len(d.Slots)
		for _, r := range intrinsic.Defs(field) {
			s := DeclaredType{record: r, Declared: typeOf(r), Source: -1, dependent: t.Traits(r).Any(isDependentType)}
			if s.dependent {
				s.Derivation = derivation(r)
			}
			switch {
			case s.Declared == "isVoid":
				d.Variadic = field == "ParamTypes"
				continue
			case !s.dependent && overloadClasses[s.Declared].has != nil:
				d.Overloads = append(d.Overloads, len(d.Slots))
				fallthrough
			case s.Derivation == "LLVMVectorOfAnyPointersToElt", s.Derivation == "LLVMAnyPointerToElt":
				d.Suffix = append(d.Suffix, len(d.Slots))
			}
			d.Slots = append(d.Slots, s)
		}
	}
	counted := d.Overloads
	if t.Release.DependentTypes {
		counted = d.Suffix
	}
	for i, s := range d.Slots {
		if n := overloadIndex(s.record); s.dependent && n >= 0 && n < len(counted) {
			d.Slots[i].Source = counted[n]
		}
	}
	for _, property := range intrinsic.Defs("IntrProperties") {
		isImmArg := slices.ContainsFunc(property.Classes(), func(c *records.Class) bool { return c.Name() == "ImmArg" })
		n, _ := property.Int("ArgNo")
		if at := d.Results + int(n) - 1; isImmArg && at >= d.Results && at < len(d.Slots) { // ArgNo 0 is the result
			d.Slots[at].Immediate = true
		}
	}
	return d
}

// Place names a slot in running text.
func (d *Declaration) Place(i int) string {
	switch {
	case i >= d.Results:
		return fmt.Sprintf("operand %d", i-d.Results+1)
	case d.Results == 1:
		return "the result"
	}
	return fmt.Sprintf("result %d", i+1)
}

// Complete fills in the unknown types of the slots as far as the others decide them, or says what does
// not fit. agree reports whether a type may stand where the declaration wants another, and must accept
// an unknown one on either side.
func (d *Declaration) Complete(all []irtype.Type, agree func(got, want irtype.Type) bool) (problem string) {
	for i, s := range d.Slots { // an overload that only a matching operand gives away
		if s.Source >= 0 && all[s.Source] == irtype.Unknown && s.Derivation == "" {
			all[s.Source] = all[i]
		}
	}
	for _, i := range d.Overloads {
		class := overloadClasses[d.Slots[i].Declared]
		if all[i] != irtype.Unknown && !class.has(all[i]) && !(class.has(irtype.Pointer) && agree(all[i], irtype.Pointer)) {
			return fmt.Sprintf("%s must be %s, not %s", d.Place(i), class.noun, all[i])
		}
	}
	for i, s := range d.Slots {
		want := s.Declared
		if s.Source >= 0 {
			want = d.t.derive(s.record, all[s.Source])
		} else if s.dependent || slices.Contains(d.Overloads, i) {
			continue
		}
		if !agree(all[i], want) {
			reason := ""
			if s.Source >= 0 {
				reason = fmt.Sprintf(" when %s is %s", d.Place(s.Source), all[s.Source])
			}
			return fmt.Sprintf("%s must be %s%s, not %s", d.Place(i), want, reason, all[i])
		}
		if want != irtype.Unknown {
			all[i] = want
		}
	}
	return ""
}

// Misfit says how the types that a pattern gives an intrinsic's results and operands break its dependent
// types in some hardware mode, or returns "". A domain that is still open breaks nothing.
func (d *Declaration) Misfit(domains []types.Domain) string {
	u := d.t.Types
	domains = domains[:min(len(domains), len(d.Slots))]
	var modes types.Modes
	for _, domain := range domains {
		listed, _ := u.Modes(domain)
		modes |= listed
	}
	for mode := range modes.All() {
		all := make([]irtype.Type, len(d.Slots))
		for i, domain := range domains {
			fixed := !d.Slots[i].dependent && !slices.Contains(d.Overloads, i) // the solver sees to those
			if set := u.Entries(domain).In(mode); set.Len() == 1 && u.Entries(domain).Covers(mode) && !fixed {
				all[i] = irtype.Type(d.t.TypeRecord(set.Min()).Name())
			}
		}
		if problem := d.Complete(all, d.t.standsInPattern); problem != "" {
			return problem
		}
	}
	return ""
}

// standsInPattern reports whether a type of IR can have become another by the time of selection:
// a pointer is then an integer, and an illegal integer has been promoted.
func (t *Target) standsInPattern(got, want irtype.Type) bool {
	switch {
	case got == want || got == irtype.Unknown || want == irtype.Unknown:
		return true
	case got.WithElement(want.Element()) != want:
		return false
	case want.Element().IsPointer() || got.Element().IsPointer():
		return !got.Element().IsFloat() && !want.Element().IsFloat()
	}
	return want.Element().IsInteger() && got.Element().IsInteger() && got.Bits() > want.Bits() &&
		!t.Types.Legal().Overlaps(t.Types.Named(string(want)))
}

// IsImmArg reports whether an operand, counted from 0, must be a constant.
func (d *Declaration) IsImmArg(operand int) bool {
	return d.Results+operand < len(d.Slots) && d.Slots[d.Results+operand].Immediate
}

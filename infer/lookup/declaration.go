package lookup

import (
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer/lookup/irtype"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// A declaration is the types of an intrinsic as IR sees them. Unlike in a pattern, a matched type
// must here be what it says.
type declaration struct {
	slots    []slot // the results, then the operands
	results  int
	variadic bool
	// suffix holds the slots that the overload suffix names, and overloads those that a slot can match.
	suffix, overloads []int
}

// A slot is one result or operand.
type slot struct {
	record    *records.Record
	declared  irtype.Type // a value type, or a class of them such as iAny
	matches   bool
	immediate bool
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

func declaredType(llvmType *records.Record) irtype.Type {
	vt := llvmType.Def("VT")
	if vt == nil {
		return irtype.Unknown
	}
	if vt.Name() == "MetadataVT" {
		return "Metadata"
	}
	return irtype.Type(vt.Name())
}

func derivesFrom(r *records.Record, class string) bool {
	return slices.ContainsFunc(r.Classes(), func(c *records.Class) bool { return c.Name() == class })
}

func readDeclaration(intrinsic *records.Record) *declaration {
	d := &declaration{}
	for _, field := range []string{"RetTypes", "ParamTypes"} {
		d.results = len(d.slots)
		for _, r := range intrinsic.Defs(field) {
			s := slot{record: r, declared: declaredType(r), matches: derivesFrom(r, "LLVMMatchType")}
			_, overloaded := overloadClasses[s.declared]
			switch {
			case s.declared == "isVoid":
				d.variadic = field == "ParamTypes"
				continue
			case overloaded:
				d.overloads = append(d.overloads, len(d.slots))
				fallthrough
			case derivesFrom(r, "LLVMVectorOfAnyPointersToElt"), derivesFrom(r, "LLVMAnyPointerToElt"):
				d.suffix = append(d.suffix, len(d.slots))
			}
			d.slots = append(d.slots, s)
		}
	}
	for _, property := range intrinsic.Defs("IntrProperties") {
		if n, _ := property.Int("ArgNo"); derivesFrom(property, "ImmArg") {
			if at := d.results + int(n) - 1; at >= d.results && at < len(d.slots) { // ArgNo 0 is the result
				d.slots[at].immediate = true
			}
		}
	}
	return d
}

func (d *declaration) place(i int) string {
	switch {
	case i >= d.results:
		return fmt.Sprintf("operand %d", i-d.results+1)
	case d.results == 1:
		return "the result"
	}
	return fmt.Sprintf("result %d", i+1)
}

// given lays the types of a query out by slot, or says why they are too many or too few.
func (d *declaration) given(q *Query) ([]irtype.Type, string) {
	all := make([]irtype.Type, len(d.slots))
	results, operands := q.Results, len(d.slots)-d.results
	if d.results == 1 && len(results) > 1 && d.slots[0].declared == "Any" {
		results = []irtype.Type{irtype.Struct(results)}
	}
	if results != nil && len(results) != d.results {
		return nil, fmt.Sprintf("it returns %s, not %d", prose.Count(d.results, "value"), len(results))
	}
	if q.Operands != nil && (len(q.Operands) < operands || len(q.Operands) > operands && !d.variadic) {
		return nil, fmt.Sprintf("it takes %s, not %d", prose.Count(operands, "operand"), len(q.Operands))
	}
	copy(all, results)
	copy(all[d.results:], q.operandTypes())
	return all, ""
}

// bind returns the type of each slot as far as the query and the suffix decide it, or else says
// what does not fit.
func (x *Index) bind(d *declaration, q *Query, suffix []irtype.Type) ([]irtype.Type, string) {
	all, problem := d.given(q)
	switch {
	case problem != "":
		return nil, problem
	case len(suffix) > 0 && len(d.suffix) == 0:
		return nil, "it is not overloaded, so its name takes no suffix"
	case len(suffix) > 0 && len(suffix) != len(d.suffix):
		return nil, fmt.Sprintf("its overload suffix names %s, not %d", prose.Count(len(d.suffix), "type"), len(suffix))
	}
	// People copy signatures from patterns, where a pointer has become an integer.
	agree := func(got, want irtype.Type) bool { return sameInIR(got, want) || q.Origin == Written && fits(want, got) }
	for n, t := range suffix {
		i := d.suffix[n]
		if !agree(all[i], t) {
			return nil, fmt.Sprintf("the overload suffix says that %s is %s, but it is %s", d.place(i), t, all[i])
		}
		if t != irtype.Unknown {
			all[i] = t
		}
	}
	for i, s := range d.slots { // an overload that only a matching operand gives away
		if from := d.source(s); from >= 0 && all[from] == irtype.Unknown && derivation(s.record) == "" {
			all[from] = all[i]
		}
	}
	for _, i := range d.overloads {
		class := overloadClasses[d.slots[i].declared]
		if all[i] != irtype.Unknown && !class.has(all[i]) && !(class.has(irtype.Pointer) && agree(all[i], irtype.Pointer)) {
			return nil, fmt.Sprintf("%s must be %s, not %s", d.place(i), class.noun, all[i])
		}
	}
	for i, s := range d.slots {
		want, reason := s.declared, ""
		if from := d.source(s); from >= 0 {
			want, reason = x.derive(s.record, all[from]), fmt.Sprintf(" when %s is %s", d.place(from), all[from])
		} else if s.matches || slices.Contains(d.overloads, i) {
			continue
		}
		if !agree(all[i], want) {
			return nil, fmt.Sprintf("%s must be %s%s, not %s", d.place(i), want, reason, all[i])
		}
		if want != irtype.Unknown {
			all[i] = want
		}
	}
	return all, ""
}

// source returns the slot whose type a matched slot is derived from, or -1.
func (d *declaration) source(s slot) int {
	if n, _ := s.record.Int("Number"); s.matches && n >= 0 && n < int64(len(d.overloads)) {
		return d.overloads[n]
	}
	return -1
}

// sameInIR reports whether IR may have the type got where a declaration says want.
func sameInIR(got, want irtype.Type) bool {
	switch {
	case got == want || got == irtype.Unknown || want == irtype.Unknown:
		return true
	case want == "x86mmx":
		return got == "v1i64"
	case want == "externref" || want == "funcref" || want == "exnref":
		return got.IsPointer()
	case want == "OtherVT":
		return got == irtype.Struct(nil)
	}
	return want.Element() == irtype.Pointer && got.Element().IsPointer() && got.WithElement(irtype.Pointer) == want
}

// String shows the declaration as a signature, such as `vAny (the type of the result, i32)`.
func (d *declaration) String() string {
	all := make([]irtype.Type, len(d.slots))
	for i, s := range d.slots {
		all[i] = s.declared
		if from := d.source(s); from >= 0 && derivation(s.record) == "" {
			all[i] = irtype.Type("the type of " + d.place(from))
		} else if from >= 0 {
			all[i] = irtype.Type(derivation(s.record) + " of " + d.place(from))
		}
	}
	if d.variadic {
		all = append(all, "...")
	}
	return signature(all[:d.results], all[d.results:])
}

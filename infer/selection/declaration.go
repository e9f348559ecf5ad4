package selection

import (
	"fmt"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// typesBySlot lays the types of a query out by slot, or says why they are too many or too few.
func typesBySlot(d *target.Declaration, q *Query) ([]irtype.Type, string) {
	all := make([]irtype.Type, len(d.Slots))
	results, operands := q.Results, len(d.Slots)-d.Results
	if d.Results == 1 && len(results) > 1 && d.Slots[0].Declared == "Any" {
		results = []irtype.Type{irtype.Struct(results)}
	}
	if results != nil && len(results) != d.Results {
		return nil, fmt.Sprintf("it returns %s, not %d", prose.Count(d.Results, "value"), len(results))
	}
	if q.Operands != nil && (len(q.Operands) < operands || len(q.Operands) > operands && !d.Variadic) {
		return nil, fmt.Sprintf("it takes %s, not %d", prose.Count(operands, "operand"), len(q.Operands))
	}
	copy(all, results)
	copy(all[d.Results:], q.operandTypes())
	return all, ""
}

// bind returns the type of each slot as far as the query and the suffix decide it, or else says
// what does not fit.
func bind(d *target.Declaration, q *Query, suffix []irtype.Type) ([]irtype.Type, string) {
	all, problem := typesBySlot(d, q)
	switch {
	case problem != "":
		return nil, problem
	case len(suffix) > 0 && len(d.Suffix) == 0:
		return nil, "it is not overloaded, so its name takes no suffix"
	case len(suffix) > 0 && len(suffix) != len(d.Suffix):
		return nil, fmt.Sprintf("its overload suffix names %s, not %d", prose.Count(len(d.Suffix), "type"), len(suffix))
	}
	// People copy signatures from patterns, where a pointer has become an integer.
	agree := func(got, want irtype.Type) bool { return sameInIR(got, want) || q.Origin == Written && fits(want, got) }
	for n, t := range suffix {
		i := d.Suffix[n]
		if !agree(all[i], t) {
			return nil, fmt.Sprintf("the overload suffix says that %s is %s, but it is %s", d.Place(i), t, all[i])
		}
		if t != irtype.Unknown {
			all[i] = t
		}
	}
	if problem := d.Complete(all, agree); problem != "" {
		return nil, problem
	}
	return all, ""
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

// declared shows a declaration as a signature, such as `vAny (the type of the result, i32)`.
func declared(d *target.Declaration) string {
	all := make([]irtype.Type, len(d.Slots))
	for i, s := range d.Slots {
		all[i] = s.Declared
		if s.Source >= 0 && s.Derivation == "" {
			all[i] = irtype.Type("the type of " + d.Place(s.Source))
		} else if s.Source >= 0 {
			all[i] = irtype.Type(s.Derivation + " of " + d.Place(s.Source))
		}
	}
	if d.Variadic {
		all = append(all, "...")
	}
	return signature(all[:d.Results], all[d.Results:])
}

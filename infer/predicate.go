package infer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

func readPredicate(f *fragment, release target.Release) {
	r := f.record
	f.predicate = r.Text("PredicateCode") != "" || r.Text("ImmediateCode") != "" ||
		slices.ContainsFunc([]string{"IsLoad", "IsStore", "IsAtomic", "HasNoUse", "HasOneUse"}, r.Bool)
	f.copiesOperands = r.Bool("PredicateCodeUsesOperands")
	if _, leafCode := r.Get("GISelLeafPredicateCode").(*records.String); leafCode {
		f.twoGlobalISelCodes = r.Text("GISelPredicateCode") != ""
	}
	if f.predicate {
		f.unusable = predicateProblem(r, release)
	}
}

// memoryKinds is a set of the three fields that make a fragment a memory predicate.
type memoryKinds uint8

const (
	load memoryKinds = 1 << iota
	store
	atomicAccess
	anyAccess = load | store | atomicAccess
)

func (k memoryKinds) fields() []string {
	var names []string
	for i, name := range []string{"IsLoad", "IsStore", "IsAtomic"} {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// A refinement is a field that says more about a memory predicate.
type refinement struct {
	field string
	// allowed holds the kinds that it may go with, and suffices those that it completes.
	allowed, suffices memoryKinds
	// twoWay says that 0 asks for the opposite instead of for nothing.
	twoWay, extension bool
}

// unchecked, as allowed, marks a field that llvm-tblgen ignores where it makes no sense.
const unchecked memoryKinds = 0

func refinements(release target.Release) [16]refinement {
	plain, signed := load, load
	if release.SignedAtomics {
		signed |= atomicAccess
	}
	if release.AtomicExtensions {
		plain |= atomicAccess
	}
	return [...]refinement{
		{field: "MemoryVT", allowed: anyAccess, suffices: anyAccess},
		{field: "ScalarMemoryVT", allowed: load | store, suffices: load | store},
		{field: "IsUnindexed", allowed: load | store, suffices: load | store},
		{field: "IsNonExtLoad", allowed: plain, suffices: plain, extension: true},
		{field: "IsAnyExtLoad", allowed: plain, suffices: plain, extension: true},
		{field: "IsSignExtLoad", allowed: signed, suffices: signed, extension: true},
		{field: "IsZeroExtLoad", allowed: signed, suffices: signed, extension: true},
		{field: "IsTruncStore", allowed: store, suffices: store, twoWay: true},
		{field: "AddressSpaces", allowed: unchecked, suffices: anyAccess},
		{field: "IsAtomicOrderingMonotonic", allowed: atomicAccess, suffices: atomicAccess},
		{field: "IsAtomicOrderingAcquire", allowed: atomicAccess, suffices: atomicAccess},
		{field: "IsAtomicOrderingRelease", allowed: atomicAccess, suffices: atomicAccess},
		{field: "IsAtomicOrderingAcquireRelease", allowed: atomicAccess, suffices: atomicAccess},
		{field: "IsAtomicOrderingSequentiallyConsistent", allowed: atomicAccess, suffices: atomicAccess},
		{field: "IsAtomicOrderingAcquireOrStronger", allowed: atomicAccess, suffices: atomicAccess, twoWay: true},
		{field: "IsAtomicOrderingReleaseOrStronger", allowed: atomicAccess, suffices: atomicAccess, twoWay: true},
	}
}

func (ref refinement) setIn(r *records.Record) bool {
	switch value := r.Get(ref.field).(type) {
	case nil, records.Unset:
		return false
	case records.Bit:
		return bool(value) || ref.twoWay
	}
	return true
}

// predicateProblem says why llvm-tblgen could not write the code of a predicate, or returns "".
func predicateProblem(r *records.Record, release target.Release) string {
	var kind memoryKinds
	for i, field := range anyAccess.fields() {
		if r.Bool(field) {
			kind |= 1 << i
		}
	}
	immediate := r.Text("ImmediateCode") != ""
	alignment, _ := r.Int("MinAlignment")
	complete, extensions := kind == 0 || alignment > 0 && kind != atomicAccess, 0
	for _, ref := range refinements(release) {
		if !ref.setIn(r) {
			continue
		}
		if ref.allowed != unchecked && kind&ref.allowed == 0 && (!immediate || ref.allowed != atomicAccess) {
			return fmt.Sprintf("%s needs %s", ref.field, strings.Join(ref.allowed.fields(), " or "))
		}
		complete = complete || kind&ref.suffices != 0
		if ref.extension {
			extensions++
		}
	}
	switch {
	case immediate && kind&(load|store) != 0:
		return kind.fields()[0] + " cannot go with ImmediateCode"
	case immediate && !release.Older && (r.Get("IsAPInt") == nil || r.Get("IsAPFloat") == nil):
		return "ImmediateCode needs a fragment that derives from ImmLeaf"
	case immediate:
		return ""
	case kind&(kind-1) != 0:
		return strings.Join(kind.fields(), " and ") + " exclude each other"
	case !complete:
		return kind.fields()[0] + " needs a field that refines it, such as MemoryVT"
	case extensions > 1:
		return "only one of IsNonExtLoad, IsAnyExtLoad, IsSignExtLoad and IsZeroExtLoad may be set"
	case kind != 0 && slices.ContainsFunc(r.List("AddressSpaces"), func(v records.Value) bool { _, ok := v.(records.Int); return !ok }):
		return "AddressSpaces must hold integers"
	}
	return ""
}

// checkRootClasses notes a predicate whose code could not tell which class of node it runs on.
func checkRootClasses(f *fragment) {
	if !f.predicate || f.unusable != "" || f.record.Text("ImmediateCode") != "" {
		return
	}
	for _, tree := range f.trees {
		if tree.kind == Complex {
			f.unusable = "its code needs an SDNode or a leaf at the root, not a ComplexPattern with operands"
		} else if a, b := rootClass(f.trees[0]), rootClass(tree); a != b {
			f.unusable = fmt.Sprintf("its alternatives must have roots of one SDClass, not %s and %s", a, b)
		}
	}
}

func rootClass(root *node) string {
	switch root.kind {
	case Operation:
		return root.sym.Record.Text("SDClass")
	case Intrinsic:
		return root.sym.Signature.Node.Text("SDClass")
	}
	return "SDNode"
}

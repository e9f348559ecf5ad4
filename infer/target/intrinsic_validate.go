package target

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
)

// checkIntrinsics checks each intrinsic by itself.
func (t *Target) checkIntrinsics(found *faults.List) {
	checked := make([]bool, len(t.Records.Records())) // the properties and lists of types that intrinsics share
	for _, property := range t.Instances("IntrinsicProperty") {
		found.Require(property, "IsDefault")
		if property.Bool("IsDefault") {
			t.checkProperty(property, found)
		}
	}
	for _, r := range t.Instances("Intrinsic") {
		t.checkIntrinsic(r, found)
		t.checkProperties(r, checked, found)
		t.checkTypes(r, checked, found)
	}
}

// checkIntrinsicNames compares the names of all intrinsics, without building one that is not written out.
func (t *Target) checkIntrinsicNames(found *faults.List) {
	if !t.Release.ChecksIntrinsicNames {
		return
	}
	all := t.Instances("Intrinsic")
	names := intrinsicNames{t: t, written: map[string]*records.Record{}}
	prefixes := map[string]bool{}
	var generic []*records.Record
	derived := make([]*records.Record, 0, len(all))
	lastPrefix := ""
	for _, r := range all {
		written, prefix := r.Text("LLVMName"), r.Text("TargetPrefix")
		if prefix == "" {
			generic = append(generic, r)
		} else if prefix != lastPrefix {
			prefixes[prefix], lastPrefix = true, prefix
		}
		if written == "" {
			derived = append(derived, r)
		} else {
			if other := names.find(written); other != nil {
				found.Add(r, r.Head(), "the intrinsic %s is defined twice", written).Notef(other.Head(), "%s has that name too", other.Name())
			}
			names.written[written] = r
		}
	}
	for _, r := range generic {
		if first, _, _ := strings.Cut(strings.TrimPrefix(IntrinsicName(r), "llvm."), "."); prefixes[first] {
			found.Add(r, r.Head(), "%s has no TargetPrefix, but its name starts like those of the target %s", r.Name(), first)
		}
	}
	t.checkOverloads(all, names.suspectPrefixes(derived), found)
}

func (t *Target) checkIntrinsic(r *records.Record, found *faults.List) {
	written, prefix := r.Text("LLVMName"), r.Text("TargetPrefix")
	found.Require(r, "LLVMName", "TargetPrefix", "IntrProperties", "Properties", "DisableDefaultAttributes", "TypeInfo", "Types", "isOverloaded", "TargetFeatures")
	stem, ok := strings.CutPrefix(r.Name(), "int_")
	if !ok {
		found.Add(r, r.Head(), "the name of an intrinsic's record must start with int_")
		return
	}
	separator := "_"
	if written != "" {
		separator = "."
		stem, ok = strings.CutPrefix(written, "llvm.")
		if !ok {
			found.Add(r, r.Head(), "the name %q must start with llvm.", written)
			return
		}
	}
	if rest, ok := strings.CutPrefix(stem, prefix); prefix != "" && !(ok && strings.HasPrefix(rest, separator)) &&
		!strings.HasPrefix(IntrinsicName(r), "llvm."+prefix+".") {
		found.Add(r, r.Head(), "the name %s must start with llvm.%s., as its TargetPrefix says", IntrinsicName(r), prefix)
	}
	if limit := t.Release.MaxIntrinsicResults; limit > 0 && len(r.List("RetTypes")) > limit {
		found.Add(r, r.Head(), "an intrinsic may return at most %d values", limit)
	}
	if _, conflict := t.readAccess(r); conflict != nil {
		found.Add(r, r.Head(), "%s contradicts an earlier memory property of %s", conflict.Name(), r.Name())
	}
	t.intrinsicNodeProperties(r, found)
}

func (t *Target) checkTypes(r *records.Record, checked []bool, found *faults.List) {
	shared := r.Def("TypeInfo")
	if shared != nil && checked[shared.ID()] {
		return
	}
	before := len(*found)
	t.intrinsicTypes(r, found)
	if shared != nil {
		checked[shared.ID()] = len(*found) == before
	}
}

// intrinsicNames finds intrinsics by their names in IR. Most are derived from the record's name.
type intrinsicNames struct {
	t       *Target
	written map[string]*records.Record
}

func (n intrinsicNames) find(name string) *records.Record {
	if r := n.written[name]; r != nil || strings.Contains(name, "_") {
		return r
	}
	return n.derived("int_" + strings.ReplaceAll(strings.TrimPrefix(name, "llvm."), ".", "_"))
}

func (n intrinsicNames) derived(recordName string) *records.Record {
	if r := n.t.Records.Def(recordName); n.t.Traits(r).Any(IsIntrinsic) && r.Text("LLVMName") == "" {
		return r
	}
	return nil
}

// suspectPrefixes returns the target prefixes in which some name is that of an overloaded intrinsic
// followed by what looks like a type. Only those need sorting.
func (n intrinsicNames) suspectPrefixes(derived []*records.Record) map[string]bool {
	suspects := map[string]bool{}
	overloadedStems := map[string]bool{}
	for name, r := range n.written {
		if isOverloaded(r) {
			overloadedStems["int_"+strings.ReplaceAll(strings.TrimPrefix(name, "llvm."), ".", "_")] = true
		}
		if hasTypeSuffix(name, '.', func(stem string) bool { return isOverloaded(n.find(stem)) }) {
			suspects[r.Text("TargetPrefix")] = true
		}
	}
	for _, r := range derived {
		if hasTypeSuffix(r.Name(), '_', func(stem string) bool { return overloadedStems[stem] || isOverloaded(n.derived(stem)) }) {
			suspects[r.Text("TargetPrefix")] = true
		}
	}
	return suspects
}

// hasTypeSuffix reports whether a part of the name looks like a type and follows an accepted stem.
func hasTypeSuffix(name string, separator byte, accept func(stem string) bool) bool {
	for end := len(name); ; {
		at := strings.LastIndexByte(name[:end], separator)
		if at < 0 {
			return false
		}
		if looksLikeType(name[at+1:end]) && accept(name[:at]) {
			return true
		}
		end = at
	}
}

func isOverloaded(r *records.Record) bool {
	return r != nil && r.Def("TypeInfo") != nil && r.Def("TypeInfo").Bool("isOverloaded")
}

// looksLikeType reports whether a part of a name could be the mangled type of an overload.
func looksLikeType(part string) bool {
	digitAt := func(i int) bool { return i < len(part) && '0' <= part[i] && part[i] <= '9' }
	switch part {
	case "isVoid", "Metadata", "f16", "f32", "f64", "f80", "f128", "bf16", "ppcf128", "x86amx":
		return true
	}
	if digitAt(1) && (part[0] == 'a' || part[0] == 'v' || numbered(part, "i") || numbered(part, "p")) {
		return true
	}
	return strings.HasPrefix(part, "nxv") && digitAt(3) || strings.IndexByte(part, '_') >= 0
}

// checkOverloads reports names that read as an overload of another intrinsic. Like llvm-tblgen it
// compares a name only with the overloaded one that heads its run in sorted order, and the name that
// ends a run never heads the next.
func (t *Target) checkOverloads(all []*records.Record, suspects map[string]bool, found *faults.List) {
	if len(suspects) == 0 {
		return
	}
	all = slices.DeleteFunc(all, func(r *records.Record) bool { return !suspects[r.Text("TargetPrefix")] })
	var head namedIntrinsic
	for _, each := range t.sortIntrinsics(all) {
		if head.record == nil || head.prefix != each.prefix {
			head = namedIntrinsic{}
			if isOverloaded(each.record) {
				head = each
			}
			continue
		}
		rest, extends := strings.CutPrefix(each.name, head.name+".")
		if !extends {
			head = namedIntrinsic{}
		} else if part, _, _ := strings.Cut(rest, "."); looksLikeType(part) {
			found.Add(each.record, each.record.Head(), "%s reads as an overload of %s", each.name, head.name).
				Notef(head.record.Head(), "%s is defined here", head.name)
		}
	}
}

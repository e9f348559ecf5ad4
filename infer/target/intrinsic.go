package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// A Signature is the types of an intrinsic. A match type stands for the overload class of the type
// that it refers to, and adds no equality.
type Signature struct {
	Results, Parameters []Parameter
	// Node is the SDNode that carries the intrinsic: intrinsic_void, _w_chain or _wo_chain.
	Node *records.Record
}

// A Parameter is one result or operand of an intrinsic.
type Parameter struct {
	Record *records.Record // the LLVMType as declared
	Domain types.Domain
}

func (t *Target) readIntrinsic(s *Symbol, found *faults) {
	r := s.Record
	results := found.defs(r, "RetTypes")
	declared := append(results, found.defs(r, "ParamTypes")...)
	var overloaded []*records.Record
	for _, ty := range declared {
		if t.overloaded(ty) {
			overloaded = append(overloaded, ty)
		}
	}
	all := make([]Parameter, len(declared))
	for i, ty := range declared {
		all[i].Record = ty
		if t.Traits(ty).Any(isMatchType) {
			n, _ := ty.Int("Number")
			if n < 0 || n >= int64(len(overloaded)) {
				found.add(r, r.Head(), "%s matches overloaded type %d, but has only %d", r.Name(), n, len(overloaded))
				continue
			}
			ty = overloaded[n]
		}
		all[i].Domain = t.typeField(ty, "VT", found)
	}
	access, _ := readAccess(r)
	s.Results = len(results)
	s.Properties = t.intrinsicNodeProperties(r, found) | access.properties()
	carrier := "intrinsic_wo_chain"
	if len(results) == 0 {
		carrier = "intrinsic_void"
	} else if access.reads|access.writes != 0 || access.sideEffects {
		carrier = "intrinsic_w_chain"
	}
	s.Signature = &Signature{Results: all[:len(results)], Parameters: all[len(results):], Node: t.Records.Def(carrier)}
	if s.Signature.Node == nil {
		found.add(r, r.Head(), "%s needs the SDNode %s, which is not defined", r.Name(), carrier)
	}
}

// intrinsicNodeProperties reads Properties, which held the memory properties before IntrProperties did.
func (t *Target) intrinsicNodeProperties(r *records.Record, found *faults) Properties {
	if len(r.List("Properties")) == 0 || r.Get("IntrProperties") == nil {
		return 0
	}
	return t.readProperties(r, found) & Effects
}

func (t *Target) overloaded(llvmType *records.Record) bool {
	if vt := llvmType.Def("VT"); vt != nil && !t.Traits(llvmType).Any(isMatchType) {
		return slices.Contains([]string{"iAny", "fAny", "vAny", "pAny", "iPTRAny", "Any"}, vt.Name())
	}
	return false
}

// places is a set of kinds of memory.
type places uint8

const (
	argumentMemory places = 1 << iota
	inaccessibleMemory
	targetMemory0
	targetMemory1
	otherMemory
	allMemory = otherMemory<<1 - 1
)

// access is what an intrinsic's properties say about its effects.
type access struct {
	reads, writes            places
	sideEffects, commutative bool
}

func (a access) properties() Properties {
	var all Properties
	if a.reads != 0 {
		all |= MayLoad
	}
	if a.writes != 0 {
		all |= MayStore
	}
	if a.sideEffects || a.reads&a.writes == allMemory {
		all |= SideEffects
	}
	if a.commutative {
		all |= Commutative
	}
	return all
}

func memoryProperties(r *records.Record) []records.Value {
	if list, ok := r.Get("IntrProperties").(*records.List); ok {
		return list.Items
	}
	return r.List("Properties")
}

// readAccess also returns a property that contradicts those before it, if there is one.
func readAccess(r *records.Record) (a access, conflict *records.Record) {
	a = access{reads: allMemory, writes: allMemory}
	for _, item := range memoryProperties(r) {
		property, ok := item.(*records.Record)
		if !ok {
			continue
		}
		if property.Anonymous() {
			a.limitByLocation(property)
			continue
		}
		reads, writes := allMemory, allMemory
		switch property.Name() {
		case "IntrNoMem":
			reads, writes = 0, 0
		case "IntrReadMem":
			if writes = 0; a.reads == 0 {
				conflict = property
			}
		case "IntrWriteMem":
			if reads = 0; a.writes == 0 {
				conflict = property
			}
		case "IntrReadArgMem":
			reads, writes = argumentMemory, 0
		case "IntrArgMemOnly", "IntrReadWriteArgMem":
			reads, writes = argumentMemory, argumentMemory
		case "IntrInaccessibleMemOnly":
			reads, writes = inaccessibleMemory, inaccessibleMemory
		case "IntrInaccessibleMemOrArgMemOnly":
			reads, writes = inaccessibleMemory|argumentMemory, inaccessibleMemory|argumentMemory
		case "IntrHasSideEffects":
			a.sideEffects = true
		case "Commutative":
			a.commutative = true
		}
		a.reads &= reads
		a.writes &= writes
	}
	return a, conflict
}

// limitByLocation applies IntrRead<[...]> or IntrWrite<[...]>.
func (a *access) limitByLocation(property *records.Record) {
	for _, class := range property.Classes() {
		switch class.Name() {
		case "IntrRead":
			a.reads &= locations(property)
		case "IntrWrite":
			a.writes &= locations(property)
		}
	}
}

func locations(property *records.Record) places {
	var all places
	for _, location := range property.Defs("MemLoc") {
		all |= map[string]places{"InaccessibleMem": inaccessibleMemory, "TargetMem0": targetMemory0, "TargetMem1": targetMemory1}[location.Name()]
	}
	return all
}

// IntrinsicName returns the name of an intrinsic in LLVM IR, without an overload suffix.
func IntrinsicName(r *records.Record) string {
	if name := r.Text("LLVMName"); name != "" {
		return name
	}
	return "llvm." + strings.ReplaceAll(strings.TrimPrefix(r.Name(), "int_"), "_", ".")
}

// IntrinsicID returns the number that stands for an intrinsic in a source tree.
// The first call sorts all intrinsics, which a verdict never needs.
func (t *Target) IntrinsicID(r *records.Record) int { return t.intrinsicIDs()[r] }

type namedIntrinsic struct {
	record       *records.Record
	prefix, name string
}

func (t *Target) sortIntrinsics(all []*records.Record) []namedIntrinsic {
	sorted := make([]namedIntrinsic, len(all))
	for i, r := range all {
		sorted[i] = namedIntrinsic{r, r.Text("TargetPrefix"), IntrinsicName(r)}
	}
	slices.SortFunc(sorted, func(a, b namedIntrinsic) int {
		if a.prefix != b.prefix && (!t.Release.IntrinsicsByName || a.prefix == "" || b.prefix == "") {
			return cmp.Compare(a.prefix, b.prefix)
		}
		if order := strings.Compare(a.name, b.name); order != 0 {
			return order
		}
		return a.record.ID() - b.record.ID()
	})
	return sorted
}

func (t *Target) numberIntrinsics() map[*records.Record]int {
	sorted := t.sortIntrinsics(t.Instances("Intrinsic"))
	ids := make(map[*records.Record]int, len(sorted))
	for i, each := range sorted {
		ids[each.record] = i + 1
	}
	return ids
}

package target

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
)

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
	chained                  bool // although it may touch no memory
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
func (t *Target) readAccess(r *records.Record) (a access, conflict *records.Record) {
	a = access{reads: allMemory, writes: allMemory}
	for _, item := range memoryProperties(r) {
		property, ok := item.(*records.Record)
		if !ok {
			continue
		}
		if t.Traits(property).Any(isLocationList) {
			a.limitByLocation(property)
			continue
		}
		reads, writes := allMemory, allMemory
		switch property.Name() {
		case "IntrNoMem":
			reads, writes = 0, 0
		case "IntrReadMem":
			writes = 0
			if a.reads == 0 {
				conflict = property
			}
		case "IntrWriteMem":
			reads = 0
			if a.writes == 0 {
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
		if reads == writes && reads != 0 && reads != allMemory && !t.Release.IntersectsMemory {
			a.reads, a.writes = min(a.reads, 1)*allMemory, min(a.writes, 1)*allMemory
			a.chained = true
		} else if reads|writes == 0 {
			a.chained = false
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

// checkProperties checks what the properties of an intrinsic say of its parameters.
func (t *Target) checkProperties(r *records.Record, checked []bool, found *faults.List) {
	var described, defaulted []int64
	for _, item := range memoryProperties(r) {
		property, ok := item.(*records.Record)
		if !ok {
			continue
		}
		if !checked[property.ID()] {
			checked[property.ID()] = true
			t.checkProperty(property, found)
		}
		var numbers *[]int64
		switch traits := t.Traits(property); {
		case traits.Any(isArgumentInfo):
			numbers = &described
		case traits.Any(isImmediateArgument) && t.checkDefault(r, property, found):
			numbers = &defaulted
		default:
			continue
		}
		n, _ := property.Int("ArgNo")
		if slices.Contains(*numbers, n) {
			found.Add(r, r.Head(), "%s has two properties of one kind for parameter %d", r.Name(), n-1)
		}
		*numbers = append(*numbers, n)
	}
	if len(defaulted) == 0 {
		return
	}
	if isOverloaded(r) {
		found.Add(r, r.Head(), "%s is overloaded, so its parameters cannot have default values", r.Name())
	}
	for n := slices.Min(defaulted); n > 0 && n <= int64(len(r.List("ParamTypes"))); n++ {
		if !slices.Contains(defaulted, n) {
			found.Add(r, r.Head(), "parameter %d of %s needs a default value, because an earlier one has one", n-1, r.Name())
		}
	}
}

// checkDefault checks the default value of an ImmArg, and reports whether there is one.
func (t *Target) checkDefault(r, property *records.Record, found *faults.List) bool {
	holder := property.Def("Default")
	if holder == nil {
		return false
	}
	value, given := holder.Int("Value")
	if !given {
		return false
	}
	n, _ := property.Int("ArgNo")
	var vt *records.Record
	if parameters := r.Defs("ParamTypes"); n >= 1 && n <= int64(len(parameters)) {
		vt = parameters[n-1].Def("VT")
	}
	if vt == nil || !flag(vt, "isInteger") {
		found.Add(r, r.Head(), "%s gives a default value to parameter %d, which is no integer", r.Name(), n-1)
	} else if size, _ := vt.Int("Size"); value < 0 || value>>max(size, 0) != 0 {
		found.Add(r, r.Head(), "the default value %d of parameter %d of %s is no unsigned %s", value, n-1, r.Name(), vt.Name())
	}
	return true
}

// checkProperty checks one IntrinsicProperty on its own.
func (t *Target) checkProperty(property *records.Record, found *faults.List) {
	found.Require(property, "ArgNo", "Align", "Bytes", "Lower", "Upper", "MemLoc", "Properties", "Default")
	least := int64(0) // the result
	if t.Traits(property).Any(isArgumentInfo) {
		least = 1
	}
	if n, ok := property.Int("ArgNo"); ok && n < least && t.Release.ChecksArgumentNumbers {
		found.Add(property, property.Head(), "there is no parameter %d", n-1)
	}
	for _, part := range slices.Concat([]*records.Record{property}, property.Defs("MemLoc"), property.Defs("Properties")) {
		found.Require(part, "Name", "FuncName")
		// llvm-tblgen knows a property by its name, or by a class other than the base of all.
		kind := part.Span()
		if classes := part.Classes(); len(classes) > 1 {
			kind = classes[1].Span()
		}
		if !t.besideClass(kind, "IntrinsicProperty") && !t.besideClass(part.Span(), "IntrinsicProperty") {
			found.Add(part, part.Head(), "llvm-tblgen knows only the properties of intrinsics that its own headers define, not %s", part.Name())
		}
	}
}

// Package registers reads a backend's registers, tuples and register classes, and checks that every
// sub-register can be given an index. It knows nothing of patterns.
package registers

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// Rules are what differs between the releases of llvm-tblgen.
type Rules struct {
	ByteCopyCost     bool // a register class's CopyCost must fit in eight bits
	UniqueTuples     bool // no two tuples of registers may have one name
	WholeCovers      bool // an index is made of all the parts of its register, or of none if one is artificial
	WeighsArtificial bool // an artificial register must get the weight of its class too
	AliasesShare     bool // a register with an alias has no weight but what the two share
	MaxPriority      int  // the greatest AllocationPriority of a register class
}

// A register is the ID of a record or, past the last record, the number of a tuple.
type register int32

// A tuple is a register made by RegisterTuples. It has no record.
type tuple struct {
	def     *records.Record
	name    string
	members []register
}

// A Bank is all the registers of a backend. It is safe for concurrent use.
type Bank struct {
	// Classes holds the register classes in the order of their definitions.
	Classes []*Class

	set          *records.Set
	all          []*records.Record
	tuples       []tuple
	rules        Rules
	compareNames func(a, b *records.Record) int
	expanded     map[*records.Record][]register
	tupleNames   map[string]bool
	faulty       bool                     // some set could not be evaluated, so an empty one proves nothing
	indexed      *atomic.Pointer[indexer] // kept by Validate, if the hierarchy is sound
}

// Read evaluates the tuples and the register classes, each of which must have a type.
func Read(set *records.Set, rules Rules, compareNames func(a, b *records.Record) int, sizeOf SizeFunc, found *faults.List) *Bank {
	b, before := &Bank{set: set, all: set.Unrecorded().Records(), rules: rules, compareNames: compareNames, indexed: new(atomic.Pointer[indexer])}, len(*found)
	e := b.newEvaluator(set, found)
	for _, r := range set.Instances(e.tuplesKind) {
		e.expand(r)
	}
	for _, r := range set.Instances(e.classKind) {
		b.Classes = append(b.Classes, e.readClass(r, sizeOf))
	}
	b.faulty, b.expanded, b.tupleNames = len(*found) > before, e.expanded, e.tupleNames
	return b
}

func (b *Bank) newEvaluator(set *records.Set, found *faults.List) *setEvaluator {
	return &setEvaluator{
		Bank: b, found: found, tupleNames: map[string]bool{}, expanded: map[*records.Record][]register{},
		registerKind: set.Class("Register"), classKind: set.Class("RegisterClass"),
		saveListKind: set.Class("CalleeSavedRegs"), tuplesKind: set.Class("RegisterTuples"),
	}
}

// Sets returns a function that evaluates set operators as a MemberList does, for one goroutine. It leaves out tuples,
// which have no records. The extension, which may be nil, is asked first about each value.
func (b *Bank) Sets(found *faults.List, extension func(records.Value) ([]*records.Record, bool)) func(value records.Value, owner *records.Record) []*records.Record {
	e := b.newEvaluator(b.set.Unrecorded(), found)
	e.expanded, e.extension = maps.Clone(b.expanded), extension
	return func(value records.Value, owner *records.Record) []*records.Record {
		return slices.DeleteFunc(lists.Map(e.evaluate(value, owner), b.record), func(r *records.Record) bool { return r == nil })
	}
}

// HasTuple reports whether some RegisterTuples makes a register of that name.
func (b *Bank) HasTuple(name string) bool { return b.tupleNames[name] }

// record returns nil for a tuple.
func (b *Bank) record(r register) *records.Record {
	if int(r) < len(b.all) {
		return b.all[r]
	}
	return nil
}

func (b *Bank) name(r register) string {
	if def := b.record(r); def != nil {
		return def.Name()
	}
	return b.tuples[int(r)-len(b.all)].name
}

// isReal reports whether a register is not artificial. A tuple is as its first member is.
func (b *Bank) isReal(r register) bool {
	for b.record(r) == nil {
		r = b.tuples[int(r)-len(b.all)].members[0]
	}
	return !b.record(r).Bool("isArtificial")
}

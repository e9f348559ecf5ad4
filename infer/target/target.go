// Package target reads what a backend's records say about its types, registers, nodes and
// instructions, and chooses the rules of the LLVM release that they belong to.
//
// [Read] does only the work that every pattern depends on. What a record means in a pattern, its
// [Symbol], is worked out on first use, because a backend uses few of the 25,000 intrinsics that it
// includes.
package target

import (
	"sync"
	"sync/atomic"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/infer/target/ranges"
	"github.com/tdinfer/tdinfer/infer/target/registers"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// The Missing of the diagnostics for the parts of a target that not every generator needs.
const NoClass, NoInstructionSet = "RegisterClass", "InstructionSet"

// NoEmittableDefault is the Missing of the diagnostic for a default value that only -gen-dag-isel refuses.
const NoEmittableDefault = "DefaultOps"

// A Target is one backend. It is safe for concurrent use.
type Target struct {
	Name    string
	Record  *records.Record
	Records *records.Set
	Release Release
	Types   *types.Universe

	// Modes holds the HwMode records by their numbers. The first, for the default mode, is nil.
	Modes     []*records.Record
	Registers *registers.Bank
	// Classes holds the register classes in the order of their definitions.
	Classes []*RegisterClass
	// Fragments holds the PatFrags records in name order. A fragment's Symbol has its index.
	Fragments []*records.Record
	// FragmentHeader is the file that defines the class of fragments, and LLVM's own fragments.
	FragmentHeader *source.File
	// HeaderFolder holds LLVM's headers or the prelude. It is "" for a backend that declares everything itself.
	HeaderFolder string
	// Features returns the model of the subtarget's features, which is read on first use.
	Features func() *features.Model
	// GuessesFlags says whether instruction flags that no pattern implies get a default.
	GuessesFlags bool

	// I32, Other and IPTR are the domains of those types alone. Pointer is what SDTCisPtrTy allows.
	I32, Other, IPTR, Pointer types.Domain

	traits        []Traits // by ancestry
	symbols       []atomic.Pointer[Symbol]
	roles         map[*records.Record]Role
	nullFragment  *records.Record
	modeNumbers   map[*records.Record]types.Mode
	valueTypes    map[*records.Record]*valueType
	typeRecords   []*records.Record
	classes       map[*records.Record]*RegisterClass
	fragmentIndex map[*records.Record]int
	memoryFields  []memoryField
	leaves        *leafRanges
	declarations  []atomic.Pointer[Declaration] // of intrinsics, by the IDs of their records
	typeCodes     func() []*records.Record      // of the types in an intrinsic's encoded signature
	intrinsicIDs  func() map[*records.Record]int
	tiedLists     func() map[constrainedName]string
	original      *Target // of which this may be an Unrecorded view
}

// Read returns the target that the records define, and the faults of its types and register classes.
// The target is nil if those leave no sound basis for typing patterns. More faults come from
// [Target.Validate] and in each [Symbol].
func Read(set *records.Set) (*Target, []*diag.Diagnostic) { return read(set, false) }

// WithAllLegal returns the target as it would be if some register class held every type.
func (t *Target) WithAllLegal() *Target {
	widest, _ := read(t.Records, true)
	return widest
}

func read(set *records.Set, allLegal bool) (*Target, []*diag.Diagnostic) {
	t := &Target{Records: set, Release: ReleaseOf(set)}
	t.original = t
	var found faults.List
	if !t.findRecord(&found) {
		return nil, found
	}
	found = append(found, t.Release.checkConstructs(set)...)
	t.classify()
	if !t.readModes(&found) || !t.readTypes(&found, allLegal) {
		return nil, found
	}
	t.readRegisters(&found)
	t.listFragments()
	t.memoryFields = memoryFields(t.Release)
	t.leaves = &leafRanges{code: map[string]*ranges.Code{}, known: map[sizedCode]ranges.Range{}}
	t.typeCodes = sync.OnceValue(func() []*records.Record { return t.Instances("IIT_Base") })
	t.intrinsicIDs = sync.OnceValue(t.numberIntrinsics)
	t.tiedLists = sync.OnceValue(t.listConstrained)
	t.Features = sync.OnceValue(func() *features.Model { return features.New(set.Unrecorded()) })
	return t, found
}

// Unrecorded returns a view whose lookups do not count among those that the types of patterns depend on.
// It is for work that every check does again; see [records.Set.Recording].
func (t *Target) Unrecorded() *Target {
	view := *t
	view.Records = t.Records.Unrecorded()
	return &view
}

// Instances returns the records of the named class in the order of their definitions.
func (t *Target) Instances(class string) []*records.Record {
	return t.Records.Instances(t.Records.Class(class))
}

// ModeName returns the name of a mode's record, or "" for the default mode.
func (t *Target) ModeName(mode types.Mode) string {
	if mode == types.DefaultMode {
		return ""
	}
	return t.Modes[mode].Name()
}

func (t *Target) findRecord(found *faults.List) bool {
	targets := t.Instances("Target")
	if len(targets) == 0 && t.Records.Class("Target") != nil && t.Records.MayLack("Target") && len(t.Records.Records()) > 0 {
		// Typing needs nothing of a target that an error has cost. Any record can own its faults, which are withheld.
		t.Record, t.GuessesFlags = t.Records.Records()[0], true
		return true
	}
	if len(targets) == 0 {
		d := diag.New(diag.Target, t.Records.Start(), "no target is defined: no record derives from the class Target")
		d.Help = "check the backend's root file, which includes llvm/Target/Target.td and defines a Target"
		*found = append(*found, d)
		return false
	}
	t.Record, t.Name = targets[0], targets[0].Name()
	for _, extra := range targets[1:] {
		found.Add(extra, extra.Head(), "%s is a second target; a backend has exactly one", extra.Name()).
			Notef(t.Record.Head(), "the first is %s", t.Name)
	}
	if info := t.Record.Def("InstructionSet"); info != nil {
		found.Require(info, "guessInstructionProperties")
		t.GuessesFlags = info.Bool("guessInstructionProperties") || info.Get("guessInstructionProperties") == records.Unset{}
	} else {
		t.GuessesFlags = true
		found.Add(t.Record, t.Record.Head(), "target %s does not set InstructionSet", t.Name).Missing = NoInstructionSet
	}
	return true
}

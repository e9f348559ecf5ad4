// Package target reads what a backend's records say about its types, registers, nodes and
// instructions, and chooses the rules of the LLVM release that they belong to.
//
// [Read] does only the work that every pattern depends on. What a record means in a pattern, its
// [Symbol], is worked out on first use, because a backend uses few of the 25,000 intrinsics that it
// includes.
package target

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Target is one backend. It is safe for concurrent use.
type Target struct {
	Name    string
	Record  *records.Record
	Records *records.Set
	Release Release
	Types   *types.Universe

	// Modes holds the HwMode records by their numbers. The first, for the default mode, is nil.
	Modes []*records.Record
	// Classes holds the register classes in the order of their definitions.
	Classes []*RegisterClass
	// Fragments holds the PatFrags records in name order. A fragment's Symbol has its index.
	Fragments []*records.Record
	// FragmentHeader is the file that defines the class of fragments, and LLVM's own fragments.
	FragmentHeader *source.File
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
	registers     *registerBank
	intrinsicIDs  func() map[*records.Record]int
}

// Read returns the target that the records define, and the faults of its types and register classes.
// The target is nil if those leave no sound basis for typing patterns. More faults come from
// [Target.Audit] and in each [Symbol].
func Read(set *records.Set) (*Target, []*diag.Diagnostic) { return read(set, false) }

// WithAllLegal returns the target as it would be if some register class held every type.
func (t *Target) WithAllLegal() *Target {
	widest, _ := read(t.Records, true)
	return widest
}

func read(set *records.Set, allLegal bool) (*Target, []*diag.Diagnostic) {
	t := &Target{Records: set, Release: ReleaseOf(set)}
	var found faults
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
	t.intrinsicIDs = sync.OnceValue(t.numberIntrinsics)
	return t, found
}

// Audit returns the faults of declarations that fail a build whether or not a pattern uses them.
// Those of an instruction are in its Symbol instead.
func (t *Target) Audit() []*diag.Diagnostic {
	var found faults
	for _, class := range []string{"SDNode", "ComplexPattern"} {
		for _, r := range t.Instances(class) {
			found = append(found, t.Symbol(r).Faults...)
		}
	}
	t.auditRequiredFields(&found)
	t.auditModes(&found)
	t.auditHeaders(&found)
	if len(t.Instances("Instruction")) == 0 {
		found.add(t.Record, t.Record.Head(), "target %s has no instructions", t.Name)
	}
	t.auditSubRegisters(&found)
	t.auditIntrinsics(&found)
	return found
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

func (t *Target) findRecord(found *faults) bool {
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
		found.add(extra, extra.Head(), "%s is a second target; a backend has exactly one", extra.Name()).
			Notef(t.Record.Head(), "the first is %s", t.Name)
	}
	if info := t.Record.Def("InstructionSet"); info != nil {
		found.require(info, "guessInstructionProperties")
		t.GuessesFlags = info.Bool("guessInstructionProperties") || info.Get("guessInstructionProperties") == records.Unset{}
	} else {
		t.GuessesFlags = true
		found.add(t.Record, t.Record.Head(), "target %s does not set InstructionSet", t.Name)
	}
	return true
}

// faults collects the errors of a backend's declarations.
type faults []*diag.Diagnostic

// add reports a fault of r at a span, or at the record if that is no place.
func (f *faults) add(r *records.Record, span source.Span, format string, args ...any) *diag.Diagnostic {
	if !span.IsValid() {
		span = r.Head()
	}
	d := &diag.Diagnostic{Code: diag.Target, Span: span, Message: fmt.Sprintf(format, args...), Records: []string{r.Name()}}
	if !r.Span().Contains(span) {
		d.Notef(r.Head(), "in %s", r.Name())
	}
	*f = append(*f, d)
	return d
}

// inField reports a fault of r at the place that last set a field.
func (f *faults) inField(r *records.Record, field, format string, args ...any) *diag.Diagnostic {
	return f.add(r, FieldPlace(r, field), format, args...)
}

// FieldPlace returns where a backend gave a value to one of LLVM's fields. A value that came as a
// template argument is set in LLVM's own header, so the record stands in for that place.
func FieldPlace(r *records.Record, field string) source.Span {
	if dag := r.Dag(field); dag != nil && r.Span().Contains(dag.Span()) {
		return dag.Span()
	}
	span, classes := r.FieldSpan(field), r.Classes()
	i := slices.IndexFunc(classes, func(c *records.Class) bool { return c.HasField(field) })
	if !span.IsValid() || i >= 0 && classes[i].Span().File == span.File {
		return r.Head()
	}
	return span
}

// require reports each field that r has but leaves unset. An older tree may lack the field altogether.
func (f *faults) require(r *records.Record, fields ...string) {
	for _, field := range fields {
		switch v := r.Get(field).(type) {
		case records.Unset:
			f.inField(r, field, "%s must have a value", field)
		case *records.List:
			if slices.Contains(v.Items, records.Value(records.Unset{})) {
				f.inField(r, field, "each item of %s must have a value", field)
			}
		}
	}
}

// defs returns the records in a list field, and reports a list that is unset or holds anything else.
func (f *faults) defs(r *records.Record, field string) []*records.Record {
	value := r.Get(field)
	list, ok := value.(*records.List)
	if !ok {
		if value != nil {
			f.inField(r, field, "%s must be a list of records", field)
		}
		return nil
	}
	defs := make([]*records.Record, 0, len(list.Items))
	for _, item := range list.Items {
		if def, ok := item.(*records.Record); ok {
			defs = append(defs, def)
		} else {
			f.inField(r, field, "%s must be a list of records, but holds %s", field, records.Format(item))
		}
	}
	return defs
}

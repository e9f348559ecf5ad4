package records

import (
	"sync"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Set is the records and classes of a program. It is safe for concurrent reading.
// Do not modify the slices that it returns, except that of Instances.
type Set struct {
	registry    *registry
	diagnostics []*diag.Diagnostic
	root        *source.File
	store       *source.Store
	visits      []visit
	rereader    *rereader // shared with the views of the set, as the symbols are
	unknown     []Unknown
	garbled     bool      // the text is in doubt, or a limit stopped the run
	lookups     *sync.Map // the keys are lookups; nil unless this is a view from Recording

	expander   *Expander // that [Extend] may go on with, or nil
	extendedAt *mark     // nil unless it has
}

// A Construct is the first use of a part of the language that some releases lack.
type Construct struct {
	Name string // a bang operator, such as "!range", or one of the constants
	Span source.Span
}

// The names of the constructs that are not bang operators.
const (
	DoubledPaste        = "##"
	Deftype             = "deftype"
	Dump                = "dump"
	NamedArgument       = "named argument"
	ListAsDagOperator   = "list as dag operator"
	DiamondInheritance  = "diamond inheritance"
	ComputedListIndex   = "computed list index"
	RangeStep           = "!range step"
	DefvarOnMember      = "a defvar that reads a field or a class's argument"
	SliceOfOne          = "a list slice of one item"
	JoiningLet          = "let append or prepend"
	DumpOfMissingRecord = "a dump that asks for a missing record"
	IndexPastList       = "an unused index past the end of a list"
	WideShift           = "shift count outside 0 to 63"
)

// NamedArgumentOf is the name of the construct that gives a named argument to one class or multiclass.
func NamedArgumentOf(class string) string { return NamedArgument + " of " + class }

// Diagnostics returns the errors in the syntax and in the records, sorted by place.
func (s *Set) Diagnostics() []*diag.Diagnostic { return s.diagnostics }

// Err returns the diagnostics as one error, or nil.
func (s *Set) Err() error { return diag.Join(s.diagnostics) }

// Garbled reports whether a limit or a faulty directive has left the records without meaning.
func (s *Set) Garbled() bool { return s.garbled }

// MayLack reports whether errors may have cost the set an instance of the named class.
func (s *Set) MayLack(class string) bool { return s.garbled || s.registry.mayLack(s.Class(class)) }

// FailedIn reports whether a statement of a file failed that was to define a name.
func (s *Set) FailedIn(file *source.File) bool {
	for _, at := range s.registry.poisoned {
		if at.File == file {
			return true
		}
	}
	return false
}

// Store returns that of the program. A file that is read through it is watched like the program's own.
func (s *Set) Store() *source.Store { return s.store }

// Start returns the start of the root file, the place of a fault of the whole input.
func (s *Set) Start() source.Span { return source.Span{File: s.root} }

// Dumps returns what the `dump` statements said.
func (s *Set) Dumps() []diag.Note { return s.registry.dumps }

// Records returns every record, in the order of definition.
func (s *Set) Records() []*Record {
	s.note(allRecordsLookup, "")
	return s.registry.records
}

// Def returns the record of that name, or nil.
func (s *Set) Def(name string) *Record {
	s.note(defLookup, name)
	return s.registry.def(name)
}

// Class returns the class of that name, or nil.
func (s *Set) Class(name string) *Class {
	s.note(classLookup, name)
	return s.registry.symbol(name).meanings().class
}

// Declares reports whether a name is that of a record, a class or a multiclass. [Set.Recording] does not see the lookup.
func (s *Set) Declares(name string) bool {
	symbol := s.registry.symbol(name)
	return symbol != nil && (symbol.isDef() || symbol.isClass() || symbol.isMulticlass())
}

// Classes returns every class, in the order of declaration.
func (s *Set) Classes() []*Class {
	s.note(allClassesLookup, "")
	return s.registry.classes
}

// Instances returns the records that inherit from class, in the order of definition.
func (s *Set) Instances(class *Class) []*Record {
	if class == nil {
		return nil
	}
	s.note(instancesLookup, class.name)
	return s.registry.instancesOf(class)
}

// HasVariable reports whether a defset, or a defvar outside all scopes, has that name.
func (s *Set) HasVariable(name string) bool {
	s.note(variableLookup, name)
	return s.registry.symbol(name).meanings().value != nil
}

// Constructs returns the first use of each construct.
func (s *Set) Constructs() []Construct { return s.registry.constructs }

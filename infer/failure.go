package infer

import (
	"iter"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A FailureKind says in what way a record fails.
type FailureKind uint8

// The kinds of failure. Those from Untyped on are drops: llvm-tblgen passes, but without the pattern.
const (
	Ambiguous     FailureKind = iota // some result keeps several types
	Contradiction                    // some result keeps none
	OutOfRange                       // a literal does not fit its type
	OperandCount                     // a use disagrees with its declaration on how many values it has
	OperandList                      // an instruction's pattern disagrees with its outs and ins
	UnboundName                      // source and result disagree on a name
	Malformed                        // any other fault of form
	Flags                            // mayLoad, mayStore or hasSideEffects disagrees with a pattern
	OverLimit
	Blocked // the record uses a Declaration that has its own error, and so has none to report

	Untyped       // nothing gives some node a type
	DeadType      // a contradiction that the release lets pass
	NoMode        // every hardware mode leaves some node without a type
	NeverMatches  // a constant comes first in a commutative node
	NoAlternative // a fragment without alternatives leaves no source
)

// IsDrop reports whether llvm-tblgen passes despite the failure.
func (k FailureKind) IsDrop() bool { return k >= Untyped }

// Code returns the code of the diagnostic for a failure of this kind.
func (k FailureKind) Code() diag.Code {
	switch {
	case k.IsDrop():
		return diag.DroppedPattern
	case k == Ambiguous:
		return diag.AmbiguousType
	case k == Contradiction || k == OutOfRange:
		return diag.TypeContradiction
	case k == OverLimit:
		return diag.Limit
	}
	return diag.MalformedPattern
}

// A Failure is the first thing that goes wrong in one record, or one loss of an alternative.
type Failure struct {
	Kind FailureKind
	// Record is the instruction, Pat, fragment or operand with default values that fails.
	Record *records.Record
	// Span is the place of the fault. It lies outside Record if a class or fragment wrote the text.
	Span source.Span
	// Message words a fault of form. For a matter of types or a drop it is "": package explain has the words.
	Message string
	// Node is the node at fault, if there is one.
	Node *Node

	// Open holds, for an ambiguity, each node that keeps several types, operands before operators.
	Open []*Node
	// Candidates names the types that are left for Node in an ambiguity.
	Candidates []string
	// Step is the step that emptied a domain in a contradiction, and Wanted what it narrowed by.
	Step   *Step
	Wanted types.Domain
	// SecondInference says that the pattern was typed, but fails without its casts, names and classes.
	SecondInference bool
	// Clash says why the Step of a contradiction could not compare its two sides, if it could not.
	Clash types.Clash
	// Missing is that of the diagnostic, for a fault that some generators let pass.
	Missing string
	// Flag is the flag that disagrees, in a failure of that kind.
	Flag target.Flag

	// Declaration is the record that the faulty use disagrees with, if there is one.
	Declaration *records.Record
	// Other and OtherSpan are the second party to a disagreement, if there is one.
	Other     *Node
	OtherSpan source.Span

	// Alternative is the index of the source alternative that a drop loses, or -1 for all of them.
	Alternative int
	// Sources and Result are the inlined trees as they stood, if the record got that far.
	Sources []*Node
	Result  *Node

	causes        []*diag.Diagnostic // of a Blocked record, those that its Declaration holds
	countsResults bool               // the OperandCount is that of Node's results
}

// Nodes yields the nodes of the sources, then those of the result.
func (f *Failure) Nodes() iter.Seq[*Node] { return nodesOf(f.Sources, f.Result) }

// A fault is a Failure whose nodes are still in the arena.
type fault struct {
	Failure
	node, other *node
	open        []*node
	step        *step
}

func (f *fault) declaredBy(r *records.Record) *fault {
	f.Declaration = r
	return f
}

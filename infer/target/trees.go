package target

import "github.com/tdinfer/tdinfer/records"

// TreeKinds is a set of the places in which a record can hold the dags of patterns.
type TreeKinds uint8

// The kinds of trees.
const (
	SourceTrees   TreeKinds = 1 << iota // a Pat's PatternToMatch, and an instruction's Pattern
	ResultTrees                         // a Pat's ResultInstrs
	FragmentTrees                       // the alternatives of a fragment
	DefaultTrees                        // an operand's DefaultOps

	AllTrees = SourceTrees | ResultTrees | FragmentTrees | DefaultTrees
)

// Trees returns the dags of those kinds that a record has, as they were written: in a faulty record
// some may be other values. A record of several classes has the trees of each.
func (t *Target) Trees(r *records.Record, kinds TreeKinds) []records.Value {
	var trees []records.Value
	traits := t.Traits(r)
	if traits.Any(IsPattern) && kinds&SourceTrees != 0 {
		trees = append(trees, r.Get("PatternToMatch"))
	}
	if traits.Any(IsInstruction) && kinds&SourceTrees != 0 {
		trees = append(trees, r.List("Pattern")...)
	}
	if traits.Any(IsPattern) && kinds&ResultTrees != 0 {
		trees = append(trees, r.List("ResultInstrs")...)
	}
	if traits.Any(IsFragment) && kinds&FragmentTrees != 0 {
		bodies, _ := Alternatives(r)
		trees = append(trees, bodies...)
	}
	if traits.Any(IsDefaultOperand) && kinds&DefaultTrees != 0 {
		trees = append(trees, r.Get("DefaultOps"))
	}
	return trees
}

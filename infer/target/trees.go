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

// Alternatives returns the bodies of a fragment as they were written, and the field that holds them.
func Alternatives(fragment *records.Record) (bodies []records.Value, field string) {
	if body := fragment.Get("Fragment"); body != nil && fragment.Get("Fragments") == nil {
		return []records.Value{body}, "Fragment"
	}
	return fragment.List("Fragments"), "Fragments"
}

// MaxTreeNodes is the number of nodes that typing one record may make, over all its alternatives.
const MaxTreeNodes = 1 << 18

// MaxDepth is how deep dags, and fragments within fragments, may nest.
const MaxDepth = 1000

// Disabled reports whether a dag mentions null_frag, which discards its pattern.
func (t *Target) Disabled(dag *records.Dag) (found bool) {
	records.Inspect(dag, func(v records.Value) bool {
		switch v := v.(type) {
		case *records.Record:
			found = found || v == t.nullFragment
		case *records.Dag:
			_, wellFormed := v.Operator.(*records.Record)
			return wellFormed
		}
		return false
	})
	return found
}

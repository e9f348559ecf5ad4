package infer

import (
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Query says how to solve a record again.
type Query struct {
	// Trace asks for the steps, those of the fragments that the record uses included.
	Trace bool
	// Casts are applied as if they were written, in the record and in its fragments.
	Casts []Cast
}

// A Solution is the outcome of solving one record. Flags are not checked, as they involve others.
// A node is the same *Node wherever it occurs, except in Patterns.
type Solution struct {
	// Failure is nil if the record passes. With a trace or casts, a record that is blocked by a broken
	// fragment has the failure of that fragment.
	Failure *Failure
	// Drops lists the alternatives that are lost, even if others are accepted.
	Drops []*Failure
	// Sources and Result are the inlined trees with their domains in all modes, if the record got that
	// far. A fragment has only Sources, and an operand with defaults only the Result that was read last.
	Sources []*Node
	Result  *Node
	// Patterns is empty if the record fails, is dropped or has no pattern.
	Patterns []*Pattern
	// Steps lists every change of a domain in order, if the query asked for a trace.
	Steps []Step
}

// Nodes yields the nodes of the sources, then those of the result.
func (s *Solution) Nodes() iter.Seq[*Node] { return nodesOf(s.Sources, s.Result) }

// Solve solves an instruction, a Pat, a fragment or an operand with defaults again, with the solver
// that gave the verdict. Any other record gives an empty solution.
func (r *Result) Solve(record *records.Record, q Query) *Solution {
	out := &Solution{}
	if r.t == nil {
		return out
	}
	w := r.worker()
	defer r.workers.put(w)
	w.builder.casts, w.tracing = q.Casts, q.Trace
	e, traits := w.exporter(), r.t.Traits(record)
	broken := map[*records.Record]*Failure{}
	if q.Trace || q.Casts != nil || traits.Any(target.IsFragment) {
		w.buildLibrary(r.fragmentsUsedBy(record), func() { broken[w.record] = e.failure(w.fault) })
	}
	w.begin(record)
	out.Failure = broken[record]
	if out.Failure == nil {
		w.solveAny(record, out, e)
	}
	for out.Failure != nil && out.Failure.Kind == Blocked && broken[out.Failure.Declaration] != nil {
		out.Failure = broken[out.Failure.Declaration]
	}
	if out.Failure != nil {
		out.Sources, out.Result = out.Failure.Sources, out.Failure.Result
	} else {
		out.Sources, out.Result = e.trees()
	}
	if out.Failure == nil || out.Failure.Kind != OverLimit && out.Failure.Kind != Blocked {
		out.Steps = lists.Map(w.trace, e.step)
	}
	return out
}

func (w *worker) solveAny(record *records.Record, out *Solution, e *exporter) {
	traits := w.t.Traits(record)
	if traits.Any(target.IsDefaultOperand) {
		w.solveDefaults(record)
	}
	if traits.Any(target.IsFragment) && w.ok() {
		w.source.trees = append(w.source.trees, w.library.at(w.t.Symbol(record).Index).trees...)
	}
	for _, j := range jobsOf(w.t, record) {
		w.solve(j)
		if !w.ok() {
			break
		}
		for _, drop := range w.validator.drops {
			out.Drops = append(out.Drops, e.failure(drop))
		}
		out.Patterns = append(out.Patterns, w.patterns(&w.lasting)...)
	}
	if !w.ok() {
		out.Failure = e.failure(w.fault)
	}
}

// Mentions returns the records that the dags of an instruction, Pat or fragment name, directly or
// through fragments, each once. It solves nothing, so it is a cheap way to choose what to solve.
func (r *Result) Mentions(record *records.Record) []*records.Record {
	if r.t == nil {
		return nil
	}
	var found []*records.Record
	seen := map[*records.Record]bool{}
	note := func(trees ...records.Value) {
		for mentioned := range records.Within[*records.Record](trees...) {
			if !seen[mentioned] {
				seen[mentioned] = true
				found = append(found, mentioned)
			}
		}
	}
	note(r.t.Trees(record, target.AllTrees)...)
	for i := 0; i < len(found); i++ {
		note(r.t.Trees(found[i], target.FragmentTrees)...)
	}
	return found
}

// fragmentsUsedBy returns the rising indices of the fragments that solving some records needs.
func (r *Result) fragmentsUsedBy(users ...*records.Record) []int {
	var indices []int
	for _, user := range users {
		for _, mentioned := range append(r.Mentions(user), user) {
			if r.t.Traits(mentioned).Any(target.IsFragment) {
				indices = append(indices, r.t.Symbol(mentioned).Index)
			}
		}
	}
	slices.Sort(indices)
	return slices.Compact(indices)
}

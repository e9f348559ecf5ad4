package infer

import (
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// A Pattern is one source alternative of one record, typed for one hardware mode.
// Only Variants and Order give commuted and reassociated ones.
type Pattern struct {
	Record      *records.Record // the instruction or Pat
	Alternative int
	Mode        string // the name of the HwMode, or "" for the default mode
	// Modes holds the modes that the pattern's types list. The default stands for all the others.
	Modes          types.Modes
	Variant        int // 0 for the source as it is written
	Source, Result *Node

	own bool // it is an instruction's own pattern
}

// Predicates returns the subtarget predicates under which the pattern applies.
func (p *Pattern) Predicates() []*records.Record { return p.Record.Defs("Predicates") }

// Condition returns what the pattern's predicates and hardware mode ask of the subtarget.
func (p *Pattern) Condition() *features.Condition { return p.ConditionIn(p.Source.t.Features()) }

// ConditionIn is Condition in a model that knows more than the records.
func (p *Pattern) ConditionIn(model *features.Model) *features.Condition {
	t := p.Source.t
	condition := model.Of(p.Predicates()...)
	if p.Modes <= 1 {
		return condition
	}
	var others []*records.Record
	for mode := range (p.Modes &^ 1).All() {
		if t.ModeName(mode) == p.Mode {
			return condition.And(model.OfMode(t.Modes[mode]))
		}
		others = append(others, t.Modes[mode])
	}
	return condition.And(model.OfMode(nil, others...))
}

// Instructions returns the instructions of the result, the root first.
func (p *Pattern) Instructions() []*records.Record {
	var list []*records.Record
	for n := range p.Result.All() {
		if n.Kind == Instruction {
			list = append(list, n.Record)
		}
	}
	return list
}

// Patterns yields the patterns of all records that pass: those of instructions, then those of Pats,
// each in the order of definition. It solves the records again as it goes.
func (r *Result) Patterns() iter.Seq[*Pattern] {
	return r.PatternsWhere(func(*records.Record) bool { return true })
}

// PatternsWhere is like Patterns, but spends no time on a record for which keep is false.
func (r *Result) PatternsWhere(keep func(*records.Record) bool) iter.Seq[*Pattern] {
	return oneByOne(r.solveAgain(keep, false))
}

// Stream is like Patterns, but later patterns reuse the memory of earlier ones. So no pattern or node may be kept.
func (r *Result) Stream() iter.Seq[*Pattern] {
	return r.StreamWhere(func(*records.Record) bool { return true })
}

// StreamWhere is to Stream as PatternsWhere is to Patterns.
func (r *Result) StreamWhere(keep func(*records.Record) bool) iter.Seq[*Pattern] {
	return oneByOne(r.solveAgain(keep, true))
}

func oneByOne(byRecord iter.Seq[[]*Pattern]) iter.Seq[*Pattern] {
	return func(yield func(*Pattern) bool) {
		for patterns := range byRecord {
			for _, p := range patterns {
				if !yield(p) {
					return
				}
			}
		}
	}
}

// RecordsWhere is like PatternsWhere, but yields the patterns of one record at a time.
func (r *Result) RecordsWhere(keep func(*records.Record) bool) iter.Seq[[]*Pattern] {
	return r.solveAgain(keep, false)
}

func (r *Result) solveAgain(keep func(*records.Record) bool, reuse bool) iter.Seq[[]*Pattern] {
	const windowSize = 32 * batch
	return func(yield func([]*Pattern) bool) {
		var jobs []job
		for i, j := range r.jobs {
			if r.outcomes[i].accepted && keep(j.record) {
				jobs = append(jobs, j)
			}
		}
		var stores []store // one for each place in a window
		if reuse {
			stores = make([]store, min(len(jobs), windowSize))
		}
		for window := range slices.Chunk(jobs, windowSize) {
			found := make([][]*Pattern, len(window))
			r.inParallel(len(window), nil, func(w *worker, i int) bool {
				w.solve(window[i])
				into := &w.lasting
				if reuse {
					into = &stores[i]
					into.reset()
				}
				found[i] = w.patterns(into)
				return true
			})
			for _, patterns := range found {
				if !yield(patterns) {
					return
				}
			}
		}
	}
}

// Accepted yields the records that have patterns, in the order of Patterns. It solves nothing.
func (r *Result) Accepted() iter.Seq[*records.Record] {
	return func(yield func(*records.Record) bool) {
		for i, j := range r.jobs {
			if r.outcomes[i].accepted && !yield(j.record) {
				return
			}
		}
	}
}

// PatternsOf returns the patterns of one record.
func (r *Result) PatternsOf(record *records.Record) []*Pattern {
	return r.Solve(record, Query{}).Patterns
}

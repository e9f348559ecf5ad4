package infer

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
)

// A Result is the verdict on a backend. It is safe for concurrent use.
type Result struct {
	t         *target.Target
	library   library
	jobs      []job
	outcomes  []outcome // one for each job
	setup     []*diag.Diagnostic
	failures  []*Failure
	workers   workerPool
	solved    int
	classless *target.Target
	work      atomic.Int64
}

// Check types every pattern of a backend. If the records have errors, it withholds the faults that may follow from those.
// Faults of the backend are in the result; the error is only ever that of the context.
func Check(ctx context.Context, set *records.Set) (*Result, error) { return check(ctx, set, nil, nil) }

func check(ctx context.Context, set *records.Set, memo *Memo, v Viewer) (*Result, error) {
	if set.Garbled() {
		return new(Result), ctx.Err()
	}
	t, setup := target.Read(set)
	r := &Result{t: t, setup: setup}
	if t != nil && len(t.Classes) == 0 {
		r.t, r.classless = nil, t // no type is legal
	}
	if r.t == nil {
		return r, ctx.Err()
	}
	var audit []*diag.Diagnostic
	var auditing parallel.Group
	validate := memo.auditOf(t.Unrecorded())
	auditing.Go(func() { audit = validate() })
	last := r.typeDeclarations()
	if len(set.Diagnostics()) > 0 || len(setup) > 0 {
		v = nil
	}
	if last == nil {
		r.solveAll(ctx, memo, v)
	}
	auditing.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	last = cmp.Or(last, r.firstOverLimit())
	if last != nil {
		d := diag.New(diag.Limit, last.Head(), "typing the patterns up to this one takes more than %d steps", MaxWork)
		return &Result{setup: []*diag.Diagnostic{d}}, nil
	}
	r.gatherFailures()
	r.failures = append(r.failures, checkFlags(t, r.jobs, r.outcomes)...)
	r.setup = append(r.setup, audit...)
	for _, f := range r.failures {
		r.setup = append(r.setup, f.causes...)
	}
	if len(set.Diagnostics()) > 0 {
		r.withhold(ctx, len(setup) > 0)
	}
	r.setup = diag.Merge(r.setup)
	return r, ctx.Err()
}

// Classless returns the target if it has no register class, or else nil. Then no pattern is typed.
func (r *Result) Classless() *target.Target { return r.classless }

// typeDeclarations types what patterns depend on: the fragments, then the default operands.
// If that takes too much work, it returns the record at which it stopped.
func (r *Result) typeDeclarations() (last *records.Record) {
	w := r.worker()
	defer r.workers.put(w)
	keep := func() { r.failures = append(r.failures, w.exporter().failure(w.fault)) }
	all := make([]int, len(r.t.Fragments))
	for i := range all {
		all[i] = i
	}
	last = w.buildLibrary(all, keep)
	if last != nil {
		return last
	}
	r.library, w.arena = w.library, arena{}
	work := 0
	for _, operand := range r.t.Instances("OperandWithDefaultOps") {
		w.solveDefaults(operand)
		if !w.ok() {
			keep()
		}
		work += int(w.work(true))
		if work > MaxWork {
			return operand
		}
	}
	return nil
}

func (r *Result) solveAll(ctx context.Context, memo *Memo, v Viewer) {
	all := r.t.Unrecorded()
	instructions, pats := all.Instances("Instruction"), all.Instances("Pattern")
	r.jobs = make([]job, 0, len(instructions)+len(pats))
	for i, record := range slices.Concat(instructions, pats) {
		r.jobs = append(r.jobs, job{record, i < len(instructions)})
	}
	r.outcomes, r.solved = make([]outcome, len(r.jobs)), len(r.jobs)
	if memo != nil {
		memo.solveChanged(ctx, r)
		return
	}
	r.inParallel(len(r.jobs), v, func(w *worker, i int) bool {
		r.outcomes[i] = w.outcome(r.jobs[i])
		if v != nil && r.outcomes[i].accepted {
			w.show(i)
		}
		return r.mayGoOn(ctx, w, i)
	})
}

// gatherFailures adds the failures of the jobs to those of the declarations.
func (r *Result) gatherFailures() {
	for i := range r.outcomes {
		if f := r.outcomes[i].failure; f != nil {
			r.failures = append(r.failures, f)
		}
	}
}

// batch is the number of neighbouring records that a worker takes at once. They tend to be alike.
const batch = 32

// inParallel calls work for each number below n. A worker stops when work returns false. The viewer may be nil.
func (r *Result) inParallel(n int, v Viewer, work func(w *worker, i int) bool) {
	parallel.Each(n, batch, func(indices iter.Seq[int]) {
		w := r.worker()
		defer r.workers.put(w)
		if v != nil {
			w.view = v(r.t.Unrecorded())
			defer func() { w.view = nil }()
		}
		for i := range indices {
			w.arena.reset()
			if !work(w, i) {
				return
			}
		}
	})
}

// outcome solves a record and keeps what the verdict needs.
func (w *worker) outcome(j job) outcome {
	o := outcome{hasPattern: w.solve(j)}
	if j.instruction && w.t.Symbol(j.record).Instruction != nil {
		o.unsetFlags = w.t.Symbol(j.record).Instruction.UnsetFlags
	}
	if f := w.verdict(); f != nil {
		o.failure = w.exporter().failure(f)
	} else if len(w.validator.accepted) > 0 {
		o.accepted, o.firstEffects = true, w.validator.accepted[0].effects
		for _, each := range w.validator.accepted {
			o.effects |= 1 << each.effects
		}
		o.instructions = w.instructionsOf(w.result.trees[0])
	}
	o.work = w.work(o.failure != nil)
	return o
}

func (w *worker) instructionsOf(result *node) []flagged {
	var buffer [16]flagged
	found := buffer[:0]
	result.walk(func(n *node) {
		if n.kind == Instruction {
			found = append(found, flagged{n.sym.Record, n.sym.Instruction.Flags, n.sym.Instruction.UnsetFlags})
		}
	})
	return append(w.kept.Take(len(found))[:0], found...)
}

// Target returns the backend, or nil if the records define none that can be typed.
func (r *Result) Target() *target.Target { return r.t }

// PatternCount returns the number of records whose patterns were checked.
func (r *Result) PatternCount() int {
	n := 0
	for i := range r.outcomes {
		if r.outcomes[i].hasPattern {
			n++
		}
	}
	return n
}

// Failures returns the first fault of each record that has one, and the first drop of each that
// yields no pattern at all. The caller must not change them.
func (r *Result) Failures() []*Failure { return r.failures }

// TargetDiagnostics returns the faults that belong to no Failure: those of the backend's declarations.
func (r *Result) TargetDiagnostics() []*diag.Diagnostic { return diag.Merge(r.setup) }

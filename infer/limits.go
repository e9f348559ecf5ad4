package infer

import (
	"context"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// MaxWork bounds a whole check, as the other limits bound one record. A unit is about one visit to a node.
const MaxWork = 1 << 26

// work returns what the record that was solved last has cost, which is never 0.
// A large tree costs more if it is kept, as those of fragments and failures are.
func (s *solver) work(kept bool) int32 {
	const ordinarySize, keepingCost = 256, 32
	work := 1 + s.visits + 4*s.size
	if kept {
		work += keepingCost * max(0, s.size-ordinarySize)
	}
	return int32(work)
}

// mayGoOn counts the work of job i. It looks at the total and the context once in a batch, and after a costly record.
func (r *Result) mayGoOn(ctx context.Context, s *solver, i int) bool {
	s.uncounted += int64(r.outcomes[i].work)
	if i%batch != 0 && s.uncounted < 1<<16 {
		return true
	}
	total := r.work.Add(s.uncounted)
	s.uncounted = 0
	return total <= MaxWork && ctx.Err() == nil
}

// firstOverLimit returns the first record by which the work passes MaxWork, or nil. The workers may have
// stopped anywhere, so it solves what they left: the answer is then the same on every run.
func (r *Result) firstOverLimit() *records.Record {
	s := r.solver()
	defer r.solvers.Put(s)
	total := 0
	for i, j := range r.jobs {
		if r.outcomes[i].work == 0 {
			s.arena.reset()
			r.outcomes[i] = s.outcome(j)
		}
		total += int(r.outcomes[i].work)
		if total > MaxWork {
			return j.record
		}
	}
	return nil
}

// refuse returns the result of a check that stopped at a record.
func refuse(at *records.Record) *Result {
	d := diag.New(diag.Limit, at.Head(), "typing the patterns up to this one takes more than %d steps", MaxWork)
	return &Result{setup: []*diag.Diagnostic{d}}
}

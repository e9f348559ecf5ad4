package infer

import (
	"context"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// A Viewer is shown the patterns of records that pass, while the solver still has their trees. That costs far less
// than [Result.Patterns], which solves each record again and makes patterns that last.
// It returns the view for one goroutine of the solver, and several may call it at once.
type Viewer func(*target.Target) View

// A View gets the patterns of one record, which it must neither change nor keep. Records are numbered
// from 0, with gaps, in the order of [Result.Patterns]. Those of one View come in that order.
type View func(number int, patterns []*Pattern)

// CheckShowing is like [Check], and shows the patterns as it goes, unless records or declarations have errors.
func CheckShowing(ctx context.Context, set *records.Set, v Viewer) (*Result, error) {
	return check(ctx, set, nil, v)
}

// Show solves the records that pass again, to show their patterns.
func (r *Result) Show(ctx context.Context, v Viewer) {
	r.inParallel(len(r.jobs), v, func(w *worker, i int) bool {
		if r.outcomes[i].accepted {
			w.solve(r.jobs[i])
			w.show(i)
		}
		return ctx.Err() == nil
	})
}

// show gives the record that was solved last to the worker's view.
func (w *worker) show(number int) {
	w.scratch.reset()
	w.view(number, w.patterns(&w.scratch))
}

package infer

import (
	"context"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// The limits on typing one record. Going past one is an error with the code "limit".
const (
	MaxDepth        = target.MaxDepth     // levels of a tree, and of fragments within fragments
	MaxTreeNodes    = target.MaxTreeNodes // nodes made, over all alternatives
	MaxAlternatives = 1 << 12             // trees that one source or fragment may stand for
	MaxSteps        = 1 << 25             // visits to nodes
)

// MaxWork bounds a whole check, as the other limits bound one record. A unit is about one visit to a node.
const MaxWork = 1 << 26

// grow counts the parts of a new node against the limit.
func (w *workspace) grow(parts int) {
	w.size += max(1, parts/2)
	if w.size > MaxTreeNodes && w.ok() {
		w.fail(OverLimit, nil, "the pattern grows past the limit of %d nodes", MaxTreeNodes)
	}
}

// descend reports whether work may go one level deeper. If so, the caller must lower depth again.
func (w *workspace) descend() bool {
	if w.depth >= MaxDepth {
		w.fail(OverLimit, nil, "dags and fragments nest deeper than the limit of %d; does a fragment use itself?", MaxDepth)
	}
	if w.ok() {
		w.depth++
	}
	return w.ok()
}

// work returns what the record that was solved last has cost, which is never 0.
// A large tree costs more if it is kept, as those of fragments and failures are.
func (w *workspace) work(kept bool) int32 {
	const ordinarySize, keepingCost = 256, 32
	work := 1 + w.visits + 4*w.size
	if kept {
		work += keepingCost * max(0, w.size-ordinarySize)
	}
	return int32(work)
}

// mayGoOn counts the work of job i. It looks at the total and the context once in a batch, and after a costly record.
func (r *Result) mayGoOn(ctx context.Context, w *worker, i int) bool {
	w.uncounted += int64(r.outcomes[i].work)
	if i%batch != 0 && w.uncounted < 1<<16 {
		return true
	}
	total := r.work.Add(w.uncounted)
	w.uncounted = 0
	return total <= MaxWork && ctx.Err() == nil
}

// firstOverLimit returns the first record by which the work passes MaxWork, or nil. The workers may have
// stopped anywhere, so it solves what they left: the answer is then the same on every run.
func (r *Result) firstOverLimit() *records.Record {
	w := r.worker()
	defer r.workers.put(w)
	total := 0
	for i, j := range r.jobs {
		if r.outcomes[i].work == 0 {
			w.arena.reset()
			r.outcomes[i] = w.outcome(j)
		}
		total += int(r.outcomes[i].work)
		if total > MaxWork {
			return j.record
		}
	}
	return nil
}

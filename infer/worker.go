package infer

import (
	"sync"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/slab"
)

// A worker takes one record at a time through all steps. Each goroutine has its own.
type worker struct {
	workspace
	builder                builder
	inliner                inliner
	binder                 binder
	solver, fragmentSolver solver
	validator              validator

	source, result side
	own            bool // they are an instruction's own pattern

	plain            []*plainType // by the domain's index
	lasting, scratch store        // for patterns that are returned, and for those that are shown
	view             View         // nil unless patterns are shown

	kept         slab.Slab[flagged]         // for outcomes; never reset
	fingerprints *records.FingerprintReader // for a Memo
	uncounted    int64                      // work not yet added to the total
}

func newWorker(t *target.Target) *worker {
	w := &worker{workspace: workspace{t: t, algebra: types.NewAlgebra(t.Types)}}
	shared := &w.workspace
	w.solver = solver{workspace: shared, pass: patternPass}
	w.fragmentSolver = solver{workspace: shared, pass: fragmentPass}
	w.builder = builder{workspace: shared, solver: &w.solver}
	w.inliner = inliner{workspace: shared, solver: &w.solver}
	w.binder = binder{workspace: shared, solver: &w.solver, inliner: &w.inliner}
	w.validator = validator{workspace: shared, second: solver{workspace: shared, pass: matcherPass}}
	return w
}

// begin forgets the last record's outcome. Its trees stay valid until the arena is reset.
func (w *worker) begin(r *records.Record) {
	w.record, w.fault, w.solver.badDefault = r, nil, nil
	w.size, w.depth, w.visits = 0, 0, 0
	w.validator.accepted, w.validator.drops = w.validator.accepted[:0], nil
	w.source.trees, w.result.trees = w.source.trees[:0], w.result.trees[:0]
}

// verdict returns the fault of the record that was solved last, or the drop that loses all of it, or nil.
func (w *worker) verdict() *fault {
	if v := &w.validator; w.ok() && len(v.accepted) == 0 && len(v.drops) > 0 {
		return v.drops[0]
	}
	return w.fault
}

// worker returns a worker with an empty arena. Put it back in r.workers to keep what its algebra remembers.
func (r *Result) worker() *worker {
	p := &r.workers
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		p.idle = append(p.idle, newWorker(r.t))
	}
	w := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	w.library, w.tracing, w.trace, w.builder.casts = r.library, false, nil, nil
	w.arena.reset()
	return w
}

// A workerPool holds idle workers. The runtime would keep a sync.Pool, and the whole Result around
// it, alive for two more collections, and a process that checks again and again would keep growing.
type workerPool struct {
	mu   sync.Mutex
	idle []*worker
}

func (p *workerPool) put(w *worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}

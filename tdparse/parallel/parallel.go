// Package parallel runs work on several processors, and passes a worker's panic to the caller,
// where a server can recover from it.
package parallel

import (
	"fmt"
	"iter"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A Group is a set of goroutines. The zero Group is ready for use.
type Group struct{ workers errgroup.Group }

// Go starts work in a goroutine.
func (g *Group) Go(work func()) {
	g.workers.Go(func() (crash error) {
		defer func() {
			if cause := recover(); cause != nil {
				crash = fmt.Errorf("%v\n\n%s", cause, debug.Stack())
			}
		}()
		work()
		return nil
	})
}

// Wait returns when all work has ended, and panics if any of it did.
func (g *Group) Wait() {
	if crash := g.workers.Wait(); crash != nil {
		panic(crash)
	}
}

// Share starts at most the given number of workers, which between them receive each index below n once.
// A worker takes batch neighbouring indices at a time.
func (g *Group) Share(workers, n, batch int, worker func(indices iter.Seq[int])) {
	var taken atomic.Int64
	indices := func(yield func(int) bool) {
		for {
			end := int(taken.Add(int64(batch)))
			for i := end - batch; i < end; i++ {
				if i >= n || !yield(i) {
					return
				}
			}
		}
	}
	for range min(workers, (n+batch-1)/batch) {
		g.Go(func() { worker(indices) })
	}
}

// Each shares the indices below n among one worker for each processor, and waits for them.
func Each(n, batch int, worker func(indices iter.Seq[int])) {
	var g Group
	g.Share(runtime.GOMAXPROCS(0), n, batch, worker)
	g.Wait()
}

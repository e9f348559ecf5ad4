package infer

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// A crew is a WaitGroup that passes a worker's panic to the goroutine that waits, where a server
// can recover from it.
type crew struct {
	workers sync.WaitGroup
	crash   atomic.Pointer[string]
}

func (c *crew) Go(work func()) {
	c.workers.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				c.crash.Store(new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
			}
		}()
		work()
	})
}

func (c *crew) Wait() {
	if c.workers.Wait(); c.crash.Load() != nil {
		panic(*c.crash.Load())
	}
}

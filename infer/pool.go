package infer

import "sync"

// A solverPool holds idle solvers. The runtime would keep a sync.Pool, and the whole Result around
// it, alive for two more collections, and a process that checks again and again would keep growing.
type solverPool struct {
	mu   sync.Mutex
	idle []*solver
}

// Get returns an idle solver, or nil.
func (p *solverPool) Get() *solver {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.idle) - 1
	if last < 0 {
		return nil
	}
	s := p.idle[last]
	p.idle = p.idle[:last]
	return s
}

func (p *solverPool) Put(s *solver) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, s)
}

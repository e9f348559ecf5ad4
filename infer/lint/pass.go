package lint

import (
	"iter"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// A Pass is one check's view of one backend. It belongs to one goroutine.
type Pass struct {
	Result *infer.Result // nil in a sieve
	Target *target.Target
	Places explain.Places

	flags   Flags
	ignores *ignores
	stopped func() error
	found   []report
	seen    map[*records.Record]bool

	sieved     bool
	held       map[*records.Record]concern
	hasSuspect bool
}

// On reports whether a code is turned on.
func (p *Pass) On(code diag.Code) bool { return p.flags.On(code) }

// isNew reports whether the pass asks about a record for the first time.
func (p *Pass) isNew(r *records.Record) bool {
	seen := p.seen[r]
	p.seen[r] = true
	return !seen
}

// takeFindings reports whether a dry run has found anything, and forgets it.
func (p *Pass) takeFindings() bool {
	found := p.found != nil
	p.found = nil
	return found
}

func (p *Pass) hold(r *records.Record, c concern) {
	p.held[r], p.hasSuspect = max(p.held[r], c), p.hasSuspect || c == suspect
}

// Records yields the patterns of one record after another, in the order of [infer.Result.Patterns]. After a sieve,
// those are the suspects and the witnesses, or none if there is no suspect.
func (p *Pass) Records() iter.Seq[[]*infer.Pattern] {
	return func(yield func([]*infer.Pattern) bool) {
		if p.sieved && !p.hasSuspect {
			return
		}
		for patterns := range p.Result.RecordsWhere(func(r *records.Record) bool { return !p.sieved || p.held[r] != cleared }) {
			if p.stopped() != nil || !yield(patterns) {
				return
			}
		}
	}
}

// Patterns is like [Pass.Records], but yields one pattern at a time.
func (p *Pass) Patterns() iter.Seq[*infer.Pattern] {
	return func(yield func(*infer.Pattern) bool) {
		for patterns := range p.Records() {
			for _, pattern := range patterns {
				if !yield(pattern) {
					return
				}
			}
		}
	}
}

// remember returns what a map has for a key, which it computes the first time.
func remember[K comparable, V any](values map[K]V, key K, compute func() V) V {
	value, known := values[key]
	if !known {
		value = compute()
		values[key] = value
	}
	return value
}

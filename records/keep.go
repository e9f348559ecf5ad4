package records

import (
	"maps"
	"slices"
	"sync/atomic"
)

// A backup is a state that later runs have undone.
type backup struct {
	registry registry
	visits   []visit
	leading  []checkpoint
	finished bool
	shared   int // how many of its changes are still in force
}

// Keep makes the last run the one that previews start from, whatever runs follow. Its records stay in memory
// until the next call.
func (e *Expander) Keep() { e.keeps, e.backup = true, nil }

// backUp prepares for a rollBack to a mark.
func (e *Expander) backUp(to mark) {
	if !e.keeps {
		return
	}
	if e.backup == nil {
		e.backup = &backup{e.evaluator.registry.clone(), slices.Clone(e.visits), slices.Clone(e.leading), e.finished, len(e.evaluator.undo)}
	}
	e.backup.shared = min(e.backup.shared, to.undo)
}

// revert returns to the run that was kept, and reports whether there is one.
func (e *Expander) revert() bool {
	if b, g := e.backup, e.evaluator.registry; b != nil {
		takeBack(g.undo[b.shared:])
		guesses := g.guesses // like all that changes cover, it has to pass through them
		*g, g.guesses = b.registry, guesses
		putBack(g.undo[b.shared:])
		e.visits, e.leading, e.finished, e.backup = b.visits, b.leading, b.finished, nil
	}
	return e.keeps
}

// clone copies what rollBack cuts short. What it changes in place can be put back instead.
func (g *registry) clone() registry {
	c := *g
	c.symbols, c.instances = g.symbols.clone(), g.instances.clone()
	c.records, c.ancestryIDs, c.anonymous = slices.Clone(g.records), slices.Clone(g.ancestryIDs), slices.Clone(g.anonymous)
	c.classes, c.defms, c.ancestries = slices.Clone(g.classes), slices.Clone(g.defms), slices.Clone(g.ancestries)
	c.failures, c.dumps, c.constructs = slices.Clone(g.failures), slices.Clone(g.dumps), slices.Clone(g.constructs)
	c.undo, c.statements, c.used, c.defined = slices.Clone(g.undo), slices.Clone(g.statements), slices.Clone(g.used), slices.Clone(g.defined)
	if f := g.fingerprints; f != nil {
		c.fingerprints = &Fingerprints{seed: f.seed, known: append([]atomic.Uint64(nil), f.known...), anonymous: maps.Clone(f.anonymous)}
	}
	return c
}

func (t *index[T]) clone() index[T] {
	return index[T]{slices.Clone(t.items), slices.Clone(t.hashes), slices.Clone(t.slots)}
}

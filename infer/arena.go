package infer

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/tdparse/slab"
)

// An arena holds the trees of one record, so that solving allocates nothing.
type arena struct {
	nodes    slab.Slab[node]
	operands slab.Slab[*node]
	domains  slab.Slab[types.Domain]
	calls    slab.Slab[call]
}

func (a *arena) reset() {
	a.nodes.Reset()
	a.operands.Reset()
	a.domains.Reset()
	a.calls.Reset()
}

// newNode returns a node with unknown results. The caller must fill in every operand.
func (w *workspace) newNode(kind NodeKind, sym *target.Symbol, results, operands int, at Site) *node {
	w.grow(results + operands)
	n := w.arena.nodes.New()
	*n = node{}
	n.kind, n.sym, n.site = kind, sym, at
	n.types, n.operands = w.arena.domains.Take(results), w.arena.operands.Take(operands)
	clear(n.types)
	return n
}

// copyNode returns a copy of n alone. The caller must fill in every operand.
func (w *workspace) copyNode(n *node) *node {
	w.grow(len(n.types) + len(n.operands))
	c := w.arena.nodes.New()
	*c = *n
	c.placed, c.shared, c.from, c.use = false, false, n, nil
	c.types, c.operands = w.arena.domains.Take(len(n.types)), w.arena.operands.Take(len(n.operands))
	for i, d := range n.types {
		c.types[i] = d
		if w.tracing && d != types.Unknown {
			w.trace = append(w.trace, tracedStep{step{variable{c, i}, types.Unknown, d, cause{reason: Copied, from: variable{n, i}}}, w.record})
		}
	}
	return c
}

// clone copies a tree, so that it shares no node with any other.
func (w *workspace) clone(n *node) *node {
	c := w.copyNode(n)
	for i, operand := range n.operands {
		c.operands[i] = operand
		if w.ok() {
			c.operands[i] = w.clone(operand)
		}
	}
	return c
}

// addCall puts a predicate on a node, after those that it has, unless it is among them.
func (w *workspace) addCall(n *node, f *fragment) {
	for c := n.calls; c != nil; c = c.inner {
		if c.fragment == f {
			return
		}
	}
	c := w.arena.calls.New()
	c.fragment, c.inner = f, n.calls
	n.calls = c
}

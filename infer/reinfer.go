package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/types"
)

// inferAgain repeats the inference that a matcher does to learn which types it must test at run time.
// That starts from nothing, without casts, names or register classes, and so can fail on a pattern
// whose types are not legal.
//
// A matcher then overwrites one node after another with its final type, and propagates after each.
// If the first propagation leaves room for every final type, those are a solution that no later
// narrowing can lose, and that quadratic part is skipped.
func (v *validator) inferAgain(source *node, modes types.Modes) {
	size, steps := v.size, len(v.trace)
	v.second.relatedPointer = false
	blank := v.inferBlank(source)
	// To a relation iPTR is no wildcard, so it leaves no room for the integer that may take its place.
	if v.second.relatedPointer || !v.admitsFinalTypes(blank) {
		if !v.t.Release.SplitsModes {
			modes = 1 // one pass serves them all
		}
		for mode := range modes.All() {
			v.size = size
			v.overwriteAll(v.inferBlank(source), mode)
		}
	}
	v.size = size
	if v.ok() {
		v.trace = v.trace[:steps]
	} else {
		v.fault.SecondInference = true
	}
}

func (v *validator) inferBlank(source *node) *node {
	blank := v.blankCopy(source)
	v.scratch = side{trees: append(v.scratch.trees[:0], blank), named: v.scratch.named[:0]}
	v.second.propagate(&v.scratch)
	return blank
}

// blankCopy returns a copy of a tree without types. Each node's from has the final ones.
func (v *validator) blankCopy(n *node) *node {
	c := v.newNode(n.kind, n.sym, len(n.types), len(n.operands), n.site)
	c.name, c.group, c.value, c.calls, c.from = n.name, n.group, n.value, n.calls, n
	for i, operand := range n.operands {
		c.operands[i] = v.blankCopy(operand)
	}
	return c
}

func (v *validator) admitsFinalTypes(blank *node) bool {
	for i, final := range blank.from.types {
		if d := blank.types[i]; d != final && d != types.Unknown && !v.algebra.Equal(v.algebra.Narrow(final, d), final) {
			return false
		}
	}
	// A literal that is without a type in some mode has not had its range checked.
	if blank.kind == Literal && !blank.from.types[0].Concrete() && blank.value>>1 != 0 {
		return false
	}
	return !slices.ContainsFunc(blank.operands, func(operand *node) bool { return !v.admitsFinalTypes(operand) })
}

func (v *validator) overwriteAll(blank *node, mode types.Mode) {
	v.walkMatched(blank, func(n *node, _ bool) {
		for i, d := range n.from.types {
			if v.t.Release.SplitsModes {
				d = v.algebra.Project(d, mode)
			}
			if v.ok() && !v.algebra.Equal(n.types[i], d) {
				v.second.assign(variable{n, i}, d, d, cause{reason: Copied, at: n, from: variable{n.from, i}})
				v.second.propagate(&v.scratch)
			}
		}
	})
}

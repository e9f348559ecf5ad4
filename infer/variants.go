package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
)

// hasMixedTypes reports whether a variant of n could put a value where one of another type stood.
// llvm-tblgen moves the operands of commutative and associative nodes with their types, so such a
// variant can fail the second inference although the pattern as written passes.
func hasMixedTypes(n *node) bool {
	if n.isLeaf() || n.sym.Properties&(target.Commutative|target.Associative) == 0 || len(n.operands) < 2 {
		return false
	}
	a, b := n.operands[0], n.operands[1]
	return !slices.Equal(a.types, b.types) || n.sym.Properties&target.Associative != 0 && !slices.Equal(a.types, n.types)
}

// inferVariants repeats the second inference for the variants of each node below n that has mixed types.
func (v *validator) inferVariants(source, n *node, modes types.Modes) {
	if n.kind == Complex || !v.ok() {
		return
	}
	if hasMixedTypes(n) {
		written := n.operands
		for _, n.operands = range v.rearrangements(n) {
			var sum summary
			v.summarize(n, &sum)
			if sum.misplaced == nil && v.ok() {
				v.inferAgain(source, modes)
			}
		}
		n.operands = written
	}
	for _, operand := range n.operands {
		v.inferVariants(source, operand, modes)
	}
}

// rearrangements returns the other lists of operands that n has in the variants of its pattern.
func (v *validator) rearrangements(n *node) [][]*node {
	var lists [][]*node
	if terms := terms(n, n.sym); n.sym.Properties&target.Associative != 0 && len(terms) == 3 {
		for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			inner := v.copyNode(n)
			inner.operands = []*node{terms[order[0]], terms[order[1]]}
			lists = append(lists, []*node{inner, terms[order[2]]}, []*node{terms[order[2]], inner})
		}
		return lists
	}
	if a, b := n.operands[0], n.operands[1]; n.sym.Properties&target.Commutative != 0 && !a.is(target.IsRegister) && !b.is(target.IsRegister) {
		lists = append(lists, append([]*node{b, a}, n.operands[2:]...))
	}
	return lists
}

// terms returns the operands of a nest of one operator. A node with a name or code is not opened.
func terms(n *node, operator *target.Symbol) []*node {
	if n.sym != operator || len(n.operands) < 2 || n.name != "" || n.calls != nil || n.transform != nil {
		return []*node{n}
	}
	return append(terms(n.operands[0], operator), terms(n.operands[1], operator)...)
}

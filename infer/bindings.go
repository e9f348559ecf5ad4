package infer

import (
	"cmp"

	"github.com/tdinfer/tdinfer/infer/target"
)

// A binder finds the named inputs and destinations of a source, before it is inlined.
type binder struct {
	*workspace
	solver          *solver
	inliner         *inliner
	inputs, outputs bindings
	scratch         side
}

// bindings maps names to their first nodes.
type bindings struct {
	names target.Names
	nodes []*node
}

func (b *bindings) reset() {
	b.names.Reset()
	b.nodes = b.nodes[:0]
}

// add returns the earlier node of the same name, if there is one.
func (b *bindings) add(n *node) *node {
	i, fresh := b.names.Add(n.name)
	if !fresh {
		return b.nodes[i]
	}
	b.nodes = append(b.nodes, n)
	return nil
}

// take removes and returns the node with a name, if there is one.
func (b *bindings) take(name string) *node {
	i := b.names.Find(name)
	if i < 0 {
		return nil
	}
	n := b.nodes[i]
	b.nodes[i] = nil
	return n
}

// leftOver returns a node that was not taken, if there is one.
func (b *bindings) leftOver() *node { return cmp.Or(b.nodes...) }

func (b *binder) bindTrees(trees []*node) {
	b.inputs.reset()
	b.outputs.reset()
	for _, tree := range trees {
		b.bindTree(tree)
	}
}

// isolate infers a tree on its own and returns its first alternative. Nodes without operands are not
// copied, so the pattern keeps what this finds about them.
func (b *binder) isolate(n *node) *node {
	if n.isLeaf() {
		b.solver.visit(n)
		return n
	}
	b.scratch.trees = b.inliner.inlineAll(b.scratch.trees[:0], []*node{n}, false)
	if len(b.scratch.trees) == 0 {
		b.fail(Malformed, n, "this holds a fragment without alternatives, so it cannot have a name")
		return n
	}
	b.solver.collect(&b.scratch, tieWithin)
	b.solver.propagate(&b.scratch)
	return b.scratch.trees[0]
}

func (b *binder) bindTree(n *node) {
	if n.name != "" {
		n = b.isolate(n)
	}
	if !b.ok() {
		return
	}
	if n.kind == Assignment {
		b.bindAssignment(n)
		return
	}
	for _, operand := range n.operands {
		if b.hasValue(operand, n) {
			b.bindTree(operand)
		}
	}
	switch {
	case n.name != "" && n.role() != target.SrcValue:
		b.bindInput(n)
	case n.kind == Leaf && n.is(target.IsRegisterClass|target.IsRegisterOperand):
		b.fail(Malformed, n, "the input %s needs a name", n.label())
	case n.transform != nil:
		b.fail(Malformed, n, "%s has the transform %s, so it needs a name", n.label(), n.transform.Record.Name())
	}
}

func (b *binder) bindInput(n *node) {
	if n.sym == nil {
		b.fail(Malformed, n, "the input $%s must be a record, such as a register class or a type, not %s", n.name, n.label())
		return
	}
	earlier := b.inputs.add(n)
	if earlier == nil {
		return
	}
	if earlier.sym != n.sym {
		b.fail(Malformed, n, "$%s is %s here, but %s elsewhere in the source", n.name, n.label(), earlier.label()).other = earlier
	} else if len(n.types) > 0 {
		b.solver.unify(earlier.first(), n.first(), cause{reason: SameName, at: n})
	}
	b.requireSameTypes(n, earlier)
}

func (b *binder) bindAssignment(n *node) {
	if n.sym.Role == target.Implicit {
		for _, operand := range n.operands {
			if operand.kind != Leaf || !operand.is(target.IsRegister) {
				b.fail(Malformed, operand, "implicit takes registers, not %s", operand.label())
			}
		}
		return
	}
	if len(n.operands) == 0 {
		b.fail(Malformed, n, "set needs destinations and a value")
		return
	}
	last := len(n.operands) - 1
	for _, destination := range n.operands[:last] {
		b.bindOutput(b.isolate(destination))
	}
	b.bindTree(n.operands[last])
}

func (b *binder) bindOutput(n *node) {
	const classes = target.IsRegisterClass | target.IsClassByMode | target.IsRegisterOperand | target.IsValueType | target.IsPointerClass
	switch {
	case n.kind != Leaf || !n.is(classes|target.IsRegister):
		b.fail(Malformed, n, "a destination of set must be a register, a register class or a type, not %s", n.label())
	case !n.is(classes):
	case n.name == "":
		b.fail(Malformed, n, "the destination %s needs a name", n.label())
	default:
		if earlier := b.outputs.add(n); earlier != nil {
			b.fail(Malformed, n, "$%s is set twice", n.name).other = earlier
		}
	}
}

package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
)

// A scan is the named inputs and destinations of a source, as found before it is inlined.
type scan struct {
	inputs, outputs bindings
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
func (b *bindings) leftOver() *node {
	if i := slices.IndexFunc(b.nodes, func(n *node) bool { return n != nil }); i >= 0 {
		return b.nodes[i]
	}
	return nil
}

func (s *solver) scanTrees(trees []*node) {
	s.scan.inputs.reset()
	s.scan.outputs.reset()
	for _, tree := range trees {
		s.scanTree(tree)
	}
}

// isolate infers a tree on its own and returns its first alternative. Nodes without operands are not
// copied, so the pattern keeps what this finds about them.
func (s *solver) isolate(n *node) *node {
	if n.isLeaf() {
		s.visit(n)
		return n
	}
	s.scratch.trees = s.inlineAll(s.scratch.trees[:0], []*node{n}, false)
	if len(s.scratch.trees) == 0 {
		s.fail(Malformed, n, "this holds a fragment without alternatives, so it cannot have a name")
		return n
	}
	s.collect(&s.scratch, tieWithin)
	s.propagate(&s.scratch)
	return s.scratch.trees[0]
}

func (s *solver) scanTree(n *node) {
	if n.name != "" {
		n = s.isolate(n)
	}
	if !s.ok() {
		return
	}
	if n.kind == Assignment {
		s.scanAssignment(n)
		return
	}
	for _, operand := range n.operands {
		if s.hasValue(operand, n) {
			s.scanTree(operand)
		}
	}
	switch {
	case n.name != "" && n.role() != target.SrcValue:
		s.bindInput(n)
	case n.kind == Leaf && n.is(target.IsRegisterClass|target.IsRegisterOperand):
		s.fail(Malformed, n, "the input %s needs a name", n.label())
	case n.transform != nil:
		s.fail(Malformed, n, "%s has the transform %s, so it needs a name", n.label(), n.transform.Record.Name())
	}
}

func (s *solver) bindInput(n *node) {
	if n.sym == nil {
		s.fail(Malformed, n, "the input $%s must be a record, such as a register class or a type, not %s", n.name, n.label())
		return
	}
	earlier := s.scan.inputs.add(n)
	if earlier == nil {
		return
	}
	if earlier.sym == n.sym && len(n.types) > 0 {
		s.unify(earlier.first(), n.first(), cause{reason: SameName, at: n})
	}
	if earlier.sym != n.sym {
		s.fail(Malformed, n, "$%s is %s here, but %s elsewhere in the source", n.name, n.label(), earlier.label()).other = earlier
	} else {
		s.requireSameTypes(n, earlier)
	}
}

func (s *solver) requireSameTypes(n, earlier *node) {
	if !slices.EqualFunc(n.types, earlier.types, s.algebra.Equal) {
		s.fail(Contradiction, n, "$%s has other types here than elsewhere in the pattern", n.name).other = earlier
	}
}

func (s *solver) scanAssignment(n *node) {
	if n.sym.Role == target.Implicit {
		for _, operand := range n.operands {
			if operand.kind != Leaf || !operand.is(target.IsRegister) {
				s.fail(Malformed, operand, "implicit takes registers, not %s", operand.label())
			}
		}
		return
	}
	if len(n.operands) == 0 {
		s.fail(Malformed, n, "set needs destinations and a value")
		return
	}
	last := len(n.operands) - 1
	for _, destination := range n.operands[:last] {
		s.bindOutput(s.isolate(destination))
	}
	s.scanTree(n.operands[last])
}

func (s *solver) bindOutput(n *node) {
	const classes = target.IsRegisterClass | target.IsClassByMode | target.IsRegisterOperand | target.IsValueType | target.IsPointerClass
	switch {
	case n.kind != Leaf || !n.is(classes|target.IsRegister):
		s.fail(Malformed, n, "a destination of set must be a register, a register class or a type, not %s", n.label())
	case !n.is(classes):
	case n.name == "":
		s.fail(Malformed, n, "the destination %s needs a name", n.label())
	default:
		if earlier := s.scan.outputs.add(n); earlier != nil {
			s.fail(Malformed, n, "$%s is set twice", n.name).other = earlier
		}
	}
}

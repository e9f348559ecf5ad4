package infer

import "github.com/tdinfer/tdinfer/infer/target"

// A side is trees that are typed together: the alternatives of a source, or a result.
type side struct {
	trees       []*node
	named       []namedNode
	bitconverts bool
}

// A namedNode is one occurrence of a name, with the nodes that it is tied to.
type namedNode struct {
	node     *node
	origin   *node // the first source node of the name, which narrows this one but is not narrowed
	previous *node // the last occurrence on the same side
}

// A nameTable numbers the names of the source, or of whichever trees were collected in its place.
type nameTable struct {
	target.Names
	first, last []*node
}

// A tying says how a side's names relate to the table.
type tying uint8

const (
	tieWithin   tying = iota // the side fills the table, and only ties equal names
	tieAsSource              // the first node of each name also narrows the others
	tieToSource              // the table is the source's, and must have every name
)

// collect finds the named nodes of a side, and checks that it is not too large to sweep.
func (s *solver) collect(sd *side, how tying) {
	sd.named, sd.bitconverts = sd.named[:0], false
	if how == tieToSource {
		clear(s.names.last)
	} else {
		s.names.Reset()
		s.names.first, s.names.last = s.names.first[:0], s.names.last[:0]
	}
	budget := MaxTreeNodes
	for _, tree := range sd.trees {
		budget = s.collectTree(sd, tree, how, budget)
	}
	if budget < 0 {
		s.grow(2 * MaxTreeNodes)
	}
}

func (s *solver) collectTree(sd *side, n *node, how tying, budget int) int {
	budget--
	if budget < 0 {
		return budget
	}
	if n.name != "" {
		s.collectName(sd, n, how)
	} else if n.kind == Operation && n.sym.Role == target.BitConvert {
		sd.bitconverts = true
	}
	for _, operand := range n.operands {
		budget = s.collectTree(sd, operand, how, budget)
	}
	return budget
}

func (s *solver) collectName(sd *side, n *node, how tying) {
	table := &s.names
	group, fresh := table.Add(n.name)
	if fresh {
		table.first, table.last = append(table.first, n), append(table.last, nil)
		if how == tieToSource {
			s.fail(UnboundName, n, "the result uses $%s, which the source does not name", n.name)
		}
	}
	named := namedNode{node: n, previous: table.last[group]}
	if how != tieWithin && table.first[group] != n {
		named.origin = table.first[group]
	}
	n.group, table.last[group] = int32(group), n
	if named.origin == nil && named.previous == nil {
		return
	}
	if len(n.types) == 0 || len(table.first[group].types) == 0 {
		s.fail(Malformed, n, "$%s names a node that has no result", n.name)
	}
	sd.named = append(sd.named, named)
}

// propagate sweeps a side until nothing changes. The names come last in a sweep, so that seeds act first.
func (s *solver) propagate(sd *side) {
	for s.changed = true; s.changed && s.ok(); {
		s.changed, s.nonTerminating = false, nonTerminating{}
		for i, tree := range sd.trees {
			s.visit(tree)
			if sd.bitconverts && s.ok() {
				sd.trees[i] = s.simplify(tree)
			}
		}
		if s.ok() {
			s.tieNames(sd)
		}
	}
	if n := s.nonTerminating.node; n != nil {
		s.fail(Malformed, n, "in some mode no type here fits the type that a constraint of %s names, and llvm-tblgen never finishes on that", n.label()).
			declaredBy(s.nonTerminating.constraint.Record)
	}
}

func (s *solver) tieNames(sd *side) {
	for _, named := range sd.named {
		n, origin := named.node, named.origin
		if origin == nil || narrowsNothing(n.types[0], origin.types[0]) {
			continue
		}
		// A class at the root may reinterpret its register, as a pattern for a free bitconvert does.
		if n != sd.trees[0] || n.kind != Leaf || !n.is(target.IsRegisterClass|target.IsRegisterOperand) {
			s.narrow(n.first(), origin.types[0], cause{reason: SameName, at: n, from: origin.first()})
		}
	}
	for _, named := range sd.named {
		if named.previous != nil {
			s.unify(named.previous.first(), named.node.first(), cause{reason: SameName, at: named.node})
		}
	}
}

// simplify returns a tree without the bitconverts that are known to change nothing.
func (s *solver) simplify(n *node) *node {
	if n.role() == target.BitConvert && len(n.types) > 0 && n.types[0].Concrete() && len(n.operands) > 0 {
		s.hasValue(n.operands[0], n) // in a fragment, where no scan has asked
	}
	for n.kind == Operation && n.name == "" && n.isBitconvert() && s.keepsType(n) {
		if n.calls != nil && s.t.Release.KeepsCastPredicates {
			s.fail(Malformed, n, "this bitconvert changes no type and would vanish, which from LLVM 19 is an error if it carries the predicate of %s", n.calls.fragment.record.Name())
			return n
		}
		n, s.changed = n.operands[0], true
	}
	for i, operand := range n.operands {
		if len(operand.operands) > 0 {
			n.operands[i] = s.simplify(operand)
		}
	}
	return n
}

// isBitconvert reports whether the node is a bitconvert with a value on each side.
func (n *node) isBitconvert() bool {
	return n.role() == target.BitConvert && len(n.types) > 0 && len(n.operands) > 0 && len(n.operands[0].types) > 0
}

func (w *workspace) keepsType(bitconvert *node) bool {
	return bitconvert.types[0].Concrete() && w.algebra.Equal(bitconvert.types[0], bitconvert.operands[0].types[0])
}

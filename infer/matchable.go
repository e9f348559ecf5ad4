package infer

import (
	"math/bits"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
)

// checkMatchable reports what would stop llvm-tblgen from writing a matcher for a typed source.
func (s *solver) checkMatchable(source *node, modes types.Modes) {
	s.rearranges = false
	s.walkMatched(source, s.checkMatchedNode)
	if s.ok() {
		s.inferAgain(source, modes)
	}
	if s.rearranges {
		s.inferVariants(source, source, modes)
	}
}

// walkMatched visits in pre-order the nodes that a matcher tests. It is told of those that repeat a
// name, which are only compared with the first.
func (s *solver) walkMatched(root *node, visit func(n *node, repeats bool)) {
	s.matched = slices.Grow(s.matched[:0], s.names.Len())[:s.names.Len()]
	clear(s.matched)
	s.walkMatchedTree(root, visit)
}

func (s *solver) walkMatchedTree(n *node, visit func(n *node, repeats bool)) {
	repeats := n.name != "" && s.matched[n.group]
	if n.name != "" {
		s.matched[n.group] = true
	}
	visit(n, repeats)
	if repeats || n.kind == Complex {
		return
	}
	operands := n.operands
	if isMask(n) {
		operands = operands[:1]
	}
	for _, operand := range operands {
		s.walkMatchedTree(operand, visit)
	}
}

// isMask reports whether a matcher tests an and or an or together with its literal.
func isMask(n *node) bool {
	if n.kind != Operation || n.sym.Role != target.MaskOperator || len(n.operands) != 2 || n.calls != nil {
		return false
	}
	mask := n.operands[1]
	return mask.kind == Literal && mask.calls == nil && bits.OnesCount32(uint32(mask.value)) != 1
}

func (s *solver) checkMatchedNode(n *node, repeats bool) {
	if repeats {
		return
	}
	s.rearranges = s.rearranges || hasMixedTypes(n)
	const matchable = target.IsValueType | target.IsRegisterClass | target.IsClassByMode | target.IsRegisterOperand |
		target.IsPointerClass | target.IsSubRegIndex | target.IsRegister | target.IsCondCode
	switch {
	case n.kind == Instruction || n.kind == Transform:
		s.fail(Malformed, n, "%s belongs in a result, and cannot be matched", n.label())
	case n.kind != Leaf && n.sym != nil && n.sym.Properties&(target.Commutative|target.Associative) != 0 && len(n.operands) < 2:
		s.fail(OperandCount, n, "%s is commutative or associative, so it needs two operands", n.label()).declaredBy(n.sym.Record)
	case len(n.operands) > 2 && n.sym.Properties&target.Associative != 0 && len(terms(n, n.sym)) == 3:
		s.fail(OperandCount, n, "%s is associative, so a nest of it is regrouped in pairs, but it has %d operands", n.label(), len(n.operands)).
			declaredBy(n.sym.Record)
	case n.is(target.IsComplex) && n.sym.Width < 0:
		s.fail(Malformed, n, "the ComplexPattern %s yields a negative number of operands", n.label()).declaredBy(n.sym.Record)
	case n.kind == Leaf && n.name == "" && n.is(target.IsValueType) && n.is(target.IsModeSelect) && s.t.Release.NamesPlainTypes:
		s.fail(Malformed, n, "%s depends on the mode, so it cannot be a type operand; write a pattern for each of its types", n.label()).
			declaredBy(n.sym.Record)
	case n.kind != Leaf || n.is(matchable) || n.sym.Role == target.SrcValue || n.sym.Role == target.ConstantVector:
	case !n.is(target.IsComplex):
		s.fail(Malformed, n, "%s cannot be matched: a leaf of a source must be a register class, a type, a fragment or a ComplexPattern", n.label()).
			declaredBy(n.sym.Record)
	case n.name == "":
		s.fail(Malformed, n, "the ComplexPattern %s needs a name", n.label())
	}
	for c := n.calls; c != nil; c = c.inner {
		if f := c.fragment; f.unusable != "" {
			s.fail(Malformed, nil, "the predicate of %s cannot be used: %s", f.record.Name(), f.unusable).span = f.record.Head()
		}
	}
}

// inferAgain repeats the inference that a matcher does to learn which types it must test at run time.
// That starts from nothing, without casts, names or register classes, and so can fail on a pattern
// whose types are not legal.
//
// A matcher then overwrites one node after another with its final type, and propagates after each.
// If the first propagation leaves room for every final type, those are a solution that no later
// narrowing can lose, and that quadratic part is skipped.
func (s *solver) inferAgain(source *node, modes types.Modes) {
	size, steps := s.size, len(s.steps)
	s.reinferring, s.relatedPointer = true, false
	if blank := s.inferBlank(source); s.relatedPointer || !s.leavesRoom(blank) {
		if !s.t.Release.SplitsModes {
			modes = 1 // one pass serves them all
		}
		for mode := range modes.All() {
			s.size = size
			s.overwriteAll(s.inferBlank(source), mode)
		}
	}
	s.reinferring, s.size = false, size
	if s.ok() {
		s.steps = s.steps[:steps]
	} else {
		s.fault.secondInference = true
	}
}

func (s *solver) inferBlank(source *node) *node {
	blank := s.blankCopy(source)
	s.scratch = side{trees: append(s.scratch.trees[:0], blank), named: s.scratch.named[:0]}
	s.propagate(&s.scratch)
	return blank
}

// blankCopy returns a copy of a tree without types. Each node's from has the final ones.
func (s *solver) blankCopy(n *node) *node {
	c := s.newNode(n.kind, n.sym, len(n.types), len(n.operands), n.site)
	c.name, c.group, c.value, c.calls, c.from = n.name, n.group, n.value, n.calls, n
	for i, operand := range n.operands {
		c.operands[i] = s.blankCopy(operand)
	}
	return c
}

func (s *solver) leavesRoom(blank *node) bool {
	for i, final := range blank.from.types {
		if d := blank.types[i]; d != final && d != types.Unknown && !s.algebra.Equal(s.algebra.Narrow(final, d), final) {
			return false
		}
	}
	// A literal that is without a type in some mode has not had its range checked.
	if blank.kind == Literal && !blank.from.types[0].Concrete() && blank.value>>1 != 0 {
		return false
	}
	for _, operand := range blank.operands {
		if !s.leavesRoom(operand) {
			return false
		}
	}
	return true
}

func (s *solver) overwriteAll(blank *node, mode types.Mode) {
	s.walkMatched(blank, func(n *node, _ bool) {
		for i, d := range n.from.types {
			if s.t.Release.SplitsModes {
				d = s.algebra.Project(d, mode)
			}
			if s.ok() && !s.algebra.Equal(n.types[i], d) {
				s.assign(variable{n, i}, d, d, cause{reason: Copied, at: n, from: variable{n.from, i}})
				s.propagate(&s.scratch)
			}
		}
	})
}

func (s *solver) checkLiteralSize(n *node) {
	for _, each := range s.accepted {
		for mode := range each.modes.All() {
			if vt := s.t.Types.Entries(n.types[0]).In(mode).Min(); !s.t.HasFixedSize(vt) {
				s.fail(Malformed, n, "%s cannot emit a literal of the type %s, which has no fixed size", s.t.Release, s.t.Types.Info(vt).Name)
			}
		}
	}
}

// checkEmittable reports the nodes of a result for which no code can be written.
func (s *solver) checkEmittable(n *node) {
	const emittable = target.IsRegister | target.IsRegisterClass | target.IsSubRegIndex
	switch {
	case width(n) < 1:
		s.fail(Malformed, n, "the ComplexPattern %s yields no operand to emit", n.label()).declaredBy(n.sym.Record)
	case n.name != "":
	case n.kind == Literal:
		if s.t.Release.SizesResultLiterals {
			s.checkLiteralSize(n)
		}
	case n.kind == Instruction || n.kind == Transform:
		for _, operand := range n.operands {
			s.checkEmittable(operand)
		}
	case n.is(target.IsRegisterByMode):
		s.fail(Malformed, n, "%s is a RegisterByHwMode, which a pattern cannot emit; write a pattern for each of its registers", n.label()).
			declaredBy(n.sym.Record)
	case n.kind == Leaf && (n.is(emittable) || n.sym.Role == target.NoRegister):
	case n.kind == Leaf && n.is(target.IsRegisterOperand) && s.t.Traits(n.sym.Record.Def("RegClass")).Any(target.IsRegisterClass):
	default:
		s.fail(Malformed, n, "%s cannot be emitted without a name that the source binds", n.label())
	}
}

package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// inlineAll appends the alternatives that the trees stand for once their fragments are inlined.
// If inPlace, it may take the trees apart.
func (s *solver) inlineAll(alternatives, trees []*node, inPlace bool) []*node {
	base := len(s.stack)
	for _, tree := range trees {
		s.inline(tree, inPlace)
	}
	if s.ok() {
		alternatives = append(alternatives, s.stack[base:]...)
	}
	s.stack = s.stack[:base]
	return alternatives
}

// inline pushes the alternatives of a tree on the stack.
//
// Which nodes the alternatives share decides how types flow between them. A node without operands is
// never copied; one with operands is copied for each place where it is put in for a formal.
func (s *solver) inline(n *node, inPlace bool) {
	if n.kind != FragmentUse && len(n.operands) == 0 {
		s.stack = append(s.stack, n)
		return
	}
	if !s.descend() {
		return
	}
	base := len(s.stack)
	inPlace = inPlace && !n.shared
	if n.kind == FragmentUse {
		s.inlineUse(n, inPlace)
	} else {
		s.inlineOperands(n, inPlace)
	}
	if len(s.stack)-base > MaxAlternatives {
		s.tooManyAlternatives(n)
	}
	s.depth--
}

func (s *solver) tooManyAlternatives(n *node) {
	s.fail(OverLimit, n, "this stands for more than the limit of %d alternatives", MaxAlternatives)
}

func (s *solver) inlineOperands(n *node, inPlace bool) {
	base, firstBound, combinations := len(s.stack), len(s.bounds), 1
	for _, operand := range n.operands {
		start := len(s.stack)
		s.bounds = append(s.bounds, start)
		s.inline(operand, inPlace)
		combinations *= len(s.stack) - start
		if combinations > MaxAlternatives {
			s.tooManyAlternatives(n)
		}
		if combinations == 0 || !s.ok() {
			s.stack, s.bounds = s.stack[:base], s.bounds[:firstBound]
			return
		}
	}
	if combinations == 1 {
		if !inPlace {
			n = s.copyNode(n)
		}
		copy(n.operands, s.stack[base:])
		s.stack, s.bounds = append(s.stack[:base], n), s.bounds[:firstBound]
		return
	}
	end := len(s.stack)
	bounds := append(s.bounds, end)[firstBound:]
	for k := 0; k < combinations && s.ok(); k++ {
		c := s.copyNode(n)
		for i, rest := len(c.operands)-1, k; i >= 0; i-- { // the leftmost operand varies slowest
			choices := bounds[i+1] - bounds[i]
			c.operands[i], rest = s.stack[bounds[i]+rest%choices], rest/choices
		}
		s.stack = append(s.stack, c)
	}
	s.stack, s.bounds = slices.Delete(s.stack, base, end), s.bounds[:firstBound]
}

// An instance is one use of a fragment with the arguments for its formals.
type instance struct {
	fragment  *fragment
	use       *node
	arguments []*node
	// alone says that no other alternative and no other visit will see the arguments.
	alone bool
}

func (s *solver) inlineUse(use *node, inPlace bool) {
	f := s.library.at(use.sym.Index)
	switch {
	case f.broken:
		s.blockOn(f.record)
		return
	case len(use.operands) != len(f.formals):
		s.fail(OperandCount, use, "the fragment %s takes %s, not %d", use.label(), prose.Count(len(f.formals), "operand"), len(use.operands)).
			declaredBy(f.record)
		return
	case f.predicate.TwoGISelCodes:
		s.fail(Malformed, nil, "%s cannot have both GISelPredicateCode and GISelLeafPredicateCode", use.label()).span = f.record.Head()
		return
	}
	in := instance{fragment: f, use: use, arguments: use.operands, alone: inPlace && len(f.trees) == 1}
	if f.predicate.UsesOperands { // its alternatives must not share the operands with other uses
		in.arguments = s.arena.operands.Take(len(use.operands))
		for i, argument := range use.operands {
			in.arguments[i] = s.clone(argument)
		}
	}
	for _, body := range f.trees {
		root := s.instantiate(body, &in)
		if !s.ok() {
			return
		}
		if f.predicate.Tests() {
			s.addCall(root, f)
		}
		s.inheritCalls(root, use.calls)
		root.name = use.name
		for i := range min(len(root.types), len(use.types)) {
			if !narrowsNothing(root.types[i], use.types[i]) {
				s.narrow(variable{root, i}, use.types[i], cause{reason: FragmentRoot, at: use, record: f.record, from: variable{use, i}})
			}
		}
		s.inline(root, true)
	}
}

func (s *solver) inheritCalls(n *node, calls *call) {
	if calls != nil {
		s.inheritCalls(n, calls.inner)
		s.addCall(n, calls.fragment)
	}
}

// instantiate copies a fragment's body. A formal below the root is replaced by its argument, and
// whatever was known of the formal itself is lost.
func (s *solver) instantiate(body *node, in *instance) *node {
	c := s.copyNode(body)
	c.use = in.use
	for i, operand := range body.operands {
		switch {
		case !s.ok():
			c.operands[i] = operand
		case operand.isFormal() && len(in.arguments) > 0:
			c.operands[i] = s.argumentFor(operand, in)
		default:
			c.operands[i] = s.instantiate(operand, in)
		}
	}
	return c
}

func (s *solver) argumentFor(formal *node, in *instance) *node {
	i := slices.Index(in.fragment.formals, formal.name)
	if i < 0 {
		s.fail(Malformed, formal, "this %s is none of the operands of %s", formal.label(), in.fragment.record.Name())
		return formal
	}
	argument := in.arguments[i]
	argument.shared = argument.shared || argument.placed || !in.alone
	argument.placed = true
	return argument
}

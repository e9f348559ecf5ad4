package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// An inliner replaces each use of a fragment by copies of the fragment's alternatives.
type inliner struct {
	*workspace
	solver *solver
	stack  []*node // alternatives under construction
	bounds []int   // where those of each operand start on the stack
}

// inlineAll appends the alternatives that the trees stand for once their fragments are inlined.
// If inPlace, it may take the trees apart.
func (in *inliner) inlineAll(alternatives, trees []*node, inPlace bool) []*node {
	in.stack, in.bounds = in.stack[:0], in.bounds[:0]
	for _, tree := range trees {
		in.inline(tree, inPlace)
	}
	if in.ok() {
		alternatives = append(alternatives, in.stack...)
	}
	return alternatives
}

// inline pushes the alternatives of a tree on the stack.
//
// Which nodes the alternatives share decides how types flow between them. A node without operands is
// never copied; one with operands is copied for each place where it is put in for a formal.
func (in *inliner) inline(n *node, inPlace bool) {
	if n.kind != FragmentUse && len(n.operands) == 0 {
		in.stack = append(in.stack, n)
		return
	}
	if !in.descend() {
		return
	}
	base := len(in.stack)
	inPlace = inPlace && !n.shared
	if n.kind == FragmentUse {
		in.inlineUse(n, inPlace)
	} else {
		in.inlineOperands(n, inPlace)
	}
	if len(in.stack)-base > MaxAlternatives {
		in.tooManyAlternatives(n)
	}
	in.depth--
}

func (in *inliner) tooManyAlternatives(n *node) {
	in.fail(OverLimit, n, "this stands for more than the limit of %d alternatives", MaxAlternatives)
}

func (in *inliner) inlineOperands(n *node, inPlace bool) {
	base, firstBound, combinations := len(in.stack), len(in.bounds), 1
	for _, operand := range n.operands {
		start := len(in.stack)
		in.bounds = append(in.bounds, start)
		in.inline(operand, inPlace)
		combinations *= len(in.stack) - start
		if combinations > MaxAlternatives {
			in.tooManyAlternatives(n)
		}
		if combinations == 0 || !in.ok() {
			in.stack, in.bounds = in.stack[:base], in.bounds[:firstBound]
			return
		}
	}
	if combinations == 1 {
		if !inPlace {
			n = in.copyNode(n)
		}
		copy(n.operands, in.stack[base:])
		in.stack, in.bounds = append(in.stack[:base], n), in.bounds[:firstBound]
		return
	}
	end := len(in.stack)
	bounds := append(in.bounds, end)[firstBound:]
	for k := 0; k < combinations && in.ok(); k++ {
		c := in.copyNode(n)
		for i, rest := len(c.operands)-1, k; i >= 0; i-- { // the leftmost operand varies slowest
			choices := bounds[i+1] - bounds[i]
			c.operands[i], rest = in.stack[bounds[i]+rest%choices], rest/choices
		}
		in.stack = append(in.stack, c)
	}
	in.stack, in.bounds = slices.Delete(in.stack, base, end), in.bounds[:firstBound]
}

// An instance is one use of a fragment with the arguments for its formals.
type instance struct {
	fragment  *fragment
	use       *node
	arguments []*node
	// alone says that no other alternative and no other visit will see the arguments.
	alone bool
}

func (in *inliner) inlineUse(use *node, inPlace bool) {
	f := in.library.at(use.sym.Index)
	switch {
	case f.broken:
		in.blockOn(f.record)
		return
	case len(use.operands) != len(f.formals):
		in.fail(OperandCount, use, "the fragment %s takes %s, not %d", use.label(), prose.Count(len(f.formals), "operand"), len(use.operands)).
			declaredBy(f.record)
		return
	case f.predicate.TwoGISelCodes:
		in.fail(Malformed, nil, "%s cannot have both GISelPredicateCode and GISelLeafPredicateCode", use.label()).Span = f.record.Head()
		return
	}
	inst := instance{fragment: f, use: use, arguments: use.operands, alone: inPlace && len(f.trees) == 1}
	if f.predicate.UsesOperands { // its alternatives must not share the operands with other uses
		inst.arguments = in.arena.operands.Take(len(use.operands))
		for i, argument := range use.operands {
			inst.arguments[i] = in.clone(argument)
		}
	}
	for _, body := range f.trees {
		root := in.instantiate(body, &inst)
		if !in.ok() {
			return
		}
		if f.predicate.Tests() {
			in.addCall(root, f)
		}
		in.inheritCalls(root, use.calls)
		root.name = use.name
		for i := range min(len(root.types), len(use.types)) {
			if !narrowsNothing(root.types[i], use.types[i]) {
				in.solver.narrow(variable{root, i}, use.types[i], cause{reason: FragmentRoot, at: use, record: f.record, from: variable{use, i}})
			}
		}
		in.inline(root, true)
	}
}

func (in *inliner) inheritCalls(n *node, calls *call) {
	if calls != nil {
		in.inheritCalls(n, calls.inner)
		in.addCall(n, calls.fragment)
	}
}

// instantiate copies a fragment's body. A formal below the root is replaced by its argument, and
// whatever was known of the formal itself is lost.
func (in *inliner) instantiate(body *node, inst *instance) *node {
	c := in.copyNode(body)
	c.use = inst.use
	for i, operand := range body.operands {
		switch {
		case !in.ok():
			c.operands[i] = operand
		case operand.isFormal() && len(inst.arguments) > 0:
			c.operands[i] = in.argumentFor(operand, inst)
		default:
			c.operands[i] = in.instantiate(operand, inst)
		}
	}
	return c
}

func (in *inliner) argumentFor(formal *node, inst *instance) *node {
	i := slices.Index(inst.fragment.formals, formal.name)
	if i < 0 {
		in.fail(Malformed, formal, "this %s is none of the operands of %s", formal.label(), inst.fragment.record.Name())
		return formal
	}
	argument := inst.arguments[i]
	argument.shared = argument.shared || argument.placed || !inst.alone
	argument.placed = true
	return argument
}

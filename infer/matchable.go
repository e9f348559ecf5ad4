package infer

import (
	"math/bits"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
)

// checkMatchable reports what would stop llvm-tblgen from writing a matcher for a typed source.
func (v *validator) checkMatchable(source *node, modes types.Modes) {
	mixed := false
	v.walkMatched(source, func(n *node, repeats bool) {
		if !repeats {
			mixed = mixed || hasMixedTypes(n)
			v.checkMatchedNode(n)
		}
	})
	if v.ok() {
		v.inferAgain(source, modes)
	}
	if mixed {
		v.inferVariants(source, source, modes)
	}
}

// walkMatched visits in pre-order the nodes that a matcher tests. It is told of those that repeat a
// name, which are only compared with the first.
func (v *validator) walkMatched(root *node, visit func(n *node, repeats bool)) {
	clear(v.matched)
	v.walkMatchedTree(root, visit)
}

func (v *validator) walkMatchedTree(n *node, visit func(n *node, repeats bool)) {
	repeats := n.name != "" && v.matched[n.group]
	if n.name != "" {
		v.matched[n.group] = true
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
		v.walkMatchedTree(operand, visit)
	}
}

// isMask reports whether a matcher tests an and or an or together with its literal.
func isMask(n *node) bool {
	if n.kind != Operation || n.sym.Role != target.MaskOperator || len(n.operands) != 2 || n.calls != nil {
		return false
	}
	mask := n.operands[1]
	return mask.kind == Literal && mask.calls == nil && isMaskValue(mask.value)
}

// IsMask reports whether the selector tests an and or an or together with its literal. It then also takes
// a constant that differs from the literal in bits that are known not to matter.
func (n *Node) IsMask() bool {
	if n.Kind != Operation || n.role() != target.MaskOperator || len(n.Operands) != 2 || n.Predicates != nil {
		return false
	}
	mask := n.Operands[1]
	return mask.Kind == Literal && mask.Predicates == nil && isMaskValue(mask.Value)
}

func isMaskValue(value int64) bool { return bits.OnesCount32(uint32(value)) != 1 }

func (v *validator) checkMatchedNode(n *node) {
	const matchable = target.IsValueType | target.IsRegisterClass | target.IsClassByMode | target.IsRegisterOperand |
		target.IsPointerClass | target.IsSubRegIndex | target.IsRegister | target.IsCondCode
	switch {
	case n.kind == Instruction || n.kind == Transform:
		v.fail(Malformed, n, "%s belongs in a result, and cannot be matched", n.label())
	case n.kind != Leaf && n.sym != nil && n.sym.Properties&(target.Commutative|target.Associative) != 0 && len(n.operands) < 2:
		v.fail(OperandCount, n, "%s is commutative or associative, so it needs two operands", n.label()).declaredBy(n.sym.Record)
	case len(n.operands) > 2 && n.sym.Properties&target.Associative != 0 && len(terms(n, n.sym)) == 3:
		v.fail(OperandCount, n, "%s is associative, so a nest of it is regrouped in pairs, but it has %d operands", n.label(), len(n.operands)).
			declaredBy(n.sym.Record)
	case n.is(target.IsComplex) && n.sym.Width < 0:
		v.fail(Malformed, n, "the ComplexPattern %s yields a negative number of operands", n.label()).declaredBy(n.sym.Record)
	case n.kind == Leaf && n.name == "" && n.is(target.IsValueType) && n.is(target.IsModeSelect) && v.t.Release.NamesPlainTypes:
		v.fail(Malformed, n, "%s depends on the mode, so it cannot be a type operand; write a pattern for each of its types", n.label()).
			declaredBy(n.sym.Record)
	case n.kind != Leaf || n.is(matchable) || n.sym.Role == target.SrcValue || n.sym.Role == target.ConstantVector:
	case !n.is(target.IsComplex):
		v.fail(Malformed, n, "%s cannot be matched: a leaf of a source must be a register class, a type, a fragment or a ComplexPattern", n.label()).
			declaredBy(n.sym.Record)
	case n.name == "":
		v.fail(Malformed, n, "the ComplexPattern %s needs a name", n.label())
	}
	for c := n.calls; c != nil; c = c.inner {
		if f := c.fragment; f.unusable != "" {
			v.fail(Malformed, nil, "the predicate of %s cannot be used: %s", f.record.Name(), f.unusable).Span = f.record.Head()
		}
	}
}

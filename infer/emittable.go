package infer

import "github.com/tdinfer/tdinfer/infer/target"

// checkEmittable reports the nodes of a result for which no code can be written.
func (v *validator) checkEmittable(n *node) {
	const emittable = target.IsRegister | target.IsRegisterClass | target.IsSubRegIndex
	switch {
	case width(n) < 1:
		v.fail(Malformed, n, "the ComplexPattern %s yields no operand to emit", n.label()).declaredBy(n.sym.Record)
	case n.name != "":
	case n.kind == Literal:
		if v.t.Release.SizesResultLiterals {
			v.checkLiteralSize(n)
		}
	case n.kind == Instruction || n.kind == Transform:
		for _, operand := range n.operands {
			v.checkEmittable(operand)
		}
	case n.is(target.IsRegisterByMode):
		v.fail(Malformed, n, "%s is a RegisterByHwMode, which a pattern cannot emit; write a pattern for each of its registers", n.label()).
			declaredBy(n.sym.Record)
	case n.kind == Leaf && (n.is(emittable) || n.sym.Role == target.NoRegister):
	case n.kind == Leaf && n.is(target.IsRegisterOperand) && v.t.Traits(v.t.ClassBehind(n.sym.Record)).Any(target.IsRegisterClass):
	default:
		v.fail(Malformed, n, "%s cannot be emitted without a name that the source binds", n.label())
	}
}

func (v *validator) checkLiteralSize(n *node) {
	for _, each := range v.accepted {
		for mode := range each.modes.All() {
			if vt := v.t.Types.Entries(n.types[0]).In(mode).Min(); !v.t.HasFixedSize(vt) {
				v.fail(Malformed, n, "%s cannot emit a literal of the type %s, which has no fixed size", v.t.Release, v.t.Types.Info(vt).Name)
			}
		}
	}
}

package records

import (
	"cmp"
	"math"
	"math/bits"
)

func (x *evaluator) arithmetic(f *form, left, right Value) Value {
	a, knownA := AsInt(left)
	b, knownB := AsInt(right)
	if !knownA || !knownB {
		return x.undecidedLogic(f.op, left, right)
	}
	switch f.op {
	case opAdd:
		return Int(a + b)
	case opSub:
		return Int(a - b)
	case opMul:
		return Int(a * b)
	case opAnd:
		return Int(a & b)
	case opOr:
		return Int(a | b)
	case opXor:
		return Int(a ^ b)
	case opDiv:
		if b == 0 || a == math.MinInt64 && b == -1 {
			x.fail(f.node, "cannot divide %d by %d", a, b)
		}
		return Int(a / b)
	}
	b &= 63
	if Int(b) != x.convert(right, intType) {
		x.noteConstruct(WideShift, f.node)
	}
	switch f.op {
	case opShl:
		return Int(a << b)
	case opSra:
		return Int(a >> b)
	}
	return Int(uint64(a) >> b)
}

// undecidedLogic applies !and or !or before the right operand is known, where the dialect allows.
func (x *evaluator) undecidedLogic(op opcode, left, right Value) Value {
	result, flags := shortCircuit(op, left), traitsOf(right).flags
	mayYetFail := flags&canFail != 0 && flags&(hasUnknown|hasLookup) != 0
	if result == nil || x.follows(StrictLogic) || mayYetFail && x.follows(EagerLogic) {
		return nil
	}
	return result
}

// shortCircuit returns the result of !and or !or if the left operand alone decides it.
func shortCircuit(op opcode, left Value) Value {
	if n, known := AsInt(left); known && (n == 0 && op == opAnd || n == -1 && op == opOr) {
		return Int(n)
	}
	return nil
}

func (x *evaluator) unaryArithmetic(f *form, operand Value) Value {
	n, known := AsInt(operand)
	switch {
	case !known:
		return nil
	case f.op == opNot:
		return boolToInt(n == 0)
	case n <= 0:
		x.fail(f.node, "!logtwo needs a positive number, not %d", n)
	}
	return Int(bits.Len64(uint64(n)) - 1)
}

// orderOf compares two strings or two numbers, and reports whether they are such a pair.
func orderOf(left, right Value) (order int, ordered bool) {
	if a, ok := left.(*String); ok {
		b, ok := right.(*String)
		if !ok {
			return 0, false
		}
		return cmp.Compare(a.Text, b.Text), true
	}
	m, knownLeft := AsInt(left)
	n, knownRight := AsInt(right)
	return cmp.Compare(m, n), knownLeft && knownRight
}

// compare returns a Bit, or nil if the two cannot be compared.
func compare(op opcode, left, right Value) Value {
	if a, ok := left.(*Record); ok {
		b, ok := right.(*Record)
		if !ok || op != opEq && op != opNe {
			return nil
		}
		return Bit((a == b) == (op == opEq))
	}
	order, ordered := orderOf(left, right)
	if !ordered {
		return nil
	}
	return Bit(acceptedOrders[op][order+1])
}

// acceptedOrders says whether a comparison holds if its left operand is less, equal or greater.
var acceptedOrders = [...][3]bool{
	opEq: {false, true, false}, opNe: {true, false, true},
	opLt: {true, false, false}, opLe: {true, true, false},
	opGt: {false, false, true}, opGe: {false, true, true},
}

// choose applies !if and !cond. Only !cond converts its result.
func (x *evaluator) choose(f *form, args []Value) Value {
	for i := 0; i < len(args); i += 2 {
		n, known := AsInt(args[i])
		switch {
		case !known:
			return nil
		case f.op == opIf:
			return args[1+boolToInt(n == 0)]
		case n != 0:
			return x.convert(args[i+1], f.typ)
		}
	}
	x.fail(f.node, "no condition of this !cond is true")
	return nil
}

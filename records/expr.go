package records

import "github.com/tdinfer/tdinfer/tdparse"

// flags say what a value or any of its parts depends on. A constant has none.
type flags uint8

const (
	stuck        flags = 1 << iota // is not a constant
	hasVariable                    // a template argument or a loop variable
	hasLocal                       // a variable of !foreach, !filter, !sort or !foldl
	hasField                       // a field of the record being built
	hasLookup                      // a record looked up by name, which may appear later
	canFail                        // an operator that some operands make an error
	mentionsName                   // a multiclass's NAME
	hasEmptyHead                   // a droppable !head of an empty list, which is an error unless its arm is dropped at once

	hasUnknown = hasVariable | hasLocal | hasField
)

// traits summarise a value, so that evaluation skips what cannot change and limits are cheap to check.
type traits struct {
	flags flags
	depth uint16
	size  uint32
}

func traitsOf(v Value) traits {
	switch v := v.(type) {
	case *expr:
		return v.traits
	case *Dag:
		return v.traits
	case *List:
		return v.traits
	case *Bits:
		return v.traits
	case *bitOf:
		return v.traits
	case *variable:
		return traits{flags: v.flags}
	case *fieldRef:
		return traits{flags: stuck | hasField}
	}
	return traits{}
}

func isConstant(v Value) bool { return traitsOf(v).flags == 0 }

// combine returns the traits of a new value made of a first part and others.
func (x *evaluator) combine(t traits, parts []Value) traits {
	size := int(t.size) + len(parts)
	for _, part := range parts {
		p := traitsOf(part)
		t.flags |= p.flags
		t.depth = max(t.depth, p.depth)
		size += int(p.size)
	}
	t.depth++
	x.requireAtMost(int(t.depth), MaxValueDepth, "a value is nested more than %d deep")
	x.requireAtMost(size, MaxValueSize, "a value has more than %d elements")
	t.size = uint32(size)
	x.spend(4 + len(parts))
	return t
}

// A variable carries its own binding, so that reading it needs no environment.
type variable struct {
	name  string // as printed: `C:x` for a class, `M::x` for a multiclass
	typ   *valueType
	flags flags
	binding
}

type binding struct {
	bound Value // nil while the variable stands for itself
	ready bool  // false if bound is nil, or holds a look-up to try again at each use
}

// A fieldRef reads a field of whichever record is being finished.
type fieldRef struct {
	name *symbol
	typ  *valueType
	node tdparse.Node
	last slotCache
}

// An expr is an operator that could not be applied yet.
type expr struct {
	*form
	args []Value
	traits

	// An expression passed as an argument or named by defvar is reached many times
	// in one evaluation, so it remembers its last result.
	shared   bool
	memoLate bool
	stamp    uint64
	memo     Value
}

// A form is the part of an expression that substitution leaves alone.
type form struct {
	typ  *valueType
	node tdparse.Node
	op   opcode

	droppable bool        // opHead: in an arm that may be dropped, so an empty list is no error yet
	closed    bool        // with locals: no enclosing operator has any
	tested    *valueType  // opIsA, opExists
	field     *symbol     // opSelect
	last      slotCache   // opSelect
	class     *Class      // opInstantiate
	params    []int       // opInstantiate: the parameter of each argument, or nil if in order
	locals    []*variable // opForeach, opFilter, opSort, opFoldl
	failure   *failure    // opFailed
}

// newExpr returns an unapplied expression. It copies args, so that callers can keep theirs on the stack.
func (x *evaluator) newExpr(f *form, args []Value) *expr {
	e := newPassing(x, &x.temporary.exprs)
	e.form, e.args = f, x.newValues(len(args))
	copy(e.args, args)
	e.traits = x.combine(traits{flags: stuck | signatures[f.op].flags}, args)
	e.size = 0
	if f.closed {
		e.flags &^= hasLocal
	}
	if f.op == opCast && f.typ.kind == recordKind {
		e.flags |= hasLookup | canFail
	}
	if f.droppable && size(opEmpty, args[0]) == Int(1) {
		e.flags |= hasEmptyHead
	} else if e.flags&hasEmptyHead != 0 && !f.op.dropsOperands() {
		x.rejectEmptyHead(e)
	}
	return e
}

// share marks a value that is about to be used in several places.
func share(v Value) {
	if e, ok := v.(*expr); ok {
		e.shared = true
	} else if items, ok := itemsOf(v); ok && !isConstant(v) {
		for _, item := range items {
			if e, ok := item.(*expr); ok {
				e.shared = true
			}
		}
	}
}

package records

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A param is a template parameter of a class or multiclass.
type param struct {
	variable
	symbol       *symbol
	declared     source.Span
	defaultValue Value // the default, or nil
}

// A classCall is `C<args>` as a parent.
type classCall struct {
	node   *tdparse.ClassRef
	class  *Class
	args   []Value
	params []int // the parameter of each argument, or nil if in order
}

// bindParams binds evaluated arguments, and the defaults of the other parameters.
func (x *evaluator) bindParams(params []*param, order []int, args []Value) {
	x.spend(len(params))
	for i, p := range params {
		given := i
		if order != nil {
			given = slices.Index(order, i)
		}
		if given >= 0 && given < len(args) {
			x.bind(&p.variable, args[given])
		} else {
			x.bind(&p.variable, x.evalIfUsed(p.defaultValue))
		}
	}
}

// evalIfUsed evaluates an argument now, but puts off its error until something reads it.
func (x *evaluator) evalIfUsed(v Value) Value {
	if traitsOf(v).flags&canFail == 0 {
		return x.eval(v)
	}
	result := v
	if f := x.try(func() { result = x.eval(v) }); f != nil {
		return x.newExpr(&form{op: opFailed, typ: typeOf(v), node: x.statement, failure: f}, nil)
	}
	return result
}

// An instance is a C<args> record, kept so that equal arguments give the same record.
type instance struct {
	class  *Class
	params []int
	args   []Value
	record *Record
	origin origin
}

func (x *evaluator) instantiate(f *form, args []Value) Value {
	hash := mix(0, uint64(f.class.id))
	for _, arg := range args {
		t := traitsOf(arg)
		if t.flags&hasUnknown != 0 {
			return nil
		}
		x.spend(1 + int(t.size))
		hash = mix(hash, x.hash(arg))
	}
	x.use(uint32(hash))
	if known := x.instances.find(uint32(hash), func(known *instance) bool {
		return known.class == f.class && slices.Equal(known.params, f.params) && slices.EqualFunc(known.args, args, equal) &&
			x.ancestryIDs[known.record.id] != 0 // or a preview has hidden it
	}); known != nil {
		return known.record
	}
	if x.rereading {
		return nil
	}

	made := newPassing(x, &x.temporary.instances)
	*made = instance{class: f.class, params: f.params, args: x.valueSlab.Take(len(args)), origin: origin{node: f.node}}
	made.record = x.newRecord(&made.origin)
	copy(made.args, args)
	made.record.number = x.takeNumber()
	late, visible := x.late, x.visible
	frame := x.openFrame()
	x.visible, x.visibleEarly = visible, visible
	x.bind(f.class.ownName, nil)
	x.bindParams(f.class.params, f.params, made.args)
	b := x.startBuilder(f.class.current())
	b.ancestry = x.addParent(x.empty.ancestry, f.class)
	x.resolveFields(b, made.record, visible)
	x.releaseBuilder()
	x.closeFrame(frame)
	x.late = late // the record is made once, so the stage has no say in later uses

	x.register(made.record)
	x.noteDefined(uint32(hash))
	x.instances.add(uint32(hash), made)
	return made.record
}

// hash gives equal values the same number.
func (x *evaluator) hash(v Value) uint64 {
	var hash uint64
	var parts []Value
	switch v := v.(type) {
	case *Record:
		return uint64(v.id) + 1<<40
	case Int:
		return uint64(v) + 1<<41
	case Bit:
		return uint64(boolToInt(bool(v))) + 1<<42
	case *String:
		x.spend(len(v.Text) / 32)
		return uint64(hashText(v.Text))
	case *Bits:
		hash, parts = v.word+1<<43, v.elems
	case *List:
		hash, parts = 1<<44, v.Items
	case *Dag:
		hash, parts = x.hash(v.Operator), v.Args
	}
	for _, part := range parts {
		hash = mix(hash, x.hash(part))
	}
	return hash
}

// equal compares values without their spans.
func equal(left, right Value) bool {
	if left == right {
		return true
	}
	switch a := left.(type) {
	case *String:
		b, ok := right.(*String)
		return ok && *a == *b
	case *Bits:
		b, ok := right.(*Bits)
		return ok && a.width == b.width && a.word == b.word && slices.EqualFunc(a.elems, b.elems, equal)
	case *List:
		b, ok := right.(*List)
		return ok && slices.EqualFunc(a.Items, b.Items, equal) && a.elem.equals(b.elem)
	case *Dag:
		b, ok := right.(*Dag)
		return ok && equal(a.Operator, b.Operator) && a.Name() == b.Name() && slices.EqualFunc(a.Args, b.Args, equal) &&
			slices.EqualFunc(a.syntax.Args, b.syntax.Args, func(p, q tdparse.DagArg) bool { return p.Name == q.Name })
	case *expr, *bitOf:
		return !isConstant(right) && Format(left) == Format(right)
	}
	return false
}

package records

import (
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
)

// An evaluator reduces values under the current bindings and stage.
type evaluator struct {
	*registry
	stage

	bindings   []savedBinding
	builders   []*builder // one for each level of nesting, reused
	nesting    int        // builders in use
	depth      int        // see maxEvaluationDepth
	clock      uint64     // source of stamps
	late       uint64     // counts reads whose answer depends on the stage
	temporary  temporarySlabs
	recent     recentValues
	bits       bitsCache
	lastRegexp *compiledRegexp
	indexLists [64]*List // !range(n)

	guessDialect func() Dialect

	ctx        context.Context
	statement  tdparse.Node // where to report a limit
	untilCheck int          // work left before the next look at the context and at MaxWork
}

// A stage says how much is known. Early, only variables are; when a record is
// finished, its fields are too, and look-ups by name have to be decided.
type stage struct {
	building *builder // the record being finished, or nil
	final    bool     // a name that is not found now never will be
	argument bool     // the value is a multiclass's argument, so its look-ups are left to the records that use it
	live     flags    // values without any of these cannot change

	// A top-level defm registers its records only after expanding all of them, so
	// early evaluation must not see the records from visibleEarly on.
	visible, visibleEarly int32

	scope uint64 // stamps results that hold while the bindings do
	pass  uint64 // stamps results that hold only in this stage
}

type savedBinding struct {
	variable *variable
	binding
}

func (x *evaluator) newStamp() uint64 {
	x.clock++
	return x.clock
}

// enterEarly switches to the early stage and returns the stage to restore.
func (x *evaluator) enterEarly() stage {
	saved := x.stage
	x.beEarly()
	return saved
}

func (x *evaluator) beEarly() {
	x.building, x.final, x.live = nil, false, hasVariable|hasLocal|hasLookup
	x.visible, x.pass = x.visibleEarly, x.newStamp()
}

func (x *evaluator) evalEarly(v Value) Value {
	saved := x.enterEarly()
	v = x.eval(v)
	x.stage = saved
	return v
}

// evalFinal evaluates a value that is needed now, outside any record.
func (x *evaluator) evalFinal(v Value) Value {
	v = x.eval(v)
	if isConstant(v) {
		return v
	}
	saved := x.enterEarly()
	x.final = true
	v = x.eval(v)
	x.stage = saved
	return v
}

// A frame undoes the bindings made since it was opened.
type frame struct {
	stage    stage
	bindings int
}

// openFrame starts a new set of bindings, in the early stage.
func (x *evaluator) openFrame() frame {
	f := frame{stage: x.stage, bindings: len(x.bindings)}
	x.beEarly()
	x.scope = x.newStamp()
	return f
}

func (x *evaluator) closeFrame(f frame) {
	x.unbind(f.bindings)
	x.stage = f.stage
}

func (x *evaluator) bind(v *variable, to Value) {
	x.bindings = append(x.bindings, savedBinding{v, v.binding})
	v.set(to)
}

func (v *variable) set(to Value) {
	flags := traitsOf(to).flags
	v.bound, v.ready = to, to != nil && flags&(hasLookup|hasUnknown) != hasLookup
	if flags != 0 {
		share(to)
	}
}

func (x *evaluator) unbind(keep int) {
	for i := len(x.bindings) - 1; i >= keep; i-- {
		saved := &x.bindings[i]
		saved.variable.binding = saved.binding
	}
	x.bindings = x.bindings[:keep]
}

// eval reduces v as far as it can. It returns v itself if nothing changes.
func (x *evaluator) eval(v Value) Value {
	switch n := v.(type) {
	case *variable:
		if n.ready {
			return n.bound
		}
		if n.bound != nil {
			return x.eval(n.bound)
		}
	case *expr:
		if n.flags&x.live == 0 {
			break
		}
		if n.shared && n.flags&hasLocal == 0 {
			return x.reduceShared(n)
		}
		return x.reduce(n)
	case *fieldRef:
		if x.building != nil {
			return x.readField(n)
		}
	case *Dag:
		if n.flags&x.live != 0 {
			return x.evalDag(n)
		}
	case *List:
		if n.flags&x.live != 0 {
			return x.evalList(n)
		}
	case *Bits:
		if n.flags&x.live != 0 {
			return x.evalBits(n)
		}
	case *bitOf:
		if of := x.eval(n.of); of != n.of {
			return bitAt(of, n.index)
		}
	}
	return v
}

// evalEach returns the evaluated values, or nil if none changes.
func (x *evaluator) evalEach(values []Value) []Value {
	x.spend(len(values))
	for i, v := range values {
		if result := x.eval(v); result != v {
			results := x.newValues(len(values))
			copy(results, values[:i])
			results[i] = result
			for i++; i < len(values); i++ {
				results[i] = x.eval(values[i])
			}
			return results
		}
	}
	return nil
}

func (x *evaluator) evalList(list *List) Value {
	x.spend(len(list.Items))
	var room [16]Value
	items := slices.Grow(room[:0], len(list.Items))
	for _, item := range list.Items {
		items = append(items, x.operand(item))
	}
	if slices.Equal(items, list.Items) {
		return list
	}
	return x.computedList(list.elem, items, list.syntax)
}

func (x *evaluator) evalDag(d *Dag) Value {
	args, operator := x.evalEach(d.Args), x.eval(d.Operator)
	if args == nil {
		if operator == d.Operator {
			return d
		}
		args = d.Args
	}
	return x.newDag(d.syntax, operator, args)
}

func (x *evaluator) reduceShared(e *expr) Value {
	if e.stamp == x.scope || e.stamp == x.pass {
		if e.memoLate {
			x.late++
		}
		return e.memo
	}
	late := x.late
	result := x.reduce(e)
	e.memo, e.memoLate, e.stamp = result, x.late != late, x.scope
	if e.memoLate || !isConstant(result) {
		e.stamp = x.pass
		share(result)
	}
	return result
}

// reduce evaluates the operands that e needs and applies its operator.
func (x *evaluator) reduce(e *expr) Value {
	x.spend(1)
	switch e.op {
	case opSelect:
		of := x.operand(e.args[0])
		if result := x.selectField(e.form, of); result != nil {
			return result
		}
		return x.keep(e, []Value{of})
	case opIf:
		return x.reduceIf(e)
	case opCond:
		return x.reduceCond(e)
	case opForeach, opFilter, opSort, opFoldl:
		return x.reduceLoop(e)
	case opInstantiate:
		if x.visible != x.visibleEarly && e.flags&(hasField|hasLocal) == 0 {
			return x.evalEarly(e)
		}
	case opAnd, opOr:
		return x.reduceLogic(e)
	}
	// Nearly all operators have one or two operands, and are the better for a small frame.
	var room [2]Value
	args := room[:]
	switch len(e.args) {
	case 1:
		args, args[0] = args[:1], x.operand(e.args[0])
	case 2:
		args[0], args[1] = x.operand(e.args[0]), x.operand(e.args[1])
	default:
		return x.reduceMany(e)
	}
	return x.applyOrKeep(e, args)
}

func (x *evaluator) reduceLogic(e *expr) Value {
	late := x.late
	left, right := x.eval(e.args[0]), e.args[1]
	result := shortCircuit(e.op, left)
	switch {
	case result == nil || x.follows(StrictLogic):
		return x.applyOrKeep(e, []Value{left, x.eval(right)})
	case traitsOf(right).flags&canFail != 0 && x.follows(EagerLogic):
		x.evalEagerArm(right, x.late != late)
	case x.late != late:
		x.evalLazyArm(right)
	}
	return result
}

func (x *evaluator) reduceMany(e *expr) Value {
	var room [8]Value
	args := room[:0]
	for _, arg := range e.args {
		args = append(args, x.operand(arg))
	}
	return x.applyOrKeep(e, args)
}

// operand is eval, with the commonest case inline.
func (x *evaluator) operand(v Value) Value {
	if n, ok := v.(*variable); ok && n.ready {
		return n.bound
	}
	return x.eval(v)
}

func (x *evaluator) applyOrKeep(e *expr, args []Value) Value {
	if result := x.apply(e.form, args); result != nil {
		return result
	}
	return x.keep(e, args)
}

// keep returns e with new operands.
func (x *evaluator) keep(e *expr, args []Value) Value {
	for i, arg := range args {
		if arg != e.args[i] {
			return x.newExpr(e.form, args)
		}
	}
	return e
}

func (x *evaluator) reduceIf(e *expr) Value {
	late := x.late
	condition := x.eval(e.args[0])
	n, known := AsInt(condition)
	if !known {
		return x.keep(e, []Value{condition, x.eval(e.args[1]), x.eval(e.args[2])})
	}
	taken, other := e.args[1], e.args[2]
	if n == 0 {
		taken, other = other, taken
	}
	if x.late != late {
		x.evalLazyArm(other)
	}
	return x.eval(taken)
}

// evalLazyArm finds the errors of an arm that a late condition, such as one that reads a field, skips.
// That condition is undecided early on, when llvm-tblgen reduces every arm.
func (x *evaluator) evalLazyArm(arm Value) {
	if traitsOf(arm).flags&(canFail|hasVariable|hasLocal) == canFail|hasVariable {
		x.rejectEmptyHead(x.evalEarly(arm))
	}
}

// evalEagerArm finds the errors of an arm that is not taken, but is evaluated in the stage that decides so.
func (x *evaluator) evalEagerArm(arm Value, decidedLate bool) {
	switch {
	case traitsOf(arm).flags&canFail == 0:
	case decidedLate:
		x.evalLazyArm(arm)
		x.eval(arm)
	default:
		x.evalEarly(arm)
	}
}

func (x *evaluator) reduceCond(e *expr) Value {
	late := x.late
	for i := 0; i < len(e.args); i += 2 {
		n, known := AsInt(x.eval(e.args[i]))
		if !known {
			break
		}
		if n == 0 {
			continue
		}
		decidedLate := x.late != late
		for j, arg := range e.args {
			if j > i+1 || j < i && j%2 == 1 {
				x.evalEagerArm(arg, decidedLate)
			}
		}
		if result := x.convert(x.eval(e.args[i+1]), e.typ); result != nil {
			return result
		}
		break
	}
	args := x.evalEach(e.args)
	if args == nil {
		args = e.args
	}
	return x.applyOrKeep(e, args)
}

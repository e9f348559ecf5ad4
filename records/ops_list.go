package records

import (
	"cmp"
	"math/bits"
	"slices"
)

func size(op opcode, v Value) Value {
	var n int
	switch v := v.(type) {
	case *List:
		n = len(v.Items)
	case *Dag:
		n = len(v.Args)
	case *String:
		n = len(v.Text)
	default:
		return nil
	}
	if op == opEmpty {
		return boolToInt(n == 0)
	}
	return Int(n)
}

// listOperator applies the operators whose first operand is a list.
func (x *evaluator) listOperator(f *form, args []Value) Value {
	list, ok := args[0].(*List)
	if !ok {
		return nil
	}
	switch f.op {
	case opHead, opTail:
		if len(list.Items) == 0 {
			if !f.spare {
				x.failEmpty(f)
			}
			return nil
		}
		if f.op == opHead {
			return list.Items[0]
		}
		return x.newList(list.elem, list.Items[1:])
	case opListFlatten:
		return x.flatten(list)
	case opElement:
		return element(list, args[1])
	}
	other, ok := args[1].(*List)
	if !ok {
		return nil
	}
	switch f.op {
	case opListConcat:
		if len(other.Items) == 0 {
			return list
		}
		if len(list.Items) == 0 && list.elem == other.elem {
			return other
		}
		return x.newList(list.elem, x.concatValues(list.Items, other.Items))
	case opListRemove:
		x.spend(len(list.Items) * len(other.Items))
		return x.newList(list.elem, slices.DeleteFunc(slices.Clone(list.Items), func(item Value) bool {
			return slices.ContainsFunc(other.Items, func(unwanted Value) bool {
				x.spendOnText(item)
				return compare(opEq, item, unwanted) == Bit(true)
			})
		}))
	}
	items := make([]Value, len(other.Items))
	for i, index := range other.Items {
		items[i] = element(list, index)
		if items[i] == nil {
			return nil
		}
	}
	return x.newList(list.elem, items)
}

func (x *evaluator) failEmpty(f *form) { x.fail(f.node, "!%s of an empty list", signatures[f.op].name) }

// rejectEmptyHead fails if v still holds the !head of an empty list.
func (x *evaluator) rejectEmptyHead(v Value) {
	if traitsOf(v).flags&hasEmptyHead == 0 {
		return
	}
	if e, ok := v.(*expr); ok && e.spare {
		x.failEmpty(e.form)
	}
	for _, part := range partsOf(v) {
		x.rejectEmptyHead(part)
	}
}

func (x *evaluator) concatValues(a, b []Value) []Value {
	return append(append(x.newValues(len(a) + len(b))[:0], a...), b...)
}

func element(list *List, index Value) Value {
	if i, ok := index.(Int); ok && i >= 0 && i < Int(len(list.Items)) {
		return list.Items[i]
	}
	return nil
}

func (x *evaluator) flatten(list *List) Value {
	if list.elem.kind != listKind {
		return list
	}
	count := 0
	for _, item := range list.Items {
		inner, ok := item.(*List)
		if !ok {
			return nil
		}
		count += len(inner.Items)
	}
	items := x.newValues(count)[:0]
	for _, item := range list.Items {
		items = append(items, item.(*List).Items...)
	}
	return x.newList(list.elem.elem, items)
}

func (x *evaluator) splat(f *form, item, count Value) Value {
	n, ok := count.(Int)
	if !ok || isUnset(item) {
		return nil
	}
	if n < 0 {
		x.fail(f.node, "!listsplat cannot repeat a value %d times", n)
	}
	x.checkLength(int(min(n, MaxListLength+1)))
	share(item)
	return x.newList(typeOf(item), slices.Repeat([]Value{item}, int(n)))
}

// intRange applies !range, which is half-open, and `a...b`, which is closed and may descend.
func (x *evaluator) intRange(f *form, args []Value) Value {
	var bounds [3]Int
	for i, arg := range args {
		var ok bool
		bounds[i], ok = arg.(Int)
		if !ok {
			return nil
		}
	}
	start, end, step := bounds[0], bounds[1], bounds[2]
	if f.op == opClosedRange {
		return x.newList(intType, x.appendClosedRange(nil, start, end))
	}
	var count uint64
	switch {
	case start == 0 && step == 1 && end >= 0 && end < Int(len(x.indexLists)):
		if x.indexLists[end] == nil {
			x.indexLists[end] = x.newList(intType, x.appendSteps(nil, 0, 1, uint64(end)))
		}
		return x.indexLists[end]
	case step == 0:
		x.fail(f.node, "the step of !range cannot be 0")
	case step > 0 && start < end:
		count = (uint64(end-start)-1)/uint64(step) + 1
	case step < 0 && start > end:
		count = (uint64(start-end)-1)/uint64(-step) + 1
	}
	return x.newList(intType, x.appendSteps(nil, start, step, count))
}

func (x *evaluator) appendClosedRange(items []Value, first, last Int) []Value {
	if first > last {
		return x.appendSteps(items, first, -1, min(uint64(first-last), MaxListLength)+1)
	}
	return x.appendSteps(items, first, 1, min(uint64(last-first), MaxListLength)+1)
}

func (x *evaluator) appendSteps(items []Value, start, step Int, count uint64) []Value {
	x.checkLength(len(items) + int(min(count, MaxListLength+1)))
	x.spend(int(count))
	items = slices.Grow(items, int(count))
	for i := range Int(count) {
		items = append(items, start+i*step)
	}
	return items
}

// reduceLoop evaluates !foreach, !filter, !sort or !foldl. Its operands are the collection,
// the body and, for !foldl, the start value.
func (x *evaluator) reduceLoop(e *expr) Value {
	var room [3]Value
	args := append(room[:0], e.args...)
	args[0] = x.eval(args[0])
	if e.op == opFoldl {
		args[2] = x.eval(args[2])
	}
	if result := x.loop(e.form, args); result != nil {
		return result
	}
	// A recursive class may be inside this very loop, whose variables are then bound.
	outer := x.hideLocals(e.form)
	args[1] = x.eval(args[1])
	x.unbind(outer)
	return x.keep(e, args)
}

func (x *evaluator) hideLocals(f *form) (outer int) {
	outer = len(x.bindings)
	for _, local := range f.locals {
		x.bind(local, nil)
	}
	return outer
}

func (x *evaluator) loop(f *form, args []Value) (result Value) {
	outer := x.hideLocals(f)
	switch over := args[0].(type) {
	case *List:
		x.spend(len(over.Items))
		switch f.op {
		case opFoldl:
			result = args[2]
			for _, item := range over.Items {
				f.locals[1].set(result)
				result = x.evalFor(f, args[1], item)
			}
		case opSort:
			result = x.sortList(f, args[1], over)
		default:
			result = x.mapList(f, args[1], over)
		}
	case *Dag:
		if f.op == opForeach {
			result = x.mapDag(f, args[1], over)
		}
	}
	x.unbind(outer)
	return result
}

func (x *evaluator) evalFor(f *form, body, item Value) Value {
	f.locals[0].set(item)
	return x.operand(body)
}

func (x *evaluator) mapList(f *form, body Value, list *List) Value {
	if f.typ.kind != listKind {
		return nil
	}
	var items []Value
	if f.op == opForeach {
		items = x.newValues(len(list.Items))[:0]
	}
	for _, item := range list.Items {
		result := x.evalFor(f, body, item)
		if f.op == opForeach {
			items = append(items, result)
		} else if wanted, known := AsInt(result); !known {
			return nil
		} else if wanted != 0 {
			items = append(items, item)
		}
	}
	return x.newList(f.typ.elem, items)
}

// sortList sorts stably, once the keys are all numbers or all strings.
func (x *evaluator) sortList(f *form, body Value, list *List) Value {
	keys, order := make([]Value, len(list.Items)), make([]int, len(list.Items))
	for i, item := range list.Items {
		keys[i], order[i] = x.evalFor(f, body, item), i
	}
	cost := len(keys)
	for _, key := range keys {
		if _, ordered := orderOf(keys[0], key); !ordered {
			return nil
		}
		if s, ok := key.(*String); ok {
			cost += len(s.Text) / 64
		}
	}
	x.spend(cost * bits.Len(uint(len(keys))))
	slices.SortFunc(order, func(i, j int) int {
		byKey, _ := orderOf(keys[i], keys[j])
		return cmp.Or(byKey, i-j)
	})
	items := x.newValues(len(order))
	for to, from := range order {
		items[to] = list.Items[from]
	}
	return x.newList(f.typ.elem, items)
}

func (x *evaluator) mapDag(f *form, body Value, dag *Dag) Value {
	operator := x.evalFor(f, body, dag.Operator)
	args := make([]Value, len(dag.Args))
	for i, arg := range dag.Args {
		if inner, ok := arg.(*Dag); ok {
			args[i] = x.mapDag(f, body, inner)
		} else {
			args[i] = x.evalFor(f, body, arg)
		}
	}
	if operator == dag.Operator && slices.Equal(args, dag.Args) {
		return dag
	}
	if dag.Name() != "" && x.follows(ForeachDropsName) {
		return x.newDag(withOperatorName(dag.syntax, ""), operator, args)
	}
	return x.newDag(dag.syntax, operator, args)
}

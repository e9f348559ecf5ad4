package records

import (
	"slices"
)

func size(op opcode, v Value) Value {
	items, sized := itemsOf(v)
	n := len(items)
	if s, ok := v.(*String); ok {
		n = len(s.Text)
	} else if !sized {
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
			if !f.droppable {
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
		var room [32]Value
		return x.computedList(list.elem, append(append(room[:0], list.Items...), other.Items...), nil)
	case opListRemove:
		x.spend(len(list.Items) * len(other.Items))
		var room [32]Value
		return x.computedList(list.elem, slices.DeleteFunc(append(room[:0], list.Items...), func(item Value) bool {
			return slices.ContainsFunc(other.Items, func(unwanted Value) bool {
				x.spendOnText(item)
				return compare(opEq, item, unwanted) == Bit(true)
			})
		}), nil)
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
	if e, ok := v.(*expr); ok && e.droppable {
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
	var room [32]Value
	items := room[:0]
	for _, item := range list.Items {
		inner, ok := item.(*List)
		if !ok {
			return nil
		}
		items = append(items, inner.Items...)
	}
	return x.computedList(list.elem.elem, items, nil)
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

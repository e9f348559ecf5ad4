package records

import (
	"cmp"
	"math/bits"
	"slices"
)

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
	var room [16]Value
	items := room[:0]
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
	return x.computedList(f.typ.elem, items, nil)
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

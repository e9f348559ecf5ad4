package records

import (
	"cmp"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
)

// makeDag applies !dag.
func (x *evaluator) makeDag(f *form, operator, children, names Value) Value {
	values, hasValues := children.(*List)
	labels, hasLabels := names.(*List)
	var count int
	switch {
	case hasValues && (isUnset(names) || hasLabels && len(labels.Items) == len(values.Items)):
		count = len(values.Items)
	case hasLabels && isUnset(children):
		count = len(labels.Items)
	default:
		return nil
	}
	x.spend(3 * count)
	whole := f.node.Where()
	syntax := &tdparse.Dag{Span: whole, Operator: tdparse.DagArg{Span: whole}, Args: make([]tdparse.DagArg, count)}
	args := make([]Value, count)
	for i := range args {
		args[i], syntax.Args[i].Span = Unset{}, whole
		if hasValues {
			args[i] = values.Items[i]
			if values.syntax != nil {
				syntax.Args[i] = tdparse.DagArg{Span: values.ItemSpan(i), Value: values.syntax.Elems[i]}
			}
		}
		if hasLabels && !isUnset(labels.Items[i]) {
			label, ok := labels.Items[i].(*String)
			if !ok {
				return nil
			}
			syntax.Args[i].Name = storedName(label)
		}
	}
	return x.newDag(syntax, operator, args)
}

// dagOperator applies the operators whose first operand is a dag.
func (x *evaluator) dagOperator(f *form, args []Value) Value {
	dag, ok := args[0].(*Dag)
	if !ok {
		return nil
	}
	switch f.op {
	case opCon:
		if other, ok := args[1].(*Dag); ok {
			return x.concatDags(f, dag, other)
		}
	case opGetDagOp:
		if !typeOf(dag.Operator).isA(f.typ) {
			x.fail(f.node, "the operator %s is not of type %s", brief(dag.Operator), f.typ)
		}
		return dag.Operator
	case opGetDagOpName:
		return x.nameValue(dag.Name(), dag.Name() != "")
	case opSetDagOp:
		if _, ok := args[1].(*Record); ok {
			return x.newDag(withOperatorName(dag.syntax, ""), args[1], dag.Args)
		}
	case opSetDagOpName:
		if name, ok := args[1].(*String); ok {
			return x.newDag(withOperatorName(dag.syntax, name.Text), dag.Operator, dag.Args)
		}
	default:
		if i, ok := x.argumentIndex(f, dag, args[1]); ok {
			return x.argumentOperator(f, dag, i, args[len(args)-1])
		}
	}
	return nil
}

func (x *evaluator) nameValue(name string, named bool) Value {
	if !named {
		return Unset{}
	}
	return x.newString(name, false)
}

func withOperatorName(syntax *tdparse.Dag, name string) *tdparse.Dag {
	if syntax.Operator.Name == name {
		return syntax
	}
	renamed := *syntax
	renamed.Operator.Name = name
	return &renamed
}

func (x *evaluator) concatDags(f *form, left, right *Dag) Value {
	for _, operator := range [...]Value{left.Operator, right.Operator} {
		if _, ok := operator.(*Record); !ok && !isUnset(operator) {
			return nil
		}
	}
	head := left
	if isUnset(left.Operator) {
		head = right
	} else if !isUnset(right.Operator) && left.Operator != right.Operator {
		x.fail(f.node, "!con needs one operator, but has %s and %s", brief(left.Operator), brief(right.Operator))
	}
	name := cmp.Or(left.Name(), right.Name())
	if name != "" && x.follows(ConDropsName) {
		name = ""
	}
	for _, whole := range [...]*Dag{left, right} {
		if len(whole.Args) == len(left.Args)+len(right.Args) && whole.Operator == head.Operator && whole.Name() == name {
			return whole
		}
	}
	x.spend(6 + 3*(len(left.Args)+len(right.Args)))
	syntax := &tdparse.Dag{Span: f.node.Where(), Operator: head.syntax.Operator, Args: slices.Concat(left.syntax.Args, right.syntax.Args)}
	syntax.Operator.Name = name
	return x.newDag(syntax, head.Operator, x.concatValues(left.Args, right.Args))
}

func (x *evaluator) argumentIndex(f *form, dag *Dag, key Value) (int, bool) {
	switch key := key.(type) {
	case Int:
		if key < 0 || key >= Int(len(dag.Args)) {
			x.fail(f.node, "%s has no argument at index %d", brief(dag), key)
		}
		return int(key), true
	case *String:
		x.spend(len(dag.Args))
		i := slices.IndexFunc(dag.syntax.Args, func(arg tdparse.DagArg) bool { return arg.Name == storedName(key) })
		if i < 0 {
			x.fail(f.node, "%s has no argument named %q", brief(dag), key.Text)
		}
		return i, true
	}
	return 0, false
}

// argumentOperator reads or replaces argument i or its name.
func (x *evaluator) argumentOperator(f *form, dag *Dag, i int, replacement Value) Value {
	switch f.op {
	case opGetDagArg:
		if !typeOf(dag.Args[i]).convertsTo(f.typ) {
			return Unset{}
		}
		return dag.Args[i]
	case opGetDagName:
		return x.nameValue(dag.argName(i))
	case opSetDagArg:
		args := slices.Clone(dag.Args)
		args[i] = replacement
		return x.newDag(dag.syntax, dag.Operator, args)
	}
	x.spend(3 * len(dag.Args))
	syntax := *dag.syntax
	syntax.Args = slices.Clone(syntax.Args)
	syntax.Args[i].Name = ""
	if name, ok := replacement.(*String); ok {
		syntax.Args[i].Name = storedName(name)
	}
	return x.newDag(&syntax, dag.Operator, dag.Args)
}

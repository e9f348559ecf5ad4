package ide

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A mention is one piece of text that stands for a node in one record.
type mention struct {
	span  source.Span
	shape Shape
	// The node is the one written at anchor, or the input with a name, or else a result of the instruction.
	anchor source.Span
	name   string
	result int
}

// A Shape says how a site is written.
type Shape struct {
	Label    source.Span // the operator of a dag, or all of a leaf
	Explicit bool        // the text gives the type already, by a cast or as in i32:$a
	Declared bool        // it is an entry of outs or ins
}

// A reader finds the mentions in the dags of a record.
type reader struct {
	t     *target.Target
	found func(mention)
}

func (w reader) record(r *records.Record) {
	for _, value := range w.t.Trees(r, target.AllTrees) {
		tree, ok := value.(*records.Dag)
		if !ok {
			continue
		}
		if operator, _ := tree.Operator.(*records.Record); operator == nil || operator.Name() != "set" {
			w.node(tree, source.Span{})
			continue
		}
		for i, arg := range tree.Args {
			span := tree.ArgSpan(i)
			if i == len(tree.Args)-1 {
				w.node(arg, span)
			} else {
				w.found(mention{span: span, result: i, shape: Shape{Label: span, Explicit: w.statesType(arg)}})
			}
		}
	}
	if !w.t.Traits(r).Any(target.IsInstruction) || len(r.List("Pattern")) == 0 {
		return
	}
	if outs := r.Dag("OutOperandList"); outs != nil {
		for i := range outs.Args {
			w.found(mention{span: outs.ArgSpan(i), result: i, shape: Shape{Label: outs.ArgSpan(i), Declared: true}})
		}
	}
	if ins := r.Dag("InOperandList"); ins != nil {
		for i := range ins.Args {
			if name := ins.ArgName(i); name != "" {
				w.found(mention{span: ins.ArgSpan(i), name: name, shape: Shape{Label: ins.ArgSpan(i), Declared: true}})
			}
		}
	}
}

// node reports a value that stands as an argument at a span, and returns the anchor of its node.
// A dag that was passed as a template argument is mentioned in both places.
func (w reader) node(value records.Value, argument source.Span) source.Span {
	m := mention{span: argument, anchor: argument, shape: Shape{Label: argument, Explicit: w.statesType(value)}}
	dag, isDag := value.(*records.Dag)
	if !isDag {
		w.found(m)
		return argument
	}
	m.anchor = dag.Span()
	inner := w
	if m.shape.Explicit {
		inner.found = func(below mention) {
			below.shape.Explicit = below.shape.Explicit || below.span == dag.ArgSpan(0)
			w.found(below)
		}
	}
	for i, arg := range dag.Args {
		anchor := inner.node(arg, dag.ArgSpan(i))
		if m.shape.Explicit {
			m.anchor = anchor
		}
	}
	if !argument.Contains(dag.Span()) {
		w.found(m)
		m.span = dag.Span()
	}
	m.shape.Label = dag.OperatorSpan()
	w.found(m)
	return m.anchor
}

func (w reader) statesType(value records.Value) bool {
	switch value := value.(type) {
	case *records.Dag:
		return len(value.Args) == 1 && w.t.IsCast(value)
	case *records.Record:
		return w.t.Traits(value).Any(target.IsValueType)
	}
	return false
}

// names reports whether the trees hold one of some records.
func names(trees []records.Value, among map[*records.Record]bool) bool {
	for r := range records.Within[*records.Record](trees...) {
		if among[r] {
			return true
		}
	}
	return false
}

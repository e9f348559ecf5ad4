package records

import (
	"cmp"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/slab"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Value is Unset, Bit, Int, *String, *Bits, *List, *Dag or *Record. Any other value is a
// stuck expression, which only `field` fields, bits and C<...> records can keep.
type Value interface{ value() }

// Unset is `?`.
type Unset struct{}

// Bit is a value of type bit.
type Bit bool

// Int is a value of type int.
type Int int64

// String is a string or a code block.
type String struct {
	Text string
	Code bool
}

// List is a list. Its items are not converted to its element type.
type List struct {
	Items []Value

	traits
	elem   *valueType
	syntax *tdparse.List // nil if computed
}

// Dag is an operator applied to arguments. A lone `$x` is a named Unset.
type Dag struct {
	Operator Value
	Args     []Value

	traits
	syntax *tdparse.Dag // holds the names and spans
}

func (Unset) value()     {}
func (Bit) value()       {}
func (Int) value()       {}
func (*String) value()   {}
func (*Bits) value()     {}
func (*List) value()     {}
func (*Dag) value()      {}
func (*Record) value()   {}
func (*variable) value() {}
func (*fieldRef) value() {}
func (*bitOf) value()    {}
func (*expr) value()     {}

// ItemSpan returns where item i was written, or no place if the list was computed.
func (l *List) ItemSpan(i int) source.Span {
	if l.syntax == nil {
		return source.Span{}
	}
	return l.syntax.Elems[i].Where()
}

// Name returns the operator's name, without `$`.
func (d *Dag) Name() string { return d.syntax.Operator.Name }

// ArgName returns the name of argument i, without `$`.
func (d *Dag) ArgName(i int) string {
	name, _ := d.argName(i)
	return name
}

// emptyName stands for the name "", which !dag can give and which is not the same as no name.
const emptyName = "\x00"

func storedName(name *String) string { return cmp.Or(name.Text, emptyName) }

func (d *Dag) argName(i int) (name string, named bool) {
	name = d.syntax.Args[i].Name
	if name == emptyName {
		return "", true
	}
	return name, name != ""
}

// Span returns where the dag was written, with its parentheses.
func (d *Dag) Span() source.Span { return d.syntax.Span }

// OperatorSpan returns where the operator was written.
func (d *Dag) OperatorSpan() source.Span {
	if operator := d.syntax.Operator.Value; operator != nil {
		return operator.Where()
	}
	return d.syntax.Operator.Span
}

// ArgSpan returns where argument i was written, with its name.
func (d *Dag) ArgSpan(i int) source.Span { return d.syntax.Args[i].Span }

// AsInt returns the number that a Bit, an Int or fully known Bits stand for.
func AsInt(v Value) (int64, bool) {
	switch v := v.(type) {
	case Int:
		return int64(v), true
	case Bit:
		return int64(boolToInt(bool(v))), true
	case *Bits:
		return int64(v.word), v.elems == nil
	}
	return 0, false
}

func boolToInt(b bool) Int {
	if b {
		return 1
	}
	return 0
}

func isUnset(v Value) bool {
	_, unset := v.(Unset)
	return unset
}

func (x *evaluator) newList(elem *valueType, items []Value) *List {
	x.checkLength(len(items))
	list := newPassing(x, &x.temporary.lists)
	list.Items, list.elem, list.traits = items, elem, x.combine(traits{}, items)
	return list
}

func (x *evaluator) newDag(syntax *tdparse.Dag, operator Value, args []Value) *Dag {
	x.checkLength(len(args))
	dag := newPassing(x, &x.temporary.dags)
	dag.Operator, dag.Args, dag.syntax, dag.traits = operator, args, syntax, x.combine(traitsOf(operator), args)
	return dag
}

func (x *evaluator) newString(text string, code bool) *String {
	x.spend(2 + len(text)/16)
	s := newPassing(x, &x.temporary.strings)
	s.Text, s.Code = text, code
	return s
}

func (x *evaluator) newValues(n int) []Value {
	if x.resumable {
		return make([]Value, n)
	}
	return x.temporary.values.Take(n)
}

func newPassing[T any](x *evaluator, from *slab.Slab[T]) *T {
	if x.resumable {
		return new(T)
	}
	return from.New()
}

// temporarySlabs hold values of which many are soon garbage. One run ends before that matters,
// but an Expander would keep it, so there each value is allocated alone.
type temporarySlabs struct {
	lists      slab.Slab[List]
	dags       slab.Slab[Dag]
	strings    slab.Slab[String]
	values     slab.Slab[Value]
	exprs      slab.Slab[expr]
	shapes     slab.Slab[shape]
	origins    slab.Slab[origin]
	expansions slab.Slab[expansion]
	instances  slab.Slab[instance]
}

package records

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An Origin is a written value, as one record was built with it. Expansion keeps no origins: they are
// worked out from the syntax when they are asked for. The zero Origin stands for no text.
//
// An Origin and those that it leads to belong to one goroutine.
type Origin struct {
	Kind OriginKind
	Name string // of the parameter, variable or field that gets the value, if one does

	expr  tdparse.Expr
	env   environment
	want  *valueType // what the value is converted to, or nil
	items []int      // the indices that lead into the value, of which the last applies first
	// constant is the value of a loop over ranges, which are no expression: their first bound stands for them.
	constant Value
}

// An OriginKind says what the text of an Origin is.
type OriginKind uint8

// The kinds of Origin.
const (
	Operand  OriginKind = iota // a part of a larger value, such as an item of a list or an arm of !if
	Argument                   // of a class or a multiclass
	Default                    // of a parameter that got no argument
	Loop                       // the list of a foreach
	Defvar
	Field // the value in a `let` or in the declaration of a field
)

// Origin returns the text that gives a field of a record its value. There is none if the field was never
// set, or if its value was put together by several [Set.Assignments].
func (s *Set) Origin(r *Record, field string) Origin {
	return s.newQuery().environmentOf(r).field(field)
}

// OriginAt returns the first value that is written within a span, such as that of a dag's argument, as it
// was read for a record.
func (s *Set) OriginAt(r *Record, within source.Span) Origin {
	own := s.newQuery().environmentOf(r)
	o := Origin{env: own.outside(own.expansion)}
	own.eachStatement("", func(env environment, _ []*assignment) {
		if env.statement != nil && env.statement.node.Where().Contains(within) {
			o.env = env
		}
	})
	tdparse.Inspect(s.statementAt(within), func(node tdparse.Node) bool {
		span := node.Where()
		if expr, ok := node.(tdparse.Expr); ok && o.expr == nil && within.Contains(span) {
			o.expr = expr
		}
		return o.expr == nil && span.Start < within.End && within.Start < span.End
	})
	return o
}

// Span returns the text, or no place.
func (o Origin) Span() source.Span {
	if o.expr == nil {
		return source.Span{}
	}
	return o.expr.Where()
}

// Syntax returns the text's syntax, or nil.
func (o Origin) Syntax() tdparse.Expr { return o.expr }

// Within returns the syntax of which the text is an immediate part, or nil.
func (o Origin) Within() (parent tdparse.Node) {
	if o.expr != nil {
		tdparse.Inspect(o.env.set.statementAt(o.Span()), func(node tdparse.Node) bool {
			around := node != o.expr && node.Where().Contains(o.Span())
			if around {
				parent = node
			}
			return around
		})
	}
	return parent
}

// Item returns the origin of one item of a list, or of one argument of a dag. Its text is still that of
// the whole, and its Chain leads to that of the item.
func (o Origin) Item(i int) Origin {
	o.items = slices.Concat([]int{i}, o.items)
	return o
}

// Operands returns the values that the text is made of, in their written order: the operands of an
// operator, the items of a list, the operator and arguments of a dag, or the record before a dot.
func (o Origin) Operands() []Origin {
	var operands []Origin
	tdparse.Inspect(o.expr, func(node tdparse.Node) bool {
		if expr, ok := node.(tdparse.Expr); ok && expr != o.expr {
			operands = append(operands, o.env.operand(expr))
		}
		return node == o.expr
	})
	return operands
}

// Chain returns o, then the text that o has its value from, and so on, up to the text that spells or
// computes the value. That is the one to change, unless it is shared more widely than the change should be.
// The chain of the zero Origin is empty.
func (o Origin) Chain() []Origin {
	var chain []Origin
	seen := map[evaluation]bool{} // fields that stay unset may refer to one another
	for ; o.expr != nil && !seen[o.evaluation()]; o = o.previous() {
		seen[o.evaluation()], chain = true, append(chain, o)
	}
	return chain
}

// previous returns the text that passes its value on to o, if there is one.
func (o Origin) previous() Origin {
	var from Origin
	if o.constant != nil {
		return from
	}
	switch e := o.expr.(type) {
	case *tdparse.Ident:
		from = o.Lookup(e.Text())
	case *tdparse.Select:
		from = o.env.operand(e.Value).field(e.Field.Text())
	case *tdparse.ListSlice:
		if len(e.Ranges) == 1 && e.Ranges[0].End == nil && !e.Comma {
			from = o.env.operand(e.Value).itemAt(o.env.operand(e.Ranges[0].Start))
		}
	case *tdparse.List:
		return o.itemAmong(e.Elems)
	case *tdparse.Dag:
		args := make([]tdparse.Expr, len(e.Args))
		for i, arg := range e.Args {
			args[i] = arg.Value
		}
		return o.itemAmong(args)
	case *tdparse.Paste:
		return o.itemInJoin([]tdparse.Expr{e.Left, e.Right})
	case *tdparse.Bang:
		return o.throughOperator(e)
	}
	return o.from(from)
}

// from returns the origin of the whole of o's text, narrowed to the item that o stands for.
func (o Origin) from(whole Origin) Origin {
	whole.items = slices.Concat(o.items, whole.items)
	return whole
}

// throughOperator follows the operators that choose or join values, and do not compute new ones.
func (o Origin) throughOperator(e *tdparse.Bang) Origin {
	switch opcodesByName[e.Name] {
	case opIf, opCond:
		for i := 0; i+1 < len(e.Args); i += 2 {
			holds, known := AsInt(o.env.operand(e.Args[i]).Value())
			if !known {
				return Origin{}
			}
			if holds != 0 {
				return o.from(o.env.operand(e.Args[i+1]))
			}
		}
		return o.from(o.env.operand(e.Args[len(e.Args)-1]))
	case opCast:
		if len(o.items) == 0 {
			return o.env.operand(e.Args[0])
		}
	case opHead:
		return o.from(o.env.operand(e.Args[0]).Item(0))
	case opListConcat, opCon:
		return o.itemInJoin(e.Args)
	}
	return Origin{}
}

// field returns the origin of a field of the record that o stands for.
func (o Origin) field(name string) Origin {
	holder, ok := o.Value().(*Record)
	if !ok {
		return Origin{}
	}
	env := o.env.environmentOf(holder)
	// All C<...> with equal arguments are one record, which knows only the first of them.
	chain := o.Chain()
	if call, ok := chain[len(chain)-1].expr.(*tdparse.ClassRef); ok && holder.Anonymous() {
		env = chain[len(chain)-1].env.inClass(holder, call)
	}
	return env.field(name)
}

func (o Origin) itemAt(index Origin) Origin {
	i, known := AsInt(index.Value())
	if !known {
		return Origin{}
	}
	return o.Item(int(i))
}

// itemAmong returns the written item that o stands for, if it stands for one.
func (o Origin) itemAmong(written []tdparse.Expr) Origin {
	last := len(o.items) - 1
	if last < 0 || uint(o.items[last]) >= uint(len(written)) {
		return Origin{}
	}
	return Origin{expr: written[o.items[last]], env: o.env, items: o.items[:last]}
}

// itemInJoin returns the one among joined lists or dags that holds the item that o stands for.
func (o Origin) itemInJoin(joined []tdparse.Expr) Origin {
	last := len(o.items) - 1
	if last < 0 {
		return Origin{}
	}
	i := o.items[last]
	for _, expr := range joined {
		part := Origin{expr: expr, env: o.env, want: o.want}
		items, known := itemsOf(part.Value())
		if !known {
			break
		}
		if i < len(items) {
			part.items = append(slices.Clone(o.items[:last]), i)
			return part
		}
		i -= len(items)
	}
	return Origin{}
}

package records

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An origin is the text that a record or class was built from.
type origin struct {
	node tdparse.Node  // *tdparse.Def, *tdparse.Class or *tdparse.ClassRef
	lets []*assignment // around it, outermost first
}

// An Expansion is one use of a multiclass by a defm.
type Expansion struct {
	Span       source.Span // the multiclass and its arguments, in the defm
	Multiclass string
	Args       []Argument

	outer *Expansion
	defm  *defmStep
}

// An Argument is the value that a template parameter had.
type Argument struct {
	Name  string
	Value Value
}

// Span returns the def statement, or the first use of a C<...> record.
func (r *Record) Span() source.Span { return r.origin.node.Where() }

// Head returns the start of Span: `def` with its name, or the class of a C<...> record.
func (r *Record) Head() source.Span {
	def, ok := r.origin.node.(*tdparse.Def)
	if !ok {
		return r.origin.node.(*tdparse.ClassRef).Name.Span
	}
	keyword := source.Span{File: def.File, Start: def.Start, End: def.Start + uint32(len("def"))}
	if def.Name == nil {
		return keyword
	}
	return keyword.To(def.Name.Where())
}

// Parents returns the classes that the record was written with, and their arguments as written.
func (r *Record) Parents() []*tdparse.ClassRef {
	if def, ok := r.origin.node.(*tdparse.Def); ok {
		return def.Parents
	}
	return []*tdparse.ClassRef{r.origin.node.(*tdparse.ClassRef)}
}

// Syntax returns the class's statement.
func (c *Class) Syntax() *tdparse.Class { return c.origin.node.(*tdparse.Class) }

// Expansions returns the defms that made the record, innermost first.
func (r *Record) Expansions() []*Expansion {
	var chain []*Expansion
	for e := r.expansion; e != nil; e = e.outer {
		chain = append(chain, e)
	}
	return chain
}

// FieldSpan returns the `let` or declaration that last set a field, or no place.
func (r *Record) FieldSpan(field string) source.Span {
	parents := r.ancestry.typ.classes
	for _, e := range slices.Backward(r.Expansions()) {
		if span := lastLet(e.defm.lets, field); span.IsValid() {
			return span
		}
		for _, call := range slices.Backward(e.defm.classes) {
			if call.class.HasField(field) {
				return call.class.fieldSpan(field)
			}
		}
	}
	return r.origin.fieldSpan(field, parents)
}

func (c *Class) fieldSpan(field string) source.Span {
	return c.origin.fieldSpan(field, c.ancestry.typ.classes)
}

func (o *origin) fieldSpan(field string, parents []*Class) source.Span {
	var body []tdparse.Item
	switch node := o.node.(type) {
	case *tdparse.Def:
		body = node.Body
	case *tdparse.Class:
		body = node.Body
	}
	for _, item := range slices.Backward(body) {
		switch item := item.(type) {
		case *tdparse.Field:
			if item.Name.Text() == field {
				return item.Span
			}
		case *tdparse.LetItem:
			if item.Name.Text() == field {
				return item.Span
			}
		}
	}
	if span := lastLet(o.lets, field); span.IsValid() {
		return span
	}
	for _, parent := range slices.Backward(parents) {
		if parent.HasField(field) {
			return parent.fieldSpan(field)
		}
	}
	return source.Span{}
}

func lastLet(lets []*assignment, field string) source.Span {
	for _, let := range slices.Backward(lets) {
		if let.name.text == field {
			return let.node.Where()
		}
	}
	return source.Span{}
}

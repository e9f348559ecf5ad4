package records

import (
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An origin is the text that a record or class was built from.
type origin struct {
	node tdparse.Node  // *tdparse.Def, *tdparse.Class or *tdparse.ClassRef
	lets []*assignment // around it, outermost first
}

// parts returns the parents and the body of the statement.
func (o *origin) parts() ([]*tdparse.ClassRef, []tdparse.Item) {
	switch node := o.node.(type) {
	case *tdparse.Def:
		return node.Parents, node.Body
	case *tdparse.Class:
		return node.Parents, node.Body
	}
	return []*tdparse.ClassRef{o.node.(*tdparse.ClassRef)}, nil
}

// An expansion is one round of a loop, or one use of a multiclass. It is all that is kept for origins.
type expansion struct {
	outer *expansion
	step  step  // *loopStep or *defmStep
	index int   // of the item, or of the multiclass among the defm's
	value Value // the item, or NAME
}

// call returns the use of a multiclass, or nil in a loop.
func (e *expansion) call() *multiclassCall {
	if defm, ok := e.step.(*defmStep); ok {
		return &defm.calls[e.index]
	}
	return nil
}

// of returns the innermost expansion, from e outwards, of a foreach or a multiclass. It may be nil.
func (e *expansion) of(statement tdparse.Node) *expansion {
	for ; e != nil; e = e.outer {
		if loop, ok := e.step.(*loopStep); ok && loop.node == statement || !ok && e.call().multiclass.span == statement.Where() {
			break
		}
	}
	return e
}

// defms yields the written defms from e outwards, with their uses of a multiclass.
func (e *expansion) defms(yield func(*defmStep, *multiclassCall) bool) {
	for ; e != nil; e = e.outer {
		if defm, ok := e.step.(*defmStep); ok && !defm.inherited && !yield(defm, e.call()) {
			return
		}
	}
}

// inAnonymousDefm reports whether the innermost defm has no name.
func (e *expansion) inAnonymousDefm() bool {
	for defm := range e.defms {
		return defm.anonymous
	}
	return false
}

// An Expansion is one use of a multiclass by a defm.
type Expansion struct {
	Span       source.Span // the multiclass and its arguments, in the defm
	Keyword    source.Span // the word defm
	Multiclass string
}

// Span returns the def statement, or the first use of a C<...> record.
func (r *Record) Span() source.Span { return r.origin.node.Where() }

// Head returns the start of Span: `def` with its name, or the class of a C<...> record.
func (r *Record) Head() source.Span {
	def, ok := r.origin.node.(*tdparse.Def)
	if !ok {
		return r.origin.node.(*tdparse.ClassRef).Name.Span
	}
	keyword := keywordOf(def, "def")
	if def.Name == nil {
		return keyword
	}
	return keyword.To(def.Name.Where())
}

// Parents returns the classes that the record was written with, and their arguments as written.
func (r *Record) Parents() []*tdparse.ClassRef {
	parents, _ := r.origin.parts()
	return parents
}

// Expansions returns the defms that made the record, innermost first.
func (r *Record) Expansions() []*Expansion {
	var chain []*Expansion
	for defm, call := range r.expansion.defms {
		chain = append(chain, &Expansion{call.node.Span, keywordOf(defm.node, "defm"), call.multiclass.name})
	}
	return chain
}

// Statement returns what the author wrote to make the record: its outermost defm, up to the end of the multiclass
// that made it, or else its def.
func (r *Record) Statement() source.Span {
	span := r.Span()
	for _, e := range r.Expansions() {
		span = e.Keyword.To(e.Span)
	}
	return span
}

func keywordOf(statement tdparse.Node, keyword string) source.Span {
	span := statement.Where()
	span.End = span.Start + uint32(len(keyword))
	return span
}

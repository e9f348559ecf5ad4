package xref

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A role says in which name space an identifier is looked up.
type role uint8

const (
	declaration role = iota // declares the name, so it stands for itself
	value
	class
	multiclassOrClass // a parent of a defm or multiclass
	field             // assigned by a let, or selected from a value
)

// An occurrence is one identifier in the text.
type occurrence struct {
	source.Span
	role  role
	local *binding     // what a value's name is bound to, or for a selected field what its owner's is
	owner tdparse.Node // the class, def, defm or let whose fields a name may mean
	from  string       // the name whose field is selected, if that is a plain name
}

// A binding is a parameter or variable in scope.
type binding struct {
	name source.Span
	typ  *tdparse.Type // nil if not written
}

// A walker reports each identifier below a node, with the scope that it stands in.
type walker struct {
	visit func(occurrence)
	scope []binding
	owner tdparse.Node
}

func (w *walker) declare(name source.Span) { w.visit(occurrence{Span: name, role: declaration}) }

func (w *walker) bind(name source.Span, typ *tdparse.Type) {
	w.declare(name)
	w.scope = append(w.scope, binding{name, typ})
}

func (w *walker) lookUp(name string) *binding {
	for _, b := range slices.Backward(w.scope) {
		if b.name.Text() == name {
			return &b
		}
	}
	return nil
}

// nested returns a walker whose bindings end with it.
func (w *walker) nested(owner tdparse.Node) *walker {
	return &walker{visit: w.visit, scope: slices.Clip(w.scope), owner: owner}
}

func (w *walker) block(stmts []tdparse.Stmt) {
	inner := w.nested(nil)
	for _, stmt := range stmts {
		inner.statement(stmt)
	}
}

func (w *walker) statement(stmt tdparse.Stmt) {
	switch node := stmt.(type) {
	case *tdparse.Class:
		w.declare(node.Name.Span)
		inner := w.nested(node)
		inner.params(node.Params)
		inner.parents(node.Parents, class)
		inner.body(node.Body)
	case *tdparse.Multiclass:
		w.declare(node.Name.Span)
		inner := w.nested(nil)
		inner.params(node.Params)
		inner.parents(node.Parents, multiclassOrClass)
		inner.block(node.Body)
	case *tdparse.Def:
		w.recordName(node.Name)
		inner := w.nested(node)
		inner.parents(node.Parents, class)
		inner.body(node.Body)
	case *tdparse.Defm:
		w.recordName(node.Name)
		w.parents(node.Parents, multiclassOrClass)
	case *tdparse.Let:
		for _, item := range node.Items {
			w.visit(occurrence{Span: item.Name.Span, role: field, owner: node})
			w.expr(item.Value)
		}
		w.block(node.Body)
	case *tdparse.Foreach:
		w.ranges(node.Over)
		inner := w.nested(nil)
		inner.bind(node.Var.Span, nil)
		inner.block(node.Body)
	case *tdparse.If:
		w.expr(node.Cond)
		w.block(node.Then)
		w.block(node.Else)
	case *tdparse.Defset:
		w.typ(node.Type)
		w.declare(node.Name.Span)
		w.block(node.Body)
	case *tdparse.Deftype:
		w.declare(node.Name.Span)
		w.typ(node.Type)
	case tdparse.Item:
		w.item(node)
	}
}

// recordName reports the parts of a def's name. A part that is no variable is the name's own text.
func (w *walker) recordName(name tdparse.Expr) {
	switch name := name.(type) {
	case *tdparse.Paste:
		w.recordName(name.Left)
		w.recordName(name.Right)
	case *tdparse.Ident:
		if w.lookUp(name.Text()) == nil {
			w.declare(name.Span)
			return
		}
		w.expr(name)
	default:
		w.expr(name)
	}
}

func (w *walker) params(params []tdparse.Param) {
	for _, p := range params {
		w.typ(p.Type)
		w.expr(p.Default)
		w.bind(p.Name.Span, p.Type)
	}
}

func (w *walker) parents(refs []*tdparse.ClassRef, as role) {
	for _, ref := range refs {
		w.visit(occurrence{Span: ref.Name.Span, role: as})
		w.exprs(ref.Args...)
	}
}

func (w *walker) body(items []tdparse.Item) {
	for _, item := range items {
		w.item(item)
	}
}

func (w *walker) item(item tdparse.Item) {
	switch node := item.(type) {
	case *tdparse.Field:
		w.typ(node.Type)
		w.declare(node.Name.Span)
		w.expr(node.Value)
	case *tdparse.LetItem:
		w.visit(occurrence{Span: node.Name.Span, role: field, owner: w.owner})
		w.ranges(node.Bits)
		w.expr(node.Value)
	case *tdparse.Defvar:
		w.expr(node.Value)
		w.bind(node.Name.Span, nil)
	case *tdparse.Assert:
		w.exprs(node.Cond, node.Message)
	case *tdparse.Dump:
		w.expr(node.Message)
	}
}

func (w *walker) typ(t *tdparse.Type) {
	for ; t != nil; t = t.Elem {
		if t.Kind == tdparse.NamedType {
			w.visit(occurrence{Span: t.Span, role: class})
		}
	}
}

func (w *walker) ranges(ranges []tdparse.Range) {
	for _, r := range ranges {
		w.exprs(r.Start, r.End)
	}
}

func (w *walker) exprs(list ...tdparse.Expr) {
	for _, e := range list {
		w.expr(e)
	}
}

func (w *walker) expr(e tdparse.Expr) {
	switch e := e.(type) {
	case *tdparse.Ident:
		w.visit(occurrence{Span: e.Span, role: value, local: w.lookUp(e.Text()), owner: w.owner})
	case *tdparse.Bits:
		w.exprs(e.Elems...)
	case *tdparse.List:
		w.exprs(e.Elems...)
		w.typ(e.Elem)
	case *tdparse.Dag:
		w.expr(e.Operator.Value)
		for _, arg := range e.Args {
			w.expr(arg.Value)
		}
	case *tdparse.ClassRef:
		w.parents([]*tdparse.ClassRef{e}, class)
	case *tdparse.NamedArg:
		w.expr(e.Value)
	case *tdparse.Bang:
		w.bang(e)
	case *tdparse.Paste:
		w.exprs(e.Left, e.Right)
	case *tdparse.Select:
		w.expr(e.Value)
		selected := occurrence{Span: e.Field.Span, role: field}
		if name, ok := e.Value.(*tdparse.Ident); ok {
			selected.from, selected.local = name.Text(), w.lookUp(name.Text())
		}
		w.visit(selected)
	case *tdparse.BitSlice:
		w.expr(e.Value)
		w.ranges(e.Ranges)
	case *tdparse.ListSlice:
		w.expr(e.Value)
		w.ranges(e.Ranges)
	}
}

// bang binds the variables of !foreach, !filter, !sort and !foldl for their last operand.
func (w *walker) bang(e *tdparse.Bang) {
	w.typ(e.Type)
	inner := w.nested(w.owner)
	for i, arg := range e.Args {
		name, plain := arg.(*tdparse.Ident)
		switch {
		case plain && ((e.Name == "foreach" || e.Name == "filter" || e.Name == "sort") && i == 0 || e.Name == "foldl" && (i == 2 || i == 3)):
			inner.bind(name.Span, nil)
		case i == len(e.Args)-1:
			inner.expr(arg)
		default:
			w.expr(arg)
		}
	}
}

// children returns the statements directly inside a statement.
func children(stmt tdparse.Stmt) []tdparse.Stmt {
	switch node := stmt.(type) {
	case *tdparse.Multiclass:
		return node.Body
	case *tdparse.Let:
		return node.Body
	case *tdparse.Foreach:
		return node.Body
	case *tdparse.Defset:
		return node.Body
	case *tdparse.If:
		return slices.Concat(node.Then, node.Else)
	}
	return nil
}

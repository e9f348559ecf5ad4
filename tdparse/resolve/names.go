package resolve

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Role says in which name space an identifier is looked up.
type Role uint8

// The roles.
const (
	Declaration           Role = iota // declares the name, so it stands for itself
	ValueName                         // a variable, a field of the scope's owner or a record
	TypeName                          // a class or a deftype
	MulticlassOrClassName             // a parent of a defm or multiclass
	FieldName                         // assigned by a let, or selected from a value
	ParameterName                     // that of a named argument
)

// A Name is one identifier in the text.
type Name struct {
	source.Span
	Role  Role
	Scope Scope
	Of    tdparse.Expr // the value that a field is selected from, or the *ClassRef that has a named argument

	ofMulticlass bool // that ClassRef may name a multiclass
}

// A Scope is what can be named at a place, besides what is global.
type Scope struct {
	Variables []Variable   // outermost first
	Owner     tdparse.Stmt // the class, def or let whose fields a name may mean, or nil
	Template  tdparse.Stmt // the class or multiclass whose NAME is in scope, or nil
}

// A Variable is a template parameter, or is bound by a defvar, a loop or an operator.
type Variable struct {
	Name source.Span
	Type *tdparse.Type // nil if not written
	By   tdparse.Node  // the class, multiclass, defvar, foreach or operator that binds it
	// InRecord says that it is bound within a class or def.
	InRecord bool
}

// Lookup returns the innermost variable with a name.
func (s Scope) Lookup(name string) (Variable, bool) {
	for _, v := range slices.Backward(s.Variables) {
		if v.Name.Text() == name {
			return v, true
		}
	}
	return Variable{}, false
}

// ScopeAt returns the scope of the value at a place in a statement, which may be nil.
func ScopeAt(stmt tdparse.Node, at source.Span) (scope Scope) {
	enter := func(node tdparse.Node, around Scope) bool {
		if node.Where().Contains(at) {
			scope = around
			return true
		}
		_, binds := node.(*tdparse.Defvar)
		return binds
	}
	walk(&walker{found: func(Name) {}, enter: enter}, stmt)
	return scope
}

// NamesIn calls visit for each identifier of some statements.
func NamesIn(stmts []tdparse.Stmt, visit func(Name)) { walk(&walker{found: visit}, stmts...) }

// A walker keeps track of the scope during [tdparse.Inspect], and reports each identifier.
type walker struct {
	Scope
	found func(Name)
	enter func(tdparse.Node, Scope) bool // if set, it chooses the nodes to walk
}

func walk[N tdparse.Node](w *walker, nodes ...N) {
	for _, node := range nodes {
		tdparse.Inspect(node, w.visit)
	}
}

// nested returns a walker whose variables end with it.
func (w *walker) nested(owner tdparse.Stmt) *walker {
	return &walker{Scope{slices.Clip(w.Variables), owner, w.Template}, w.found, w.enter}
}

func (w *walker) enters(node tdparse.Node) bool { return w.enter == nil || w.enter(node, w.Scope) }

func (w *walker) report(name source.Span, role Role) {
	w.found(Name{Span: name, Role: role, Scope: w.Scope})
}

func (w *walker) bind(name source.Span, typ *tdparse.Type, by tdparse.Node) {
	w.report(name, Declaration)
	w.Variables = append(w.Variables, Variable{name, typ, by, w.Owner != nil})
}

// visit takes over the nodes that open a scope, or that hold a name which is no value.
func (w *walker) visit(node tdparse.Node) bool {
	if !w.enters(node) {
		return false
	}
	switch n := node.(type) {
	case *tdparse.Class:
		inner := w.nested(n)
		inner.header(n, n.Name, n.Params, n.Parents, TypeName)
		walk(inner, n.Body...)
	case *tdparse.Multiclass:
		inner := w.nested(nil)
		inner.header(n, n.Name, n.Params, n.Parents, MulticlassOrClassName)
		walk(inner, n.Body...)
	case *tdparse.Def:
		w.recordName(n.Name)
		inner := w.nested(n)
		inner.parents(TypeName, n.Parents...)
		walk(inner, n.Body...)
	case *tdparse.Defm:
		w.recordName(n.Name)
		w.parents(MulticlassOrClassName, n.Parents...)
	case *tdparse.Let:
		for _, item := range n.Items {
			w.nested(n).report(item.Name.Span, FieldName)
			w.ranges(item.Bits)
			walk(w, item.Value)
		}
		walk(w.nested(nil), n.Body...)
	case *tdparse.Foreach:
		w.ranges(n.Over)
		inner := w.nested(nil)
		inner.bind(n.Var.Span, nil, n)
		walk(inner, n.Body...)
	case *tdparse.If:
		walk(w, n.Cond)
		walk(w.nested(nil), n.Then...)
		walk(w.nested(nil), n.Else...)
	case *tdparse.Defset:
		walk(w, n.Type)
		w.report(n.Name.Span, Declaration)
		walk(w.nested(nil), n.Body...)
	case *tdparse.Deftype:
		w.report(n.Name.Span, Declaration)
		walk(w, n.Type)
	case *tdparse.Defvar:
		walk(w, n.Value)
		w.bind(n.Name.Span, nil, n)
	case *tdparse.Field:
		walk(w, n.Type)
		w.report(n.Name.Span, Declaration)
		walk(w, n.Value)
	case *tdparse.LetItem:
		w.report(n.Name.Span, FieldName)
		return true
	case *tdparse.ClassRef:
		w.parents(TypeName, n)
	case *tdparse.Bang:
		w.bang(n)
	case *tdparse.Select:
		walk(w, n.Value)
		w.found(Name{Span: n.Field.Span, Role: FieldName, Scope: w.Scope, Of: n.Value})
	case *tdparse.Ident:
		w.report(n.Span, ValueName)
	case *tdparse.Type:
		if n.Kind == tdparse.NamedType {
			w.report(n.Span, TypeName)
		}
		return true
	default:
		return true
	}
	return false
}

func (w *walker) header(template tdparse.Stmt, name tdparse.Ident, params []tdparse.Param, parents []*tdparse.ClassRef, parentRole Role) {
	w.Template = template
	w.report(name.Span, Declaration)
	for _, p := range params {
		walk[tdparse.Node](w, p.Type, p.Default)
		w.bind(p.Name.Span, p.Type, template)
	}
	w.parents(parentRole, parents...)
}

func (w *walker) parents(role Role, refs ...*tdparse.ClassRef) {
	for _, ref := range refs {
		if w.enters(ref) {
			w.report(ref.Name.Span, role)
			for _, arg := range ref.Args {
				if named, ok := arg.(*tdparse.NamedArg); ok {
					w.found(Name{Span: named.Name.Span, Role: ParameterName, Scope: w.Scope, Of: ref, ofMulticlass: role == MulticlassOrClassName})
				}
				walk(w, arg)
			}
		}
	}
}

// recordName reports the parts of a def's name. A part that is no variable is the name's own text.
func (w *walker) recordName(name tdparse.Expr) {
	switch name := name.(type) {
	case *tdparse.Paste:
		w.recordName(name.Left)
		w.recordName(name.Right)
	case *tdparse.Ident:
		if _, bound := w.Lookup(name.Text()); bound {
			w.report(name.Span, ValueName)
		} else {
			w.report(name.Span, Declaration)
		}
	default:
		walk(w, name)
	}
}

func (w *walker) ranges(ranges []tdparse.Range) {
	for _, r := range ranges {
		walk(w, r.Start, r.End)
	}
}

// bang binds the variables of !foreach, !filter, !sort and !foldl for their last operand.
func (w *walker) bang(e *tdparse.Bang) {
	walk(w, e.Type)
	inner := w.nested(w.Owner)
	for i, arg := range e.Args {
		name, plain := arg.(*tdparse.Ident)
		switch {
		case plain && ((e.Name == "foreach" || e.Name == "filter" || e.Name == "sort") && i == 0 || e.Name == "foldl" && (i == 2 || i == 3)):
			inner.bind(name.Span, nil, e)
		case i == len(e.Args)-1:
			walk(inner, arg)
		default:
			walk(w, arg)
		}
	}
}

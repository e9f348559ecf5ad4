package resolve

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
)

// A ValueKind is what the syntax tells of a value: that it is a record, or lists of records.
type ValueKind struct {
	Owner tdparse.Stmt // the record's class or def; nil if the value is no record, or nothing is known
	Lists int          // how many lists lie around the record
}

// KindOfType returns the kind of the values of a type, which may be nil.
func (x *Index) KindOfType(typ *tdparse.Type) (kind ValueKind) {
	for ; typ != nil && typ.Kind == tdparse.ListType; typ = typ.Elem {
		kind.Lists++
	}
	if typ != nil && x.Classes[typ.Text()] != nil {
		kind.Owner = x.Classes[typ.Text()]
	}
	return kind
}

// KindOf returns the kind of a value. A list without a written type, and a choice, go by their first value.
func (x *Index) KindOf(value tdparse.Expr, scope Scope) ValueKind { return x.kindOf(value, scope, 0) }

func (x *Index) kindOf(value tdparse.Expr, scope Scope, depth int) ValueKind {
	if depth > tdparse.MaxNesting { // a global may be defined by itself
		return ValueKind{}
	}
	of := func(part tdparse.Expr, lists int) ValueKind {
		kind := x.kindOf(part, scope, depth+1)
		kind.Lists += lists
		return kind
	}
	switch value := value.(type) {
	case *tdparse.Ident:
		return x.kindOfName(value.Text(), scope, depth+1)
	case *tdparse.ClassRef:
		return ValueKind{Owner: x.Template(value, false)}
	case *tdparse.Select:
		if field := x.Field(of(value.Value, 0).Owner, value.Field.Text()); field != nil {
			return x.KindOfType(field.Type)
		}
	case *tdparse.ListSlice:
		if len(value.Ranges) == 1 && value.Ranges[0].End == nil && !value.Comma {
			return of(value.Value, -1)
		}
		return of(value.Value, 0)
	case *tdparse.List:
		if len(value.Elems) > 0 {
			return of(value.Elems[0], 1)
		}
	case *tdparse.Bang:
		switch {
		case value.Name == "cast":
			return x.KindOfType(value.Type)
		case len(value.Args) > 0 && (value.Name == "listconcat" || value.Name == "listremove" || value.Name == "tail"):
			return of(value.Args[0], 0)
		case len(value.Args) > 0 && value.Name == "head":
			return of(value.Args[0], -1)
		case len(value.Args) > 1 && (value.Name == "if" || value.Name == "cond" || value.Name == "filter" || value.Name == "sort"):
			return of(value.Args[1], 0)
		}
	}
	return ValueKind{}
}

func (x *Index) kindOfName(name string, scope Scope, depth int) ValueKind {
	for i, v := range slices.Backward(scope.Variables) {
		if v.Name.Text() == name {
			scope.Variables = scope.Variables[:i]
			return x.kindOfVariable(v, scope, depth)
		}
	}
	if field := x.Field(scope.Owner, name); field != nil {
		return x.KindOfType(field.Type)
	}
	if _, def := x.Definers(name); def != nil {
		return ValueKind{Owner: def}
	}
	return x.kindOfVariable(Variable{By: x.variables[name]}, Scope{}, depth)
}

func (x *Index) kindOfVariable(v Variable, scope Scope, depth int) ValueKind {
	var list tdparse.Expr
	switch by := v.By.(type) {
	case *tdparse.Defvar:
		return x.kindOf(by.Value, scope, depth)
	case *tdparse.Defset:
		return x.KindOfType(by.Type)
	case *tdparse.Foreach:
		if len(by.Over) > 0 {
			list = by.Over[0].Start
		}
	case *tdparse.Bang:
		if len(by.Args) > 1 && (by.Name != "foldl" || len(by.Args) > 3 && by.Args[3].Where() == v.Name) {
			list = by.Args[1]
		}
	default:
		return x.KindOfType(v.Type)
	}
	kind := x.kindOf(list, scope, depth)
	kind.Lists--
	return kind
}

package resolve

import (
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// fieldDeclarations finds a field through its owner's classes. If the owner is unknown,
// every class's field of that name is a candidate.
func (x *Index) fieldDeclarations(name Name) []source.Span {
	if field := x.Field(x.OwnerOf(name), name.Text()); field != nil {
		return []source.Span{field.Name.Span}
	}
	var all []source.Span
	for _, c := range x.Classes {
		if field := ownField(c.Body, name.Text()); field != nil {
			all = append(all, field.Name.Span)
		}
	}
	slices.SortFunc(all, source.Compare)
	return all
}

// OwnerOf returns the statement in which the name of a field is looked up, or nil if that is not known.
func (x *Index) OwnerOf(field Name) tdparse.Stmt {
	if field.Of == nil {
		return field.Scope.Owner
	}
	if kind := x.KindOf(field.Of, field.Scope); kind.Lists == 0 {
		return kind.Owner
	}
	return nil
}

// Field returns the declaration of a field that a class has, or that the records of a statement have, or nil.
func (x *Index) Field(owner tdparse.Stmt, name string) *tdparse.Field {
	for ancestor := range x.Ancestry(owner) {
		if field := ownField(Body(ancestor), name); field != nil {
			return field
		}
	}
	return nil
}

// Body returns that of a class or def, and none for any other statement.
func Body(stmt tdparse.Stmt) []tdparse.Item {
	switch stmt := stmt.(type) {
	case *tdparse.Class:
		return stmt.Body
	case *tdparse.Def:
		return stmt.Body
	}
	return nil
}

// Ancestry yields a statement, which may be nil, and then each from which its records get fields, once.
func (x *Index) Ancestry(owner tdparse.Stmt) iter.Seq[tdparse.Stmt] {
	return func(yield func(tdparse.Stmt) bool) { x.yieldAncestry(owner, map[tdparse.Stmt]bool{}, yield) }
}

func (x *Index) yieldAncestry(owner tdparse.Stmt, seen map[tdparse.Stmt]bool, yield func(tdparse.Stmt) bool) bool {
	if owner == nil || seen[owner] {
		return true
	}
	seen[owner] = true
	var refs []*tdparse.ClassRef
	var further []tdparse.Stmt
	expands := false
	switch node := owner.(type) {
	case *tdparse.Class:
		refs = node.Parents
	case *tdparse.Def:
		refs = node.Parents
	case *tdparse.Defm:
		refs, expands = node.Parents, true
	case *tdparse.Multiclass:
		further, refs, expands = children(node), node.Parents, true
	default:
		further = children(node)
	}
	for _, ref := range refs {
		further = append(further, x.Template(ref, expands))
	}
	return yield(owner) && !slices.ContainsFunc(further, func(next tdparse.Stmt) bool { return !x.yieldAncestry(next, seen, yield) })
}

func ownField(body []tdparse.Item, name string) *tdparse.Field {
	for _, item := range body {
		if f, ok := item.(*tdparse.Field); ok && f.Name.Text() == name {
			return f
		}
	}
	return nil
}

// children returns the statements directly inside a statement.
func children(parent tdparse.Stmt) (list []tdparse.Stmt) {
	tdparse.Inspect(parent, func(node tdparse.Node) bool {
		if stmt, ok := node.(tdparse.Stmt); ok && stmt != parent {
			list = append(list, stmt)
		}
		return node == parent
	})
	return list
}

package resolve

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// fieldDeclarations finds a field through its owner's classes. If the owner is unknown, as for an element
// of a list, every class's field of that name is a candidate.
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
	switch of := field.Of.(type) {
	case nil:
		return field.Scope.Owner
	case *tdparse.Ident:
		v, bound := field.Scope.Lookup(of.Text())
		if v.Type != nil && x.Classes[v.Type.Text()] != nil {
			return x.Classes[v.Type.Text()]
		}
		if _, def := x.Definers(of.Text()); def != nil && !bound {
			return def
		}
	}
	return nil
}

// Field returns the declaration of a field that a class has, or that the records of a statement have, or nil.
func (x *Index) Field(owner tdparse.Stmt, name string) *tdparse.Field {
	return x.findField(owner, name, map[tdparse.Stmt]bool{})
}

func (x *Index) findField(owner tdparse.Stmt, name string, seen map[tdparse.Stmt]bool) *tdparse.Field {
	if owner == nil || seen[owner] {
		return nil
	}
	seen[owner] = true
	var body []tdparse.Item
	var refs []*tdparse.ClassRef
	var further []tdparse.Stmt
	expands := false
	switch node := owner.(type) {
	case *tdparse.Class:
		body, refs = node.Body, node.Parents
	case *tdparse.Def:
		body, refs = node.Body, node.Parents
	case *tdparse.Defm:
		refs, expands = node.Parents, true
	case *tdparse.Multiclass:
		further, refs, expands = children(node), node.Parents, true
	default:
		further = children(node)
	}
	if field := ownField(body, name); field != nil {
		return field
	}
	for _, ref := range refs {
		if m := x.Multiclasses[ref.Name.Text()]; m != nil && expands {
			further = append(further, m)
		} else if c := x.Classes[ref.Name.Text()]; c != nil {
			further = append(further, c)
		}
	}
	for _, next := range further {
		if field := x.findField(next, name, seen); field != nil {
			return field
		}
	}
	return nil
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

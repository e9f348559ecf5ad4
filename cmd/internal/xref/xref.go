// Package xref finds where the names of a program are declared and used.
//
// It goes by the syntax, so it works in classes that nothing instantiates and around syntax errors.
// Only the names of records, which may be computed, are looked up among the expanded records.
package xref

import (
	"slices"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An Index answers questions about one program.
type Index struct {
	set          *records.Set
	trees        []*tdparse.Tree
	includes     map[*tdparse.Include]*source.File
	classes      map[string]*tdparse.Class
	multiclasses map[string]*tdparse.Multiclass
	globals      map[string]source.Span       // defvars, defsets and deftypes
	defs         map[source.Span]*tdparse.Def // by their whole text
	defms        []*tdparse.Defm
}

// New indexes a program and its records, which may be partial.
func New(program *tdparse.Program, set *records.Set) *Index {
	x := &Index{
		set: set, includes: map[*tdparse.Include]*source.File{}, classes: map[string]*tdparse.Class{},
		multiclasses: map[string]*tdparse.Multiclass{}, globals: map[string]source.Span{}, defs: map[source.Span]*tdparse.Def{},
	}
	x.addUnit(program.Root)
	return x
}

func (x *Index) addUnit(unit *tdparse.Unit) {
	if !slices.Contains(x.trees, unit.Tree()) {
		x.trees = append(x.trees, unit.Tree())
		x.add(unit, unit.Tree().Stmts, true)
	}
}

func (x *Index) add(unit *tdparse.Unit, stmts []tdparse.Stmt, global bool) {
	for _, stmt := range stmts {
		switch node := stmt.(type) {
		case *tdparse.Include:
			if inner := unit.Included(node); inner != nil {
				x.includes[node] = inner.File
				x.addUnit(inner)
			}
		case *tdparse.Class:
			x.classes[node.Name.Text()] = node // a forward declaration comes first
		case *tdparse.Multiclass:
			x.multiclasses[node.Name.Text()] = node
		case *tdparse.Def:
			x.defs[node.Span] = node
		case *tdparse.Defm:
			x.defms = append(x.defms, node)
		case *tdparse.Defvar:
			if global {
				x.globals[node.Name.Text()] = node.Name.Span
			}
		case *tdparse.Defset:
			x.globals[node.Name.Text()] = node.Name.Span
		case *tdparse.Deftype:
			x.globals[node.Name.Text()] = node.Name.Span
		}
		_, transparent := stmt.(*tdparse.Defset)
		x.add(unit, children(stmt), global && transparent)
	}
}

// Definition returns the name at a place and where it is declared. A record from a multiclass is
// declared by each defm that made it, outermost first, and by its def. An include leads to its file.
func (x *Index) Definition(at source.Span) (name source.Span, declared []source.Span) {
	for include, file := range x.includes {
		if include.Contains(at) {
			return include.Span, []source.Span{{File: file}}
		}
	}
	found := x.occurrenceAt(at)
	if !found.IsValid() {
		return source.Span{}, nil
	}
	return found.Span, x.resolve(found)
}

// References returns the uses of the name at a place in order, with or without its declarations.
// The uses of a def or defm are those of all the records that it makes.
func (x *Index) References(at source.Span, withDeclarations bool) []source.Span {
	found := x.occurrenceAt(at)
	if !found.IsValid() {
		return nil
	}
	declared, spellings := x.resolve(found), map[string]bool{found.Text(): true}
	if found.role == declaration {
		x.addRecordNames(found.Span, spellings)
	}
	overlaps := func(span source.Span) bool { return slices.ContainsFunc(declared, span.Contains) }
	var uses []source.Span
	for _, tree := range x.trees {
		w := walker{visit: func(o occurrence) {
			if o.role != declaration && spellings[o.Text()] && slices.ContainsFunc(x.resolve(o), overlaps) {
				uses = append(uses, o.Span)
			}
		}}
		w.block(tree.Stmts)
	}
	if withDeclarations {
		uses = append(uses, declared...)
	}
	slices.SortFunc(uses, source.Compare)
	return slices.Compact(uses)
}

// addRecordNames adds the names of the records that the def or defm with a part of a name makes.
func (x *Index) addRecordNames(part source.Span, names map[string]bool) {
	var statement source.Span
	for _, defm := range x.defms {
		if defm.Name != nil && defm.Name.Where().Contains(part) {
			statement = defm.Span
		}
	}
	for _, r := range x.set.Records() {
		if r.Anonymous() {
			continue
		}
		if r.Head().Contains(part) || statement.IsValid() &&
			slices.ContainsFunc(r.Expansions(), func(e *records.Expansion) bool { return statement.Contains(e.Span) }) {
			names[r.Name()] = true
		}
	}
}

// occurrenceAt returns the identifier that a place is in or just after.
func (x *Index) occurrenceAt(at source.Span) (found occurrence) {
	for _, tree := range x.trees {
		w := walker{visit: func(o occurrence) {
			if o.Contains(at) {
				found = o
			}
		}}
		for _, stmt := range tree.Stmts {
			if _, binds := stmt.(*tdparse.Defvar); binds || stmt.Where().Contains(at) {
				w.statement(stmt)
			}
		}
	}
	return found
}

func (x *Index) resolve(o occurrence) []source.Span {
	name := o.Text()
	switch {
	case o.role == declaration:
		return []source.Span{o.Span}
	case o.role == field:
		return x.resolveField(o)
	case o.local != nil:
		return []source.Span{o.local.name}
	case o.role == multiclassOrClass && x.multiclasses[name] != nil:
		return []source.Span{x.multiclasses[name].Name.Span}
	case o.role != value && x.classes[name] != nil:
		return []source.Span{x.classes[name].Name.Span}
	}
	if o.role == value {
		if declared := x.fieldOf(o.owner, name, map[tdparse.Node]bool{}); declared.IsValid() {
			return []source.Span{declared}
		}
		if r := x.set.Def(name); r != nil {
			return x.makers(r)
		}
	}
	if declared, ok := x.globals[name]; ok {
		return []source.Span{declared}
	}
	return nil
}

// makers returns the names in the defms and the def that made a record.
func (x *Index) makers(r *records.Record) []source.Span {
	var names []source.Span
	for _, e := range slices.Backward(r.Expansions()) {
		if i := slices.IndexFunc(x.defms, func(d *tdparse.Defm) bool { return d.Contains(e.Span) }); i >= 0 && x.defms[i].Name != nil {
			names = append(names, x.defms[i].Name.Where())
		}
	}
	if def := x.defs[r.Span()]; def != nil && def.Name != nil {
		return append(names, def.Name.Where())
	}
	return append(names, r.Head())
}

// resolveField finds a field through its owner's classes. If the owner is unknown, as for an element
// of a list, every class's field of that name is a candidate.
func (x *Index) resolveField(o occurrence) []source.Span {
	owner := o.owner
	if o.local != nil {
		if o.local.typ != nil && x.classes[o.local.typ.Text()] != nil {
			owner = x.classes[o.local.typ.Text()]
		}
	} else if r := x.set.Def(o.from); r != nil && x.defs[r.Span()] != nil {
		owner = x.defs[r.Span()]
	}
	if declared := x.fieldOf(owner, o.Text(), map[tdparse.Node]bool{}); declared.IsValid() {
		return []source.Span{declared}
	}
	var all []source.Span
	for _, c := range x.classes {
		if declared := ownField(c.Body, o.Text()); declared.IsValid() {
			all = append(all, declared)
		}
	}
	slices.SortFunc(all, source.Compare)
	return all
}

// fieldOf returns the declaration of a field that a class has, or that the records of a statement have.
func (x *Index) fieldOf(owner tdparse.Node, name string, seen map[tdparse.Node]bool) source.Span {
	if owner == nil || seen[owner] {
		return source.Span{}
	}
	seen[owner] = true
	var body []tdparse.Item
	var refs []*tdparse.ClassRef
	expands := false
	switch node := owner.(type) {
	case *tdparse.Class:
		body, refs = node.Body, node.Parents
	case *tdparse.Def:
		body, refs = node.Body, node.Parents
	case *tdparse.Defm:
		refs, expands = node.Parents, true
	case *tdparse.Multiclass:
		refs, expands = node.Parents, true
	}
	if declared := ownField(body, name); declared.IsValid() {
		return declared
	}
	further := children(owner.(tdparse.Stmt))
	for _, ref := range refs {
		if m := x.multiclasses[ref.Name.Text()]; m != nil && expands {
			further = append(slices.Clip(further), m)
		} else if c := x.classes[ref.Name.Text()]; c != nil {
			further = append(slices.Clip(further), c)
		}
	}
	for _, next := range further {
		if declared := x.fieldOf(next, name, seen); declared.IsValid() {
			return declared
		}
	}
	return source.Span{}
}

func ownField(body []tdparse.Item, name string) source.Span {
	for _, item := range body {
		if f, ok := item.(*tdparse.Field); ok && f.Name.Text() == name {
			return f.Name.Span
		}
	}
	return source.Span{}
}

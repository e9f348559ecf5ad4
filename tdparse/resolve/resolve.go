// Package resolve says which declaration a name means.
//
// It goes by the syntax alone, so it works in classes that nothing instantiates and around syntax errors.
// Only expansion knows the records whose names are computed: see [Index.Definers].
package resolve

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An Index holds the declarations of one program.
type Index struct {
	Classes      map[string]*tdparse.Class
	Multiclasses map[string]*tdparse.Multiclass
	Globals      map[string]source.Span // the names of defvars, defsets and deftypes
	Includes     map[*tdparse.Include]*source.File
	Defs         map[source.Span]*tdparse.Def // by their whole text
	Defms        []*tdparse.Defm

	// Definers returns the defms that make the record with a name, outermost first, and its def, which is
	// nil if there is no such record. Until it is replaced, it knows the defs that spell their names out.
	Definers func(name string) ([]*tdparse.Defm, *tdparse.Def)

	trees     []*tdparse.Tree
	namedDefs map[string]*tdparse.Def
	variables map[string]tdparse.Stmt // the defvars and defsets among Globals
}

// New indexes a program, which may have syntax errors.
func New(program *tdparse.Program) *Index {
	x := &Index{
		Classes: map[string]*tdparse.Class{}, Multiclasses: map[string]*tdparse.Multiclass{}, Globals: map[string]source.Span{},
		Includes: map[*tdparse.Include]*source.File{}, Defs: map[source.Span]*tdparse.Def{}, namedDefs: map[string]*tdparse.Def{},
		variables: map[string]tdparse.Stmt{},
	}
	x.Definers = func(name string) ([]*tdparse.Defm, *tdparse.Def) { return nil, x.namedDefs[name] }
	x.addUnit(program.Root)
	return x
}

func (x *Index) addUnit(unit *tdparse.Unit) {
	if slices.Contains(x.trees, unit.Tree()) {
		return
	}
	x.trees = append(x.trees, unit.Tree())
	var block, multiclass source.Span // the latest outermost one of each
	unit.Tree().Inspect(func(node tdparse.Node) bool {
		switch n := node.(type) {
		case *tdparse.Include:
			if inner := unit.Included(n); inner != nil {
				x.Includes[n] = inner.File
				x.addUnit(inner)
			}
		case *tdparse.Class:
			x.Classes[n.Name.Text()] = n // a forward declaration comes first
		case *tdparse.Def:
			x.Defs[n.Span] = n
			if name, plain := n.Name.(*tdparse.Ident); plain && !multiclass.Contains(n.Span) {
				x.namedDefs[name.Text()] = n
			}
		case *tdparse.Defm:
			x.Defms = append(x.Defms, n)
		case *tdparse.Defvar:
			if !block.Contains(n.Span) && !multiclass.Contains(n.Span) {
				x.Globals[n.Name.Text()], x.variables[n.Name.Text()] = n.Name.Span, n
			}
		case *tdparse.Deftype:
			x.Globals[n.Name.Text()] = n.Name.Span
		case *tdparse.Defset:
			x.Globals[n.Name.Text()], x.variables[n.Name.Text()] = n.Name.Span, n
			return true
		case *tdparse.Multiclass:
			x.Multiclasses[n.Name.Text()], multiclass = n, n.Span
			return true
		case *tdparse.Let, *tdparse.Foreach, *tdparse.If:
			if !block.Contains(n.Where()) {
				block = n.Where()
			}
			return true
		}
		return false
	})
}

// Names calls visit for each identifier of the program.
func (x *Index) Names(visit func(Name)) {
	for _, tree := range x.trees {
		NamesIn(tree.Stmts, visit)
	}
}

// NameAt returns the identifier that a place is in or just after. Its span is not valid if there is none.
func (x *Index) NameAt(at source.Span) (found Name) {
	for _, tree := range x.trees {
		w := &walker{found: func(name Name) {
			if name.Contains(at) {
				found = name
			}
		}}
		for _, stmt := range tree.Stmts {
			if _, binds := stmt.(*tdparse.Defvar); binds || stmt.Where().Contains(at) {
				walk(w, stmt)
			}
		}
	}
	return found
}

// Declarations returns the declared names that a name may mean. A record from a multiclass is declared
// by each defm that made it, outermost first, and by its def.
func (x *Index) Declarations(name Name) []source.Span {
	text := name.Text()
	switch {
	case name.Role == Declaration:
		return []source.Span{name.Span}
	case name.Role == FieldName:
		return x.fieldDeclarations(name)
	case name.Role == ParameterName:
		for _, p := range Parameters(x.Template(name.Of.(*tdparse.ClassRef), name.ofMulticlass)) {
			if p.Name.Text() == text {
				return []source.Span{p.Name.Span}
			}
		}
		return nil
	case name.Role == ValueName:
		if v, bound := name.Scope.Lookup(text); bound {
			return []source.Span{v.Name}
		}
		if field := x.Field(name.Scope.Owner, text); field != nil {
			return []source.Span{field.Name.Span}
		}
		if defms, def := x.Definers(text); def != nil {
			return definedNames(defms, def)
		}
	case name.Role == MulticlassOrClassName && x.Multiclasses[text] != nil:
		return []source.Span{x.Multiclasses[text].Name.Span}
	case x.Classes[text] != nil:
		return []source.Span{x.Classes[text].Name.Span}
	}
	if declared, ok := x.Globals[text]; ok {
		return []source.Span{declared}
	}
	return nil
}

// Template returns the class that a reference names or, where one may stand, the multiclass. It is nil if there is none.
func (x *Index) Template(ref *tdparse.ClassRef, mayBeMulticlass bool) tdparse.Stmt {
	if m := x.Multiclasses[ref.Name.Text()]; m != nil && mayBeMulticlass {
		return m
	}
	if c := x.Classes[ref.Name.Text()]; c != nil {
		return c
	}
	return nil
}

// Parameters returns those of a class or multiclass, and none for any other statement.
func Parameters(template tdparse.Stmt) []tdparse.Param {
	switch template := template.(type) {
	case *tdparse.Class:
		return template.Params
	case *tdparse.Multiclass:
		return template.Params
	}
	return nil
}

func definedNames(defms []*tdparse.Defm, def *tdparse.Def) (names []source.Span) {
	for _, defm := range defms {
		if defm.Name != nil {
			names = append(names, defm.Name.Where())
		}
	}
	if def.Name == nil {
		return append(names, def.Span)
	}
	return append(names, def.Name.Where())
}

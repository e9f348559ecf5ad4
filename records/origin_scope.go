package records

import (
	"slices"
	"sort"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/resolve"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A query is one question about origins, with the values that it has needed so far.
type query struct {
	set    *Set
	values map[evaluation]Value
}

func (s *Set) newQuery() *query { return &query{s, map[evaluation]Value{}} }

// An environment is what the names in some text stood for while one record was built. The syntax says
// which declaration a name means, and the environment which use of that declaration.
type environment struct {
	*query
	record    *Record
	statement *origin    // the def or class that holds the text; nil outside those
	expansion *expansion // the defms and loops around the text

	// A class was given the arguments of call, which were read in caller.
	class  *Class
	call   *tdparse.ClassRef
	caller *environment
}

// environmentOf returns the environment of a record's own statement.
func (q *query) environmentOf(r *Record) environment {
	return environment{query: q, record: r, statement: r.origin, expansion: r.expansion}
}

// outside returns the environment of the text in a multiclass or a loop that is in no def.
func (env environment) outside(e *expansion) environment {
	return environment{query: env.query, record: env.record, expansion: e}
}

// inClass returns the environment of a class of r, for a call that is written in env. It is the zero
// environment if r inherited from env's class while that was only declared.
func (env environment) inClass(r *Record, call *tdparse.ClassRef) environment {
	class := env.classCalled(r, call)
	if class == nil {
		return environment{}
	}
	return environment{query: env.query, record: r, statement: class.origin, class: class, call: call, caller: new(env)}
}

func (env environment) classCalled(r *Record, call *tdparse.ClassRef) *Class {
	name := call.Name.Text()
	for _, class := range r.Classes() {
		if class.name == name {
			return class
		}
		if class == env.class && r == env.record { // its parents come before it
			break
		}
	}
	return nil
}

func (env environment) operand(expr tdparse.Expr) Origin { return Origin{expr: expr, env: env} }

// Variables returns the names of the template parameters, loop variables and local defvars that the text
// could use, outermost first.
func (o Origin) Variables() []string {
	var names []string
	scope := o.scope()
	for _, v := range scope.Variables {
		names = append(names, v.Name.Text())
	}
	if scope.Template != nil {
		names = slices.Insert(names, 0, "NAME")
	}
	return names
}

// Lookup returns the text from which a name would have its value, were it written in place of o. A def's
// name has none.
func (o Origin) Lookup(name string) Origin {
	if o.expr == nil {
		return Origin{}
	}
	from, _, local := o.resolve(name)
	if defvar := o.env.set.registry.symbol(name).meanings().defvar; !local && defvar != nil {
		return Origin{Kind: Defvar, Name: name, expr: defvar.Value, env: o.env.outside(nil)}
	}
	return from
}

// resolve returns the origin of a name that is not global. It also returns the value, if that was kept.
func (o Origin) resolve(name string) (from Origin, kept Value, local bool) {
	env, scope := o.env, o.scope()
	v, bound := scope.Lookup(name)
	if !bound && name == "NAME" && scope.Template != nil {
		v.By = scope.Template
	} else if !hidesField(v) && env.hasField(name, o.Span()) {
		return env.field(name), env.record.Get(name), true
	}
	switch node := v.By.(type) {
	case *tdparse.Defvar:
		from = Origin{Kind: Defvar, Name: name, expr: node.Value, env: env}
	case *tdparse.Class:
		if env.class != nil && env.statement.node == node {
			from = argument(node.Params, env.class.params, name, env.call, *env.caller, env)
			if name == "NAME" {
				kept = &String{Text: env.record.Name()}
			}
		}
	case *tdparse.Multiclass:
		if e := env.expansion.of(node); e != nil {
			from = argument(node.Params, e.call().multiclass.params, name, e.call().node, env.outside(e.outer), env.outside(e))
			if name == "NAME" {
				kept = e.value
			}
		}
	case *tdparse.Foreach:
		if e := env.expansion.of(node); e != nil {
			from, kept = Origin{Kind: Loop, Name: name, env: env.outside(e.outer)}, e.value
			if over := node.Over[0]; !node.Braced && over.End == nil {
				from.expr, from.items = over.Start, []int{e.index}
			} else {
				from.expr, from.constant = over.Start, e.value
			}
		}
	}
	return from, kept, v.By != nil
}

// argument returns what a call, written in caller, gives a parameter, or else the default, written in callee.
func argument(written []tdparse.Param, params []*param, name string, call *tdparse.ClassRef, caller, callee environment) Origin {
	at := slices.IndexFunc(params, func(p *param) bool { return p.symbol.text == name })
	if at < 0 {
		return Origin{}
	}
	for i, arg := range call.Args {
		named, isNamed := arg.(*tdparse.NamedArg)
		if isNamed {
			arg = named.Value
		}
		if isNamed && named.Name.Text() == name || !isNamed && i == at {
			return Origin{Kind: Argument, Name: name, expr: arg, env: caller, want: params[at].typ}
		}
	}
	return Origin{Kind: Default, Name: name, expr: written[at].Default, env: callee, want: params[at].typ}
}

// hasField reports whether the def or class has been given a field by the time that a place in it is read.
func (env environment) hasField(name string, at source.Span) bool {
	if env.statement == nil || env.record.Get(name) == nil || !env.statement.node.Where().Contains(at) {
		return false
	}
	parents, body := env.statement.parts()
	return slices.ContainsFunc(parents, func(call *tdparse.ClassRef) bool {
		return call.End <= at.Start && env.inClass(env.record, call).class.HasField(name)
	}) || slices.ContainsFunc(body, func(item tdparse.Item) bool {
		f, ok := item.(*tdparse.Field)
		return ok && f.Start < at.Start && f.Name.Text() == name
	})
}

// scope returns the local names that the text can use.
func (o Origin) scope() resolve.Scope {
	if o.expr == nil {
		return resolve.Scope{}
	}
	return resolve.ScopeAt(o.env.set.statementAt(o.Span()), o.Span())
}

// hidesField reports whether a variable takes precedence over a field of its name.
func hidesField(v resolve.Variable) bool {
	_, isDefvar := v.By.(*tdparse.Defvar)
	isParameter := v.Type != nil
	return v.By != nil && !isParameter && (!isDefvar || v.InRecord)
}

// statementAt returns the statement of a file that holds a place, or nil.
func (s *Set) statementAt(at source.Span) tdparse.Node {
	for _, v := range s.visits {
		if v.tree == nil || len(v.tree.Stmts) == 0 || v.tree.Stmts[0].Where().File != at.File {
			continue
		}
		stmts := v.tree.Stmts
		i := sort.Search(len(stmts), func(i int) bool { return stmts[i].Where().End > at.Start })
		if i < len(stmts) && stmts[i].Where().Contains(at) {
			return stmts[i]
		}
	}
	return nil
}

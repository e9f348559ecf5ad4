package records

import (
	"slices"
	"sort"

	"github.com/tdinfer/tdinfer/tdparse"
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
	for _, class := range r.Classes() {
		if class.name == call.Name.Text() {
			return environment{query: env.query, record: r, statement: class.origin, class: class, call: call, caller: &env}
		}
		if class == env.class && r == env.record { // its parents come before it
			break
		}
	}
	return environment{}
}

func (env environment) operand(expr tdparse.Expr) Origin { return Origin{expr: expr, env: env} }

// Variables returns the names of the template parameters, loop variables and local defvars that the text
// could use, outermost first.
func (o Origin) Variables() []string {
	var names []string
	for _, d := range o.declarations() {
		names = append(names, d.name)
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
	env, d := o.env, declaration{}
	for _, each := range o.declarations() {
		if each.name == name {
			d = each
		}
	}
	if !d.hidesField && env.hasField(name, o.Span()) {
		return env.field(name), env.record.Get(name), true
	}
	switch node := d.node.(type) {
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
	return from, kept, d.node != nil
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

// A declaration is a local name.
type declaration struct {
	name       string
	node       tdparse.Node // the class, multiclass, foreach, defvar or bang operator that declares it
	hidesField bool
}

// declarations returns the local names that are in scope at o, outermost first.
func (o Origin) declarations() []declaration {
	if o.expr == nil {
		return nil
	}
	var found []declaration
	at, inRecord := o.Span(), false
	addParams := func(node tdparse.Node, params []tdparse.Param) {
		found = append(found, declaration{"NAME", node, false})
		for _, p := range params {
			if p.Name.End <= at.Start && (p.Default == nil || !p.Default.Where().Contains(at)) {
				found = append(found, declaration{p.Name.Text(), node, false})
			}
		}
	}
	var scopeStart uint32 // the defvars of a `then` are not seen from its `else`
	tdparse.Inspect(o.env.set.statementAt(at), func(node tdparse.Node) bool {
		if !node.Where().Contains(at) {
			if defvar, ok := node.(*tdparse.Defvar); ok && scopeStart <= defvar.Start && defvar.End <= at.Start {
				found = append(found, declaration{defvar.Name.Text(), node, inRecord})
			}
			return false
		}
		switch node := node.(type) {
		case *tdparse.Def:
			inRecord = true
		case *tdparse.Class:
			inRecord = true
			addParams(node, node.Params)
		case *tdparse.Multiclass:
			addParams(node, node.Params)
		case *tdparse.Foreach:
			if len(node.Body) > 0 && node.Body[0].Where().Start <= at.Start {
				found = append(found, declaration{node.Var.Text(), node, true})
			}
		case *tdparse.If:
			if len(node.Else) > 0 && node.Else[0].Where().Start <= at.Start {
				scopeStart = node.Else[0].Where().Start
			}
		case *tdparse.Bang:
			for _, local := range operatorLocals(node, at) {
				found = append(found, declaration{local.Where().Text(), node, true})
			}
		}
		return true
	})
	return found
}

// operatorLocals returns the variables that !foreach and its like bind at a place within them.
func operatorLocals(e *tdparse.Bang, at source.Span) []tdparse.Expr {
	if len(e.Args) < 3 || !e.Args[len(e.Args)-1].Where().Contains(at) {
		return nil
	}
	switch opcodesByName[e.Name] {
	case opForeach, opFilter, opSort:
		return e.Args[:1]
	case opFoldl:
		return e.Args[2 : len(e.Args)-1]
	}
	return nil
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

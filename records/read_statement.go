package records

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
)

// emit runs a step, or keeps it for the enclosing loop or multiclass.
func (r *reader) emit(s step) {
	if r.steps == nil {
		r.run(s)
	} else {
		*r.steps = append(*r.steps, s)
	}
}

func (r *reader) readStatements(stmts []tdparse.Stmt) {
	for _, stmt := range stmts {
		r.readStatement(stmt)
	}
}

// readBlock reads statements in a scope of their own.
func (r *reader) readBlock(stmts []tdparse.Stmt) {
	scope := r.openScope()
	r.readStatements(stmts)
	r.closeScope(scope)
}

// readSteps reads a block to run later.
func (r *reader) readSteps(stmts []tdparse.Stmt) (steps []step) {
	outer := r.steps
	r.steps = &steps
	r.readBlock(stmts)
	r.steps = outer
	return steps
}

// readStatement reads one statement. Its failure is recorded, and does not stop the next.
func (r *reader) readStatement(stmt tdparse.Stmt) {
	if r.skippedVisits[r.files.current] {
		return
	}
	failures := len(r.failures)
	lets, steps, multiclass, defsets := r.lets, r.steps, r.multiclass, r.defsets
	statement, scope := r.statement, scope{start: len(r.locals), outerStart: r.scopeStart, outerFailures: r.scopeFailures}
	r.statement, r.scope, r.pass = stmt, r.newStamp(), r.newStamp()
	failed := r.try(func() { r.dispatch(stmt) })
	r.lets, r.steps, r.multiclass, r.defsets = lets, steps, multiclass, defsets
	if failed != nil {
		r.closeScope(scope)
		r.report(failed, r.defining)
	}
	if failed != nil || r.failedUnnamed {
		r.failedUnnamed = false
		r.poisonStatement(stmt)
	}
	r.blameSecondInclude(failures)
	r.statement = statement
	r.record, r.self, r.defining, r.loopOps = nil, nil, nil, 0
}

func (r *reader) dispatch(stmt tdparse.Stmt) {
	r.spend(4)
	if tree := r.files.visits[r.files.current].tree; tree.Broken && tree.Unreliable(stmt) {
		panic(&failure{})
	}
	switch node := stmt.(type) {
	case *tdparse.Include:
		r.files.include(r, node)
	case *tdparse.Class:
		r.readClass(node)
	case *tdparse.Def:
		r.readDef(node)
	case *tdparse.Multiclass:
		r.readMulticlass(node)
	case *tdparse.Defm:
		r.readDefm(node)
	case *tdparse.Let:
		r.readLet(node)
	case *tdparse.Foreach:
		r.readForeach(node)
	case *tdparse.If:
		s := &ifStep{node: node, condition: r.read(node.Cond, nil)}
		s.then, s.otherwise = r.readSteps(node.Then), r.readSteps(node.Else)
		r.emit(s)
	case *tdparse.Defset:
		r.readDefset(node)
	case *tdparse.Defvar:
		r.readDefvar(node)
	case *tdparse.Deftype:
		r.readDeftype(node)
	case *tdparse.Assert, *tdparse.Dump:
		r.emit(r.readCheck(node))
	case *tdparse.Bad:
		panic(&failure{})
	}
}

func (r *reader) readLet(node *tdparse.Let) {
	lets := slices.Grow(slices.Clip(r.lets), len(node.Items))
	for _, item := range node.Items {
		a := r.readAssignment(item, r.intern(item.Name.Text()), nil)
		share(a.value)
		lets = append(lets, &a)
	}
	r.spend(len(lets))
	r.lets = lets
	if braced := strings.HasSuffix(node.Text(), "}"); braced || r.follows(OuterNamesFirst) {
		r.readBlock(node.Body)
	} else {
		r.readStatements(node.Body)
	}
}

func (r *reader) readForeach(node *tdparse.Foreach) {
	s := &loopStep{node: node, over: r.readLoopList(node)}
	name := r.intern(node.Var.Text())
	s.variable = &variable{name: name.text, typ: typeOf(s.over).elem, flags: stuck | hasVariable}
	scope := r.openScope()
	r.addLocal(name, s.variable, loopVariable)
	s.body = r.readSteps(node.Body)
	r.closeScope(scope)
	r.emit(s)
}

// readLoopList returns the list that a foreach runs over, which may be written as ranges.
func (r *reader) readLoopList(node *tdparse.Foreach) Value {
	if node.Braced {
		return r.newList(intType, r.readRanges(node.Over))
	}
	first := r.read(node.Over[0].Start, nil)
	if typeOf(first).kind == listKind && node.Over[0].End == nil {
		return first
	}
	return r.newList(intType, r.appendRange(nil, node.Over[0], first))
}

func (r *reader) readDefset(node *tdparse.Defset) {
	t, name := r.readType(node.Type), r.intern(node.Name.Text())
	if t.kind != listKind {
		r.fail(node.Type, "a defset needs a list type, not %s", t)
	}
	r.requireNewGlobal(&node.Name, name)
	defer r.noteDeclaration(valueNames, &node.Name, false)
	set := &defset{node: node, elem: t.elem}
	r.defsets = append(r.defsets, set)
	failedCount := r.failedCount
	r.readStatements(node.Body)
	if r.failedCount > failedCount { // the list would lack a member
		r.poison(poisonedName{space: valueNames, text: name.text}, node.Name.Span)
		return
	}
	r.registry.define(name, func(g *global) { g.value = r.newList(set.elem, set.items) })
}

func (r *reader) requireNewGlobal(id *tdparse.Ident, name *symbol) {
	if name.def != nil || name.meanings().value != nil {
		r.failRedefinition(id, "there is already a def or global variable named %s", name.text)
	}
}

func (r *reader) readDefvar(node *tdparse.Defvar) {
	name := r.intern(node.Name.Text())
	switch {
	case r.scopeStart < 0:
		r.requireNewGlobal(&node.Name, name)
	case r.inInnermostScope(name):
		r.fail(&node.Name, "there is already a variable named %s", name.text)
	case r.fieldNamed(name) != nil && !r.follows(OuterNamesFirst):
		r.fail(&node.Name, "there is already a field named %s", name.text)
	}
	r.noteDeclaration(valueNames, &node.Name, r.scopeStart >= 0)
	r.inDefvar = true
	defer func() { r.inDefvar = false }()
	v := r.read(node.Value, nil)
	share(v)
	switch {
	case r.scopeStart < 0:
		r.registry.define(name, func(g *global) { g.value, g.defvar = v, node })
	case r.record != nil && r.fieldNamed(name) == nil:
		r.addLocal(name, v, recordDefvar)
	default:
		r.addLocal(name, v, outerDefvar)
	}
}

func (r *reader) readDeftype(node *tdparse.Deftype) {
	r.noteConstruct(Deftype, node)
	name := r.intern(node.Name.Text())
	if name.meanings().alias != nil || name.isClass() {
		r.failRedefinition(&node.Name, "%s is already a type", name.text)
	}
	t := r.readType(node.Type)
	if t.kind == recordKind {
		r.fail(node.Type, "deftype cannot name a class")
	}
	r.noteDeclaration(classNames, &node.Name, false)
	r.registry.define(name, func(g *global) { g.alias = t })
}

package records

import (
	"slices"
	"strconv"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

func (r *reader) readClass(node *tdparse.Class) {
	name := r.intern(node.Name.Text())
	class := r.declareClass(node, name)
	r.noteDefined(name.hash)
	overwrite(r.registry, &class.classBody, classBody{
		origin: &origin{node: node, lets: r.lets}, ancestry: r.empty.ancestry, template: r.empty,
	})
	completed := false
	defer func() {
		class.partial = nil
		if !completed {
			r.registry.define(name, func(g *global) { g.class = nil })
		}
	}()

	scope := r.openScope()
	r.addLocal(r.intern("NAME"), class.ownName, parameter)
	b := r.startBuilder(r.empty)
	r.record = b
	class.partial = func() *template { return r.freeze(b) }
	r.readParams(node.Params, class.name+":", &class.params)
	for _, ref := range node.Parents {
		if ref.Name.Text() == class.name {
			r.fail(ref, "class %s cannot inherit from itself", class.name)
		}
		if parent := r.class(&ref.Name); parent.ancestry.has(class) {
			r.fail(ref, "class %s cannot inherit from %s, which inherits from it", class.name, parent.name)
		}
		r.readParent(ref, class.ownName)
		class.ancestry = b.ancestry
	}
	r.readBody(node.Body)
	class.template = r.freeze(b)
	r.releaseBuilder()
	r.closeScope(scope)
	completed = true
}

// declareClass returns a new class, or one that was only declared so far.
func (r *reader) declareClass(node *tdparse.Class, name *symbol) *Class {
	if name.meanings().alias != nil {
		r.fail(&node.Name, "%s is already a type", name.text)
	}
	if class := name.meanings().class; class != nil {
		if !class.isBare() {
			d := diag.New(diag.Record, node.Name.Span, "class %s is already defined", name.text)
			panic(&failure{diagnostic: d.Notef(class.origin.node.(*tdparse.Class).Name.Span, "the first definition is here"), redefinition: true})
		}
		return class
	}
	r.requireAtMost(len(r.classes)+1, MaxClasses, "there are more than %d classes")
	class := &Class{name: name.text, id: len(r.classes)}
	class.typ = &valueType{kind: recordKind, classes: []*Class{class}}
	class.ownName = &variable{name: name.text + ":NAME", typ: stringType, flags: stuck | hasVariable}
	r.classes = append(r.classes, class)
	r.registry.define(name, func(g *global) { g.class = class })
	return class
}

func (r *reader) readParams(written []tdparse.Param, qualifier string, params *[]*param) {
	for i := range written {
		node := &written[i]
		name := r.declaredName(&node.Name)
		if r.inInnermostScope(name) {
			r.fail(&node.Name, "there is already a parameter named %s", name.text)
		}
		p := &param{symbol: name, declared: node.Name.Span, variable: variable{name: qualifier + name.text, typ: r.readType(node.Type), flags: stuck | hasVariable}}
		if node.Default != nil {
			v := r.read(node.Default, p.typ)
			p.defaultValue = r.coerce(v, p.typ, node.Default)
			if p.defaultValue == nil {
				r.fail(node.Default, "parameter %s needs %s, but %s is of type %s", name.text, p.typ, brief(v), typeOf(v))
			}
			if !r.isComplete(p.defaultValue) {
				p.defaultValue = nil
			}
		}
		r.addLocal(name, &p.variable, parameter)
		*params = append(*params, p)
	}
}

// isComplete reports whether a default counts as one.
func (r *reader) isComplete(v Value) bool {
	incomplete := func(part Value) bool { return !r.isComplete(part) }
	switch v := v.(type) {
	case Unset:
		return false
	case *Bits:
		return !slices.ContainsFunc(v.elems, incomplete)
	case *List:
		return !slices.ContainsFunc(v.Items, incomplete)
	case *expr:
		if v.op != opCond {
			return v.op != opFoldl
		}
		for i := 1; i < len(v.args); i += 2 {
			if !isConstant(v.args[i]) && r.follows(ConstantCondDefault) {
				return false
			}
		}
		return !slices.ContainsFunc(v.args, incomplete)
	}
	return true
}

func (r *reader) declaredName(id *tdparse.Ident) *symbol {
	if id.Text() == "NAME" {
		r.fail(id, "NAME is reserved for the name of the record and cannot be declared")
	}
	return r.intern(id.Text())
}

func (r *reader) readParent(ref *tdparse.ClassRef, name Value) {
	call := r.readClassCall(ref)
	r.inherit(r.record, &call, call.args, name)
}

// readBody applies the enclosing lets and then the body to the current record.
func (r *reader) readBody(items []tdparse.Item) {
	b := r.record
	for _, let := range r.lets {
		r.assign(b, let, let.value)
	}
	scope := r.openScope()
	for _, item := range items {
		switch item := item.(type) {
		case *tdparse.Field:
			r.readFieldDeclaration(item)
		case *tdparse.LetItem:
			name := r.intern(item.Name.Text())
			f := r.fieldNamed(name)
			if f == nil {
				r.updateLayout(b)
				r.failNoField(&item.Name, name, b.layout, "this record")
			}
			want := f.typ
			if item.Bits != nil {
				want = nil
			}
			a := r.readAssignment(item, name, want)
			r.assign(b, &a, a.value)
		case *tdparse.Defvar:
			r.readDefvar(item)
		default:
			b.checks = append(b.checks, r.readCheck(item))
		}
	}
	r.closeScope(scope)
}

func (r *reader) readFieldDeclaration(node *tdparse.Field) {
	name, t := r.declaredName(&node.Name), r.readType(node.Type)
	if r.inInnermostScope(name) {
		if !r.follows(OuterNamesFirst) {
			r.fail(&node.Name, "there is already a variable named %s", name.text)
		}
		r.locals[name.local-1].kind = outerDefvar
	}
	if first := r.fieldNamed(name); first != nil && t.kind == bitsKind && !t.convertsTo(first.typ) {
		r.fail(node.Type, "field %s is already of type %s", name.text, first.typ)
	}
	r.declare(r.record, field{name: name, typ: t, keyword: node.Keyword})
	if node.Value != nil {
		a := assignment{node: node, at: node.Value, name: name}
		r.assign(r.record, &a, r.read(node.Value, t))
	}
}

func (r *reader) readAssignment(item *tdparse.LetItem, name *symbol, want *valueType) assignment {
	a := assignment{node: item, at: item.Value, name: name, mode: item.Mode}
	if item.Mode != tdparse.Replace {
		r.noteConstruct(JoiningLet, item)
		if item.Bits != nil {
			r.fail(item, "a let that appends or prepends takes no range of bits")
		}
	}
	if item.Bits != nil {
		a.bits = r.readBitRanges(item.Bits)
		if len(item.Bits) > 1 && len(slices.Compact(slices.Sorted(slices.Values(a.bits)))) < len(a.bits) {
			r.fail(item, "this sets a bit of %s twice", name.text)
		}
	}
	a.value = r.read(item.Value, want)
	return a
}

func (r *reader) readCheck(node tdparse.Node) *check {
	if assert, ok := node.(*tdparse.Assert); ok {
		return &check{node: assert.Cond, condition: r.read(assert.Cond, nil), message: r.read(assert.Message, nil)}
	}
	r.noteConstruct(Dump, node)
	message := r.read(node.(*tdparse.Dump).Message, nil)
	if _, ok := message.(*Record); ok {
		message = r.repr(message)
	}
	return &check{node: node, message: message}
}

func isAnonymous(name tdparse.Expr) bool {
	_, unset := name.(*tdparse.Unset)
	return name == nil || unset
}

// readName reads the name of a def or defm. In a multiclass it follows NAME, unless it mentions NAME.
func (r *reader) readName(written tdparse.Expr) Value {
	name := r.readIn(written, nil, true)
	if t := typeOf(name); t.kind != stringKind {
		r.fail(written, "a name must be a string, but %s is of type %s", brief(name), t)
	}
	if r.multiclass != nil && traitsOf(name).flags&mentionsName == 0 {
		name = r.concat(written, r.multiclass.ownName, name)
	}
	share(name)
	return name
}

func (r *reader) readDef(node *tdparse.Def) {
	s := defStep{origin: newPassing(r.evaluator, &r.temporary.origins), number: -1}
	*s.origin = origin{node: node, lets: r.lets}
	var name Value
	if isAnonymous(node.Name) {
		s.number, name = r.takeNumber(), r.ownName(node)
	} else {
		name = r.readName(node.Name)
		if r.steps == nil {
			name = r.evalName(name, node.Name)
		}
		if r.multiclass == nil {
			r.self, _ = name.(*String)
		}
		s.name = name
	}
	var record *Record
	if r.steps == nil {
		record = r.newRecord(s.origin)
		record.number = s.number
		if r.self != nil {
			record.name = r.self.Text
		}
		r.defining = record
	}

	b := r.startBuilder(r.empty)
	r.record = b
	for _, ref := range node.Parents {
		r.readParent(ref, name)
	}
	r.readBody(node.Body)
	if record != nil {
		r.runner.define(b, record)
	} else {
		deferred := s
		deferred.template = r.freeze(b)
		r.emit(&deferred)
	}
	r.releaseBuilder()
}

func (r *reader) readDefm(node *tdparse.Defm) {
	s := &defmStep{node: node, lets: r.lets, anonymous: isAnonymous(node.Name)}
	if s.anonymous {
		s.name = &String{Text: anonymousPrefix + strconv.Itoa(int(r.takeNumber()))}
		if r.multiclass != nil {
			s.name = r.concat(node, r.multiclass.ownName, s.name)
		}
	} else {
		s.name = r.readName(node.Name)
	}
	for i, ref := range node.Parents {
		if len(s.classes) > 0 || i > 0 && r.symbol(ref.Name.Text()).isClass() {
			call := r.readClassCall(ref)
			s.classes = append(s.classes, &call)
		} else {
			s.calls = append(s.calls, r.readMulticlassCall(ref, true))
		}
	}
	if r.steps != nil {
		r.deferDefm(s)
		return
	}
	saved := r.stage
	r.visibleEarly = int32(len(r.records))
	r.enterEarly()
	r.run(s)
	r.stage = saved
}

func (r *reader) readMulticlassCall(ref *tdparse.ClassRef, convert bool) multiclassCall {
	m := r.symbol(ref.Name.Text()).meanings().multiclass
	if m == nil {
		r.failUnknown(&ref.Name, multiclassNames, ref.Name.Text(), (*symbol).isMulticlass)
	}
	call := multiclassCall{node: ref, multiclass: m, body: m.body}
	call.args, call.params = r.readArguments(ref, m.params, convert)
	return call
}

func (r *reader) readMulticlass(node *tdparse.Multiclass) {
	name := r.intern(node.Name.Text())
	if name.isMulticlass() {
		r.failRedefinition(&node.Name, "multiclass %s is already defined", name.text)
	}
	m := &multiclass{name: name.text, span: node.Span}
	m.ownName = &variable{name: name.text + "::NAME", typ: stringType, flags: stuck | hasVariable | mentionsName}
	scope := r.openScope()
	r.addLocal(r.intern("NAME"), m.ownName, parameter)
	r.readParams(node.Params, m.name+"::", &m.params)
	r.multiclass, r.steps = m, &m.body
	if len(node.Parents) > 0 {
		parents := &defmStep{node: node, name: m.ownName, inherited: true}
		r.startBuilder(r.empty) // to look-ups, these arguments are inside a record
		for _, ref := range node.Parents {
			parents.calls = append(parents.calls, r.readMulticlassCall(ref, false))
		}
		r.releaseBuilder()
		r.deferDefm(parents)
	}
	r.noteDeclaration(multiclassNames, &node.Name, false)
	r.registry.define(name, func(g *global) { g.multiclass = m })
	r.readBlock(node.Body)
	r.closeScope(scope)
}

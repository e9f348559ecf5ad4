package records

import (
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A reader binds the names in syntax, checks its types, and gives values and steps.
// At the top level it runs each step at once.
type reader struct {
	*runner
	files *fileWalk

	locals        []local
	scopeStart    int // index in locals of the innermost scope, or -1 at file level
	scopeFailures int // the number of failures when that scope was opened
	loopOps       int // enclosing !foreach, !filter and !foldl

	lets       []*assignment // enclosing, outermost first
	steps      *[]step       // of the enclosing loop, if or multiclass; nil at the top level
	multiclass *multiclass
	record     *builder // whose text is being read
	inDefvar   bool     // the value of a defvar is being read
	self       *String  // the name of that def, if its text can use it
	defining   *Record  // the top-level def being read
}

// A local is a name bound in a scope.
type local struct {
	name     *symbol
	value    Value // nil if its defvar failed
	shadowed int32
	kind     localKind
}

// A localKind says what bound a local. Under OuterNamesFirst, none hides one of a later kind.
type localKind uint8

const (
	loopVariable localKind = iota
	outerDefvar            // outside the record, or hidden by its field
	recordDefvar
	parameter
	operatorLocal // of !foreach and its like
)

// hidesField is true of a loop variable because llvm-tblgen substitutes it by name, in fields too.
func (k localKind) hidesField() bool { return k != outerDefvar && k != parameter }

type scope struct{ start, outerStart, outerFailures int }

func (r *reader) openScope() scope {
	s := scope{start: len(r.locals), outerStart: r.scopeStart, outerFailures: r.scopeFailures}
	r.scopeStart, r.scopeFailures = s.start, len(r.failures)
	return s
}

func (r *reader) closeScope(s scope) {
	for i := len(r.locals) - 1; i >= s.start; i-- {
		r.locals[i].name.local = r.locals[i].shadowed
	}
	r.locals, r.scopeStart, r.scopeFailures = r.locals[:s.start], s.outerStart, s.outerFailures
}

func (r *reader) addLocal(name *symbol, v Value, kind localKind) {
	if name.local != 0 {
		if outer := r.locals[name.local-1]; outer.kind > kind && v != nil && r.follows(OuterNamesFirst) {
			v, kind = outer.value, outer.kind
		}
	}
	r.locals = append(r.locals, local{name: name, value: v, shadowed: name.local, kind: kind})
	name.local = int32(len(r.locals))
}

func (r *reader) inInnermostScope(name *symbol) bool {
	return r.scopeStart >= 0 && int(name.local) > r.scopeStart
}

func (r *reader) fieldNamed(name *symbol) *field {
	if r.record == nil {
		return nil
	}
	_, f := r.record.slot(name)
	return f
}

// resolve returns what an identifier stands for. In a name, one that is not bound locally is its own spelling.
func (r *reader) resolve(id *tdparse.Ident, inName bool) Value {
	text := id.Text()
	name := r.symbol(text)
	if name != nil {
		if name.local != 0 && r.locals[name.local-1].kind.hidesField() {
			return r.locals[name.local-1].value
		}
		if f := r.fieldNamed(name); f != nil && !r.defvarSeesPast(name.isValue()) {
			if r.inDefvar {
				r.noteConstruct(DefvarOnMember, id)
			}
			return &fieldRef{name: name, typ: f.typ, node: id}
		}
		if name.local != 0 {
			bound := &r.locals[name.local-1]
			if bound.value == nil {
				panic(&failure{})
			}
			if !r.inDefvar || bound.kind != parameter || r.multiclass != nil {
				return bound.value
			}
			if !r.defvarSeesPast(name.def != nil || name.meanings().value != nil) {
				r.noteConstruct(DefvarOnMember, id)
				return bound.value
			}
		}
	}
	switch {
	case inName:
		return r.newString(text, false)
	case name != nil && name.def != nil:
		return name.def
	case name.meanings().value != nil:
		return name.global.value
	}
	if record := r.def(text); record != nil {
		return record
	}
	if r.self != nil && r.self.Text == text {
		return r.newExpr(&form{op: opCast, typ: &r.record.ancestry.typ, node: id}, []Value{&String{Text: text}})
	}
	failed := r.unknownValue(id)
	if failed.diagnostic != nil {
		failed.others = r.unknownsAfter(id)
	}
	panic(failed)
}

func (r *reader) isValue(name *symbol) bool { return name.isValue() || r.fieldNamed(name) != nil }

func (r *reader) unknownValue(id *tdparse.Ident) *failure {
	return r.try(func() { r.failUnknown(id, valueNames, id.Text(), r.isValue) })
}

// unknownsAfter finds the unknown names that follow first in the dags, lists and arguments around it, since
// its statement is read no further. It leaves out operators and pastes, where names can mean something else.
func (r *reader) unknownsAfter(first *tdparse.Ident) (found []*failure) {
	const most = 10       // as each costs a search for near names
	var value source.Span // the outermost one around first
	tdparse.Inspect(r.statement, func(node tdparse.Node) bool {
		at := node.Where()
		switch n := node.(type) {
		case *tdparse.Dag, *tdparse.List, *tdparse.ClassRef, *tdparse.NamedArg:
			if !value.IsValid() && at.Contains(first.Span) {
				value = at
			}
			return value.Contains(at)
		case *tdparse.Ident:
			name := r.symbol(n.Text())
			isKnown := name != nil && r.isValue(name) || r.self != nil && r.self.Text == n.Text()
			if !isKnown && len(found) < most && value.Contains(at) && at.Start > first.Start && r.def(n.Text()) == nil {
				found = append(found, r.unknownValue(n))
			}
		}
		return at.Contains(first.Span) && !value.IsValid()
	})
	return found
}

// defvarSeesPast reports whether a name means what it does outside the record, not its field or argument.
func (r *reader) defvarSeesPast(meansMore bool) bool {
	return r.inDefvar && meansMore && r.follows(OuterNamesFirst)
}

func (r *reader) class(id *tdparse.Ident) *Class {
	class := r.symbol(id.Text()).meanings().class
	if class == nil {
		r.failUnknown(id, classNames, id.Text(), (*symbol).isClass)
	}
	return class
}

var simpleTypes = [...]*valueType{tdparse.BitType: bitType, tdparse.IntType: intType, tdparse.StringType: stringType, tdparse.DagType: dagType}

func (r *reader) readType(t *tdparse.Type) *valueType {
	switch t.Kind {
	case tdparse.BitType, tdparse.IntType, tdparse.StringType, tdparse.DagType:
		return simpleTypes[t.Kind]
	case tdparse.ListType:
		return listOf(r.readType(t.Elem))
	case tdparse.BitsType:
		if t.Width < 0 {
			r.fail(t, "a bits type cannot have a negative width")
		}
		r.checkWidth(t.Width)
		return bitsType(int(t.Width))
	}
	if alias := r.symbol(t.Text()).meanings().alias; alias != nil {
		return alias
	}
	return r.class(&tdparse.Ident{Span: t.Span}).typ
}

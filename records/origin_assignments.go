package records

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An Assignment is a `let` of a field, or a declaration of it, which also sets or unsets it.
type Assignment struct {
	Span source.Span
	Mode tdparse.LetMode
	// Bits holds the bit of the field that each bit of the value goes to, least significant first. It is
	// nil for the whole field.
	Bits []int
	// Origin is the value. A declaration without one has the zero Origin.
	Origin Origin
	// OverriddenBy is the later assignment after which nothing is left of this one, or nil.
	OverriddenBy *Assignment
}

// Assignments returns all that set a field of a record, in the order in which they took effect.
func (s *Set) Assignments(r *Record, field string) []*Assignment {
	list := s.newQuery().environmentOf(r).assignments(field)
	var whole *Assignment // the next to replace the whole field
	next := map[int]int{} // the index of the next to set each bit
	all, hasBits := r.Get(field).(*Bits)
	for i, a := range slices.Backward(list) {
		a.OverriddenBy = whole
		bits := a.Bits
		if hasBits && bits == nil {
			for bit := range all.width {
				bits = append(bits, int(bit))
			}
		}
		last, covered := 0, len(bits) > 0
		for _, bit := range bits {
			last, covered = max(last, next[bit]), covered && next[bit] > 0
			next[bit] = i
		}
		if covered {
			a.OverriddenBy = list[last]
		}
		if a.replacesAll() {
			whole = a
		}
	}
	return list
}

func (a *Assignment) replacesAll() bool { return a.Bits == nil && a.Mode == tdparse.Replace }

// FieldSpan returns the `let` or declaration that last set a field, or no place.
func (r *Record) FieldSpan(field string) (span source.Span) {
	environment{record: r, statement: r.origin, expansion: r.expansion}.eachAssignment(field, func(node tdparse.Node, _ environment) {
		span = node.Where()
	})
	return span
}

// DefmSetters yields the classes of a record's defms, and the lets around those, that set a field.
// The records of one def have the same [Set.Assignments], apart from the values, if they have the same setters.
func (r *Record) DefmSetters(field string) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		for e := r.expansion; e != nil; e = e.outer {
			defm, ok := e.step.(*defmStep)
			if !ok {
				continue
			}
			for _, call := range defm.classes {
				if (environment{}).classCalled(r, call.node).HasField(field) && !yield(call.node.Span) {
					return
				}
			}
			for _, let := range defm.lets {
				if let.name.text == field && !yield(let.node.Where()) {
					return
				}
			}
		}
	}
}

// field returns the origin of a field's value, if one assignment gives all of it.
func (env environment) field(name string) Origin {
	for env.caller != nil && env.caller.record == env.record {
		env = *env.caller
	}
	if env.class == nil && env.record != nil {
		env = env.environmentOf(env.record)
	}
	if list := env.assignments(name); len(list) > 0 && list[len(list)-1].replacesAll() {
		return list[len(list)-1].Origin
	}
	return Origin{}
}

func (env environment) assignments(field string) (list []*Assignment) {
	env.eachAssignment(field, func(node tdparse.Node, env environment) {
		layout := env.record.layout
		a := &Assignment{Span: node.Where(), Origin: Origin{Kind: Field, Name: field, env: env, want: layout.fields[layout.slotNamed(field)].typ}}
		switch node := node.(type) {
		case *tdparse.Field:
			a.Origin.expr = node.Value
		case *tdparse.LetItem:
			a.Origin.expr, a.Mode, a.Bits = node.Value, node.Mode, env.bitsIn(node.Bits)
		}
		if a.Bits != nil {
			a.Origin.want = bitsType(len(a.Bits))
		}
		if a.Origin.expr == nil {
			a.Origin = Origin{}
		}
		list = append(list, a)
	})
	return list
}

// bitsIn returns the bits that some ranges name, least significant first.
func (env environment) bitsIn(ranges []tdparse.Range) (bits []int) {
	for _, piece := range slices.Backward(ranges) {
		first, _ := AsInt(env.operand(piece.Start).Value())
		bit, isRange := AsInt(env.operand(piece.End).Value())
		for ; isRange && bit != first; bit += int64(cmp.Compare(first, bit)) {
			bits = append(bits, int(bit))
		}
		bits = append(bits, int(first))
	}
	return bits
}

// eachAssignment visits the declarations and lets of a field, in the order in which they take effect.
func (env environment) eachAssignment(field string, visit func(tdparse.Node, environment)) {
	if env.record == nil || env.record.Get(field) == nil {
		return
	}
	env.eachStatement(field, func(env environment, lets []*assignment) {
		for _, let := range lets {
			if let.name.text == field {
				visit(let.node, env)
			}
		}
		if env.statement == nil {
			return
		}
		_, body := env.statement.parts()
		for _, item := range body {
			if f, ok := item.(*tdparse.Field); ok && f.Name.Text() == field {
				visit(f, env)
			} else if let, ok := item.(*tdparse.LetItem); ok && let.Name.Text() == field {
				visit(let, env)
			}
		}
	})
}

// eachStatement visits the classes, the def and the defms that build a record, in the order in which they
// take effect, with the lets around each. Given a field, it leaves out the classes that lack it.
func (env environment) eachStatement(field string, visit func(environment, []*assignment)) {
	if env.statement == nil {
		return
	}
	enter := func(env environment, call *tdparse.ClassRef) {
		if field == "" || env.classCalled(env.record, call).HasField(field) {
			env.inClass(env.record, call).eachStatement(field, visit)
		}
	}
	parents, _ := env.statement.parts()
	for _, call := range parents {
		enter(env, call)
	}
	visit(env, env.statement.lets)
	for e := env.expansion; e != nil; e = e.outer {
		if defm, ok := e.step.(*defmStep); ok {
			for _, call := range defm.classes {
				enter(env.outside(e.outer), call.node)
			}
			visit(env.outside(e.outer), defm.lets)
		}
	}
}

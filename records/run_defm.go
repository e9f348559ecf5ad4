package records

import (
	"github.com/tdinfer/tdinfer/tdparse"
)

// appendArgs appends the values of a defm's arguments.
func (x *runner) appendArgs(values, args []Value) []Value {
	for _, arg := range args {
		values = append(values, x.evalIfUsed(arg))
	}
	return values
}

func (x *runner) runDefm(s *defmStep, name Value) {
	x.defmDepth++
	x.requireAtMost(x.defmDepth, MaxRecursion, "defms are nested more than %d deep")
	if len(s.classes)+len(s.lets) > 0 {
		o := override{defm: s, letValues: make([]Value, len(s.lets))}
		for _, call := range s.classes {
			o.classArgs = append(o.classArgs, x.appendArgs(nil, call.args))
		}
		for i, let := range s.lets {
			o.letValues[i] = x.evalIfUsed(let.value)
		}
		x.overrides = append(x.overrides, o)
	}
	outer := x.expansion
	for i, call := range s.calls {
		var room [24]Value
		x.argument = true
		args := x.appendArgs(room[:0], call.args)
		x.argument = false
		frame := x.openFrame()
		x.bind(call.multiclass.ownName, name)
		x.bindParams(call.multiclass.params, call.params, args)
		x.spend(6)
		x.enter(expansion{outer, s, i, name})
		x.runAll(call.body)
		x.closeFrame(frame)
	}
}

// startOverridden returns a builder with a def and what the running defms do to it.
func (x *runner) startOverridden(s *defStep, name Value) *builder {
	b := x.startBuilder(s.template)
	for i := len(x.overrides) - 1; i >= 0; i-- {
		x.applyOverride(b, &x.overrides[i], name)
	}
	return b
}

func (x *runner) applyOverride(b *builder, o *override, name Value) {
	for i, call := range o.defm.classes {
		if name == nil {
			name = x.ownName(call.node)
		}
		x.inherit(b, call, o.classArgs[i], name)
	}
	for i, let := range o.defm.lets {
		// What a let replaces or adds to here was evaluated by then in llvm-tblgen, errors and all.
		if slot, f := b.slot(let.name); slot >= 0 && b.states[slot]&open != 0 &&
			(let.mode != tdparse.Replace || traitsOf(b.values[slot]).flags&(canFail|hasVariable) == canFail|hasVariable) {
			b.put(slot, x.convertForField(f, x.eval(b.values[slot])))
		}
		x.assign(b, let, o.letValues[i])
	}
}

func (x *evaluator) ownName(node tdparse.Node) Value {
	return x.newExpr(&form{op: opOwnName, typ: stringType, node: node}, nil)
}

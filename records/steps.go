package records

import (
	"math"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A step is a statement that has been read and can run under any bindings:
// *defStep, *defmStep, *loopStep, *ifStep, *lostStep or *check.
type step interface{ step() }

type defStep struct {
	origin   *origin
	template *template
	name     Value // nil if anonymous
	number   int32 // taken when an anonymous def is read; its first copy keeps it
}

type defmStep struct {
	node      tdparse.Node
	name      Value
	anonymous bool
	inherited bool // the parents of a multiclass, which add no Expansion
	calls     []multiclassCall
	classes   []*classCall
	lets      []*assignment

	horizon int32 // the number of records when it was read
	ran     bool
}

type multiclassCall struct {
	node       *tdparse.ClassRef
	multiclass *multiclass
	body       []step // as it stood when the call was read
	args       []Value
	params     []int
}

type loopStep struct {
	node     *tdparse.Foreach
	variable *variable
	over     Value
	body     []step
}

type ifStep struct {
	node            *tdparse.If
	condition       Value
	then, otherwise []step
}

func (*defStep) step()  {}
func (*defmStep) step() {}
func (*loopStep) step() {}
func (*ifStep) step()   {}
func (*check) step()    {}

type multiclass struct {
	name    string
	ownName *variable // NAME
	params  []*param
	body    []step
	span    source.Span
}

// An override is what a running defm does to each of its records, with its values evaluated.
type override struct {
	defm      *defmStep
	classArgs [][]Value
	letValues []Value
}

// A defset collects the defs registered while it is open.
type defset struct {
	node  *tdparse.Defset
	elem  *valueType
	items []Value
}

// A runner runs steps, which builds and registers defs.
type runner struct {
	*evaluator
	expansion  *expansion
	overrides  []override // outermost first
	defsets    []*defset
	defmDepth  int
	defmName   *String // the NAME of the running defm, if there is one
	rehearsing bool    // see rehearseUnused

	losses      int  // the statements and steps that have failed
	lostUnnamed bool // a step failed before its name was known
}

const noHorizon = math.MaxInt32

func (x *runner) runAll(steps []step) {
	for _, s := range steps {
		x.run(s)
	}
}

// run runs one step. Its failure is recorded, and does not stop the next.
func (x *runner) run(s step) {
	x.spend(2)
	expansion, overrides, defmDepth, statement := x.expansion, len(x.overrides), x.defmDepth, x.statement
	var record *Record
	var name *String
	outerName := x.defmName
	failed := x.try(func() {
		if x.rehearsing {
			x.rehearse(s)
			return
		}
		switch s := s.(type) {
		case *defStep:
			x.statement, record = s.origin.node, x.newRecord(s.origin)
			x.runDef(s, record)
		case *defmStep:
			x.statement = s.node
			name = x.evalName(s.name, s.node)
			x.defmName = name
			if !s.ran {
				overwrite(x.registry, &s.ran, true)
			}
			x.runDefm(s, name)
		case *loopStep:
			x.statement = s.node
			x.runLoop(s)
		case *ifStep:
			x.statement = s.node
			x.runIf(s)
		case *lostStep:
			x.runLost(s)
		case *check:
			x.statement = s.node
			x.runCheck(s)
		}
	})
	x.expansion, x.overrides, x.defmDepth, x.statement = expansion, x.overrides[:overrides], defmDepth, statement
	x.defmName = outerName
	if failed != nil {
		if record != nil && (record.name != "" || record.Anonymous()) {
			name = &String{Text: record.Name()}
		}
		x.report(failed, record)
		x.loseStep(s, name)
	}
}

// report records a failure, which happened while building record if that is not nil.
func (x *runner) report(f *failure, record *Record) {
	if record != nil && record.name == "" && !record.Anonymous() {
		record = nil
	}
	if f.diagnostic != nil {
		reported := *f // a deferred failure is raised at each use
		reported.record = record
		x.failures = append(x.failures, &reported)
	}
}

func (x *runner) evalName(name Value, node tdparse.Node) *String {
	v := x.evalSettled(name)
	text, ok := v.(*String)
	if !ok {
		x.fail(node, "the name %s is not a known string", brief(v))
	}
	return text
}

func (x *runner) runLoop(s *loopStep) {
	over := x.eval(s.over)
	if e, ok := over.(*expr); ok && e.op == opIf {
		over = x.reduceIf(x.newExpr(e.form, []Value{x.evalCondition(e.args[0], e.node), e.args[1], e.args[2]}))
	}
	list, ok := over.(*List)
	if !ok {
		x.failOnLookup(s.node.Over[0].Start, over)
		x.fail(s.node.Over[0].Start, "cannot loop over %s", brief(over))
	}
	x.runForEach(s, list.Items)
}

func (x *runner) runForEach(s *loopStep, items []Value) {
	outer := x.expansion // which run restores
	for i, item := range items {
		x.spend(2)
		x.expansion = &expansion{outer, s, i, item}
		frame := x.openFrame()
		x.bind(s.variable, item)
		x.runAll(s.body)
		x.closeFrame(frame)
	}
}

// evalCondition evaluates a condition that is needed now, so that a record that is missing stays so.
func (x *runner) evalCondition(condition Value, node tdparse.Node) Value {
	condition = x.eval(condition)
	if !isConstant(condition) && x.follows(LookupsInRecords) {
		x.failOnLookup(node, condition)
	}
	return x.evalSettled(condition)
}

func (x *runner) runIf(s *ifStep) {
	condition := x.evalCondition(s.condition, s.node.Cond)
	switch n, known := AsInt(condition); {
	case !known:
		x.fail(s.node.Cond, "the condition %s is not a known number", brief(condition))
	case n != 0:
		x.runAll(s.then)
	default:
		x.runAll(s.otherwise)
	}
}

func (x *runner) evalArgs(args []Value) []Value {
	for i, arg := range args {
		if !isConstant(arg) {
			args = slices.Clone(args)
			for ; i < len(args); i++ {
				args[i] = x.evalIfUsed(args[i])
			}
			break
		}
	}
	return args
}

func (x *runner) runDefm(s *defmStep, name Value) {
	x.defmDepth++
	if x.defmDepth > MaxRecursion {
		x.exceed("defms are nested more than %d deep", MaxRecursion)
	}
	if len(s.classes)+len(s.lets) > 0 {
		o := override{defm: s, letValues: make([]Value, len(s.lets))}
		for _, call := range s.classes {
			o.classArgs = append(o.classArgs, x.evalArgs(call.args))
		}
		for i, let := range s.lets {
			o.letValues[i] = x.evalIfUsed(let.value)
		}
		x.overrides = append(x.overrides, o)
	}
	outer := x.expansion
	for i, call := range s.calls {
		var room [24]Value
		args := room[:0]
		x.argument = true
		for _, arg := range call.args {
			args = append(args, x.evalIfUsed(arg))
		}
		x.argument = false
		frame := x.openFrame()
		x.bind(call.multiclass.ownName, name)
		x.bindParams(call.multiclass.params, call.params, args)
		x.spend(6)
		x.expansion = &expansion{outer, s, i, name}
		x.runAll(call.body)
		x.closeFrame(frame)
	}
}

func (x *runner) runDef(s *defStep, record *Record) {
	record.expansion = x.expansion
	var name Value
	switch {
	case s.name != nil:
		text := x.evalName(s.name, s.origin.node)
		name, record.name = text, text.Text
	case x.anonymous[s.number] == nil:
		record.number = s.number
	default:
		record.number = x.takeNumber()
	}
	x.define(x.startOverridden(s, name), record)
	x.releaseBuilder()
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
			b.put(slot, x.fit(f, x.eval(b.values[slot])))
		}
		x.assign(b, let, o.letValues[i])
	}
}

func (x *evaluator) ownName(node tdparse.Node) Value {
	return x.newExpr(&form{op: opOwnName, typ: stringType, node: node}, nil)
}

// define finishes a def and registers it.
func (x *runner) define(b *builder, record *Record) {
	var name *symbol
	if !record.Anonymous() {
		name = x.intern(record.name)
		if name.def != nil {
			if record.expansion.inAnonymousDefm() && name.def.origin == record.origin {
				return // a loop repeats an anonymous defm, and llvm-tblgen keeps the first copy
			}
			// A def that repeats itself has a wrong variable in its name, so other names are missing.
			x.lostUnnamed = x.lostUnnamed || name.def.origin == record.origin && x.defmName == nil
			d := diag.New(diag.Record, record.Head(), "def %s is already defined", record.name)
			first := name.def.Head()
			panic(&failure{diagnostic: d.Notef(first, "the first definition is here"), redefinition: first.Start == d.Span.Start})
		}
	}
	x.finish(b, record, noHorizon)
	x.requireConstants(b)
	for _, set := range x.defsets {
		if !record.ancestry.typ.isA(set.elem) {
			x.fail(record.origin.node, "defset %s holds %s, which this def is not", set.node.Name.Text(), set.elem)
		}
		set.items = append(set.items, record)
	}
	x.register(record)
	if name != nil {
		overwrite(x.registry, &name.def, record)
	}
}

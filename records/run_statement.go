package records

import (
	"math"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A step is a statement that has been read and can run under any bindings:
// *defStep, *defmStep, *loopStep, *ifStep, *poisonStep or *check.
type step interface{ syntax() tdparse.Node }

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

	visible int32 // the number of records when it was read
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

func (s *defStep) syntax() tdparse.Node    { return s.origin.node }
func (s *defmStep) syntax() tdparse.Node   { return s.node }
func (s *loopStep) syntax() tdparse.Node   { return s.node }
func (s *ifStep) syntax() tdparse.Node     { return s.node }
func (s *poisonStep) syntax() tdparse.Node { return s.at }
func (s *check) syntax() tdparse.Node      { return s.node }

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
	expansion *expansion
	overrides []override // outermost first
	defsets   []*defset
	defmDepth int
	defmName  *String // the NAME of the running defm, if there is one
	dryRun    bool    // see dryRunUnusedDefms

	failedCount   int  // of statements and steps
	failedUnnamed bool // a step failed before its name was known
}

const allVisible = math.MaxInt32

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
		x.statement = s.syntax()
		if x.dryRun {
			x.runDry(s)
			return
		}
		switch s := s.(type) {
		case *defStep:
			record = x.newRecord(s.origin)
			x.runDef(s, record)
		case *defmStep:
			name = x.evalName(s.name, s.node)
			x.defmName = name
			if !s.ran {
				overwrite(x.registry, &s.ran, true)
			}
			x.runDefm(s, name)
		case *loopStep:
			x.runLoop(s)
		case *ifStep:
			x.runIf(s)
		case *poisonStep:
			x.runPoison(s)
		case *check:
			x.runCheck(s)
		}
	})
	x.expansion, x.overrides, x.defmDepth, x.statement = expansion, x.overrides[:overrides], defmDepth, statement
	x.defmName = outerName
	if failed != nil {
		if record.hasName() {
			name = &String{Text: record.Name()}
		}
		x.report(failed, record)
		x.poisonStepNames(s, name)
	}
}

// report records a failure, which happened while building record if that is not nil.
func (x *runner) report(f *failure, record *Record) {
	if f.diagnostic == nil {
		return
	}
	reported := *f // a deferred failure is raised at each use
	if record.hasName() {
		reported.record = record
	}
	x.failures = append(x.failures, &reported)
	for _, other := range f.others {
		x.report(other, record)
	}
}

// hasName reports whether a record, which may be nil, was built as far as its name.
func (r *Record) hasName() bool { return r != nil && (r.name != "" || r.Anonymous()) }

func (x *runner) evalName(name Value, node tdparse.Node) *String {
	v := x.evalFinal(name)
	text, ok := v.(*String)
	if !ok {
		x.fail(node, "the name %s is not a known string", brief(v))
	}
	return text
}

func (x *runner) enter(e expansion) {
	x.expansion = newPassing(x.evaluator, &x.temporary.expansions)
	*x.expansion = e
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
		x.enter(expansion{outer, s, i, item})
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
	return x.evalFinal(condition)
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

package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Query says how to solve a record again.
type Query struct {
	// Trace asks for the steps, those of the fragments that the record uses included.
	Trace bool
	// Casts are applied as if they were written, in the record and in its fragments.
	Casts []Cast
}

// A Cast is an imagined cast around each node whose Span or ArgSpan is the given one.
type Cast struct {
	Span  source.Span
	Types []*records.Record // one ValueType for each result
	// TypesIn overrides Types in some records and fragments, as a template parameter would.
	TypesIn map[*records.Record][]*records.Record
	// Replaces says that Span is instead the type of a written cast, and that Types take its place.
	Replaces bool
}

func (c *Cast) typesIn(r *records.Record) []*records.Record {
	if own, ok := c.TypesIn[r]; ok {
		return own
	}
	return c.Types
}

// A Solution is the outcome of solving one record. Flags are not checked, as they involve others.
// A node is the same *Node wherever it occurs, except in Patterns.
type Solution struct {
	// Failure is nil if the record passes. With a trace or casts, a record that is blocked by a broken
	// fragment has the failure of that fragment.
	Failure *Failure
	// Drops lists the alternatives that are lost, even if others are accepted.
	Drops []*Failure
	// Sources and Result are the inlined trees with their domains in all modes, if the record got that
	// far. A fragment has only Sources, and an operand with defaults only the Result that was read last.
	Sources []*Node
	Result  *Node
	// Patterns is empty if the record fails, is dropped or has no pattern.
	Patterns []*Pattern
	// Steps lists every change of a domain in order, if the query asked for a trace.
	Steps []Step
}

// A Reason is the kind of rule behind a step.
type Reason uint8

// The reasons, with the meaning of a step's Record.
const (
	Copied             Reason = iota // the node starts as a copy of From, such as a node of a fragment's body
	WrittenCast                      // Record is the value type
	Declared                         // Record is the leaf's class, type, register, operand or ComplexPattern
	IntegerLiteral                   // a literal is an integer
	Constraint                       // Record is an SDTypeConstraint of the node At
	IntrinsicType                    // Record is an LLVMType of the intrinsic At
	InstructionOperand               // Record is the class of an operand of the instruction At
	ImplicitDef                      // Record is the first register in the Defs of the instruction At
	InsertedInto                     // INSERT_SUBREG has the type of its first operand
	FragmentRoot                     // the root of the fragment Record takes the casts on its use, From
	Destination                      // an instruction's result starts as the destination From of its set
	SameName                         // From has the same name
	RootExchange                     // From is the root on the other side of the pattern
	Forced                           // an instruction's result that nothing decides takes its first type
)

// A Step is one change of the domain of one result.
// If Before is unknown and the rule only filters, the step seeded the result with legal types.
type Step struct {
	Node          *Node
	Result        int
	Before, After types.Domain
	Reason        Reason
	// At is the node whose rule made the step, and Record the record behind the rule. Either may be nil.
	At     *Node
	Record *records.Record
	// From and FromResult are the other variable of a rule that has two.
	From       *Node
	FromResult int
	// Within is the record or fragment that was being typed.
	Within *records.Record
}

// A stage marks the step from which the solver worked on a record.
type stage struct {
	first  int
	record *records.Record
}

// Span returns where the rule was written: a cast, a constraint, or else the node that has the rule.
func (st Step) Span() source.Span {
	switch st.Reason {
	case WrittenCast:
		if casts := st.Node.Casts(); len(casts) > 0 {
			i := slices.IndexFunc(casts, func(cast *records.Dag) bool { return cast.Operator == st.Record })
			return casts[max(i, 0)].OperatorSpan()
		}
	case Constraint:
		if span := constraintSpan(st.At, st.Record); span.IsValid() {
			return span
		}
	}
	if st.At != nil {
		return st.At.Span()
	}
	return st.Node.Span()
}

// constraintSpan finds a constraint in the list of a node's profile. The record's own place will not
// do, because equal constraints share one record.
func constraintSpan(n *Node, constraint *records.Record) source.Span {
	if list, ok := n.t.Symbol(n.Record).Profile.Record.Get("Constraints").(*records.List); ok {
		if i := slices.Index(list.Items, records.Value(constraint)); i >= 0 {
			return list.ItemSpan(i)
		}
	}
	return source.Span{}
}

func (e *exporter) step(st step) Step {
	return Step{
		Node: e.export(st.node), Result: st.result, Before: st.before, After: st.after, Reason: st.reason,
		At: e.export(st.at), Record: st.record, From: e.export(st.from.node), FromResult: st.from.result, Within: e.s.record,
	}
}

func (e *exporter) trace() []Step {
	steps, stages := make([]Step, len(e.s.steps)), e.s.stages
	for i, st := range e.s.steps {
		for len(stages) > 1 && stages[1].first <= i {
			stages = stages[1:]
		}
		steps[i] = e.step(st)
		steps[i].Within = stages[0].record
	}
	return steps
}

// Solve solves an instruction, a Pat, a fragment or an operand with defaults again, with the solver
// that gave the verdict. Any other record gives an empty solution.
func (r *Result) Solve(record *records.Record, q Query) *Solution {
	out := &Solution{}
	if r.t == nil {
		return out
	}
	s := r.solver()
	s.tracing, s.casts = q.Trace, q.Casts
	defer func() {
		s.tracing, s.casts, s.steps, s.stages = false, nil, s.steps[:0], s.stages[:0]
		r.solvers.Put(s)
	}()
	e, traits := s.snapshot(), r.t.Traits(record)
	broken := map[*records.Record]*Failure{}
	if q.Trace || q.Casts != nil || traits.Any(target.IsFragment) {
		s.buildLibrary(r.fragmentsUsedBy(record), func() { broken[s.record] = e.failure(s.fault) })
	}
	s.begin(record)
	out.Failure = broken[record]
	if out.Failure == nil {
		s.solveAny(record, out, e)
	}
	for out.Failure != nil && out.Failure.Kind == Blocked && broken[out.Failure.Declaration] != nil {
		out.Failure = broken[out.Failure.Declaration]
	}
	if out.Failure != nil {
		out.Sources, out.Result = out.Failure.Sources, out.Failure.Result
	} else if out.Sources = e.exportAll(s.source.trees); len(s.result.trees) == 1 {
		out.Result = e.export(s.result.trees[0])
	}
	if out.Failure == nil || out.Failure.Kind != OverLimit && out.Failure.Kind != Blocked {
		out.Steps = e.trace()
	}
	return out
}

func (s *solver) solveAny(record *records.Record, out *Solution, e *exporter) {
	traits := s.t.Traits(record)
	if traits.Any(target.IsDefaultOperand) {
		s.solveDefaults(record)
	}
	if traits.Any(target.IsFragment) && s.ok() {
		s.source.trees = append(s.source.trees, s.library.at(s.t.Symbol(record).Index).trees...)
	}
	for _, j := range jobsOf(s.t, record) {
		s.solve(j)
		if !s.ok() {
			break
		}
		for _, drop := range s.drops {
			out.Drops = append(out.Drops, e.failure(drop))
		}
		out.Patterns = append(out.Patterns, s.patterns()...)
	}
	if !s.ok() {
		out.Failure = e.failure(s.fault)
	}
}

// Mentions returns the records that the dags of an instruction, Pat or fragment name, directly or
// through fragments, each once. It solves nothing, so it is a cheap way to choose what to solve.
func (r *Result) Mentions(record *records.Record) []*records.Record {
	var found []*records.Record
	seen := map[*records.Record]bool{}
	note := func(trees ...records.Value) {
		for mentioned := range records.Within[*records.Record](trees...) {
			if !seen[mentioned] {
				seen[mentioned] = true
				found = append(found, mentioned)
			}
		}
	}
	note(record.Get("PatternToMatch"), record.Get("ResultInstrs"), record.Get("Pattern"), record.Get("DefaultOps"))
	for i, next := 0, record; ; i++ {
		if r.t != nil && r.t.Traits(next).Any(target.IsFragment) {
			bodies, _ := target.Alternatives(next)
			note(bodies...)
		}
		if i == len(found) {
			return found
		}
		next = found[i]
	}
}

// fragmentsUsedBy returns the rising indices of the fragments that solving a record needs.
func (r *Result) fragmentsUsedBy(record *records.Record) []int {
	var indices []int
	for _, mentioned := range append(r.Mentions(record), record) {
		if r.t.Traits(mentioned).Any(target.IsFragment) {
			indices = append(indices, r.t.Symbol(mentioned).Index)
		}
	}
	slices.Sort(indices)
	return slices.Compact(indices)
}

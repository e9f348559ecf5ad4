package explain

import (
	"cmp"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// A variable is one result of one node.
type variable struct {
	node   *infer.Node
	result int
}

func (v variable) domain() types.Domain { return v.node.Domains[v.result] }

func subjectOf(st *infer.Step) variable { return variable{st.Node, st.Result} }

func otherOf(st *infer.Step) variable { return variable{st.From, st.FromResult} }

// A trace is a failure whose nodes are those of the steps that led to it.
type trace struct {
	*infer.Failure
	steps []infer.Step
}

// trace solves a record again, if its kind of failure is a matter of types.
func (a *explainer) trace(f *infer.Failure) trace {
	if code := f.Kind.Code(); code != diag.AmbiguousType && code != diag.TypeContradiction && f.Kind != infer.DeadType && f.Kind != infer.NoMode {
		return trace{Failure: f}
	}
	solution := a.result.Solve(f.Record, infer.Query{Trace: true})
	again := solution.Failure
	if again == nil && len(solution.Drops) > 0 {
		again = solution.Drops[0]
	}
	if again == nil || again.Kind != f.Kind { // a record that is both an instruction and a Pat
		return trace{Failure: f}
	}
	return trace{again, solution.Steps}
}

// A fact is one thing that a step took for granted. A step that seeds a variable rests on two: that
// only legal types count, and the rule itself.
type fact struct {
	*infer.Step
	legal bool
	// own and other number the variables of the step within one replay. Other is -1 if there is none.
	own, other int
}

func isLegality(f fact) bool { return f.legal }

// constraintOf returns the constraint behind a step, or nil.
func (b *backend) constraintOf(st *infer.Step) *target.Constraint {
	if st.Reason != infer.Constraint {
		return nil
	}
	constraints := b.t.Symbol(st.At.Record).Profile.Constraints
	return &constraints[slices.IndexFunc(constraints, func(c target.Constraint) bool { return c.Record == st.Record })]
}

// seeds reports whether a step limited an unknown variable to the legal types.
func (b *backend) seeds(st *infer.Step) bool {
	if st.Before != types.Unknown {
		return false
	}
	c := b.constraintOf(st)
	return st.Reason == infer.IntegerLiteral || c != nil && c.Rule != target.HasType && c.Rule != target.SameAs
}

// factsAbout returns, in order, the facts of all steps that have a part in a variable's domain.
func (b *backend) factsAbout(steps []infer.Step, v variable) (facts []fact, variables int) {
	numbers := map[variable]int{v: 0}
	for i := len(steps) - 1; i >= 0; i-- {
		st := &steps[i]
		own, bears := numbers[subjectOf(st)]
		if !bears {
			continue
		}
		other := -1
		if st.From != nil {
			if _, known := numbers[otherOf(st)]; !known {
				numbers[otherOf(st)] = len(numbers)
			}
			other = numbers[otherOf(st)]
		}
		facts = append(facts, fact{st, false, own, other})
		if b.seeds(st) {
			facts = append(facts, fact{st, true, own, -1})
		}
	}
	slices.Reverse(facts)
	return facts, len(numbers)
}

// maxFacts is the most facts that are minimised, which takes time by their square.
const maxFacts = 300

// minimalFacts returns facts that together give a variable a domain which meets the goal, and of which none can
// be left out. If replaying them all does not meet it, as happens where order matters, it returns all.
func (a *explainer) minimalFacts(steps []infer.Step, v variable, goal func(types.Domain) bool) []fact {
	facts, variables := a.factsAbout(steps, v)
	state := make([]types.Domain, variables)
	meets := func(without int) bool {
		clear(state)
		for i := range facts {
			if i != without {
				state[facts[i].own] = a.apply(&facts[i], state)
			}
		}
		return goal(state[0])
	}
	if len(facts) > maxFacts || !meets(-1) {
		return facts
	}
	// The legal types go first: a reason that names a declaration is the more useful.
	for _, legal := range []bool{true, false} {
		for i := len(facts) - 1; i >= 0; i-- {
			if facts[i].legal == legal && meets(i) {
				facts = slices.Delete(facts, i, i+1)
			}
		}
	}
	return facts
}

// apply returns what a fact leaves of its variable. Unlike the solver, it takes an unknown domain for
// one of all types, so that legality is a fact like any other.
func (a *explainer) apply(f *fact, state []types.Domain) types.Domain {
	own, other := state[f.own], types.Unknown
	if f.other >= 0 {
		other = state[f.other]
	}
	c := a.constraintOf(f.Step)
	switch {
	case f.legal:
		return a.algebra.Narrow(own, a.u.Plain(a.u.Legal()))
	case f.Reason == infer.Copied:
		return other
	case f.Reason == infer.Forced:
		return f.After
	case f.Reason == infer.IntegerLiteral:
		return a.algebra.Restrict(cmp.Or(own, a.every), types.Integers)
	case c != nil && c.Rule == target.InClass:
		return a.algebra.Restrict(cmp.Or(own, a.every), c.Class)
	case c != nil && c.Rule != target.HasType && c.Rule != target.SameAs:
		return a.relate(f.Step, c, cmp.Or(own, a.sized), cmp.Or(other, a.sized))
	case f.other >= 0:
		return a.algebra.Narrow(own, other)
	}
	return a.algebra.Narrow(own, a.stated(f.Step))
}

func (a *explainer) relate(st *infer.Step, c *target.Constraint, own, other types.Domain) types.Domain {
	if c.Rule != target.Related {
		other = a.stated(st)
	}
	var left types.Domain
	var clash types.Clash
	if onFirstSide(st, c) {
		left, _, clash = a.algebra.Relate(c.Relation, own, other)
	} else {
		_, left, clash = a.algebra.Relate(c.Relation, other, own)
	}
	if clash == types.Unlike {
		return a.u.Plain(types.Set{})
	}
	return left
}

// onFirstSide reports whether a step narrowed the first side of its relation.
func onFirstSide(st *infer.Step, c *target.Constraint) bool {
	if c.Rule != target.Related {
		return false
	}
	if results := len(st.At.Domains); c.A >= results {
		return c.A-results < len(st.At.Operands) && st.At.Operands[c.A-results] == st.Node
	}
	return st.Node == st.At && st.Result == c.A
}

// stated returns the fixed domain that a step's rule names, or Unknown if it names none.
func (b *backend) stated(st *infer.Step) types.Domain {
	switch st.Reason {
	case infer.WrittenCast:
		return b.t.Symbol(st.Record).Named
	case infer.Declared:
		if st.Node.Name == "" && st.Node.Kind == infer.Leaf {
			return b.t.Symbol(st.Record).Unnamed
		}
		return b.t.Symbol(st.Record).Named
	case infer.Constraint:
		if c := b.constraintOf(st); c.Rule != target.NamesSmaller {
			return c.Domain
		}
		return b.t.Symbol(st.From.Record).Named
	case infer.IntrinsicType:
		signature := b.t.Symbol(st.At.Record).Signature
		for _, p := range slices.Concat(signature.Results, signature.Parameters) {
			if p.Record == st.Record {
				return p.Domain
			}
		}
	case infer.InstructionOperand:
		if operand := b.t.Symbol(st.Record).Operand; operand != nil {
			return operand.Domain
		}
	case infer.ImplicitDef:
		return b.t.Symbol(st.At.Record).Instruction.ImplicitType
	}
	return types.Unknown
}

// reasonsFor returns the minimal facts behind the domain that a variable ends with.
func (a *explainer) reasonsFor(steps []infer.Step, v variable) []fact {
	final := v.domain()
	return a.minimalFacts(steps, v, func(d types.Domain) bool { return a.algebra.Equal(d, final) })
}

package explain

import (
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// adviseVectorExtract names the node to use where extractelt fails because its result is a wider integer than the element.
func (a *explainer) adviseVectorExtract(f *finding, t trace) {
	const strict, loose = "extractelt", "vector_extract"
	first := slices.IndexFunc(t.steps, func(st infer.Step) bool { return st.After.Dead() })
	step := t.Step
	if first >= 0 {
		step = &t.steps[first]
	}
	if step == nil || a.t.Unrecorded().Records.Def(loose) == nil {
		return
	}
	for n := range t.Nodes() {
		if n.Label() != strict || len(n.Operands) == 0 || step.At != n && step.Node != n {
			continue
		}
		results := a.lastTypes(t, n)
		if results.Empty() {
			results = a.u.Legal()
		}
		vectors := a.lastTypes(t, n.Operands[0])
		promoted := vectors.Where(func(vt types.Type) bool {
			vector := a.u.Info(vt)
			wider := func(result types.Type) bool {
				info := a.u.Info(result)
				return info.Integer && !info.Vector && info.Bits > a.u.Info(vector.Element).Bits
			}
			return vector.Vector && vector.Integer && !results.Has(vector.Element) && !results.Where(wider).Empty()
		})
		if !vectors.Empty() && promoted == vectors {
			f.advise("write " + loose + ", whose result may be wider than the element")
			f.Guess(operatorOf(n.OwnSpan()), strict, loose)
			return
		}
	}
}

// lastTypes returns the types that a node had before it lost them all.
func (a *explainer) lastTypes(t trace, n *infer.Node) types.Set {
	for _, st := range slices.Backward(t.steps) {
		if st.Node == n && st.After.Possible() {
			return a.u.Entries(st.After).Union()
		}
	}
	return types.Set{}
}

// adviseDestinations counts the results of the node that a set assigns, where a failure follows from
// one that has no destination.
func (a *explainer) adviseDestinations(f *finding, failure *infer.Failure) {
	if !a.is(failure.Record, target.IsInstruction) || len(failure.Record.List("Pattern")) == 0 {
		return
	}
	set, _ := failure.Record.List("Pattern")[0].(*records.Dag)
	if !target.HasOperator(set, "set") || len(set.Args) == 0 {
		return
	}
	value, _ := set.Args[len(set.Args)-1].(*records.Dag)
	if value == nil || a.t.IsCast(value) {
		return
	}
	operator, _ := value.Operator.(*records.Record)
	if operator == nil {
		return
	}
	results, destinations := a.t.Symbol(operator).Results, len(set.Args)-1
	if a.is(operator, target.IsFragment) {
		for _, body := range a.result.Solve(operator, infer.Query{}).Sources {
			results = len(body.Domains)
		}
	}
	inst := a.t.Symbol(failure.Record).Instruction
	lacksOut := failure.Kind == infer.OperandList && inst != nil &&
		slices.ContainsFunc(inst.Operands[:inst.Outs], func(out target.Slot) bool { return out.Span() == failure.OtherSpan })
	leavesOpen := failure.Kind == infer.Ambiguous && slices.ContainsFunc(failure.Open, func(n *infer.Node) bool {
		return slices.Contains(failure.Sources, n) && slices.ContainsFunc(n.Domains[min(destinations, len(n.Domains)):], func(d types.Domain) bool { return !d.Concrete() })
	})
	if results > destinations && (lacksOut || leavesOpen) {
		f.advise(fmt.Sprintf("%s has %s, but this set has %s", operator.Name(), counted(results, "result"), counted(destinations, "destination")))
	}
}

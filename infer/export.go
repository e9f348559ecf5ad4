package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// An exporter copies nodes out of a worker's arena, for failures and traces. It keeps their domains
// whole, and makes one Node of each.
type exporter struct {
	w     *worker
	seen  map[*node]*Node
	store store
}

func (w *worker) exporter() *exporter { return &exporter{w: w, seen: map[*node]*Node{}} }

func (e *exporter) export(n *node) *Node {
	if out := e.seen[n]; out != nil || n == nil {
		return out
	}
	out := e.store.describe(e.w.t, n)
	out.Domains, out.Operands = slices.Clone(n.types), lists.Map(n.operands, e.export)
	e.seen[n] = out
	if n.kind == Instruction {
		n.matchSlots(func(slot target.Slot, _ *target.Operand, operand *node) {
			if operand != nil {
				out.Slots = append(out.Slots, slot)
			}
		})
	}
	return out
}

// trees returns the inlined trees of the record that was solved last.
func (e *exporter) trees() (sources []*Node, result *Node) {
	if trees := e.w.result.trees; len(trees) == 1 {
		result = e.export(trees[0])
	}
	return lists.Map(e.w.source.trees, e.export), result
}

func (e *exporter) failure(f *fault) *Failure {
	out := f.Failure
	out.Record = e.w.record
	if f.Kind == OverLimit || f.Kind == Blocked { // the trees may be huge, or half built
		out.Span = out.Record.Head()
		return &out
	}
	out.Node, out.Other, out.Open = e.export(f.node), e.export(f.other), lists.Map(f.open, e.export)
	out.Sources, out.Result = e.trees()
	if out.Node != nil && !out.Span.IsValid() {
		out.Span = out.Node.OwnSpan()
	}
	if !out.Span.IsValid() {
		out.Span = out.Record.Head()
	}
	if out.Other != nil {
		out.OtherSpan = out.Other.OwnSpan()
	}
	if f.Kind == Ambiguous {
		out.Candidates = e.w.t.Types.Candidates(f.node.types[slices.IndexFunc(f.node.types, types.Domain.Open)])
	}
	if f.step != nil {
		out.Step = new(e.step(tracedStep{*f.step, out.Record}))
	}
	return &out
}

func (e *exporter) step(st tracedStep) Step {
	return Step{
		Node: e.export(st.node), Result: st.result, Before: st.before, After: st.after, Reason: st.reason,
		At: e.export(st.at), Record: st.record, From: e.export(st.from.node), FromResult: st.from.result, Within: st.within,
	}
}

// describe returns a node with all but its types and operands.
func (s *store) describe(t *target.Target, from *node) *Node {
	n := s.nodes.New()
	*n = Node{}
	n.Kind, n.Record, n.Value, n.Name, n.t, n.site = from.kind, from.record(), from.value, from.name, t, from.site
	if from.calls != nil {
		found := make([]*records.Record, 0, 8)
		for c := from.calls; c != nil; c = c.inner {
			found = append(found, c.fragment.record)
		}
		slices.Reverse(found)
		n.Predicates = append(s.predicates.Take(len(found))[:0], found...)
	}
	if from.transform != nil {
		n.Transform = from.transform.Record
	}
	if count := countUses(from); count > 0 {
		n.Uses = s.uses.Take(count)[:0]
		n.addUses(from)
	}
	return n
}

func countUses(of *node) (count int) {
	for ; of != nil; of = of.from {
		if of.use != nil {
			count += 1 + countUses(of.use)
		}
	}
	return count
}

func (n *Node) addUses(of *node) {
	if of.from != nil {
		n.addUses(of.from)
	}
	if use := of.use; use != nil {
		at := use.site.uncast(n.t)
		n.Uses = append(n.Uses, Use{use.sym.Record, at.Span(), at})
		n.addUses(use)
	}
}

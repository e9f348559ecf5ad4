package infer

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/slab"
)

// An exporter copies nodes out of a worker's arena, for failures and traces. It keeps their domains
// whole, and makes one Node of each.
type exporter struct {
	w    *worker
	seen map[*node]*Node
}

func (w *worker) exporter() *exporter { return &exporter{w, map[*node]*Node{}} }

func (e *exporter) export(n *node) *Node {
	if out := e.seen[n]; out != nil || n == nil {
		return out
	}
	out := &Node{Domains: slices.Clone(n.types), Operands: lists.Map(n.operands, e.export)}
	e.seen[n] = out
	out.describe(e.w.t, n)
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

// A projector copies nodes out of an arena for Patterns, with the types that they have in one mode.
type projector struct {
	*workspace
	plain    map[types.Domain]plainType
	nodes    slab.Slab[Node]
	operands slab.Slab[*Node]
}

// plainType is the Domains and Types of all nodes with one result of one type.
type plainType struct {
	domains []types.Domain
	names   []string
}

func (p *projector) project(n *node, mode types.Mode) *Node {
	out := p.nodes.New()
	out.describe(p.t, n)
	if n.forced != types.Unknown {
		out.Forced = p.algebra.Project(n.forced, mode)
	}
	out.Operands = p.operands.Take(len(n.operands))
	for i, operand := range n.operands {
		out.Operands[i] = p.project(operand, mode)
	}
	for i, d := range n.types {
		d = p.algebra.Project(d, mode)
		plain, known := p.plain[d]
		if !known {
			plain = plainType{[]types.Domain{d}, []string{strings.Join(p.t.Types.Candidates(d), " ")}}
			p.plain[d] = plain
		}
		if i == 0 {
			out.Domains, out.Types = plain.domains, plain.names
		} else {
			out.Domains, out.Types = append(out.Domains, d), append(out.Types, plain.names[0])
		}
	}
	return out
}

// patterns exports the accepted sources of the record that was solved last.
func (w *worker) patterns() []*Pattern {
	if !w.ok() {
		return nil
	}
	var list []*Pattern
	for _, each := range w.validator.accepted {
		for mode := range each.modes.All() {
			list = append(list, &Pattern{
				Record: w.record, Alternative: each.alternative, Mode: w.t.ModeName(mode), Modes: each.listed, own: w.own,
				Source: w.projector.project(w.source.trees[each.alternative], mode), Result: w.projector.project(w.result.trees[0], mode),
			})
		}
	}
	return list
}

// describe fills in all but the types and operands.
func (n *Node) describe(t *target.Target, from *node) {
	n.Kind, n.Record, n.Value, n.Name, n.t, n.site = from.kind, from.record(), from.value, from.name, t, from.site
	for c := from.calls; c != nil; c = c.inner {
		n.Predicates = append(n.Predicates, c.fragment.record)
	}
	slices.Reverse(n.Predicates)
	if from.transform != nil {
		n.Transform = from.transform.Record
	}
	n.addUses(from)
}

func (n *Node) addUses(of *node) {
	if of.from != nil {
		n.addUses(of.from)
	}
	if use := of.use; use != nil {
		at, _ := use.site.uncast(n.t)
		n.Uses = append(n.Uses, Use{use.sym.Record, at.Span(), at})
		n.addUses(use)
	}
}

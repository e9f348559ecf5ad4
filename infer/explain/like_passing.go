package explain

import (
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// Retyped returns the casts for the patterns that pass, but with other types than they had in the past. A pointer
// is iPTR once a second integer type is legal, and an inner instruction takes a new type that comes first.
// The Records of a repair are those whose types it restores.
func Retyped(ctx context.Context, r *infer.Result, past *Past) ([]Repair, error) {
	b := newBackend(r)
	a := b.newExplainer()
	for p := range r.Patterns() {
		isSuspect := func(n *infer.Node) bool {
			return n.Forced.Open() && n.Kind == infer.Instruction || isRestorable(n) && slices.Contains(n.Types, "iPTR")
		}
		if _, seen := a.former[p.Record]; !seen && ctx.Err() == nil && slices.ContainsFunc(slices.AppendSeq(slices.Collect(p.Source.All()), p.Result.All()), isSuspect) {
			solution := r.Solve(p.Record, infer.Query{})
			a.former[p.Record] = a.recall(past, p.Record, slices.Collect(solution.Nodes()), solution.Result)
			b.retyped = append(b.retyped, p.Record)
		}
	}
	var list []Repair
	for _, record := range b.retyped {
		if a.former[record] != nil && ctx.Err() == nil {
			list = append(list, a.restorePassing(record)...)
		}
	}
	return list, ctx.Err()
}

// LostResults warns of each register that gave instructions an implicit result in the past, and has too many types for
// that now. No cast brings the result back.
func LostResults(t *target.Target, past *Past) (list []*diag.Diagnostic) {
	for _, r := range t.Instances("Instruction") {
		self, defs := past.t.Records.Def(r.Name()), r.Defs("Defs")
		if !past.is(self, target.IsInstruction) || len(defs) == 0 {
			continue
		}
		then, now := past.t.Symbol(self).Instruction, t.Symbol(r).Instruction
		if then != nil && now != nil && then.ImplicitDef != nil && now.ImplicitDef == nil && then.ImplicitDef.Name() == defs[0].Name() {
			d := diag.New(diag.Target, defs[0].Head(), "%s no longer has exactly one type, so the instructions that define it have lost that result", defs[0].Name())
			d.Tolerated, d.Records = true, []string{r.Name()}
			d.Help = "to keep it, leave the register out of the classes with other types"
			list = append(list, d)
		}
	}
	return diag.Merge(list)
}

// isRestorable reports whether nothing written at a node states its type, which is then no intended change.
func isRestorable(n *infer.Node) bool {
	return n.Kind != infer.Leaf && n.Kind != infer.Complex && len(n.Casts()) == 0
}

func (a *explainer) restorePassing(record *records.Record) []Repair {
	p := a.newPlan(&finding{failures: []*infer.Failure{{Span: record.Head()}}}, nil)
	var restored []*records.Record
	solve := func(r *records.Record, extra *cast) *infer.Solution {
		casts, _ := p.castsOn([]*records.Record{r}, extra)
		return a.result.Solve(r, infer.Query{Casts: casts})
	}
	// helps requires each node that the cast changes to get its former type.
	helps := func(r *records.Record, c *cast) (changed, safe bool) {
		after := solve(r, c)
		before, now := slices.Collect(solve(r, nil).Nodes()), slices.Collect(after.Nodes())
		if after.Failure != nil || len(before) != len(now) {
			return false, false
		}
		for i, n := range now {
			if !slices.EqualFunc(n.Domains, before[i].Domains, a.algebra.Equal) {
				changed = true
				if a.former[r] == nil || !a.hasFormerType(a.former[r][i], n) {
					return false, false
				}
			}
		}
		return changed, true
	}
	nodes := slices.Collect(solve(record, nil).Nodes())
	for i, n := range nodes {
		had := a.former[record][i]
		if len(had) == 0 || had[0] == nil || len(n.Domains) == 0 || !isRestorable(n) || a.hasFormerType(had, n) {
			continue
		}
		for _, at := range a.castSitesOf(n, record) {
			c, ok := a.castAt(at, variable{n, 0}, had[0], "")
			var changes []*records.Record
			for _, r := range c.sharers.patterns {
				if !ok {
					break
				}
				var changed bool
				if changed, ok = helps(r, &c); changed {
					changes = append(changes, r)
				}
			}
			if ok && slices.Contains(changes, record) {
				p.keep(c)
				restored = append(restored, changes...)
				break
			}
		}
	}
	if len(p.casts) == 0 {
		return nil
	}
	p.finding.failures[0].Span = p.casts[0].Span
	fix := p.fix()
	fix.Certain = true
	return []Repair{{restored, []diag.Fix{fix}}}
}

func (a *explainer) hasFormerType(had []*records.Record, n *infer.Node) bool {
	return len(had) > 0 && had[0] != nil && len(n.Domains) > 0 && a.algebra.Equal(n.Domains[0], a.t.Symbol(had[0]).Named)
}

// Package explain turns the failures of a backend's patterns into one diagnostic for each cause, with
// the casts that repair it.
//
// Failures that look alike are grouped first, so that the costly work is done once for each group:
//
//   - One record of the group is solved again with a trace. The steps that bear on the fault are
//     replayed, leaving out one after another, until a minimal set remains. Each becomes a note.
//   - Groups whose notes lead to the same declaration or argument become one diagnostic.
//   - Casts are imagined at the open operands. One is offered only if every record that shares the
//     edited text has been solved with it, and none that passed has changed.
package explain

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
)

// Diagnostics returns the errors and warnings of a backend, sorted by place.
// The error is only ever that of the context.
func Diagnostics(ctx context.Context, r *infer.Result) ([]*diag.Diagnostic, error) {
	return diagnose(ctx, r, true)
}

// Faults is like [Diagnostics], but looks for no fixes, whose proofs go through all records.
func Faults(ctx context.Context, r *infer.Result) ([]*diag.Diagnostic, error) {
	return diagnose(ctx, r, false)
}

func diagnose(ctx context.Context, r *infer.Result, repairs bool) ([]*diag.Diagnostic, error) {
	if len(r.Failures()) == 0 {
		return r.TargetDiagnostics(), ctx.Err()
	}
	b := newBackend(r)
	found := b.group()
	b.inParallel(ctx, found, (*explainer).explain)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	found = merge(b.collapseIntegerless(found))
	b.inParallel(ctx, found, func(a *explainer, f *finding) {
		if repairs {
			f.Fixes = a.repair(f, "")
		}
		a.finish(f)
	})
	list := b.targetDiagnostics()
	for _, f := range found {
		list = append(list, &f.Diagnostic)
	}
	diag.Sort(list)
	return list, ctx.Err()
}

// A Repair is the choice of fixes for one place.
type Repair struct {
	Records []*records.Record // those that fail there
	Fixes   []diag.Fix
}

// Repairs returns the fixes for each place that has some. Unlike [Diagnostics], it keeps apart the
// places that share a cause, so that those with a certain fix can be repaired alone. It tries the
// named value type, which may be "", before all others. A record that the past knows, if there is one,
// gets no other types than it had there.
func Repairs(ctx context.Context, r *infer.Result, typeName string, past *Past) ([]Repair, error) {
	if len(r.Failures()) == 0 {
		return nil, ctx.Err()
	}
	b := newBackend(r)
	found := b.group()
	recaller := b.newExplainer()
	for record, f := range b.failed {
		if past != nil && (f.Kind == infer.Ambiguous || f.Kind == infer.Untyped) && ctx.Err() == nil {
			b.former[record] = recaller.recall(past, record, slices.Collect(f.Nodes()), f.Result)
		}
	}
	b.inParallel(ctx, found, func(a *explainer, f *finding) {
		var known bool
		if f.Fixes, known = a.restore(f); !known {
			f.Fixes = a.repair(f, typeName)
		}
	})
	var list []Repair
	for _, f := range found {
		if len(f.Fixes) > 0 {
			list = append(list, Repair{recordsOf(f.failures), f.Fixes})
		}
	}
	return list, ctx.Err()
}

// A backend is what all workers share. Nothing in it changes once the failures are grouped.
type backend struct {
	result *infer.Result
	t      *target.Target
	u      *types.Universe
	// every holds all types, and sized those that a relation can compare.
	every, sized types.Domain

	failed  map[*records.Record]*infer.Failure
	former  map[*records.Record]formerTypes // of those that fail, for a repair after a Past
	retyped []*records.Record               // those that pass, but may have other types than in the Past
	groups  map[groupKey]*finding
	users   func() *userIndex
	holders func() map[types.Type][]*target.RegisterClass
	byMode  func() []*records.Record
}

func newBackend(r *infer.Result) *backend {
	t := r.Target()
	b := &backend{result: r, t: t, u: t.Types, former: map[*records.Record]formerTypes{}}
	var every, sized types.Set
	for vt := range types.Type(t.TypeCount()) {
		every.Add(vt)
		if info := b.u.Info(vt); info.Bits > 0 && (info.Integer || info.Float) {
			sized.Add(vt)
		}
	}
	b.every, b.sized = b.u.Plain(every), b.u.Plain(sized)
	b.users = sync.OnceValue(b.indexUsers)
	b.holders = sync.OnceValue(b.indexHolders)
	b.byMode = sync.OnceValue(func() []*records.Record { return t.Instances("ValueTypeByHwMode") })
	return b
}

// An explainer explains one finding at a time. Each goroutine has its own.
type explainer struct {
	*backend
	algebra *types.Algebra
}

func (b *backend) newExplainer() *explainer { return &explainer{b, types.NewAlgebra(b.u)} }

func (b *backend) inParallel(ctx context.Context, found []*finding, work func(*explainer, *finding)) {
	parallel.Each(len(found), 1, func(indices iter.Seq[int]) {
		a := b.newExplainer()
		for i := range indices {
			if ctx.Err() != nil {
				return
			}
			work(a, found[i])
		}
	})
}

// explain words a finding from its first failure.
func (a *explainer) explain(f *finding) {
	first := f.failures[0]
	f.Code, f.Span, f.Missing = first.Kind.Code(), a.primary(first), first.Missing
	t := a.trace(first)
	a.explainTrace(f, t)
	a.adviseVectorExtract(f, t)
	a.adviseDestinations(f, first)
	if first.Kind.IsDrop() {
		f.Message = "the pattern is dropped: " + f.Message
	}
}

func (a *explainer) explainTrace(f *finding, t trace) {
	switch t.Kind {
	case infer.Ambiguous:
		a.explainAmbiguity(f, t)
	case infer.Contradiction, infer.DeadType:
		a.explainContradiction(f, t)
	case infer.OutOfRange:
		a.explainRange(f, t)
	case infer.NoMode:
		a.explainModes(f, t)
	case infer.Untyped:
		a.explainUntyped(f, t.Failure)
	case infer.NeverMatches:
		a.explainNeverMatches(f, t.Failure)
	case infer.NoAlternative:
		a.explainNoAlternative(f, t.Failure)
	case infer.Flags:
		a.explainFlags(f, t.Failure)
	default:
		a.explainMalformed(f, t.Failure)
	}
}

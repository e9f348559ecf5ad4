package explain

import (
	"hash/maphash"
	"slices"
	"sync"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Past is a backend as it was, which tells the types that open operands had.
//
// A record's former self has the same trees but for their types. It also has the same name or, if it has none, the
// same predicates.
type Past struct {
	*backend
	seed      maphash.Seed
	anonymous func() map[uint64][]*records.Record // by shape
}

// NewPast takes a result that has a target.
func NewPast(r *infer.Result) *Past {
	past := &Past{backend: newBackend(r), seed: maphash.MakeSeed()}
	past.anonymous = sync.OnceValue(func() map[uint64][]*records.Record {
		byShape := map[uint64][]*records.Record{}
		for _, pat := range lists.Filter(past.t.Instances("Pattern"), (*records.Record).Anonymous) {
			shape := past.shapeOf(slices.Collect(r.Solve(pat, infer.Query{}).Nodes()))
			byShape[shape] = append(byShape[shape], pat)
		}
		return byShape
	})
	return past
}

func (past *Past) shapeOf(nodes []*infer.Node) uint64 {
	var h maphash.Hash
	h.SetSeed(past.seed)
	for _, n := range nodes {
		maphash.WriteComparable(&h, len(n.Operands))
		if n.Record == nil || !n.Record.Anonymous() {
			maphash.WriteComparable(&h, n.Label())
		}
		for _, fragment := range n.Predicates {
			if !fragment.Anonymous() {
				maphash.WriteComparable(&h, fragment.Name())
			}
		}
	}
	return h.Sum64()
}

// formerTypes holds today's record for the type that each result of each node had, in the order of a solution's
// nodes. It is nil where no record names the type.
type formerTypes [][]*records.Record

// recall returns the types that the nodes of a record had, or nil if it is new, did not pass, or has
// several former selves that fit it and disagree.
func (a *explainer) recall(past *Past, r *records.Record, nodes []*infer.Node, result *infer.Node) formerTypes {
	then, shape := past.newExplainer(), past.shapeOf(nodes)
	selves := []*records.Record{past.t.Records.Def(r.Name())}
	if r.Anonymous() {
		selves = past.anonymous()[shape]
	}
	var found []formerTypes
	best := 0
	for _, self := range selves {
		if !past.is(self, target.IsPattern|target.IsInstruction) || r.Anonymous() && !slices.Equal(predicateNames(self), predicateNames(r)) {
			continue
		}
		solution := past.result.Solve(self, infer.Query{})
		old := slices.Collect(solution.Nodes())
		if len(solution.Patterns) == 0 || past.shapeOf(old) != shape {
			continue
		}
		var former formerTypes
		for _, n := range old {
			former = append(former, lists.Map(n.Domains, func(d types.Domain) *records.Record { return a.counterpart(then, d) }))
		}
		likeness := 1
		if a.fits(former, nodes, nil) {
			likeness++
		}
		if likeness < best || !a.fits(former, nodes, result) {
			continue
		}
		if likeness > best {
			found, best = nil, likeness
		}
		found = append(found, former)
	}
	if found == nil || slices.ContainsFunc(found, func(other formerTypes) bool { return !slices.EqualFunc(other, found[0], slices.Equal) }) {
		return nil
	}
	return found[0]
}

func predicateNames(r *records.Record) []string {
	named := lists.Filter(r.Defs("Predicates"), func(p *records.Record) bool { return !p.Numbered() })
	return slices.Sorted(slices.Values(lists.Map(named, (*records.Record).Name)))
}

// counterpart returns the value type of today's backend that names a domain of another one, or nil.
func (a *explainer) counterpart(then *explainer, d types.Domain) *records.Record {
	if d == types.Unknown || d.Open() {
		return nil
	}
	old := then.recordFor(d, nil)
	if old == nil || old.Anonymous() || !a.is(a.t.Records.Def(old.Name()), target.IsValueType) {
		return nil
	}
	return a.t.Records.Def(old.Name())
}

// fits reports whether every node can still have the type that it had. Given the result's root, it passes over
// the instructions within: where nothing decides, they have taken their first type, which may be new.
func (a *explainer) fits(former formerTypes, nodes []*infer.Node, result *infer.Node) bool {
	return slices.EqualFunc(former, nodes, func(had []*records.Record, n *infer.Node) bool {
		if result != nil && n != result && n.Kind == infer.Instruction && len(n.Casts()) == 0 {
			return true
		}
		// An instruction loses a result when its implicit def gets a second type.
		for i, vt := range had[:min(len(had), len(n.Domains))] {
			if vt != nil && !a.algebra.Narrow(n.Domains[i], a.t.Symbol(vt).Named).Possible() {
				return false
			}
		}
		return true
	})
}

// restore returns the fix that gives the open operands of a finding the types that they had. It reports
// whether the past knows any of its records; the others are left to a later round.
func (a *explainer) restore(f *finding) (fixes []diag.Fix, known bool) {
	p := a.newPlan(f, nil)
	p.lenient, p.restores = true, true
	for _, own := range f.failures {
		if a.former[own.Record] == nil {
			continue
		}
		known = true
		failure := p.trial(own.Record, nil).Failure
		for n := 0; failure != nil && !p.leftToOthers(own, failure); n++ {
			var ok bool
			failure, ok = p.restoreNode(failure)
			if !ok || n == maxCastsPerRecord {
				return nil, true
			}
		}
	}
	if len(p.casts) == 0 {
		return nil, known
	}
	fix := p.fix()
	fix.Certain = true
	return []diag.Fix{fix}, true
}

// restoreNode is like extend, but casts a node only to the type that it had.
func (p *plan) restoreNode(failure *infer.Failure) (*infer.Failure, bool) {
	former, nodes := p.former[failure.Record], slices.Collect(failure.Nodes())
	open := failure.Open
	if failure.Kind == infer.Untyped {
		open = []*infer.Node{failure.Node}
	}
	for _, whole := range []bool{true, false} {
		for _, n := range open[:min(len(open), maxNodesTried)] {
			i, result := slices.Index(nodes, n), faultyResult(n).result
			if i < 0 || len(nodes) != len(former) || result >= len(former[i]) || former[i][result] == nil {
				continue
			}
			if left, ok := p.castNode(failure, n, former[i][result], whole); ok {
				return left, true
			}
		}
	}
	return nil, false
}

// keepsPast reports whether each failing pattern that shares a cast's text can still get its former types.
// In one that has none, the cast must not make a choice.
func (p *plan) keepsPast(c *cast) bool {
	for _, r := range c.sharers.patterns {
		before := p.failed[r]
		if before == nil || before.Kind != infer.Ambiguous && before.Kind != infer.Untyped {
			continue
		}
		if p.former[r] == nil {
			if c.TypesIn == nil && p.typeChoicesFor(before, faultyResult(before.Node)).sound > 1 && p.trial(r, c).Changed {
				return false
			}
			continue
		}
		casts, _ := p.castsOn([]*records.Record{r}, c)
		solution := p.result.Solve(r, infer.Query{Casts: casts})
		if !p.fits(p.former[r], slices.Collect(solution.Nodes()), solution.Result) {
			return false
		}
	}
	return true
}

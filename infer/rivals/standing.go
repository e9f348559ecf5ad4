package rivals

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/records"
)

// A Standing is a pattern as it is written, with its rivals in the order in which LLVM tries them.
type Standing struct {
	Pattern *infer.Pattern
	Rivals  []Rival
}

// A Rival is a pattern of another record that can apply on the same subtarget, and that matches
// all nodes of a pattern, or none but those, or both.
type Rival struct {
	*infer.Pattern
	Wider, Narrower bool
	Earlier         bool
}

// Standings returns those of the patterns of some records. The backend must have a target.
func Standings(r *infer.Result, of ...*records.Record) map[*records.Record][]*Standing {
	var f Finder
	r.Show(context.Background(), f.NewView)
	summary := f.summarize(r.Target().Unrecorded())
	chosen := map[*records.Record]bool{}
	for _, record := range of {
		chosen[record] = true
	}
	involved := maps.Clone(chosen)
	x := newIndex(summary.tests)
	for _, shard := range summary.shards {
		for wide, narrow := range x.load(shard).pairsWith(chosen) {
			for _, e := range slices.Concat(wide.entries, narrow.entries) {
				involved[e.record] = true
			}
		}
	}
	patterns := slices.Collect(r.PatternsWhere(func(r *records.Record) bool { return involved[r] }))
	exact := summary.tests.indexWithTrees(patterns)

	related := map[*group][]relation{}
	for wide, narrow := range exact.pairsWith(chosen) {
		related[narrow] = append(related[narrow], relation{wide, true})
		related[wide] = append(related[wide], relation{narrow, false}) // which may be the same group
	}
	rivals := map[*infer.Pattern][]Rival{}
	for _, g := range exact.groups {
		for _, e := range g.entries {
			if e.written && chosen[e.record] {
				rivals[e.pattern] = rivalsOf(e, related[g])
			}
		}
	}
	all := map[*records.Record][]*Standing{}
	for _, p := range patterns {
		if chosen[p.Record] {
			all[p.Record] = append(all[p.Record], &Standing{p, rivals[p]})
		}
	}
	return all
}

// A relation is a group that covers another, or is covered by it.
type relation struct {
	*group
	wider bool
}

// pairsWith yields each group with each that it covers, where one of the two has a chosen record.
func (x *index) pairsWith(chosen map[*records.Record]bool) iter.Seq2[*group, *group] {
	return func(yield func(wide, narrow *group) bool) {
		has := map[*group]bool{}
		for _, g := range x.groups {
			has[g] = slices.ContainsFunc(g.entries, func(e *entry) bool { return chosen[e.record] })
		}
		s := search{index: x}
		for _, narrow := range x.groups {
			for _, wide := range s.covering(narrow) {
				if (has[wide] || has[narrow]) && !yield(wide, narrow) {
					return
				}
			}
		}
	}
}

// rivalsOf lists each record once, by the first of its patterns that LLVM tries.
func rivalsOf(e *entry, relations []relation) (list []Rival) {
	var found []*entry
	rivals := map[*entry]*Rival{}
	for _, each := range relations {
		for _, other := range each.entries {
			wide, narrow := e, other
			if each.wider {
				wide, narrow = other, e
			}
			_, binds := bind(wide.pattern.Source, narrow.pattern.Source)
			if !binds || other.record == e.record || e.condition.Excludes(other.condition) {
				continue
			}
			if rivals[other] == nil {
				found, rivals[other] = append(found, other), &Rival{Pattern: other.pattern, Earlier: other.priority.Compare(&e.priority) < 0}
			}
			rivals[other].Wider = rivals[other].Wider || each.wider
			rivals[other].Narrower = rivals[other].Narrower || !each.wider
		}
	}
	slices.SortFunc(found, func(a, b *entry) int { return a.priority.Compare(&b.priority) })
	listed := map[*records.Record]bool{}
	for _, other := range found {
		if !listed[other.record] {
			listed[other.record] = true
			list = append(list, *rivals[other])
		}
	}
	return list
}

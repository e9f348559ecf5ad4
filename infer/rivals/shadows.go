package rivals

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
)

// A Shadow is a pattern that is never chosen, with the one that is chosen in its place.
type Shadow struct {
	Loser, Winner *infer.Pattern
	// Duplicate says that the winner does just what the loser would.
	Duplicate bool
	// Mutual says that the loser would shadow the winner if it came first.
	Mutual bool
}

// Shadows returns, for each record that is never chosen, a Shadow for each of its patterns and variants. Those
// that are written come first. The Finder must have been shown all patterns of the result, and serves only once.
func (f *Finder) Shadows(r *infer.Result) [][]Shadow {
	t := r.Target().Unrecorded()
	summary := f.summarize(t)
	suspects, involved := summary.suspects()
	if len(suspects) == 0 {
		return nil
	}
	patterns := slices.Collect(r.PatternsWhere(func(r *records.Record) bool { return involved[r] }))
	exact := summary.tests.indexWithTrees(patterns)
	hasGlobalISel := len(t.Instances("RegisterBank")) > 0
	s, shadows := search{index: exact}, map[*records.Record][]Shadow{}
	for _, g := range exact.groups {
		var covering []*group
		for _, e := range g.entries {
			if !suspects[e.record] {
				continue
			}
			if covering == nil {
				covering = s.covering(g)
			}
			shadow, found := shadowOf(e, g, covering)
			suspects[e.record] = found && !(hasGlobalISel && shadow.servesGlobalISel(t))
			shadows[e.record] = append(shadows[e.record], shadow)
		}
	}
	var all [][]Shadow
	for _, p := range patterns {
		if list := shadows[p.Record]; suspects[p.Record] && list != nil {
			slices.SortStableFunc(list, func(a, b Shadow) int { return a.Loser.Variant - b.Loser.Variant })
			all, suspects[p.Record] = append(all, list), false
		}
	}
	return all
}

// suspects returns the records whose written sources are all covered by earlier ones, and those that bear on them.
func (s *summary) suspects() (suspects, involved map[*records.Record]bool) {
	cleared := make([]atomic.Bool, s.records)
	var losing [shardCount][][]*group
	parallel.Each(shardCount, 1, func(indices iter.Seq[int]) {
		x := newIndex(s.tests)
		for i := range indices {
			losing[i] = x.load(s.shards[i]).losing(cleared)
		}
	})
	suspects, involved = map[*records.Record]bool{}, map[*records.Record]bool{}
	seen := map[*group]bool{}
	for _, groups := range slices.Concat(losing[:]...) {
		hasSuspect := false
		for _, e := range groups[0].entries {
			if !cleared[e.number].Load() {
				suspects[e.record], hasSuspect = true, true
			}
		}
		// A whole group is involved, since any of its patterns can take the place of another's variant.
		for _, other := range groups {
			if hasSuspect && !seen[other] {
				seen[other] = true
				for _, e := range other.entries {
					involved[e.record] = true
				}
			}
		}
	}
	return suspects, involved
}

// losing clears each record with a written source that nothing earlier covers. For each group that may
// hold another record, it returns that group and those that cover it.
func (x *index) losing(cleared []atomic.Bool) (found [][]*group) {
	s := search{index: x}
	open := func(e *entry) bool { return !cleared[e.number].Load() }
	for _, g := range x.groups {
		if !slices.ContainsFunc(g.entries, open) {
			continue
		}
		covering := s.covering(g)
		for _, e := range g.entries {
			if e.written && open(e) && !mayLose(e, covering) {
				cleared[e.number].Store(true)
			}
		}
		if slices.ContainsFunc(g.entries, open) {
			found = append(found, append([]*group{g}, covering...))
		}
	}
	return found
}

func mayLose(e *entry, covering []*group) bool {
	for range ahead(e, covering) {
		return true
	}
	return false
}

// shadowOf finds the first pattern that takes all nodes from e, which is in the group own.
func shadowOf(e *entry, own *group, covering []*group) (shadow Shadow, found bool) {
	var winner *entry
	for other := range ahead(e, covering) {
		if winner == nil || other.priority.Compare(&winner.priority) < 0 {
			if names, ok := bind(other.pattern.Source, e.pattern.Source); ok {
				winner = other
				shadow = Shadow{Loser: e.pattern, Winner: other.pattern, Duplicate: names.sameResult(other.pattern.Result, e.pattern.Result)}
			}
		}
	}
	if winner == nil {
		return shadow, false
	}
	_, bindsBack := bind(e.pattern.Source, winner.pattern.Source)
	shadow.Mutual = bindsBack && slices.Contains(own.entries[:min(len(own.entries), maxEntries)], winner) && winner.condition.Implies(e.condition)
	return shadow, true
}

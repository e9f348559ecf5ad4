package rivals

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/records"
)

// A Shadow is a pattern that is never chosen, with the one that is chosen in its place.
type Shadow struct {
	Loser, Winner *infer.Pattern
	// Duplicate says that the winner does just what the loser would.
	Duplicate bool
	// Mutual says that the loser would shadow the winner if it came first.
	Mutual bool
}

// A Finder looks for the records none of whose patterns is ever chosen.
//
// It keeps a summary of each pattern and no tree. That leaves out names, and has every variant, so it tells only
// which records may be shadowed. Those and their rivals are solved again, which decides.
type Finder struct {
	result  *infer.Result
	summary *index
}

// NewFinder returns a Finder for a backend that has a target.
func NewFinder(r *infer.Result) *Finder {
	t := r.Target().Unrecorded()
	return &Finder{r, newIndex(t, newTestTable(t))}
}

// Add notes a pattern as it is written.
func (f *Finder) Add(p *infer.Pattern) {
	if condition := p.Condition(); f.summary.add(p, condition) != nil {
		for _, variant := range p.Variants() {
			f.summary.add(variant, condition)
		}
	}
}

// Shadows returns, for each record that is never chosen, a Shadow for each of its patterns and variants. Those
// that are written come first. All patterns must have been added.
func (f *Finder) Shadows() [][]Shadow {
	suspects, involved := f.suspects()
	if len(suspects) == 0 {
		return nil
	}
	patterns := slices.Collect(f.result.PatternsWhere(func(r *records.Record) bool { return involved[r] }))
	exact := f.summary.withTrees(patterns)
	hasGlobalISel := len(exact.t.Instances("RegisterBank")) > 0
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
			suspects[e.record] = found && !(hasGlobalISel && shadow.servesGlobalISel(exact.t))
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

// withTrees returns a sorted index of the patterns and those of their variants that LLVM has.
func (x *index) withTrees(patterns []*infer.Pattern) *index {
	exact := newIndex(x.t, x.tests)
	for _, p := range infer.Order(patterns) {
		if e := exact.add(p, p.Condition()); e != nil {
			e.pattern = p
		}
	}
	exact.sort()
	return exact
}

// suspects returns the records whose written sources are all covered by earlier ones, and those that bear on them.
func (f *Finder) suspects() (suspects, involved map[*records.Record]bool) {
	f.summary.sort()
	s := search{index: f.summary}
	suspects, cleared := map[*records.Record]bool{}, map[*records.Record]bool{}
	for _, g := range s.groups {
		var covering []*group
		for _, e := range g.entries {
			if !e.written || cleared[e.record] {
				continue
			}
			if covering == nil {
				covering = s.covering(g)
			}
			if mayLose(e, covering) {
				suspects[e.record] = true
			} else {
				cleared[e.record] = true
				delete(suspects, e.record)
			}
		}
	}
	// A whole group is involved, since any of its patterns can take the place of another's variant.
	involved, seen := map[*records.Record]bool{}, map[*group]bool{}
	for _, g := range s.groups {
		if !slices.ContainsFunc(g.entries, func(e *entry) bool { return suspects[e.record] }) {
			continue
		}
		for _, other := range s.covering(g) {
			if !seen[other] {
				seen[other] = true
				for _, e := range other.entries {
					involved[e.record] = true
				}
			}
		}
	}
	return suspects, involved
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

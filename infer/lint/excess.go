package lint

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target/ranges"
	"github.com/tdinfer/tdinfer/records"
)

// An excess is the constants that a node of a source matches, and that the operand which gets it cannot hold.
type excess struct {
	fill
	node    *infer.Node
	values  ranges.Set
	limit   string // of the operand, in words
	certain bool
}

// An excessFinder reports those of them that no earlier pattern takes, as one for a special case does.
type excessFinder struct {
	*Pass
	list []excess
}

// recordsByRoot lists the records with a source that starts with an operator.
type recordsByRoot map[*records.Record][]*records.Record

func (byRoot recordsByRoot) add(p *infer.Pattern) {
	if list := byRoot[p.Source.Record]; len(list) == 0 || list[len(list)-1] != p.Record {
		byRoot[p.Source.Record] = append(list, p.Record)
	}
}

// A landmark is one thing that a source asks of one node. A source that asks no more than another has only landmarks
// that the other has too. Each is listed under its rarest, so most pairs need no comparison.
type landmark struct {
	root   *records.Record
	place  uint64          // a hash of the way to the node
	record *records.Record // its operator, or one of its predicates
	value  int64
	// any stands for all landmarks at the place.
	any bool
}

// eachLandmark visits those of a tree, with the node of each.
func eachLandmark(n *infer.Node, root *records.Record, place uint64, visit func(landmark, *infer.Node)) {
	visit(landmark{root: root, place: place, record: n.Record, value: n.Value}, n)
	for _, fragment := range n.Predicates {
		visit(landmark{root: root, place: place, record: fragment}, n)
	}
	for i, operand := range n.Operands {
		eachLandmark(operand, root, place*31+uint64(i)+1, visit)
	}
}

type patternsByLandmark map[landmark][]*infer.Pattern

func byLandmark(patterns []*infer.Pattern) patternsByLandmark {
	counts, all := map[landmark]int{}, patternsByLandmark{}
	for _, p := range patterns {
		eachLandmark(p.Source, p.Source.Record, 1, func(mark landmark, _ *infer.Node) { counts[mark]++ })
	}
	for _, p := range patterns {
		var rarest landmark
		eachLandmark(p.Source, p.Source.Record, 1, func(mark landmark, n *infer.Node) {
			if rarest.place == 0 || !n.IsWildcard() && counts[mark] < counts[rarest] {
				rarest = mark
			}
		})
		open := landmark{root: rarest.root, place: rarest.place, any: true}
		all[rarest], all[open] = append(all[rarest], p), append(all[open], p)
	}
	return all
}

// rivalsOf returns the patterns that may take some of an excess.
func (all patternsByLandmark) rivalsOf(e excess) (rivals []*infer.Pattern) {
	for _, root := range []*records.Record{e.pattern.Source.Record, nil} {
		eachLandmark(e.pattern.Source, root, 1, func(mark landmark, n *infer.Node) {
			if n == e.node {
				mark = landmark{root: root, place: mark.place, any: true}
			}
			rivals = append(rivals, all[mark]...)
		})
	}
	return rivals
}

func (f *excessFinder) report(all []recordsByRoot) {
	if f.list == nil {
		return
	}
	involved := map[*records.Record]bool{}
	for _, e := range f.list {
		root := e.pattern.Source.Record
		for _, byRoot := range all {
			for _, r := range slices.Concat(byRoot[root], byRoot[nil]) { // a literal has no operator
				involved[r] = true
			}
			delete(byRoot, root)
		}
	}
	rivals := byLandmark(slices.Collect(f.Result.PatternsWhere(func(r *records.Record) bool { return involved[r] })))
	for _, e := range f.list {
		own := e.pattern.Priority()
		for _, p := range rivals.rivalsOf(e) {
			if taken, alike := e.takenBy(p.Source, e.pattern.Source); alike && !taken.Empty() {
				if theirs := p.Priority(); theirs.Compare(&own) < 0 && e.pattern.Condition().Implies(p.Condition()) {
					e.values = e.values.Without(taken)
				}
			}
		}
		if example, found := e.values.Example(); found {
			e.report(e.certain, e.node, "%s %s, but %s also matches %d", e.operand(), e.limit, nameOf(e.node), example)
		}
	}
}

// takenBy reports whether another source asks no more than the excess's own, apart from the constant.
// It returns the values that it is sure to match there.
func (e excess) takenBy(other, own *infer.Node) (taken ranges.Set, alike bool) {
	switch {
	case !slices.Equal(other.Domains, own.Domains):
		return taken, false
	case own == e.node:
		return other.Values().Sure, other.Kind == infer.Literal || other.Opcode() == own.Opcode()
	case slices.ContainsFunc(other.Predicates, func(r *records.Record) bool { return !slices.Contains(own.Predicates, r) }):
		return taken, false
	case other.IsWildcard():
		return taken, true
	case other.Record != own.Record || other.Value != own.Value:
		return taken, false
	}
	alike = slices.EqualFunc(other.Operands, own.Operands, func(a, b *infer.Node) bool {
		values, same := e.takenBy(a, b)
		taken = taken.Or(values)
		return same
	})
	return taken, alike
}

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

// A landmark is the root of a source and its first literal, if any. A source that asks no more than
// another has a landmark that the other has too, so most pairs need no comparison.
type landmark struct {
	root     *records.Record
	place    uint64 // a hash of the way to the literal, or 0
	value    int64
	anyValue bool
}

// eachPlace visits the nodes of a tree in pre-order, until visit returns false.
func eachPlace(n *infer.Node, place uint64, visit func(*infer.Node, uint64) bool) bool {
	more := visit(n, place)
	for i, operand := range n.Operands {
		more = more && eachPlace(operand, place*31+uint64(i)+1, visit)
	}
	return more
}

type patternsByLandmark map[landmark][]*infer.Pattern

func (all patternsByLandmark) add(p *infer.Pattern) {
	mark := landmark{root: p.Source.Record}
	eachPlace(p.Source, 1, func(n *infer.Node, place uint64) bool {
		if n.Kind == infer.Literal {
			mark.place, mark.value = place, n.Value
			open := landmark{root: mark.root, place: place, anyValue: true}
			all[open] = append(all[open], p)
		}
		return mark.place == 0
	})
	all[mark] = append(all[mark], p)
}

// rivalsOf returns the patterns that may take some of an excess.
func (all patternsByLandmark) rivalsOf(e excess) (rivals []*infer.Pattern) {
	for _, root := range []*records.Record{e.pattern.Source.Record, nil} {
		rivals = append(rivals, all[landmark{root: root}]...)
		eachPlace(e.pattern.Source, 1, func(n *infer.Node, place uint64) bool {
			if n == e.node || n.Kind == infer.Literal {
				rivals = append(rivals, all[landmark{root, place, n.Value, n == e.node}]...)
			}
			return true
		})
	}
	return rivals
}

func (f *excessFinder) report(all []recordsByRoot) {
	if f.list == nil {
		return
	}
	involved, rivals := map[*records.Record]bool{}, patternsByLandmark{}
	for _, e := range f.list {
		root := e.pattern.Source.Record
		for _, byRoot := range all {
			for _, r := range slices.Concat(byRoot[root], byRoot[nil]) { // a literal has no operator
				involved[r] = true
			}
			delete(byRoot, root)
		}
	}
	for p := range f.Result.PatternsWhere(func(r *records.Record) bool { return involved[r] }) {
		rivals.add(p)
	}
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

package target

import (
	"fmt"
	"maps"
	"slices"
)

// MaxLayoutWork is the number of steps that giving every sub-register its index may take.
const MaxLayoutWork = 1 << 27

// storeCost is the work charged for an entry that is kept, so that the limit bounds memory too.
const storeCost = 16

// An indexing gives each sub-register, at any depth, an index within each register that contains it.
// A layout is sound if that is one to one.
//
// A register's members have the indices that it lists. A deeper sub-register keeps the index that it
// has within its member, as long as that is free. One that is displaced takes the composition of the
// two indices, which is made up if no ComposedOf declares it. After that, see [spanning].
type indexing struct {
	*layout
	inferred []indexFacts // for every index
	pairs    map[[2]indexID]indexID
	below    [][]member // each register's sub-registers, by index
	spanned  [][]member // those that nobody lists; a row that no index stands for is numbered past the indices
	state    []progress
	// lossy says that a sub-register lost its index to another, so that not all nested ones are listed.
	lossy bool
	work  int

	// These describe the register at hand.
	holder    table[indexID, nodeID]
	indexOf   table[nodeID, indexID]
	displaced marks[nodeID]
	used      []indexID
}

type progress uint8

const (
	waiting progress = iota
	started
	finished
)

type indexFacts struct {
	of    [2]indexID // the outer and inner index, if it is made up
	real  bool       // so far, it has been written for a register that is not artificial
	parts []indexID  // the indices that together cover it
	// shownBy is the register from which the parts were learnt, unless they are declared.
	shownBy nodeID
}

const (
	noNode  nodeID  = -1
	noIndex indexID = -1
)

// A conflict is a reason why a layout cannot be indexed.
type conflict struct {
	at      nodeID   // noNode if the fault is in a declared index
	index   indexID  // that index
	others  []nodeID // the other registers that take part
	message string
	limit   bool
}

func conflictAt(at nodeID, others []nodeID, format string, args ...any) *conflict {
	return &conflict{at: at, others: others, message: fmt.Sprintf(format, args...)}
}

// index works up to the first conflict, which is nil if the layout is sound.
func (l *layout) index() (*indexing, *conflict) {
	count := len(l.nodes)
	x := &indexing{
		layout: l, pairs: maps.Clone(l.composed),
		below: make([][]member, count), spanned: make([][]member, count), state: make([]progress, count),
	}
	for _, declared := range l.indices {
		x.inferred = append(x.inferred, indexFacts{parts: declared.parts, shownBy: noNode})
	}
	for _, id := range l.order {
		if c := x.visit(id); c != nil {
			return x, c
		}
	}
	return x, x.findSpans()
}

func (x *indexing) spend(amount int, at nodeID) *conflict {
	x.work += amount
	if x.work <= MaxLayoutWork {
		return nil
	}
	c := conflictAt(at, nil, "finding the indices of sub-registers may take %d steps, and these registers need more", MaxLayoutWork)
	c.limit = true
	return c
}

func (x *indexing) indexName(index indexID) string {
	if int(index) < len(x.indices) {
		return x.indices[index].def.Name()
	}
	of := x.inferred[index].of
	return x.indexName(of[1]) + " of " + x.indexName(of[0])
}

func (x *indexing) visit(id nodeID) *conflict {
	n := &x.nodes[id]
	if x.state[id] == finished || n.setAside || len(n.members) == 0 {
		return nil
	}
	x.state[id] = started
	for _, m := range n.members {
		if !x.nodes[m.node].artificial {
			x.inferred[m.index].real = true
		}
	}
	size := len(n.members)
	for _, m := range n.members {
		if x.state[m.node] == started {
			return conflictAt(id, []nodeID{m.node}, "%s is its own sub-register", n.name)
		}
		if c := x.visit(m.node); c != nil {
			return c
		}
		size += len(x.below[m.node])
	}
	x.state[id] = finished
	if c := x.spend(size*storeCost, id); c != nil {
		return c
	}
	x.assign(n)
	x.below[id] = make([]member, len(x.used))
	for i, index := range x.used {
		sub, _ := x.holder.get(index)
		x.below[id][i] = member{index, sub}
	}
	if c := x.load(id); c != nil {
		return c
	}
	x.learnParts(id)
	return nil
}

// assign fills holder and used.
func (x *indexing) assign(n *node) {
	x.holder.clear()
	x.displaced.clear()
	x.used = x.used[:0]
	outers := make([]indexID, len(n.members), 4*len(n.members))
	for i, m := range n.members {
		x.give(m.index, m.node)
		outers[i] = m.index
	}
	homeless := 0
	for _, m := range n.members {
		for _, sub := range x.below[m.node] {
			if !x.holder.has(sub.index) {
				x.give(sub.index, sub.node)
			} else if x.displaced.add(sub.node) {
				homeless++
			}
		}
	}
	// Known compositions come first, where they are free, and lead on to deeper ones.
	for i := 0; i < len(outers) && homeless > 0; i++ {
		for _, sub := range x.within(outers[i]) {
			if !x.displaced.has(sub.node) {
				continue
			}
			if index, known := x.pairs[[2]indexID{outers[i], sub.index}]; known && !x.holder.has(index) {
				x.displaced.take(sub.node)
				x.give(index, sub.node)
				outers, homeless = append(outers, index), homeless-1
			}
		}
	}
	for i := len(outers) - 1; i >= 0 && homeless > 0; i-- {
		for _, sub := range x.within(outers[i]) {
			if x.displaced.take(sub.node) {
				x.give(x.compose(outers[i], sub.index), sub.node)
				homeless--
			}
		}
	}
	slices.Sort(x.used)
}

// within returns the sub-registers of the one that holds an index.
func (x *indexing) within(index indexID) []member {
	sub, _ := x.holder.get(index)
	x.work += len(x.below[sub])
	return x.below[sub]
}

func (x *indexing) give(index indexID, sub nodeID) {
	if x.holder.has(index) {
		x.lossy = true
	} else {
		x.used = append(x.used, index)
	}
	x.holder.set(index, sub)
}

func (x *indexing) compose(outer, inner indexID) indexID {
	pair := [2]indexID{outer, inner}
	index, known := x.pairs[pair]
	if !known {
		index = indexID(len(x.inferred))
		x.pairs[pair], x.inferred = index, append(x.inferred, indexFacts{of: pair})
		x.work += 4 * storeCost
	}
	return index
}

// load fills indexOf, and reports a sub-register that has two indices.
func (x *indexing) load(id nodeID) *conflict {
	x.indexOf.clear()
	for _, m := range slices.Backward(x.nodes[id].members) {
		x.indexOf.set(m.node, m.index)
	}
	for _, sub := range x.below[id] {
		if index, ok := x.indexOf.get(sub.node); ok && index != sub.index {
			return conflictAt(id, []nodeID{sub.node}, "%s reaches its sub-register %s in two ways: as %s and as %s",
				x.nodes[id].name, x.nodes[sub.node].name, x.indexName(index), x.indexName(sub.index))
		}
		x.indexOf.set(sub.node, sub.index)
	}
	return nil
}

// learnParts takes the parts of an index from the first covered register that it is written for.
func (x *indexing) learnParts(id nodeID) {
	for _, m := range x.nodes[id].members {
		whole, facts := &x.nodes[m.node], &x.inferred[m.index]
		if len(facts.parts) > 0 || !whole.covered || whole.artificial || len(whole.members) == 1 && !x.release.WholeCovers {
			continue
		}
		for _, part := range whole.members {
			if x.inferred[part.index].real {
				index, ok := x.indexOf.get(part.node)
				if !ok {
					index = noIndex
				}
				facts.parts = append(facts.parts, index)
			} else if x.release.WholeCovers {
				facts.parts = nil
				break
			}
		}
		facts.shownBy = id
	}
}

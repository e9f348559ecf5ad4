package registers

import (
	"fmt"
	"maps"
	"slices"
)

// MaxIndexWork is the number of steps that giving every sub-register its index may take.
const MaxIndexWork = 1 << 27

// storeCost is the work charged for an entry that is kept, so that the limit bounds memory too.
const storeCost = 16

// An indexer gives each sub-register, at any depth, an index within each register that contains it.
// A hierarchy is sound if that is one to one.
//
// A register's members have the indices that it lists. A deeper sub-register keeps the index that it
// has within its member, as long as that is free. One that is displaced takes the composition of the
// two indices, which is made up if no ComposedOf declares it. After that, see [spanFinder].
type indexer struct {
	*hierarchy
	inferred []indexFacts // for every index
	pairs    map[[2]indexID]indexID
	subRegs  [][]member // each register's sub-registers, by index
	spanned  [][]member // those that nobody lists; a row that no index stands for is numbered past the indices
	state    []progress
	// overwritten says that a sub-register lost its index to another, so that not all nested ones are listed.
	overwritten bool
	work        int

	// These describe the register at hand.
	holder    sparseMap[indexID, nodeID]
	indexOf   sparseMap[nodeID, indexID]
	displaced sparseSet[nodeID]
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
	// learntFrom is the register from which the parts were learnt, unless they are declared.
	learntFrom nodeID
}

const (
	noNode  nodeID  = -1
	noIndex indexID = -1
)

// A conflict is a reason why a hierarchy cannot be indexed.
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

// index works up to the first conflict, which is nil if the hierarchy is sound.
func (l *hierarchy) index() (*indexer, *conflict) {
	count := len(l.nodes)
	x := &indexer{
		hierarchy: l, pairs: maps.Clone(l.composed),
		subRegs: make([][]member, count), spanned: make([][]member, count), state: make([]progress, count),
	}
	for _, declared := range l.indices {
		x.inferred = append(x.inferred, indexFacts{parts: declared.parts, learntFrom: noNode})
	}
	for _, id := range l.order {
		if c := x.visit(id); c != nil {
			return x, c
		}
	}
	return x, x.findSpans()
}

func (x *indexer) spend(amount int, at nodeID) *conflict {
	x.work += amount
	if x.work <= MaxIndexWork {
		return nil
	}
	c := conflictAt(at, nil, "finding the indices of sub-registers may take %d steps, and these registers need more", MaxIndexWork)
	c.limit = true
	return c
}

func (x *indexer) indexName(index indexID) string {
	if int(index) < len(x.indices) {
		return x.indices[index].def.Name()
	}
	of := x.inferred[index].of
	return x.indexName(of[1]) + " of " + x.indexName(of[0])
}

func (x *indexer) visit(id nodeID) *conflict {
	n := &x.nodes[id]
	if x.state[id] == finished || n.excluded || len(n.members) == 0 {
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
		size += len(x.subRegs[m.node])
	}
	x.state[id] = finished
	if c := x.spend(size*storeCost, id); c != nil {
		return c
	}
	x.assign(n)
	x.subRegs[id] = make([]member, len(x.used))
	for i, index := range x.used {
		sub, _ := x.holder.get(index)
		x.subRegs[id][i] = member{index, sub}
	}
	if c := x.load(id); c != nil {
		return c
	}
	x.learnParts(id)
	return nil
}

// assign fills holder and used.
func (x *indexer) assign(n *node) {
	x.holder.clear()
	x.displaced.clear()
	x.used = x.used[:0]
	outers := make([]indexID, len(n.members), 4*len(n.members))
	for i, m := range n.members {
		x.give(m.index, m.node)
		outers[i] = m.index
	}
	unplaced := 0
	for _, m := range n.members {
		for _, sub := range x.subRegs[m.node] {
			if !x.holder.has(sub.index) {
				x.give(sub.index, sub.node)
			} else if x.displaced.add(sub.node) {
				unplaced++
			}
		}
	}
	// Known compositions come first, where they are free, and lead on to deeper ones.
	for i := 0; i < len(outers) && unplaced > 0; i++ {
		for _, sub := range x.within(outers[i]) {
			if !x.displaced.has(sub.node) {
				continue
			}
			if index, known := x.pairs[[2]indexID{outers[i], sub.index}]; known && !x.holder.has(index) {
				x.displaced.take(sub.node)
				x.give(index, sub.node)
				outers, unplaced = append(outers, index), unplaced-1
			}
		}
	}
	for i := len(outers) - 1; i >= 0 && unplaced > 0; i-- {
		for _, sub := range x.within(outers[i]) {
			if x.displaced.take(sub.node) {
				x.give(x.compose(outers[i], sub.index), sub.node)
				unplaced--
			}
		}
	}
	slices.Sort(x.used)
}

// within returns the sub-registers of the one that holds an index.
func (x *indexer) within(index indexID) []member {
	sub, _ := x.holder.get(index)
	x.work += len(x.subRegs[sub])
	return x.subRegs[sub]
}

func (x *indexer) give(index indexID, sub nodeID) {
	if x.holder.has(index) {
		x.overwritten = true
	} else {
		x.used = append(x.used, index)
	}
	x.holder.set(index, sub)
}

func (x *indexer) compose(outer, inner indexID) indexID {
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
func (x *indexer) load(id nodeID) *conflict {
	x.indexOf.clear()
	for _, m := range slices.Backward(x.nodes[id].members) {
		x.indexOf.set(m.node, m.index)
	}
	for _, sub := range x.subRegs[id] {
		if index, ok := x.indexOf.get(sub.node); ok && index != sub.index {
			return conflictAt(id, []nodeID{sub.node}, "%s reaches its sub-register %s in two ways: as %s and as %s",
				x.nodes[id].name, x.nodes[sub.node].name, x.indexName(index), x.indexName(sub.index))
		}
		x.indexOf.set(sub.node, sub.index)
	}
	return nil
}

// learnParts takes the parts of an index from the first covered register that it is written for.
func (x *indexer) learnParts(id nodeID) {
	for _, m := range x.nodes[id].members {
		whole, facts := &x.nodes[m.node], &x.inferred[m.index]
		if len(facts.parts) > 0 || !whole.covered || whole.artificial || len(whole.members) == 1 && !x.bank.rules.WholeCovers {
			continue
		}
		for _, part := range whole.members {
			if x.inferred[part.index].real {
				index, ok := x.indexOf.get(part.node)
				if !ok {
					index = noIndex
				}
				facts.parts = append(facts.parts, index)
			} else if x.bank.rules.WholeCovers {
				facts.parts = nil
				break
			}
		}
		facts.learntFrom = id
	}
}

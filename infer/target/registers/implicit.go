package registers

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// A spanFinder finds the sub-registers that nobody lists. A covered register spans another covered one
// if it has all of that one's members, as a run of four spans three pairs. The spanned register goes by
// the row of its members' indices, unless another has that row. The hierarchy is sound if each
// sub-register of a spanned register is then a sub-register of the one that spans it.
type spanFinder struct {
	*indexer
	rows       []row
	rowIDs     map[string]rowID
	rowOf      []rowID    // for each index
	startingAt [][]nodeID // the covered registers that have each one as their first member
	leaves     []int      // how many registers without members each one contains

	// These describe the register at hand.
	inside sparseMap[nodeID, rowID]
	taken  sparseMap[rowID, nodeID]
	missed sparseSet[nodeID] // the members for want of which a register was passed over
	queue  []nodeID
}

// A row is a sequence of indices that have no parts.
type row struct {
	key   string
	index indexID // the first that stands for it, or noIndex
	joins []join
}

type rowID int32

// A join remembers which row results from appending another.
type join struct{ tail, result rowID }

const (
	unknownRow rowID = -1 - iota
	pendingRow
)

func (x *indexer) findSpans() *conflict {
	count := len(x.nodes)
	s := &spanFinder{
		indexer: x, rowIDs: map[string]rowID{}, rowOf: slices.Repeat([]rowID{unknownRow}, len(x.inferred)),
		startingAt: make([][]nodeID, count), leaves: make([]int, count),
	}
	for index := range indexID(len(x.inferred)) {
		if c := s.flatten(index); c != nil {
			return c
		}
		if r := &s.rows[s.rowOf[index]]; r.index == noIndex {
			r.index = index
		}
	}
	var covered []nodeID
	for _, id := range x.order {
		n := &x.nodes[id]
		if !n.covered || n.excluded || len(n.members) == 0 {
			continue
		}
		covered = append(covered, id)
		if len(n.members) > 1 {
			s.startingAt[n.members[0].node] = append(s.startingAt[n.members[0].node], id)
		}
		for _, sub := range x.subRegs[id] {
			if len(x.subRegs[sub.node]) == 0 {
				s.leaves[id]++
			}
		}
	}
	for _, id := range covered {
		if c := s.span(id); c != nil {
			return c
		}
	}
	return nil
}

func (s *spanFinder) intern(key string) rowID {
	id, known := s.rowIDs[key]
	if !known {
		id = rowID(len(s.rows))
		s.rowIDs[key], s.rows = id, append(s.rows, row{key: key, index: noIndex})
	}
	s.work += len(key) + storeCost
	return id
}

func (s *spanFinder) join(head, tail rowID) rowID {
	for _, known := range s.rows[head].joins {
		s.work++
		if known.tail == tail {
			return known.result
		}
	}
	if s.work > MaxIndexWork {
		return head // the caller is about to give up
	}
	result := s.intern(s.rows[head].key + s.rows[tail].key)
	s.rows[head].joins = append(s.rows[head].joins, join{tail, result})
	return result
}

// flatten finds the row of an index.
func (s *spanFinder) flatten(index indexID) *conflict {
	if s.rowOf[index] != unknownRow {
		return nil
	}
	facts := s.inferred[index]
	if len(facts.parts) == 0 {
		s.rowOf[index] = s.intern(string(binary.BigEndian.AppendUint32(nil, uint32(index))))
		return nil
	}
	fault := func(problem string) *conflict {
		c := &conflict{at: facts.learntFrom, index: index, message: fmt.Sprintf("the index %s %s", s.indexName(index), problem)}
		if c.at != noNode {
			c.message = fmt.Sprintf("in %s, %s", s.nodes[c.at].name, c.message)
		}
		return c
	}
	s.rowOf[index] = pendingRow
	whole := s.intern("")
	for _, part := range facts.parts {
		switch {
		case part == noIndex:
			return fault("has a part whose own index goes to another register")
		case part == index:
			return fault("is one of its own parts")
		case s.rowOf[part] == pendingRow:
			return fault(fmt.Sprintf("is both a part of %s and covered by it", s.indexName(part)))
		}
		if c := s.flatten(part); c != nil {
			return c
		}
		whole = s.join(whole, s.rowOf[part])
	}
	s.rowOf[index] = whole
	if c := s.spend(1, facts.learntFrom); c != nil {
		c.index = index
		return c
	}
	return nil
}

// span finds and checks the registers that one spans.
func (s *spanFinder) span(id nodeID) *conflict {
	s.inside.clear()
	s.taken.clear()
	s.missed.clear()
	s.queue = s.queue[:0]
	for _, m := range slices.Backward(s.nodes[id].members) {
		s.inside.set(m.node, s.rowOf[m.index])
	}
	for _, sub := range s.subRegs[id] {
		r := s.rowOf[sub.index]
		s.inside.set(sub.node, r)
		if s.rows[r].index == sub.index {
			s.taken.set(r, sub.node)
		}
		s.queue = append(s.queue, sub.node)
	}
	// The check at the end costs ten times the search. It can fail only if a register whose members are
	// all inside stays outside: its row is taken, it was met too early, or it is the one at hand.
	mayFail := s.overwritten
	for i := 0; i < len(s.queue); i++ {
		for _, other := range s.startingAt[s.queue[i]] {
			s.work++
			if other == id || s.inside.has(other) {
				continue
			}
			switch r, whole := s.rowWithin(other); {
			case !whole:
			case s.taken.has(r):
				mayFail = true
			default:
				s.inside.set(other, r)
				s.taken.set(r, other)
				s.queue = append(s.queue, other)
				mayFail = mayFail || s.missed.has(other) || s.leaves[other] >= s.leaves[id]
			}
		}
		if c := s.spend(1, id); c != nil {
			return c
		}
	}
	s.spanned[id] = make([]member, len(s.queue)-len(s.subRegs[id]))
	for i, other := range s.queue[len(s.subRegs[id]):] {
		r, _ := s.inside.get(other)
		s.spanned[id][i] = member{s.rows[r].index, other}
		if s.rows[r].index == noIndex {
			s.spanned[id][i].index = indexID(len(s.inferred)) + indexID(r)
		}
	}
	s.work += len(s.spanned[id]) * storeCost / 2
	if mayFail {
		return s.checkSpanned(id)
	}
	return nil
}

// rowWithin returns the row of a register within the one at hand, if that has all of its members.
func (s *spanFinder) rowWithin(id nodeID) (r rowID, whole bool) {
	members := s.nodes[id].members
	for _, m := range slices.Backward(members) { // the last is the likeliest to lie outside
		s.work++
		if !s.inside.has(m.node) {
			s.missed.add(m.node)
			return r, false
		}
	}
	r, _ = s.inside.get(members[0].node)
	for _, m := range members[1:] {
		tail, _ := s.inside.get(m.node)
		r = s.join(r, tail)
	}
	return r, true
}

func (s *spanFinder) checkSpanned(id nodeID) *conflict {
	for _, m := range s.spanned[id] {
		other := m.node
		for _, subs := range [][]member{s.subRegs[other], s.spanned[other]} {
			for _, sub := range subs {
				if !s.inside.has(sub.node) {
					return s.missingIndex(id, other, sub.node)
				}
			}
		}
		if c := s.spend(len(s.subRegs[other])+len(s.spanned[other]), id); c != nil {
			return c
		}
	}
	return nil
}

// missingIndex explains why a sub-register of a spanned register has no index in the one that spans it.
func (s *spanFinder) missingIndex(id, spanned, sub nodeID) *conflict {
	name := func(id nodeID) string { return s.nodes[id].name }
	if sub == id {
		later, earlier := max(id, spanned), min(id, spanned)
		return conflictAt(later, []nodeID{earlier}, "%s is made of the same registers as %s, so each would be a sub-register of the other",
			name(later), name(earlier))
	}
	if len(s.nodes[sub].members) > 0 {
		r, whole := s.rowWithin(sub)
		if rival, taken := s.taken.get(r); whole && taken {
			return conflictAt(max(sub, rival), []nodeID{min(sub, rival), spanned, id},
				"%s and %s would have the same index within %s, which needs one for each", name(max(sub, rival)), name(min(sub, rival)), name(id))
		}
	}
	return conflictAt(id, []nodeID{spanned, sub}, "%s has all the parts of %s, but no index for its sub-register %s",
		name(id), name(spanned), name(sub))
}

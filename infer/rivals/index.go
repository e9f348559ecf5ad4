// Package rivals finds the patterns that compete for the same nodes.
//
// One source covers another if it matches all that the other does. A source is a sequence of tests, one for each
// node in pre-order, and all sources share one trie of those. To find what covers a source, a search follows
// every edge whose test passes wherever the source's own does, and skips the source's operands where a test takes
// any node. So no two patterns are compared unless one covers the other.
package rivals

import (
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/slab"
)

// These keep the work linear. A winner that is past one is missed.
const (
	maxTests   = 256 // that differ in no more than their predicates
	maxSources = 256 // that cover one source
	maxEntries = 48  // with one source and different conditions
)

// An index holds sources. All are added before the first search.
type index struct {
	t     *target.Target
	tests *testTable
	edges map[edge]int32 // except those to the next node in the list
	nodes []trieNode     // the first is the root
	// groups holds the patterns of each source, in the order of their first.
	groups  []*group
	entries slab.Slab[entry]
}

type edge struct{ from, test int32 }

type trieNode struct {
	parent int32
	group  int32 // one more than its index, or 0 where no source ends
	test   int32 // on the edge from the parent
	// hasEdges says that it has a child other than the next node in the list, as few do.
	hasEdges bool
}

// A group is the patterns whose sources have the same tests.
type group struct {
	end     int32
	entries []*entry // in the order in which LLVM tries them, once the index is sorted
	// first holds the first entry with each condition, in a group of more than maxEntries.
	first map[*features.Condition]*entry
}

// An entry is one pattern or variant.
type entry struct {
	record    *records.Record
	priority  infer.Priority
	condition *features.Condition
	written   bool           // it is no variant
	pattern   *infer.Pattern // nil in a summary
}

func newIndex(t *target.Target, tests *testTable) *index {
	return &index{t: t, tests: tests, edges: map[edge]int32{}, nodes: make([]trieNode, 1)}
}

// add enters a pattern without its trees. It returns nil for one that can never apply.
func (x *index) add(p *infer.Pattern, condition *features.Condition) *entry {
	end := x.insert(0, p, p.Source, nil, 0)
	if end < 0 || condition.Impossible() {
		return nil
	}
	if x.nodes[end].group == 0 {
		x.groups = append(x.groups, &group{end: end})
		x.nodes[end].group = int32(len(x.groups))
	}
	e, g := x.entries.New(), x.groups[x.nodes[end].group-1]
	*e = entry{record: p.Record, priority: p.Priority(), condition: condition, written: p.Variant == 0}
	g.entries = append(g.entries, e)
	return e
}

// insert follows or makes the edges of a tree. It returns where they end, or -1 if nothing passes the tests.
func (x *index) insert(at int32, p *infer.Pattern, n, parent *infer.Node, position int) int32 {
	t := x.tests.testOf(p, n, parent, position)
	if at < 0 || t.never {
		return -1
	}
	next := x.child(at, t)
	if next == 0 {
		next = int32(len(x.nodes))
		if next != at+1 {
			x.edges[edge{at, t.id}], x.nodes[at].hasEdges = next, true
		}
		x.nodes = append(x.nodes, trieNode{parent: at, test: t.id})
	}
	for i, operand := range n.Operands[:t.operands] {
		next = x.insert(next, p, operand, n, i)
	}
	return next
}

// child returns where the edge of a test leads from a node, or 0.
func (x *index) child(at int32, t *test) int32 {
	if next := at + 1; int(next) < len(x.nodes) && x.nodes[next].parent == at && x.nodes[next].test == t.id {
		return next
	}
	if !x.nodes[at].hasEdges {
		return 0
	}
	return x.edges[edge{at, t.id}]
}

func (x *index) sort() {
	for _, g := range x.groups {
		slices.SortStableFunc(g.entries, func(a, b *entry) int { return a.priority.Compare(&b.priority) })
		if len(g.entries) > maxEntries {
			g.first = map[*features.Condition]*entry{}
			for _, e := range slices.Backward(g.entries) {
				g.first[e.condition] = e
			}
		}
	}
}

// A search finds the groups that cover one. It reuses its memory.
type search struct {
	*index
	source []*test
	found  []*group
}

// covering returns the groups whose source covers that of g, itself first. The next call overwrites the list.
func (s *search) covering(g *group) []*group {
	s.source, s.found = s.source[:0], s.found[:0]
	for at := g.end; at != 0; at = s.nodes[at].parent {
		s.source = append(s.source, s.tests.all[s.nodes[at].test])
	}
	slices.Reverse(s.source)
	s.follow(0, s.source)
	return s.found
}

func (s *search) follow(at int32, rest []*test) {
	if len(rest) == 0 {
		if g := s.nodes[at].group; g != 0 {
			s.found = append(s.found, s.groups[g-1])
		}
		return
	}
	for _, t := range s.tests.coveringOf(rest[0]) {
		next := s.child(at, t)
		switch {
		case next == 0 || len(s.found) == maxSources:
		case t.operator != "":
			s.follow(next, rest[1:])
		case at != 0: // the selector goes by the opcode of the root, so no root takes any node
			s.follow(next, skipTree(rest))
		}
	}
}

func skipTree(tests []*test) []*test {
	for open := 1; open > 0; tests = tests[1:] {
		open += tests[0].operands - 1
	}
	return tests
}

// ahead yields the entries of the groups that LLVM tries before e, and that apply wherever e does.
func ahead(e *entry, groups []*group) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, g := range groups {
			if same := g.first[e.condition]; same != nil && same.priority.Compare(&e.priority) < 0 && !yield(same) {
				return
			}
			for _, other := range g.entries[:min(len(g.entries), maxEntries)] {
				if other.priority.Compare(&e.priority) >= 0 {
					break
				}
				if e.condition.Implies(other.condition) && !yield(other) {
					return
				}
			}
		}
	}
}

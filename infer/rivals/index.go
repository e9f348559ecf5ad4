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

// An index holds sources.
type index struct {
	tests *testTable
	edges map[edge]int32 // except those to the next node in the list
	nodes []trieNode     // the first is the root
	// groups holds the patterns of each source, in the order of their first.
	groups []*group
	made   slab.Slab[group]
	firsts slab.Slab[*entry] // most groups have one or two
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
	source  []int32
	entries []*entry // in the order in which LLVM tries them
	// first holds the first entry with each condition, in a group of more than maxEntries.
	first map[*features.Condition]*entry
}

// An entry is one pattern or variant.
type entry struct {
	record    *records.Record
	priority  infer.Priority
	condition *features.Condition
	pattern   *infer.Pattern // nil in a summary
	// source numbers the nodes in pre-order: by their spellings in a [reader], until it resolves them to tests.
	source  []int32
	number  int32 // of the record
	written bool  // it is no variant
}

func newIndex(tests *testTable) *index { return &index{tests: tests, edges: map[edge]int32{}} }

// load replaces what the index holds by some entries whose sources are resolved. Earlier groups stay valid.
func (x *index) load(entries []*entry) *index {
	clear(x.edges)
	x.nodes, x.groups = append(x.nodes[:0], trieNode{}), x.groups[:0]
	for _, e := range entries {
		end := &x.nodes[x.insert(e.source)]
		if end.group == 0 {
			g := x.made.New()
			g.source, g.entries = e.source, x.firsts.Take(2)[:0]
			x.groups = append(x.groups, g)
			end.group = int32(len(x.groups))
		}
		g := x.groups[end.group-1]
		g.entries = append(g.entries, e)
	}
	x.sort()
	return x
}

// insert follows or makes the edges of a source, and returns where they end.
func (x *index) insert(source []int32) (at int32) {
	for _, test := range source {
		next := x.child(at, test)
		if next == 0 {
			next = int32(len(x.nodes))
			if next != at+1 {
				x.edges[edge{at, test}], x.nodes[at].hasEdges = next, true
			}
			x.nodes = append(x.nodes, trieNode{parent: at, test: test})
		}
		at = next
	}
	return at
}

// child returns where the edge of a test leads from a node, or 0.
func (x *index) child(at, test int32) int32 {
	if next := at + 1; int(next) < len(x.nodes) && x.nodes[next].parent == at && x.nodes[next].test == test {
		return next
	}
	if !x.nodes[at].hasEdges {
		return 0
	}
	return x.edges[edge{at, test}]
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
	found []*group
}

// covering returns the groups whose source covers that of g, itself first. The next call overwrites the list.
func (s *search) covering(g *group) []*group {
	s.found = s.found[:0]
	s.follow(0, g.source)
	return s.found
}

func (s *search) follow(at int32, rest []int32) {
	if len(rest) == 0 {
		if g := s.nodes[at].group; g != 0 {
			s.found = append(s.found, s.groups[g-1])
		}
		return
	}
	for _, t := range s.tests.all[rest[0]].covering {
		next := s.child(at, t.id)
		switch {
		case next == 0 || len(s.found) == maxSources:
		case t.operator != "":
			s.follow(next, rest[1:])
		case at != 0: // the selector goes by the opcode of the root, so no root takes any node
			s.follow(next, s.skipTree(rest))
		}
	}
}

func (x *index) skipTree(tests []int32) []int32 {
	for open := 1; open > 0; tests = tests[1:] {
		open += x.tests.all[tests[0]].operands - 1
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

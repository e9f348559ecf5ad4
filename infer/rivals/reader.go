package rivals

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/slab"
)

// A reader turns patterns into entries, on one goroutine. It numbers the nodes by its own lights, and their tests
// are looked up later, in the order of the records. So nothing depends on which reader got which record.
type reader struct {
	t         *target.Target
	recent    [1 << recentBits]int32 // the last spelling with each hash
	spellings []*spelled
	chains    numbering[link]

	// Neighbouring records tend to have the same predicates.
	predicates []records.Value
	conditions map[modeChoice]*features.Condition

	all     []*entry
	entries slab.Slab[entry]
	sources slab.Slab[int32]
	source  []int32
}

const recentBits = 16

type modeChoice struct {
	mode  string
	among types.Modes
}

// A spelling is a node as it is written, which is quicker to look up than its test.
type spelling struct {
	record   *records.Record
	value    int64
	first    types.Domain
	rest     int32 // the number of the chain of other types and predicates
	variant  int32 // of the pattern, if a predicate is given the node's operands
	operands int32
	place    place
}

// A spelled is a spelling with a node that has it.
type spelled struct {
	spelling
	node infer.Node
	test *test // once it is looked up
}

// A place is what the parent of a literal tells about it.
type place int32

const (
	unknownPlace place = iota
	plainPlace
	maskPlace
	immediatePlace
)

func newReader(t *target.Target) *reader {
	return &reader{t: t, chains: numbering[link]{}, conditions: map[modeChoice]*features.Condition{}}
}

// add makes the entry of a pattern, and keeps nothing of its trees. It returns nil if no subtarget meets its predicates.
func (r *reader) add(number int, p *infer.Pattern) *entry {
	condition := r.conditionOf(p)
	if condition == nil {
		return nil
	}
	r.source = r.source[:0]
	r.read(p, p.Source, nil, 0)
	e := r.entries.New()
	*e = entry{
		record: p.Record, priority: p.Priority(), condition: condition, number: int32(number), written: p.Variant == 0,
		source: append(r.sources.Take(len(r.source))[:0], r.source...),
	}
	r.all = append(r.all, e)
	return e
}

// conditionOf returns nil for one that is impossible.
func (r *reader) conditionOf(p *infer.Pattern) *features.Condition {
	if predicates := p.Record.List("Predicates"); !slices.Equal(predicates, r.predicates) {
		r.predicates = predicates
		clear(r.conditions)
	}
	condition, known := r.conditions[modeChoice{p.Mode, p.Modes}]
	if !known {
		if condition = p.Condition(); condition.Impossible() {
			condition = nil
		}
		r.conditions[modeChoice{p.Mode, p.Modes}] = condition
	}
	return condition
}

// read appends a tree to the source. It is operand index of parent, which is nil for the root.
func (r *reader) read(p *infer.Pattern, n, parent *infer.Node, index int) {
	s := spelling{record: n.Record, value: n.Value}
	operands := n.Operands
	if n.Kind != infer.Operation && n.Kind != infer.Intrinsic {
		operands = nil // a ComplexPattern makes its own
	}
	s.operands = int32(len(operands))
	if n.Kind == infer.Literal {
		s.place = placeOf(parent, index)
	}
	for i, d := range n.Domains {
		if i == 0 {
			s.first = d
		} else {
			s.rest = r.chains.of(link{nil, s.rest, int32(d)})
		}
	}
	for _, fragment := range n.Predicates {
		s.rest = r.chains.of(link{fragment, s.rest, 0})
	}
	if p.Variant > 0 && n.ReadsOperands() {
		s.variant = int32(p.Variant)
	}
	r.source = append(r.source, r.numberOf(&s, n))
	for i, operand := range operands {
		r.read(p, operand, n, i)
	}
}

// numberOf returns the number of a node's spelling. One that has dropped out of the recent ones gets another.
func (r *reader) numberOf(s *spelling, n *infer.Node) int32 {
	hash := uint64(s.first)<<20 ^ uint64(s.value)<<36 ^ uint64(s.rest)<<46 ^ uint64(s.variant)<<56 ^ uint64(s.place)<<62
	if s.record != nil {
		hash ^= uint64(s.record.ID())
	}
	last := &r.recent[hash*0x9E3779B97F4A7C15>>(64-recentBits)]
	if int(*last) >= len(r.spellings) || r.spellings[*last].spelling != *s {
		kept := &spelled{spelling: *s, node: *n}
		kept.node.Domains, kept.node.Types, kept.node.Predicates = slices.Clone(n.Domains), slices.Clone(n.Types), slices.Clone(n.Predicates)
		kept.node.Operands, kept.node.Uses = nil, nil
		*last, r.spellings = int32(len(r.spellings)), append(r.spellings, kept)
	}
	return *last
}

func placeOf(parent *infer.Node, index int) place {
	switch {
	case parent == nil:
		return plainPlace
	case parent.IsImmArg(index):
		return immediatePlace
	case index == 1 && parent.IsMask():
		return maskPlace
	case parent.Kind == infer.Intrinsic || strings.HasPrefix(parent.Opcode(), "ISD::"):
		return plainPlace
	}
	return unknownPlace
}

// resolve puts tests in place of the spellings of an entry. It reports whether any node passes them.
func (r *reader) resolve(e *entry, table *testTable) bool {
	for i, number := range e.source {
		s := r.spellings[number]
		if s.test == nil {
			s.test = table.testOf(s)
		}
		if s.test.never {
			return false
		}
		e.source[i] = s.test.id
	}
	return true
}

package rivals

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/ranges"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
)

// A test is all that the selector asks of one node, apart from its operands. Equal tests are one.
type test struct {
	subject
	id    int32
	facts []fact // in rising order
	// values bounds the constants that pass. It is unknown for other nodes.
	values ranges.Range
	// never says that a predicate is false for every node.
	never bool
	// covering holds the tests that pass wherever this one does, itself first, once they are related.
	covering []*test
}

// A fact is one demand of a predicate.
type fact struct {
	number int32
	sure   ranges.Set // constants that are known to meet it
}

// A subject is the nodes that a test without predicates passes.
type subject struct {
	// operator is an opcode, or the name of an intrinsic, condition code, type or ComplexPattern.
	// It is empty if any node will do.
	operator string
	operands int
	first    types.Domain // the type of the first result
	others   string       // and those of the rest
	literal  bool
	value    int64
	// mask says that the literal is that of an and or an or, and also matches others that differ in known bits.
	mask bool
}

// The opcodes of constants. Where it is unknown which of the two a literal is, it has the third.
const constant, targetConstant, eitherConstant = "ISD::Constant", "ISD::TargetConstant", "?"

type link struct {
	fragment       *records.Record
	before, number int32
}

// A testTable holds the tests of one backend.
type testTable struct {
	t        *target.Target
	all      []*test // by id
	chains   numbering[link]
	facts    numbering[string]
	demands  map[link][]string // of each fragment in each variant
	subjects numbering[subject]
	byKey    map[testKey]*test
	// byFact lists the tests of a subject under a fact that no range implies, or under 0 if they have none.
	byFact map[testKey][]*test
}

// A testKey is the number of a subject, and that of a fact or of a chain of them.
type testKey struct{ subject, facts int32 }

// A numbering gives each different value a number, from 1.
type numbering[T comparable] map[T]int32

func (n numbering[T]) of(value T) int32 {
	number, known := n[value]
	if !known {
		number = int32(len(n) + 1)
		n[value] = number
	}
	return number
}

func newTestTable(t *target.Target) *testTable {
	return &testTable{t, nil, numbering[link]{}, numbering[string]{}, map[link][]string{}, numbering[subject]{}, map[testKey]*test{}, map[testKey][]*test{}}
}

func (table *testTable) testOf(s *spelled) *test {
	n := &s.node
	found := &test{subject: subjectOf(n, s.spelling), values: n.Values()}
	if found.mask {
		found.values = ranges.Unknown()
	}
	found.never = found.values.Possible.Empty()
	for _, fragment := range n.Predicates {
		var sure ranges.Set
		if n.IsImmediate() {
			sure = table.t.Accepts(fragment, n.Bits()).Sure
		}
		use := link{fragment: fragment, number: s.variant}
		if _, known := table.demands[use]; !known {
			table.demands[use] = factsOf(fragment, table.t.Symbol(fragment).Predicate, s.variant)
		}
		for _, text := range table.demands[use] {
			found.never = found.never || text == alwaysFalse
			found.facts = append(found.facts, fact{table.facts.of(text), sure})
		}
	}
	slices.SortFunc(found.facts, func(a, b fact) int { return int(a.number - b.number) })
	key := testKey{subject: table.subjects.of(found.subject)}
	under := key
	for _, f := range found.facts {
		key.facts = table.chains.of(link{nil, key.facts, f.number})
		if f.sure.Empty() { // the last is the newest, and so likely the rarest
			under.facts = f.number
		}
	}
	if known := table.byKey[key]; known != nil {
		return known
	}
	found.id, table.byKey[key] = int32(len(table.all)), found
	table.all = append(table.all, found)
	table.byFact[under] = append(table.byFact[under], found)
	return found
}

func subjectOf(n *infer.Node, s spelling) subject {
	found := subject{first: s.first}
	if len(n.Types) > 1 {
		found.others = strings.Join(n.Types[1:], " ")
	}
	switch {
	case n.Kind == infer.Literal:
		found.literal, found.value, found.mask = true, n.Value, s.place == maskPlace
		found.operator = [...]string{eitherConstant, constant, constant, targetConstant}[s.place]
	case n.Kind == infer.Operation:
		found.operator, found.operands = n.Opcode(), int(s.operands)
		if slices.ContainsFunc(n.Record.Defs("Properties"), func(r *records.Record) bool { return r.Name() == "SDNPHasChain" }) {
			found.operator += " with a chain" // which shifts the operands
		}
	case n.Kind == infer.Intrinsic:
		found.operator, found.operands = n.Record.Name(), int(s.operands)
	case !n.IsWildcard():
		found.operator = n.Record.Name()
	}
	return found
}

const alwaysTrue, alwaysFalse = "return true;", "return false;"

// factsOf splits a predicate into its demands, so that one that demands less has a subset of another's.
// C++ is a fact that is equal only to the same text.
func factsOf(fragment *records.Record, p *target.Predicate, variant int32) []string {
	var facts []string
	add := func(holds bool, parts ...any) { // any, as for fmt
		if holds {
			facts = append(facts, fmt.Sprintln(parts...))
		}
	}
	code, immediate := strings.Join(strings.Fields(p.Code), " "), strings.Join(strings.Fields(p.ImmediateCode), " ")
	code = strings.TrimPrefix(code, "(void)N; ") // which only quiets the compiler
	switch {
	case code == alwaysFalse || immediate == alwaysFalse:
		return []string{alwaysFalse}
	case p.UsesOperands:
		add(true, "operands", fragment.Name(), variant) // each may give them in another order
	default:
		add(code != "" && code != alwaysTrue, "code", code)
	}
	add(immediate != "" && immediate != alwaysTrue, p.ImmediateType, immediate)
	add(p.NoUse, "no use")
	add(p.OneUse, "one use")
	m := p.Memory
	add(m.Conversion != "", m.Conversion)
	add(m.Type != "", "type", m.Type, m.PerElement)
	add(m.Unindexed, "unindexed")
	add(len(m.AddressSpaces) > 0, "spaces", slices.Sorted(slices.Values(m.AddressSpaces)))
	for _, ordering := range m.Refused {
		add(true, "not", ordering)
	}
	add(m.MinAlignment > 1, "alignment", m.MinAlignment)
	return facts
}

// relate finds for each test those that pass wherever it does.
func (table *testTable) relate() {
	parallel.Each(len(table.all), 256, func(indices iter.Seq[int]) {
		for i := range indices {
			table.findCovering(table.all[i])
		}
	})
}

func (table *testTable) findCovering(of *test) {
	of.covering = []*test{of}
	for _, s := range of.wider() {
		number, known := table.subjects[s]
		if !known {
			continue
		}
		for _, f := range append([]fact{{}}, of.facts...) {
			list := table.byFact[testKey{number, f.number}]
			for _, other := range list[:min(len(list), maxTests)] {
				if other.followsFrom(of) && !slices.Contains(of.covering, other) {
					of.covering = append(of.covering, other)
				}
			}
		}
	}
}

// wider returns the subjects that take in all nodes of s.
func (s subject) wider() []subject {
	list := append(make([]subject, 0, 4), s)
	if s.literal && !s.mask { // as a mask it matches more
		list = append(list, subject{operator: constant, first: s.first, literal: true, value: s.value, mask: true})
	}
	if s.literal && s.operator != eitherConstant {
		list = append(list, subject{operator: s.operator, first: s.first})
	}
	if s.operator != "" {
		list = append(list, subject{first: s.first})
	}
	return list
}

// followsFrom reports whether the predicates of t hold where those of other do.
func (t *test) followsFrom(other *test) bool {
	for _, f := range t.facts {
		stated := slices.ContainsFunc(other.facts, func(g fact) bool { return g.number == f.number })
		if !stated && (f.sure.Empty() || !f.sure.Covers(other.values.Possible)) {
			return false
		}
	}
	return true
}

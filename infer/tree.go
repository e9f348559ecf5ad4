package infer

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/slab"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A node is the solver's form of a Node. It lives in an arena until the next record is solved.
type node struct {
	kind NodeKind
	// placed and shared say that the node was put in for a formal, and that it may be met again.
	placed, shared bool
	group          int32          // the number of its name among those of the source
	sym            *target.Symbol // nil for a literal or ?
	types          []types.Domain
	operands       []*node
	name           string
	value          int64
	calls          *call
	transform      *target.Symbol
	site           site
	from           *node // the node that this is a copy of
	use            *node // the use of a fragment that made the copy
}

// A call is a fragment's predicate on a node. Lists of them are shared, and run outermost first.
type call struct {
	fragment *fragment
	inner    *call
}

// A variable is one result of one node.
type variable struct {
	node   *node
	result int
}

func (v variable) domain() types.Domain { return v.node.types[v.result] }

func (n *node) first() variable { return variable{n, 0} }

func (n *node) isLeaf() bool { return n.kind <= Leaf }

func (n *node) role() target.Role {
	if n.sym == nil {
		return target.NoRole
	}
	return n.sym.Role
}

func (n *node) is(traits target.Traits) bool { return n.sym != nil && n.sym.Traits.Any(traits) }

func (n *node) record() *records.Record {
	if n.sym == nil {
		return nil
	}
	return n.sym.Record
}

func (n *node) isFormal() bool {
	return n.kind == Placeholder || n.kind == Leaf && n.sym.Role == target.Formal
}

// label names the node in a message.
func (n *node) label() string { return label(n.kind, n.record(), n.value) }

// find returns the first node of a tree, operands before their operator, for which match holds.
func (n *node) find(match func(*node) bool) *node {
	for _, operand := range n.operands {
		if found := operand.find(match); found != nil {
			return found
		}
	}
	if match(n) {
		return n
	}
	return nil
}

// walk visits a tree in pre-order.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, operand := range n.operands {
		operand.walk(visit)
	}
}

func (n *node) isOpen() bool {
	for _, d := range n.types {
		if d.Open() {
			return true
		}
	}
	return false
}

// A site is where a node was written, casts included: an argument of a dag, or the dag itself.
type site struct {
	dag *records.Dag
	arg int
}

const wholeDag = -1

func (at site) value() records.Value {
	if at.arg == wholeDag {
		return at.dag
	}
	return at.dag.Args[at.arg]
}

// uncast returns the site inside all casts, and those casts from the outermost.
func (at site) uncast(t *target.Target) (inner site, casts []*records.Dag) {
	for at.dag != nil {
		dag, ok := at.value().(*records.Dag)
		if !ok || len(dag.Args) != 1 || !t.IsCast(dag) {
			break
		}
		at, casts = site{dag, 0}, append(casts, dag)
	}
	return at, casts
}

// argSpan covers the value and its name where they stand as an argument.
func (at site) argSpan() source.Span {
	if at.dag == nil {
		return source.Span{}
	}
	if at.arg != wholeDag && at.dag.ArgSpan(at.arg).IsValid() {
		return at.dag.ArgSpan(at.arg)
	}
	return at.dag.Span()
}

// span is like argSpan, but follows a dag that was passed as a parameter to where it was written.
func (at site) span() source.Span {
	if at.dag != nil {
		if dag, ok := at.value().(*records.Dag); ok && dag.Span().IsValid() {
			return dag.Span()
		}
	}
	return at.argSpan()
}

// An arena holds the trees of one record, so that solving allocates nothing.
type arena struct {
	nodes    slab.Slab[node]
	operands slab.Slab[*node]
	domains  slab.Slab[types.Domain]
	calls    slab.Slab[call]
}

func (a *arena) reset() {
	a.nodes.Reset()
	a.operands.Reset()
	a.domains.Reset()
	a.calls.Reset()
}

// newNode returns a node with unknown results. The caller must fill in every operand.
func (s *solver) newNode(kind NodeKind, sym *target.Symbol, results, operands int, at site) *node {
	s.grow(results + operands)
	n := s.arena.nodes.New()
	*n = node{}
	n.kind, n.sym, n.site = kind, sym, at
	n.types, n.operands = s.arena.domains.Take(results), s.arena.operands.Take(operands)
	for i := range n.types {
		n.types[i] = types.Unknown
	}
	return n
}

// copyNode returns a copy of n alone. The caller must fill in every operand.
func (s *solver) copyNode(n *node) *node {
	s.grow(len(n.types) + len(n.operands))
	c := s.arena.nodes.New()
	*c = *n
	c.placed, c.shared, c.from, c.use = false, false, n, nil
	c.types, c.operands = s.arena.domains.Take(len(n.types)), s.arena.operands.Take(len(n.operands))
	for i, d := range n.types {
		c.types[i] = d
		if s.tracing && d != types.Unknown {
			s.steps = append(s.steps, step{variable{c, i}, types.Unknown, d, cause{reason: Copied, from: variable{n, i}}})
		}
	}
	return c
}

// clone copies a tree, so that it shares no node with any other.
func (s *solver) clone(n *node) *node {
	c := s.copyNode(n)
	for i, operand := range n.operands {
		c.operands[i] = operand
		if s.ok() {
			c.operands[i] = s.clone(operand)
		}
	}
	return c
}

// addCall puts a predicate on a node, after those that it has, unless it is among them.
func (s *solver) addCall(n *node, f *fragment) {
	for c := n.calls; c != nil; c = c.inner {
		if c.fragment == f {
			return
		}
	}
	c := s.arena.calls.New()
	c.fragment, c.inner = f, n.calls
	n.calls = c
}

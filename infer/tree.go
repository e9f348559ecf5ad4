package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// A node is the solver's form of a Node. It lives in an arena until the next record is solved.
type node struct {
	kind NodeKind
	// placed and shared say that the node was put in for a formal, and that it may be met again.
	placed, shared bool
	group          int32          // the number of its name among those of the source
	sym            *target.Symbol // nil for a literal or ?
	forced         types.Domain   // what a result could be before it was given the first of those types
	types          []types.Domain
	operands       []*node
	name           string
	value          int64
	calls          *call
	transform      *target.Symbol
	site           Site  // outside its casts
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

func (n *node) isOpen() bool { return slices.ContainsFunc(n.types, types.Domain.Open) }

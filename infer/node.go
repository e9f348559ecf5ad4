package infer

import (
	"iter"
	"slices"
	"strconv"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A NodeKind says what a node is.
type NodeKind uint8

// The kinds of node. The first three are leaves.
const (
	Literal     NodeKind = iota // an integer
	Placeholder                 // ?, or a name alone
	Leaf                        // a record without operands, such as a register class
	Operation                   // an SDNode
	Intrinsic
	Instruction
	Complex     // a ComplexPattern with operands
	Transform   // an SDNodeXForm
	FragmentUse // only in steps and failures, since patterns are inlined
	Assignment  // set or implicit; only in failures
)

// A Node is one node of a typed tree. Casts leave no node, and fragments are inlined.
type Node struct {
	Kind NodeKind
	// Forced holds, in a Pattern, the types among which llvm-tblgen chose one arbitrarily for a result of an instruction.
	Forced types.Domain
	// Record is the operator or the leaf, and nil for a literal or a placeholder. For an intrinsic it
	// is the intrinsic, and Operands lacks the ID that llvm-tblgen puts first.
	Record *records.Record
	Value  int64  // of a literal
	Name   string // without $
	// Domains holds what is known of each result. In a Pattern, that is one type.
	Domains []types.Domain
	// Types names the type of each result, in a Pattern only. It is shared and must not be changed.
	Types    []string
	Operands []*Node
	// Slots holds, for an instruction outside a Pattern, the entry of its operand list that each operand fills.
	// It is shorter than Operands if some fill none.
	Slots      []target.Slot
	Predicates []*records.Record // the fragments whose predicates test the node, innermost first
	Transform  *records.Record   // attached by a fragment, in a source
	// Uses lists the uses of fragments that brought the node in, from the fragment that it is written in.
	Uses []Use

	t    *target.Target
	site Site
}

// A Use is one place where a fragment is used.
type Use struct {
	Fragment *records.Record
	Span     source.Span
	Site     Site
}

// Site returns where the node stands, inside its casts.
func (n *Node) Site() Site { return n.site.uncast(n.t) }

// IsLeaf reports whether the node is a literal, a placeholder or a leaf record.
func (n *Node) IsLeaf() bool { return n.Kind <= Leaf }

// Label returns the name of the record, the literal, or ?.
func (n *Node) Label() string { return label(n.Kind, n.Record, n.Value) }

func label(kind NodeKind, r *records.Record, value int64) string {
	switch kind {
	case Literal:
		return strconv.FormatInt(value, 10)
	case Placeholder:
		return "?"
	}
	return r.Name()
}

// Span returns where the node was written, inside its casts: a dag with its parentheses, or else a
// value with its name. The result of an instruction's own pattern has the place of that pattern.
func (n *Node) Span() source.Span { return n.Site().Span() }

// ArgSpan returns where the node stands as an operand, inside its casts and with its name.
// It differs from Span for a named dag, and for a dag that was passed as a template argument.
func (n *Node) ArgSpan() source.Span { return n.Site().argSpan() }

// OwnSpan returns the innermost of the node's Span and its Uses that is not in the header that defines
// fragments: for the ld inside load, it is where the backend wrote load.
func (n *Node) OwnSpan() source.Span {
	span := n.Span()
	for _, use := range n.Uses {
		if span.File != n.t.FragmentHeader {
			break
		}
		span = use.Span
	}
	return span
}

// Casts returns the casts written around the node, outermost first.
func (n *Node) Casts() (casts []*records.Dag) {
	for cast := n.site.cast(n.t); cast != nil; cast = (Site{cast, 0}).cast(n.t) {
		casts = append(casts, cast)
	}
	return casts
}

// All yields the nodes of the tree in pre-order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.visit(yield) }
}

func (n *Node) visit(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, operand := range n.Operands {
		if !operand.visit(yield) {
			return false
		}
	}
	return true
}

// nodesOf yields the nodes of some sources, then those of a result, which may be nil.
func nodesOf(sources []*Node, result *Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if !slices.ContainsFunc(sources, func(n *Node) bool { return !n.visit(yield) }) && result != nil {
			result.visit(yield)
		}
	}
}

// Misfit says how the types of an intrinsic break its declaration, which typing does not hold it to.
// It returns "" if they do not, and for any other node.
func (n *Node) Misfit() string {
	if n.Kind != Intrinsic {
		return ""
	}
	return n.t.Declaration(n.Record).Misfit(n.Signature())
}

// IsImmArg reports whether an operand of a node is an ImmArg of an intrinsic, which is always a target constant.
func (n *Node) IsImmArg(operand int) bool {
	return n.Kind == Intrinsic && n.t.Declaration(n.Record).IsImmArg(operand)
}

// Signature returns the domains of a node's results, and then one for each operand.
func (n *Node) Signature() []types.Domain {
	domains := slices.Clone(n.Domains)
	for _, operand := range n.Operands {
		d := types.Unknown
		if len(operand.Domains) > 0 {
			d = operand.Domains[0]
		}
		domains = append(domains, d)
	}
	return domains
}

// IsScalarConstant reports whether the node is a literal, an immediate or a symbol. Typing lets such a
// node be a vector, but it never is one at run time.
func (n *Node) IsScalarConstant() bool {
	if n.Record == nil {
		return n.Kind == Literal
	}
	return isScalarConstant(n.Kind, n.t.Symbol(n.Record).Role)
}

func isScalarConstant(kind NodeKind, role target.Role) bool {
	return kind == Literal || kind == Operation && (role == target.Immediate || role == target.ResultNode)
}

package infer

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/slab"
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
	// Record is the operator or the leaf, and nil for a literal or a placeholder. For an intrinsic it
	// is the intrinsic, and Operands lacks the ID that llvm-tblgen puts first.
	Record *records.Record
	Value  int64  // of a literal
	Name   string // without $
	// Domains holds what is known of each result. In a Pattern, that is one type.
	Domains []types.Domain
	// Types names the type of each result, in a Pattern only. It is shared and must not be changed.
	Types      []string
	Operands   []*Node
	Predicates []*records.Record // the fragments whose predicates test the node, innermost first
	Transform  *records.Record   // attached by a fragment, in a source
	// Uses lists the uses of fragments that brought the node in, from the fragment that it is written in.
	Uses []Use

	t    *target.Target
	site site
}

// A Use is one place where a fragment is used.
type Use struct {
	Fragment *records.Record
	Span     source.Span
	Site     Site
}

// A Site is where a value stands, inside its casts: argument Arg of Dag, or Dag itself if Arg is negative.
type Site struct {
	Dag *records.Dag
	Arg int
}

// Value returns what stands at the site.
func (at Site) Value() records.Value { return site{at.Dag, at.Arg}.value() }

// Span returns where the value was written. It is that of [Node.Span].
func (at Site) Span() source.Span { return site{at.Dag, at.Arg}.span() }

// Site returns where the node stands.
func (n *Node) Site() Site {
	inner, _ := n.site.uncast(n.t)
	return Site{inner.dag, inner.arg}
}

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
func (n *Node) Span() source.Span {
	inner, _ := n.site.uncast(n.t)
	return inner.span()
}

// ArgSpan returns where the node stands as an operand, inside its casts and with its name.
// It differs from Span for a named dag, and for a dag that was passed as a template argument.
func (n *Node) ArgSpan() source.Span {
	inner, _ := n.site.uncast(n.t)
	return inner.argSpan()
}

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
func (n *Node) Casts() []*records.Dag {
	_, casts := n.site.uncast(n.t)
	return casts
}

// All yields the nodes of the tree in pre-order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.each(yield) }
}

func (n *Node) each(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Operands, func(operand *Node) bool { return !operand.each(yield) })
}

// String prints the tree in the notation of -gen-dag-isel's comments.
func (n *Node) String() string { return string(n.Append(make([]byte, 0, 512))) }

// Append appends what String returns.
func (n *Node) Append(text []byte) []byte {
	if !n.IsLeaf() {
		text = append(text, '(')
	}
	separator := " "
	if n.Kind == Intrinsic {
		text = n.appendTypes(append(text, n.t.Symbol(n.Record).Signature.Node.Name()...))
		text = append(strconv.AppendInt(append(text, ' '), int64(n.t.IntrinsicID(n.Record)), 10), ":{ *:[iPTR] }"...)
		separator = ", "
	} else {
		text = n.appendTypes(append(text, n.Label()...))
	}
	for _, operand := range n.Operands {
		text, separator = operand.Append(append(text, separator...)), ", "
	}
	if !n.IsLeaf() {
		text = append(text, ')')
	}
	for _, predicate := range n.Predicates {
		text = appendAll(text, "<<P:Predicate_", predicate.Name(), ">>")
	}
	if n.Transform != nil {
		text = appendAll(text, "<<X:", n.Transform.Name(), ">>")
	}
	if n.Name != "" {
		text = appendAll(text, ":$", n.Name, "")
	}
	return text
}

func (n *Node) appendTypes(text []byte) []byte {
	for i, d := range n.Domains {
		if n.Types != nil {
			text = appendAll(text, ":{ *:[", n.Types[i], "] }")
		} else {
			text = appendAll(text, ":", n.t.Types.Format(d), "")
		}
	}
	return text
}

func appendAll(text []byte, a, b, c string) []byte {
	return append(append(append(text, a...), b...), c...)
}

// An exporter copies the solver's nodes out of its arena.
type exporter struct {
	s *solver
	// seen keeps the identity of nodes, for steps and failures. It is nil for patterns.
	seen map[*node]*Node
	// mode and plain serve patterns, whose nodes have the types of one mode.
	mode  types.Mode
	plain map[types.Domain]plainType

	nodes    slab.Slab[Node]
	operands slab.Slab[*Node]
}

// plainType is the Domains and Types of all nodes with one result of one type.
type plainType struct {
	domains []types.Domain
	names   []string
}

func (e *exporter) export(n *node) *Node {
	if out := e.seen[n]; out != nil || n == nil {
		return out
	}
	var out *Node
	if e.seen != nil {
		out = &Node{Domains: slices.Clone(n.types), Operands: make([]*Node, len(n.operands))}
		e.seen[n] = out
	} else {
		out = e.nodes.New()
		out.Operands = e.operands.Take(len(n.operands))
		e.project(n, out)
	}
	out.Kind, out.Record, out.Value, out.Name, out.t, out.site = n.kind, n.record(), n.value, n.name, e.s.t, n.site
	for i, operand := range n.operands {
		out.Operands[i] = e.export(operand)
	}
	for c := n.calls; c != nil; c = c.inner {
		out.Predicates = append(out.Predicates, c.fragment.record)
	}
	slices.Reverse(out.Predicates)
	if n.transform != nil {
		out.Transform = n.transform.Record
	}
	out.Uses = e.appendUses(nil, n)
	return out
}

func (e *exporter) exportAll(nodes []*node) []*Node {
	var list []*Node
	for _, n := range nodes {
		list = append(list, e.export(n))
	}
	return list
}

func (e *exporter) project(n *node, out *Node) {
	for i, d := range n.types {
		d = e.s.algebra.Project(d, e.mode)
		plain, known := e.plain[d]
		if !known {
			plain = plainType{[]types.Domain{d}, []string{strings.Join(e.s.t.Types.Candidates(d), " ")}}
			e.plain[d] = plain
		}
		if i == 0 {
			out.Domains, out.Types = plain.domains, plain.names
		} else {
			out.Domains, out.Types = append(out.Domains, d), append(out.Types, plain.names[0])
		}
	}
}

func (e *exporter) appendUses(uses []Use, n *node) []Use {
	if n.from != nil {
		uses = e.appendUses(uses, n.from)
	}
	if n.use == nil {
		return uses
	}
	inner, _ := n.use.site.uncast(e.s.t)
	return e.appendUses(append(uses, Use{n.use.sym.Record, inner.span(), Site{inner.dag, inner.arg}}), n.use)
}

package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// written returns where a record's own text has a node, or the fragment that brings it in.
func (p *Pass) written(r *records.Record, n *infer.Node) source.Span {
	span := n.Span()
	if len(n.Uses) > 0 {
		span = n.Uses[len(n.Uses)-1].Span
	}
	if !span.IsValid() || p.Target.InHeader(span) {
		return r.Head()
	}
	return span
}

// at returns what to underline for a node of a record.
func (p *Pass) at(r *records.Record, n *infer.Node) source.Span {
	return p.Places.Underline(p.written(r, n))
}

// given returns the argument that a node of a record comes from, or else the node's own text.
func (p *Pass) given(r *records.Record, n *infer.Node) source.Span {
	given := p.Places.Given(r, p.written(r, n))
	if p.written(r, n).Contains(given) {
		return p.at(r, n)
	}
	return p.Places.Underline(cmp.Or(given, p.written(r, n)))
}

// field returns what to underline for the value of a record's field.
func (p *Pass) field(r *records.Record, name string) source.Span {
	return p.Places.Underline(p.Places.Field(r, name))
}

// predicatesAt returns where a record's own statements give it its predicates. That is no place if a class does, as others share it.
func (p *Pass) predicatesAt(r *records.Record) source.Span {
	for _, span := range []source.Span{p.Places.Field(r, "Predicates"), r.FieldSpan("Predicates")} {
		if !slices.ContainsFunc(p.Target.Records.Classes(), func(c *records.Class) bool { return c.Span().Contains(span) }) {
			return p.Places.Underline(span)
		}
	}
	return source.Span{}
}

// firstWord cuts a leaf's name from its span.
func firstWord(span source.Span) source.Span {
	word, _, _ := strings.Cut(span.Text(), ":")
	span.End = span.Start + uint32(len(strings.TrimSpace(word)))
	return span
}

// leafOf returns the fragment that tests a constant, as the pattern names it, or nil.
func leafOf(n *infer.Node) *records.Record {
	for _, use := range slices.Backward(n.Uses) {
		if slices.Contains(n.Predicates, use.Fragment) {
			return use.Fragment
		}
	}
	return nil
}

// nameOf returns what a message calls a node.
func nameOf(n *infer.Node) string {
	if leaf := leafOf(n); leaf != nil && !leaf.Anonymous() {
		return leaf.Name()
	}
	return n.Label()
}

// typeOf returns the name of the type of a node's first result, or "".
func typeOf(n *infer.Node) string {
	if len(n.Types) == 0 {
		return ""
	}
	return n.Types[0]
}

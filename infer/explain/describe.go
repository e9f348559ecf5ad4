package explain

import (
	"fmt"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// describe lists the types of a domain, with their modes if those differ.
func (b *backend) describe(d types.Domain) string {
	if d == types.Unknown {
		return "of unknown type"
	}
	entries := b.u.Entries(d)
	all, uniform := entries.Union(), entries.Covers(types.DefaultMode)
	for _, e := range entries {
		uniform = uniform && e.Types == all
	}
	if uniform || d.Dead() {
		return b.oneOf(all)
	}
	var parts []string
	for _, e := range entries {
		if !e.Types.Empty() {
			parts = append(parts, b.oneOf(e.Types)+" "+b.inMode(e.Mode))
		}
	}
	return strings.Join(parts, " and ")
}

// describeClass lists the types of a register class.
func (b *backend) describeClass(d types.Domain) string {
	if set := b.u.Entries(d).Union(); !d.Modal() && !set.Empty() {
		return prose.Series(b.u.Names(set), set.Len(), 8, "and")
	}
	return b.describe(d)
}

func (b *backend) inMode(mode types.Mode) string {
	if mode == types.DefaultMode {
		return "in the default mode"
	}
	return "in mode " + b.t.ModeName(mode)
}

func (b *backend) oneOf(set types.Set) string {
	if set.Empty() {
		return "of no type"
	}
	return prose.Series(b.u.Names(set), set.Len(), 6, "or")
}

// titles names some records. Neighbours that share a title, as those of one defm do, are counted.
func titles(list []*records.Record, most int) string {
	var words []string
	for len(list) > 0 && len(words) <= most {
		title, alike := Title(list[0]), 1
		for list[0].Numbered() && alike < len(list) && list[alike].Numbered() && Statement(list[alike]) == Statement(list[0]) {
			alike++
		}
		if alike > 1 {
			title = fmt.Sprintf("the %d patterns at %s", alike, Statement(list[0]).Brief())
		}
		words, list = append(words, title), list[alike:]
	}
	if len(list) == 0 {
		return prose.Series(words, len(words), len(words), "and")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(words, ", "), len(list))
}

// Title names a record for people: an anonymous one by its class and its place.
func Title(r *records.Record) string {
	if !r.Numbered() {
		return r.Name()
	}
	return "the " + className(r) + " at " + Statement(r).Brief()
}

func className(r *records.Record) string {
	if parents := r.Parents(); len(parents) > 0 {
		return parents[0].Name.Text()
	}
	return "record"
}

// label returns the word that the backend wrote for a node: load, not the ld inside it.
func (b *backend) label(n *infer.Node) string {
	label, span := n.Label(), n.Span()
	for _, use := range n.Uses {
		if !b.t.InHeader(span) || len(n.Operands) == 0 && n.Kind != infer.Operation {
			break
		}
		label, span = use.Fragment.Name(), use.Span
	}
	if strings.HasPrefix(label, "anonymous_") {
		return n.Label()
	}
	return label
}

// subject names one result of a node in running text.
func (b *backend) subject(v variable) string {
	n := v.node
	switch {
	case len(n.Domains) > 1:
		return fmt.Sprintf("result %d of %s", v.result, b.label(n))
	case n.Name != "":
		return "$" + n.Name
	case n.Kind == infer.Literal:
		return "the literal " + n.Label()
	case len(n.Operands) > 0 || n.Kind == infer.Instruction:
		return "the result of " + b.label(n)
	}
	return b.label(n)
}

// describeUnderlined names the node that a diagnostic underlines.
func (b *backend) describeUnderlined(v variable) string {
	switch n := v.node; {
	case len(n.Domains) > 1:
		return fmt.Sprintf("result %d of this %s", v.result, b.label(n))
	case n.Kind == infer.Placeholder:
		return "$" + n.Name
	case n.Kind == infer.Leaf && n.Name != "" && len(n.Uses) == 0:
		return n.Label() + ":$" + n.Name
	}
	return "this " + b.label(v.node)
}

var classWords = map[types.Class]string{types.Integers: "an integer", types.Floats: "floating-point", types.Vectors: "a vector"}

// describeRelation says what one side of a relation must be to the other.
func describeRelation(r types.Relation, firstSide bool) string {
	words := map[types.Relation][2]string{
		types.ElementOf:   {"to have the element type of", "to be a vector of the type of"},
		types.SubvectorOf: {"to be a shorter vector, with the same elements, than", "to be a longer vector, with the same elements, than"},
		types.SameCount:   {"to have as many elements as", "to have as many elements as"},
		types.SameSize:    {"to have the size of", "to have the size of"},
		types.SmallerThan: {"to be smaller than", "to be larger than"},
	}[r]
	if firstSide {
		return words[0]
	}
	return words[1]
}

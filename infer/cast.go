package infer

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Cast is an imagined cast around each node whose Span or ArgSpan is the given one.
type Cast struct {
	Span  source.Span
	Types []*records.Record // one ValueType for each result
	// TypesIn overrides Types in some records and fragments, as a template parameter would.
	TypesIn map[*records.Record][]*records.Record
	// Replaces says that Span is instead the type of a written cast, and that Types take its place.
	Replaces bool
}

func (c *Cast) typesIn(r *records.Record) []*records.Record {
	if own, ok := c.TypesIn[r]; ok {
		return own
	}
	return c.Types
}

// buildCast returns the tree inside a cast, narrowed by it. The cast leaves no node.
func (b *builder) buildCast(dag *records.Dag, name string, outer Site, where place) *node {
	b.grow(1)
	if len(dag.Args) != 1 {
		b.malformed(Site{dag, wholeDag}, "a cast takes one operand, not %d", len(dag.Args))
	} else if name != "" {
		b.malformed(Site{dag, wholeDag}, "a cast cannot have a name; put :$%s on the value inside it", name)
	}
	if !b.ok() {
		return nil
	}
	n := b.buildValue(Site{dag, 0}, outer, where)
	if !b.ok() {
		return nil
	}
	written := []records.Value{dag.Operator}
	if list, ok := dag.Operator.(*records.List); ok {
		written = list.Items
	}
	valueTypes := make([]*records.Record, 0, 4)
	for _, value := range written {
		vt, _ := value.(*records.Record)
		valueTypes = append(valueTypes, vt)
	}
	for _, cast := range b.casts {
		if cast.Replaces && cast.Span == dag.OperatorSpan() {
			copy(valueTypes, cast.typesIn(b.record))
		}
	}
	b.applyCast(n, valueTypes)
	return n
}

// applyCast narrows each result of a node by the value type that a cast gives it.
func (b *builder) applyCast(n *node, valueTypes []*records.Record) {
	if len(valueTypes) != len(n.types) || len(valueTypes) == 0 {
		b.fail(OperandCount, n, "the cast gives %s, but %s has %s", prose.Count(len(valueTypes), "type"), n.label(), prose.Count(len(n.types), "result")).
			declaredBy(n.record()).countsResults = true
		return
	}
	for i, vt := range valueTypes {
		if !b.t.Traits(vt).Any(target.IsValueType) {
			b.fail(Malformed, n, "a cast must name value types")
			return
		}
		b.solver.narrow(variable{n, i}, b.t.Symbol(vt).Named, cause{reason: WrittenCast, at: n, record: vt})
	}
}

func (b *builder) applyImaginedCasts(n *node) {
	inner := n.site.uncast(b.t)
	for _, cast := range b.casts {
		if !cast.Replaces && (cast.Span == inner.Span() || cast.Span == inner.argSpan()) {
			b.applyCast(n, cast.typesIn(b.record))
		}
	}
}

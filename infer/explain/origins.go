package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// givenAt returns the last text outside LLVM's headers that passes a value on, or no place.
func (b *backend) givenAt(o records.Origin) source.Span {
	for _, step := range slices.Backward(o.Chain()) {
		if b.t.InHeader(step.Span()) {
			continue
		}
		// A field of one of LLVM's records is changed by naming another record.
		if _, isField := step.Syntax().(*tdparse.Select); isField {
			return b.givenAt(step.Operands()[0])
		}
		return step.Span()
	}
	return source.Span{}
}

// fieldPlace returns where the backend gives a field its value, or else where the record is defined.
func (b *backend) fieldPlace(r *records.Record, field string) source.Span {
	return cmp.Or(b.givenAt(b.t.Records.Origin(r, field)), r.Head())
}

// usedAt returns the origin of the value that is written at a use, or of its operator if that is a dag.
func (b *backend) usedAt(owner *records.Record, use source.Span) records.Origin {
	o := b.t.Records.OriginAt(owner, use)
	if _, isDag := o.Syntax().(*tdparse.Dag); isDag {
		return o.Operands()[0]
	}
	return o
}

// noteArgument points at where a value comes from, if that is not its use. An anonymous record is
// given where it is defined, which has a note of its own.
func (b *backend) noteArgument(f *finding, owner *records.Record, use source.Span, value string) {
	if owner == nil || operatorOf(use).Text() == value || strings.HasPrefix(value, "anonymous_") {
		return
	}
	o := b.usedAt(owner, use)
	// An operator such as !subst leaves the text of the value that it has replaced.
	if v := o.Value(); v == nil || records.Format(v) != value {
		return
	}
	if span := b.givenAt(o); !use.Contains(span) {
		f.minorNote(rankArgument, span, value+" is given here")
		f.addSharedCause(span, "", 2)
	}
}

// noteUses points at each line that has a part in bringing a node into a record.
func (b *backend) noteUses(f *finding, level rank, n *infer.Node, within *records.Record) {
	if n == nil || n.Site().Dag == nil {
		return
	}
	owner, span, label := ownerOf(n, 0, within), n.Span(), n.Label()
	b.noteOwn(f, level, operatorOf(span), label+" is written here")
	if n.Kind != infer.Placeholder && level <= rankUses {
		b.noteArgument(f, owner, span, label)
	}
	for i, use := range n.Uses {
		b.noteOwn(f, max(level, rankOthers), use.Fragment.Head(), Title(use.Fragment)+" is defined here")
		if b.t.InHeader(use.Span) {
			continue
		}
		f.minorNote(level, operatorOf(use.Span), use.Fragment.Name()+" is used here")
		if level <= rankUses {
			b.noteArgument(f, ownerOf(n, i+1, within), use.Span, use.Fragment.Name())
		}
	}
}

// ownerOf returns the record whose text holds a node, or at a depth above 0 the use that brings it in.
func ownerOf(n *infer.Node, depth int, within *records.Record) *records.Record {
	if depth < len(n.Uses) {
		return n.Uses[depth].Fragment
	}
	return within
}

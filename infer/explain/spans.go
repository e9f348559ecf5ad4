package explain

import (
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// primary returns what the diagnostic of a failure underlines: of a dag, only its operator.
func (b *backend) primary(f *infer.Failure) source.Span {
	if f.Kind == infer.NeverMatches { // the constant is not at fault, but its position
		parent, _ := parentOf(f, f.Node)
		if depth := len(f.Node.Uses) - len(parent.Uses); depth > 0 && !b.t.InHeader(f.Node.Uses[depth-1].Span) {
			return operatorOf(f.Node.Uses[depth-1].Span)
		}
	}
	if b.t.InHeader(f.Span) && !b.t.InHeader(f.Record.Head()) {
		return f.Record.Head()
	}
	if f.Node == nil {
		return firstLine(f.Span)
	}
	return operatorOf(f.Span)
}

// nameBytes are those of a name with any fields.
const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

// operatorOf cuts the span of a dag down to its operator, and any other to its first line.
func operatorOf(span source.Span) source.Span {
	if rest, isDag := strings.CutPrefix(span.Text(), "("); isDag {
		rest = strings.TrimLeft(rest, " \t\r\n")
		if after := strings.TrimLeft(rest, nameBytes); after != rest {
			span.Start, span.End = span.End-uint32(len(rest)), span.End-uint32(len(after))
		}
	}
	return firstLine(span)
}

// Statement returns the start of the statement that makes a record: its outermost defm, or its def.
func Statement(r *records.Record) source.Span {
	expansions := r.Expansions()
	if len(expansions) == 0 {
		return r.Head()
	}
	return expansions[len(expansions)-1].Keyword
}

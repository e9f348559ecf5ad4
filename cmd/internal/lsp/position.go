package lsp

import (
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An encoding is the unit in which the client counts columns.
type encoding protocol.PositionEncodingKind

var columnUnits = map[protocol.PositionEncodingKind]source.Unit{
	protocol.PositionEncodingKindUTF8:  source.Bytes,
	protocol.PositionEncodingKindUTF16: source.UTF16,
	protocol.PositionEncodingKindUTF32: source.CodePoints,
}

// chooseEncoding takes the first that the client offers, or else the protocol's default.
func chooseEncoding(offered []protocol.PositionEncodingKind) encoding {
	for _, kind := range offered {
		if _, known := columnUnits[kind]; known {
			return encoding(kind)
		}
	}
	return encoding(protocol.PositionEncodingKindUTF16)
}

func (e encoding) unit() source.Unit { return columnUnits[protocol.PositionEncodingKind(e)] }

func (e encoding) position(file *source.File, offset uint32) protocol.Position {
	return protocol.Position{Line: uint32(file.Position(offset).Line - 1), Character: file.Column(offset, e.unit())}
}

func (e encoding) rangeOf(span source.Span) protocol.Range {
	return protocol.Range{Start: e.position(span.File, span.Start), End: e.position(span.File, span.End)}
}

// offset clamps a position to its line and to the file, as the protocol asks.
func (e encoding) offset(file *source.File, at protocol.Position) uint32 {
	return file.Offset(int(at.Line)+1, at.Character, e.unit())
}

func (e encoding) span(file *source.File, r protocol.Range) source.Span {
	start, end := e.offset(file, r.Start), e.offset(file, r.End)
	return source.Span{File: file, Start: min(start, end), End: max(start, end)}
}

func (e encoding) place(file *source.File, at protocol.Position) source.Span {
	return e.span(file, protocol.Range{Start: at, End: at})
}

// validText makes text from a file fit for JSON.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

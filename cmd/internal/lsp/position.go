package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An encoding is the unit in which the client counts columns.
type encoding protocol.PositionEncodingKind

const (
	bytesOfUTF8  = encoding(protocol.PositionEncodingKindUTF8)
	unitsOfUTF16 = encoding(protocol.PositionEncodingKindUTF16)
	codePoints   = encoding(protocol.PositionEncodingKindUTF32)
)

// chooseEncoding takes the first that the client offers, or else the protocol's default.
func chooseEncoding(offered []protocol.PositionEncodingKind) encoding {
	for _, kind := range offered {
		if slices.Contains([]encoding{bytesOfUTF8, unitsOfUTF16, codePoints}, encoding(kind)) {
			return encoding(kind)
		}
	}
	return unitsOfUTF16
}

// next returns the columns and the bytes that the first character of text takes.
func (e encoding) next(text string) (columns uint32, size int) {
	r, size := utf8.DecodeRuneInString(text)
	switch e {
	case bytesOfUTF8:
		return uint32(size), size
	case unitsOfUTF16:
		return uint32(utf16.RuneLen(r)), size
	}
	return 1, size
}

func (e encoding) position(file *source.File, offset uint32) protocol.Position {
	at := file.Position(offset)
	position := protocol.Position{Line: uint32(at.Line - 1)}
	for before := file.Text[int(offset)-(at.Column-1) : offset]; before != ""; {
		columns, size := e.next(before)
		position.Character, before = position.Character+columns, before[size:]
	}
	return position
}

func (e encoding) rangeOf(span source.Span) protocol.Range {
	return protocol.Range{Start: e.position(span.File, span.Start), End: e.position(span.File, span.End)}
}

// offset clamps a position to its line and to the file, as the protocol asks.
func (e encoding) offset(file *source.File, at protocol.Position) uint32 {
	line := file.Line(int(at.Line) + 1)
	for column := uint32(0); column < at.Character && line.Start < line.End; {
		columns, size := e.next(line.Text())
		column, line.Start = column+columns, line.Start+uint32(size)
	}
	return line.Start
}

func (e encoding) span(file *source.File, r protocol.Range) source.Span {
	start, end := e.offset(file, r.Start), e.offset(file, r.End)
	return source.Span{File: file, Start: min(start, end), End: max(start, end)}
}

// validText makes text from a file fit for JSON.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

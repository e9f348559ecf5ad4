package tdparse

import (
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Heading is the start of a definition, as far as its tokens tell.
type Heading struct {
	source.Span // from the keyword to the end of the name
	Kind        HeadingKind
	// Name holds the pasted parts of the name, without quotes. A computed part is "". It is empty for an anonymous def.
	Name    []string
	Parents []string
	// Derived says that a ':' promises parents, even if none follows.
	Derived      bool
	InMulticlass bool
}

// A HeadingKind says what a Heading defines.
type HeadingKind uint8

// The kinds of Heading.
const (
	DefHeading HeadingKind = iota
	DefmHeading
	ClassHeading // a class or a deftype
	MulticlassHeading
	VariableHeading // a defvar or a defset
	LoopHeading     // the variable of a foreach
	IncludeHeading
	UnknownHeading // its keyword is missing or misspelt, and Name holds each word that may be its name
)

// Outline returns what a stretch of text sets out to define. It goes by tokens alone, so it also
// serves text that has syntax errors. It reads both sides of an #ifdef.
func Outline(span source.Span) []Heading {
	if !span.IsValid() {
		return nil
	}
	o := outliner{scanner: scanner{text: span.File.Text[:span.End], end: int(span.Start)}, file: span.File}
	var headings []Heading
	multiclassDepth := -1 // of the braces around the open multiclass
	o.advance()
	for braces := 0; o.tok != tEOF; {
		kind, ok := headingKinds[o.tok]
		if ok && (kind != UnknownHeading || o.start == int(span.Start)) {
			h := o.heading(kind)
			h.InMulticlass = multiclassDepth >= 0 && kind != MulticlassHeading && kind != ClassHeading
			if (kind == MulticlassHeading || kind == UnknownHeading) && o.tok == tLBrace {
				multiclassDepth = braces
			}
			headings = append(headings, h)
			continue
		}
		switch o.tok {
		case tLBrace:
			braces++
		case tRBrace:
			braces--
			if braces <= multiclassDepth {
				multiclassDepth = -1
			}
		}
		o.advance()
	}
	return headings
}

var headingKinds = map[token]HeadingKind{
	tDef: DefHeading, tDefm: DefmHeading, tClass: ClassHeading, tDeftype: ClassHeading, tMulticlass: MulticlassHeading,
	tDefvar: VariableHeading, tDefset: VariableHeading, tForeach: LoopHeading, tInclude: IncludeHeading,
	tIdent: UnknownHeading, // only at the very start
}

type outliner struct {
	scanner
	file     *source.File
	previous token
	lastEnd  int
	entered  bool // a comment or code block that lacks its end has been entered
}

// advance moves to the next token. A comment or code block that lacks its end has swallowed
// statements, so the first such one is read as ordinary text.
func (o *outliner) advance() {
	o.previous, o.lastEnd = o.tok, o.end
	o.scan()
	if !o.entered && (o.tok == tInvalid && strings.Contains(o.spelling(), "\n") || o.tok == tCode && strings.Contains(o.spelling()[1:], "[{")) {
		o.entered, o.end = true, o.start+1
	}
}

// heading reads from a keyword up to the body or the end of its statement.
func (o *outliner) heading(kind HeadingKind) Heading {
	h := Heading{Kind: kind, Span: source.Span{File: o.file, Start: uint32(o.start)}}
	isDefset := o.tok == tDefset
	if kind != UnknownHeading {
		o.advance()
	}
	switch {
	case kind == DefHeading || kind == DefmHeading:
		h.Name = o.pastedName()
	case kind == UnknownHeading:
		for ; o.tok == tIdent; o.advance() {
			h.Name = append(h.Name, o.spelling())
		}
	case kind == IncludeHeading && o.tok == tString:
		h.Name = []string{unquote(o.spelling())}
	default:
		for ; o.tok != tEqual && !o.atEnd() && (h.Name == nil || isDefset); o.advance() {
			if o.tok == tIdent {
				h.Name = []string{o.spelling()}
			}
		}
	}
	h.End = uint32(o.lastEnd)
	if kind != VariableHeading && kind != LoopHeading && kind != IncludeHeading {
		o.parents(&h)
	}
	return h
}

func (o *outliner) atEnd() bool {
	return o.tok == tEOF || o.tok == tSemicolon || o.tok.startsStatement()
}

// pastedName reads the name of a def or a defm.
func (o *outliner) pastedName() (parts []string) {
	for depth := 0; !o.atEnd() && o.tok != tLBrace && (o.tok != tColon || depth > 0); o.advance() {
		switch {
		case o.tok == tLParen:
			depth++
		case o.tok == tRParen:
			depth--
		case depth > 0 || o.tok == tPaste:
		case o.tok == tIdent && parts != nil && o.previous != tPaste && o.previous != tDot:
			return append(parts, "") // a ':' or a '#' is missing
		case o.tok == tIdent && o.previous != tDot:
			parts = append(parts, o.spelling())
		case o.tok == tString && o.spelling() != `""`:
			parts = append(parts, unquote(o.spelling()))
		default:
			parts = append(parts, "")
		}
	}
	if o.previous == tPaste {
		return append(parts, "")
	}
	return parts
}

func (o *outliner) parents(h *Heading) {
	for angles, parentheses := 0, 0; !o.atEnd() && (o.tok != tLBrace || angles > 0); o.advance() {
		switch o.tok {
		case tLess:
			angles++
		case tGreater:
			angles--
		case tLParen:
			parentheses++
		case tRParen:
			parentheses--
		case tColon:
			h.Derived = h.Derived || parentheses == 0
		case tIdent:
			if parentheses == 0 && (o.previous == tColon || angles == 0 && (o.previous == tComma || o.previous == tGreater || h.Parents == nil)) {
				h.Parents = append(h.Parents, o.spelling())
			}
		}
	}
}

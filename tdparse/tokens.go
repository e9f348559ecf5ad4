package tdparse

import (
	"iter"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Token is one lexeme.
type Token struct {
	source.Span
	Kind TokenKind
}

// A TokenKind is a coarse class of lexemes.
type TokenKind uint8

// The kinds of Token.
const (
	OtherToken   TokenKind = iota // punctuation, a keyword, a literal or stray text
	NameToken                     // an identifier
	DagNameToken                  // $name
	StringToken                   // a string or a code block, with its quotes
	OpenToken                     // a bracket of any of the four shapes
	CloseToken
)

var tokenKinds = [len(keywords)]TokenKind{
	tIdent: NameToken, tVarName: DagNameToken, tString: StringToken, tCode: StringToken,
	tLParen: OpenToken, tLBracket: OpenToken, tLBrace: OpenToken, tLess: OpenToken,
	tRParen: CloseToken, tRBracket: CloseToken, tRBrace: CloseToken, tGreater: CloseToken,
}

// Tokens yields the tokens of a stretch of text, which may have any errors. It reads both sides of an #ifdef.
func Tokens(span source.Span) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		s := scanner{text: span.File.Text[:span.End], end: int(span.Start)}
		for s.scan(); s.tok != tEOF; s.scan() {
			if !yield(Token{source.Span{File: span.File, Start: uint32(s.start), End: uint32(s.end)}, tokenKinds[s.tok]}) {
				return
			}
		}
	}
}

// IsName reports whether text is one identifier, and no keyword.
func IsName(text string) bool {
	s := scanner{text: text}
	s.scan()
	return s.tok == tIdent && s.spelling() == text
}

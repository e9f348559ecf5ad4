package tdparse

import (
	"errors"
	"io"
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// The kinds of token that participle tells apart. It knows literals by their text.
const (
	symbolLiteral lexer.TokenType = iota + 1
	symbolName
)

// symbols names the kinds of token for participle, which gets the tokens themselves from lookAhead.
type symbols struct{}

func (symbols) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"Name": symbolName}
}

func (symbols) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// A lookahead holds the tokens that may belong to the current header, since participle wants them all at once.
type lookahead struct {
	tokens []lexer.Token // the offset of each is the parser's count at it
	spans  []source.Span // by count, less first
	first  int
}

// lookAhead returns the tokens from the current one to a `;` or the next statement, and stays where it is.
func (p *parser) lookAhead() []lexer.Token {
	start, ahead := p.cursor, &p.ahead
	p.suspended = slices.Clone(p.suspended)
	*ahead = lookahead{ahead.tokens[:0], ahead.spans[:0], p.count}
	for depth := 0; p.tok != tEOF && !p.tok.startsStatement(); p.next() {
		ahead.spans = append(ahead.spans, p.span())
		if depth <= 0 { // only a value has parentheses and square brackets, so participle need not see inside them
			ahead.tokens = append(ahead.tokens, lexer.Token{Type: symbolOf(p.tok), Value: p.spelling(), Pos: lexer.Position{Offset: p.count}})
		}
		if p.tok == tSemicolon {
			break
		}
		switch p.tok {
		case tLParen, tLBracket:
			depth++
		case tRParen, tRBracket:
			depth--
		}
	}
	p.cursor = start
	ahead.tokens = append(ahead.tokens, lexer.EOFToken(lexer.Position{Offset: ahead.first + len(ahead.spans)}))
	return ahead.tokens
}

func symbolOf(tok token) lexer.TokenType {
	if tok == tIdent {
		return symbolName
	}
	return symbolLiteral
}

// name returns the identifier that a token of the current header stands for.
func (p *parser) name(t lexer.Token) Ident { return Ident{p.ahead.spans[t.Pos.Offset-p.ahead.first]} }

// unclosed returns the last opening bracket of the header so far that lacks its closing one.
func (p *parser) unclosed(opening, closing string) (open source.Span) {
	for i, depth := p.count-p.ahead.first-1, 1; depth > 0; i-- {
		open = p.ahead.spans[i]
		switch open.Text() {
		case opening:
			depth--
		case closing:
			depth++
		}
	}
	return open
}

// A tokenBuffer is a participle lexer that is used again for each header. A new one each time would
// allocate more than all else in a parse.
type tokenBuffer struct {
	lexer       *lexer.PeekingLexer
	size, given int
}

// fill returns a lexer that stands at the first of the tokens.
func (b *tokenBuffer) fill(tokens []lexer.Token) *lexer.PeekingLexer {
	if len(tokens) > b.size {
		b.size, b.given = 2*len(tokens), 0
		b.lexer, _ = lexer.Upgrade(b) // Next never fails
	}
	copy(b.lexer.Range(0, lexer.RawCursor(b.size)), tokens)
	return new(*b.lexer)
}

// Next gives the blank tokens that make room in a new lexer.
func (b *tokenBuffer) Next() (lexer.Token, error) {
	b.given++
	if b.given > b.size {
		return lexer.EOFToken(lexer.Position{}), nil
	}
	return lexer.Token{}, nil
}

package tdparse

import (
	"errors"
	"io"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// The grammar of declarations, each up to its body or its `;`.
//
// participle buffers its tokens and matches them by reflection, which costs microseconds a token. So
// each Value, Type and Range reaches it folded into one token, already read by the streaming parser,
// which also reads the statements that make up the bulk of a backend: def, defm, class and let.
type (
	defvarDecl struct {
		Name  lexer.Token `parser:"'defvar' @Name"`
		Value lexer.Token `parser:"'=' @Value"`
	}
	deftypeDecl struct {
		Name lexer.Token `parser:"'deftype' @Name"`
		Type lexer.Token `parser:"'=' @Type"`
	}
	defsetDecl struct {
		Type lexer.Token `parser:"'defset' @Type"`
		Name lexer.Token `parser:"@Name '='"`
	}
	foreachDecl struct {
		Var  lexer.Token `parser:"'foreach' @Name"`
		Over lexer.Token `parser:"'=' @Range"`
	}
	ifDecl struct {
		Cond lexer.Token `parser:"'if' @Value"`
	}
	assertDecl struct {
		Cond    lexer.Token `parser:"'assert' @Value"`
		Message lexer.Token `parser:"',' @Value"`
	}
	dumpDecl struct {
		Message lexer.Token `parser:"'dump' @Value"`
	}
)

// The kinds of token that participle sees.
const (
	symbolLiteral lexer.TokenType = iota + 1
	symbolName
	symbolValue
	symbolType
	symbolRange
)

type grammar struct {
	defvar  form[defvarDecl]
	deftype form[deftypeDecl]
	defset  form[defsetDecl]
	foreach form[foreachDecl]
	ifThen  form[ifDecl]
	assert  form[assertDecl]
	dump    form[dumpDecl]
}

// A form is one kind of declaration.
type form[D any] struct {
	parser   *participle.Parser[D]
	synopsis string
	folds    folds
}

// folds says what is folded after a token.
type folds map[token]lexer.TokenType

func newGrammar() *grammar {
	return &grammar{
		defvar:  newForm[defvarDecl]("defvar NAME = VALUE;", folds{tEqual: symbolValue}),
		deftype: newForm[deftypeDecl]("deftype NAME = TYPE;", folds{tEqual: symbolType}),
		defset:  newForm[defsetDecl]("defset TYPE NAME = { ... }", folds{tDefset: symbolType}),
		foreach: newForm[foreachDecl]("foreach NAME = VALUES in ...", folds{tEqual: symbolRange}),
		ifThen:  newForm[ifDecl]("if CONDITION then ...", folds{tIf: symbolValue}),
		assert:  newForm[assertDecl]("assert CONDITION, MESSAGE;", folds{tAssert: symbolValue, tComma: symbolValue}),
		dump:    newForm[dumpDecl]("dump MESSAGE;", folds{tDump: symbolValue}),
	}
}

func newForm[D any](synopsis string, folds folds) form[D] {
	return form[D]{participle.MustBuild[D](participle.Lexer(symbols{})), synopsis, folds}
}

// symbols names the kinds of token for participle, which gets the tokens themselves from a header.
type symbols struct{}

func (symbols) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"Name": symbolName, "Value": symbolValue, "Type": symbolType, "Range": symbolRange}
}

func (symbols) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// A header is the folded tokens of the declaration being read, as a participle lexer.
// The offset of a token is its index.
type header struct {
	parts []part
	given int
}

type part struct {
	symbol lexer.TokenType
	tok    token
	span   source.Span
	value  Expr
	typ    *Type
	ranges []Range
	braced bool
}

func (h *header) Next() (lexer.Token, error) {
	pos := lexer.Position{Offset: h.given}
	if h.given == len(h.parts) {
		return lexer.EOFToken(pos), nil
	}
	part := &h.parts[h.given]
	h.given++
	if part.symbol == symbolLiteral {
		return lexer.Token{Type: part.symbol, Value: part.span.Text(), Pos: pos}, nil
	}
	return lexer.Token{Type: part.symbol, Pos: pos}, nil
}

func (h *header) at(t lexer.Token) *part   { return &h.parts[t.Pos.Offset] }
func (h *header) name(t lexer.Token) Ident { return Ident{h.at(t).span} }

// declaration reads the declaration that starts at the current keyword.
// Its tokens refer to p.header until the next one is read.
func declaration[D any](p *parser, f form[D]) *D {
	p.fold(f.folds)
	tokens, _ := lexer.Upgrade(&p.header) // a header never fails
	decl, err := f.parser.ParseFromLexer(tokens)
	if err == nil {
		return decl
	}
	d := p.mismatch("the rest of '" + f.synopsis + "'")
	if wrong, ok := errors.AsType[participle.Error](err); ok && wrong.Position().Offset < len(p.header.parts) {
		part := p.header.parts[wrong.Position().Offset]
		d = diag.New(diag.Syntax, firstLine(part.span), "%s does not fit '%s'", describe(part.tok, part.span), f.synopsis)
	}
	p.fail(d)
	return nil
}

// fold fills the header from the current keyword up to the first token that cannot belong to it.
func (p *parser) fold(folds folds) {
	h := &p.header
	h.parts, h.given = h.parts[:0], 0
	for named := false; ; {
		next := part{symbol: symbolLiteral, tok: p.tok, span: p.span()}
		switch {
		case p.tok == tIdent && !named:
			next.symbol, named = symbolName, true
		case len(h.parts) > 0 && p.tok != tEqual && p.tok != tComma:
			return
		}
		h.parts = append(h.parts, next)
		p.next()

		folded := part{symbol: folds[next.tok], tok: p.tok, span: p.span()}
		switch folded.symbol {
		case symbolValue:
			folded.value, named = p.value(), true
		case symbolType:
			folded.typ = p.typ()
		case symbolRange:
			folded.ranges, folded.braced = p.loopRange()
		default:
			continue
		}
		h.parts = append(h.parts, folded)
	}
}

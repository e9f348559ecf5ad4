package tdparse

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar of declarations, each up to its body. One token decides every choice.
//
// participle matches by reflection, which costs microseconds a token. So the bulk of a backend is
// left to the streaming parser: def, defm, bodies, and the terminals below.
type (
	// The parser has chosen by the keyword already, so readHeader starts at the production after it.
	header struct {
		Class      *recordHeader  `parser:"  'class' @@"`
		Let        *letHeader     `parser:"| 'let' @@"`
		Defvar     *defvarHeader  `parser:"| 'defvar' @@"`
		Multiclass *recordHeader  `parser:"| 'multiclass' @@"`
		Foreach    *foreachHeader `parser:"| 'foreach' @@"`
		If         *ifHeader      `parser:"| 'if' @@"`
		Defset     *defsetHeader  `parser:"| 'defset' @@"`
		Deftype    *deftypeHeader `parser:"| 'deftype' @@"`
		Assert     *assertHeader  `parser:"| 'assert' @@"`
		Dump       *dumpHeader    `parser:"| 'dump' @@"`
	}

	recordHeader struct {
		Name    lexer.Token  `parser:"@Name"`
		Params  []paramTerm  `parser:"( '<' @@ ( ',' @@ )* '>' )?"`
		Parents []parentTerm `parser:"( ':' @@ ( ',' @@ )* )?"`
	}
	letHeader struct {
		Items []letTerm `parser:"@@ ( ',' @@ )* 'in'"`
	}
	foreachHeader struct {
		Var    lexer.Token `parser:"@Name '='"`
		Braced bool        `parser:"( @'{'"`
		Over   []rangeTerm `parser:"  @@ ( ',' @@ )* '}' | @@ ) 'in'"`
	}
	ifHeader struct {
		Cond Expr `parser:"@@ 'then'"`
	}
	defsetHeader struct {
		Type typeTerm    `parser:"@@"`
		Name lexer.Token `parser:"@Name '='"`
	}
	defvarHeader struct {
		Name  lexer.Token `parser:"@Name"`
		Value Expr        `parser:"'=' @@ ';'"`
	}
	deftypeHeader struct {
		Name lexer.Token `parser:"@Name"`
		Type typeTerm    `parser:"'=' @@ ';'"`
	}
	assertHeader struct {
		Cond    Expr `parser:"@@"`
		Message Expr `parser:"',' @@ ';'"`
	}
	dumpHeader struct {
		Message Expr `parser:"@@ ';'"`
	}
)

// The terminals besides Expr. participle hands only interface types to a function.
type (
	typeTerm   any // a *Type
	paramTerm  any // a Param, which is written like a field of a body
	letTerm    any // a *LetItem, as in a body
	parentTerm any // a *ClassRef
	rangeTerm  any // a Range
)

// A grammar serves one parser at a time, which reads its terminals.
type grammar struct {
	headers *participle.Parser[header]
	parser  *parser
	buffer  tokenBuffer
}

func newGrammar() *grammar {
	g := new(grammar)
	g.headers = participle.MustBuild[header](
		participle.Lexer(symbols{}),
		participle.UseLookahead(0), // what a terminal has read cannot be read again
		terminal(g, (*parser).value),
		terminal(g, func(p *parser) typeTerm { return p.typ() }),
		terminal(g, func(p *parser) paramTerm { return p.declaration() }),
		terminal(g, func(p *parser) letTerm { return p.letItem(tLess) }),
		terminal(g, func(p *parser) parentTerm { return p.parent() }),
		terminal(g, func(p *parser) rangeTerm { return p.rangePiece() }),
	)
	return g
}

// terminal has the streaming parser read each T, from where participle stands.
func terminal[T any](g *grammar, read func(*parser) T) participle.Option {
	return participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (T, error) {
		p := g.parser
		p.advanceTo(tokens.Peek())
		term := read(p)
		for !tokens.Peek().EOF() && tokens.Peek().Pos.Offset < p.count {
			tokens.Next()
		}
		return term, nil
	})
}

package tdparse

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// readHeader reads a header by the grammar, from the keyword at which the parser stands.
func readHeader[H any](p *parser) *H {
	keyword := p.tok
	p.next()
	if p.grammar == nil {
		p.grammar = p.unit.cache.takeGrammar(p)
	}
	tokens := p.grammar.buffer.fill(p.lookAhead())
	production, _ := participle.ParserForProduction[H](p.grammar.headers)
	h, err := production.ParseFromLexer(tokens, participle.AllowTrailing(true))
	if wrong, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		p.advanceTo(&wrong.Unexpected)
		p.failHeader(keyword, wrong)
	} else if err != nil {
		p.fail(diag.New(diag.Limit, p.span(), "a declaration has more than %d parts", participle.MaxIterations))
	}
	p.advanceTo(tokens.Peek())
	return h
}

// advanceTo brings the parser up to a token that participle has reached.
func (p *parser) advanceTo(t *lexer.Token) {
	for p.count < t.Pos.Offset {
		if p.tok == tSemicolon {
			p.finish()
		} else {
			p.next()
		}
	}
}

// failHeader says what the grammar needs in place of the current token.
func (p *parser) failHeader(keyword token, wrong *participle.UnexpectedTokenError) {
	// The error tells the rest of the production only in its message.
	rest := strings.TrimPrefix(wrong.Message(), fmt.Sprintf("unexpected token %q (expected ", wrong.Unexpected))
	literal, _ := strconv.QuotedPrefix(rest)
	switch what := strings.ReplaceAll(literal, `"`, "'"); {
	case what == "'>'":
		p.closeBracket(tGreater, p.unclosed("<", ">"), "',' or '>'")
	case what == "'}'":
		p.closeBracket(tRBrace, p.unclosed("{", "}"), "',' or '}'")
	case what == "'in'" && keyword == tLet:
		p.expected("',' or 'in'")
	case what == "','":
		p.expected("',' and a message")
	case what != "":
		p.expected(what)
	case p.prevTok == tClass || p.prevTok == tMulticlass:
		p.expected("the name of the " + p.prevSpan().Text())
	case p.prevTok == keyword:
		p.expected("a name")
	}
	p.expected("a name after the type")
}

// terms returns what the terminals of a repetition have read.
func terms[T, Term any](read []Term, into *listStack[T]) []T {
	mark := into.mark()
	for _, term := range read {
		into.push(any(term).(T))
	}
	return into.take(mark)
}

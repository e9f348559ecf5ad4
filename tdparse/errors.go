package tdparse

import (
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

const directiveHelp = "the only directives are #define, #ifdef, #ifndef, #else and #endif, each first on its line"

// A bailout is the panic that abandons a construct whose error was reported.
type bailout struct{}

// attempt runs read and reports whether it came through without bailing out.
func (p *parser) attempt(read func(*parser)) (ok bool) {
	depth := p.depth
	defer func() {
		if ok {
			return
		}
		if r := recover(); r != (bailout{}) {
			panic(r)
		}
		p.depth = depth
	}()
	read(p)
	return true
}

func (p *parser) report(d *diag.Diagnostic) {
	p.faulty = true
	if p.sawEnd && p.tok == tEOF {
		return
	}
	if len(p.tree.diags) == MaxSyntaxErrors {
		d = tooManyErrors(d.Span)
	}
	p.tree.diags = append(p.tree.diags, d)
	if d.Code == diag.Limit {
		p.suspended, p.tok, p.start, p.end = nil, tEOF, len(p.text), len(p.text)
	}
	p.sawEnd = p.sawEnd || p.tok == tEOF || p.tok == tInvalid && p.end == len(p.text)
}

func (p *parser) fail(d *diag.Diagnostic) {
	p.report(d)
	panic(bailout{})
}

func (p *parser) tooDeep() {
	p.fail(diag.New(diag.Limit, p.span(), "the text is nested more than %d deep", MaxNesting))
}

// expected fails because the current token is not what the grammar needs.
func (p *parser) expected(what string) { p.fail(p.mismatch(what)) }

func (p *parser) mismatch(what string) *diag.Diagnostic {
	switch {
	case p.tok == tInvalid:
		return diag.New(diag.Syntax, firstLine(p.span()), "%s", p.problem)
	case p.tok == tEOF || p.tok.startsStatement() && p.atLineStart():
		// What is missing belongs at the end of the earlier line, not before the next statement.
		last := p.prevSpan()
		return diag.New(diag.Syntax, last, "expected %s after %s", what, describe(p.prevTok, last))
	}
	d := diag.New(diag.Syntax, firstLine(p.span()), "expected %s, found %s", what, describe(p.tok, p.span()))
	if p.prevTok == tPaste && p.prevFile == p.file && p.prevEnd == p.start {
		d.Help = directiveHelp
	}
	return d
}

// openBracket passes the bracket that starts a list, which counts as a level of nesting, and returns its place.
func (p *parser) openBracket() source.Span {
	p.descend()
	p.next()
	return p.prevSpan()
}

// closeBracket passes the bracket that ends a list, which open started.
func (p *parser) closeBracket(tok token, open source.Span, what string) {
	if p.tok != tok {
		d := p.mismatch(what)
		if p.tok != tInvalid && open.Position().Line != d.Span.Position().Line {
			d.Notef(open, "this '%s' is still open", open.Text())
		}
		p.fail(d)
	}
	p.next()
	p.depth--
}

func (p *parser) atLineStart() bool {
	return p.prevFile != p.file || p.prevEnd == 0 || p.prevEnd <= p.start && strings.ContainsAny(p.text[p.prevEnd:p.start], "\r\n")
}

func firstLine(span source.Span) source.Span {
	span.End = span.Start + uint32(lineEnd(span.Text(), 0))
	return span
}

func describe(tok token, span source.Span) string {
	const longest = 60
	switch text := span.Text(); {
	case tok == tString:
		return "a string"
	case tok == tCode:
		return "a code block"
	case tok.isKeyword():
		return "the keyword '" + text + "'"
	case len(text) > longest:
		return "'" + text[:longest] + "...'"
	default:
		return "'" + text + "'"
	}
}

package tdparse

import (
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// statements reads up to the `}` of the enclosing block or the end of the file.
func (p *parser) statements() []Stmt {
	var list []Stmt
	for {
		// Only the rules of the top level can be checked on another file by itself.
		if p.tok == tEOF || p.within != (scope{}) || len(p.suspended) > 0 {
			p.splice()
		}
		switch {
		case p.tok == tEOF || p.tok == tRBrace && p.blocks > 0:
			return list
		case p.tok == tRBrace && len(p.tree.diags) > 0:
			p.markUnopened(list, p.span())
			p.skip() // its `{` was probably lost to an earlier error
		case p.tok == tInvalid && p.spelling() == byteOrderMark:
			p.report(p.mismatch(""))
			p.skip()
			p.prevTok = tSemicolon
		default:
			first, errors := p.tok, len(p.tree.diags)
			stmt := p.statement()
			if len(p.tree.diags) > errors {
				p.markNeighbours(list, stmt, first)
				p.lastFaulty = stmt
			}
			list = append(list, stmt)
		}
	}
}

func (p *parser) statement() Stmt {
	first, keyword, within, outerFaulty := p.span(), p.tok, p.within, p.faulty
	p.faulty = false
	var stmt Stmt
	ok := p.attempt(func(p *parser) { stmt = p.dispatch() })
	if !ok || stmt == nil {
		if p.span() == first {
			p.skip()
		}
		if keyword != tSemicolon && p.prevTok != tRBrace || !p.tok.startsStatement() {
			p.skipStatement(keyword)
		}
		p.within = within
		p.skipBody(keyword)
		stmt = &Bad{Span: p.since(first)}
	} else if p.faulty {
		p.markUnreliable(stmt)
	}
	p.faulty = outerFaulty
	return stmt
}

// dispatch reads a statement. It returns nil for one that had errors in it.
func (p *parser) dispatch() Stmt {
	switch p.tok {
	case tDef:
		return p.def()
	case tDefm:
		return p.defm()
	case tLet:
		return p.let()
	case tClass:
		p.checkPlace(p.within.multiclass, p.within.loop)
		return p.class()
	case tMulticlass:
		p.checkPlace(p.within.multiclass, p.within.loop)
		return p.multiclass()
	case tDefset:
		p.checkPlace(p.within.multiclass, false)
		return p.defset()
	case tDeftype:
		return p.deftype()
	case tForeach:
		return p.foreach()
	case tIf:
		return p.ifStatement()
	case tDefvar:
		return p.defvar()
	case tAssert:
		return p.assert()
	case tDump:
		return p.dump()
	case tInclude:
		return p.include()
	case tInvalid:
		p.expected("a statement")
	}
	d := diag.New(diag.Syntax, firstLine(p.span()), "expected a statement such as 'def', 'class' or 'let', found %s", describe(p.tok, p.span()))
	if p.tok == tPaste {
		d.Help = directiveHelp
	}
	p.fail(d)
	return nil
}

func (p *parser) checkPlace(inMulticlass, inLoop bool) {
	p.faulty = inMulticlass || inLoop
	switch {
	case len(p.misplaced) >= MaxSyntaxErrors:
	case inMulticlass:
		p.misplaced = append(p.misplaced, diag.New(diag.Syntax, p.span(), "a %s cannot stand inside a multiclass", p.spelling()))
	case inLoop:
		p.misplaced = append(p.misplaced, diag.New(diag.Syntax, p.span(), "a %s cannot stand inside a foreach or an if", p.spelling()))
	}
}

func (p *parser) include() Stmt {
	first := p.span()
	index, followed := p.inclusion()
	p.step()
	if p.tok != tString {
		p.expected("the name of a file, in double quotes")
	}
	path := unquote(p.spelling())
	p.step()
	if !followed { // the load had passed a limit
		p.spliced = true
		return &Bad{Span: p.since(first)}
	}
	inc := &Include{Span: p.since(first), Path: path, Index: index}
	p.tree.includes = append(p.tree.includes, inc)
	return inc
}

// block reads `{ statements }`.
func (p *parser) block() []Stmt {
	open, errors, misplaced := p.span(), len(p.tree.diags), len(p.misplaced)
	if p.tok != tLBrace {
		p.expected("'{'")
	}
	p.descend()
	p.step()
	p.blocks++
	list := p.statements()
	p.blocks--
	p.depth--
	if p.tok == tRBrace {
		p.step()
		return list
	}
	p.faulty = true
	if len(p.tree.diags) == errors {
		d := diag.New(diag.Syntax, open, "this '{' is never closed")
		if len(p.misplaced) > misplaced {
			d.Notef(p.misplaced[misplaced].Span, "it must close before this")
		}
		p.report(d)
	}
	p.misplaced = p.misplaced[:misplaced]
	return list
}

// body reads a block or a single statement.
func (p *parser) body(within scope) []Stmt {
	outer := p.within
	p.within = within
	var list []Stmt
	switch {
	case p.tok == tLBrace:
		list = p.block()
	case p.tok == tEOF || p.tok == tRBrace:
		p.expected("a statement or '{'")
	default:
		p.descend()
		list = []Stmt{p.statement()}
		p.depth--
	}
	p.within = outer
	return list
}

func (p *parser) let() Stmt {
	first := p.span()
	items := terms(readHeader[letHeader](p).Items, &p.lets)
	body := p.body(p.within)
	return &Let{Span: p.since(first), Items: items, Body: body}
}

func (p *parser) foreach() Stmt {
	first := p.span()
	h := readHeader[foreachHeader](p)
	loop := &Foreach{Var: p.name(h.Var), Over: terms(h.Over, &p.ranges), Braced: h.Braced}
	loop.Body = p.body(scope{multiclass: p.within.multiclass, loop: true})
	loop.Span = p.since(first)
	return loop
}

func (p *parser) ifStatement() Stmt {
	first, within := p.span(), scope{multiclass: p.within.multiclass, loop: true}
	stmt := &If{Cond: readHeader[ifHeader](p).Cond}
	stmt.Then = p.body(within)
	if p.tok == tEOF {
		p.splice()
	}
	if p.accept(tElse) {
		stmt.Else = p.body(within)
	}
	stmt.Span = p.since(first)
	return stmt
}

func (p *parser) multiclass() Stmt {
	first, outer := p.span(), p.within
	m := new(Multiclass)
	m.Name, m.Params, m.Parents = p.recordHeader()
	p.within.multiclass = true
	switch {
	case p.tok == tLBrace:
		open, errors := p.span(), len(p.tree.diags)
		m.Body = p.block()
		if len(m.Body) == 0 && len(p.tree.diags) == errors {
			p.report(diag.New(diag.Syntax, p.since(open), "the body of a multiclass cannot be empty"))
		}
		p.rejectSemicolon()
	case m.Parents == nil:
		p.expected("':' or '{'")
	default:
		p.finish()
	}
	for _, stmt := range m.Body {
		if alias, ok := stmt.(*Deftype); ok {
			p.report(diag.New(diag.Syntax, alias.Name.Span, "a deftype cannot stand directly inside a multiclass"))
		}
	}
	p.within, m.Span = outer, p.since(first)
	return m
}

func (p *parser) rejectSemicolon() {
	if p.tok != tSemicolon {
		return
	}
	d := diag.New(diag.Syntax, p.span(), "a body in braces takes no ';' after it")
	d.Help = "remove the ';'"
	faulty := p.faulty
	p.report(d)
	p.faulty = faulty
	p.step()
}

func (p *parser) defset() Stmt {
	first := p.span()
	h := readHeader[defsetHeader](p)
	set := &Defset{Type: h.Type.(*Type), Name: p.name(h.Name)}
	set.Body = p.block()
	set.Span = p.since(first)
	return set
}

func (p *parser) deftype() *Deftype {
	first := p.span()
	h := readHeader[deftypeHeader](p)
	return &Deftype{Span: p.since(first), Name: p.name(h.Name), Type: h.Type.(*Type)}
}

func (p *parser) defvar() *Defvar {
	first := p.span()
	h := readHeader[defvarHeader](p)
	return &Defvar{Span: p.since(first), Name: p.name(h.Name), Value: h.Value}
}

func (p *parser) assert() *Assert {
	first := p.span()
	h := readHeader[assertHeader](p)
	return &Assert{Span: p.since(first), Cond: h.Cond, Message: h.Message}
}

func (p *parser) dump() *Dump {
	first := p.span()
	h := readHeader[dumpHeader](p)
	return &Dump{Span: p.since(first), Message: h.Message}
}

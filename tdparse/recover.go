package tdparse

// After an error the parser skips to where it can be sure of its place again. A body or block that it
// meets on the way is still parsed, for its own errors.

// atStatement reports whether the current token starts a statement, and is not a keyword misused as a name.
func (p *parser) atStatement() bool {
	if !p.tok.startsStatement() {
		return false
	}
	switch p.prevTok {
	case tSemicolon, tLBrace, tRBrace, tIn, tThen, tElse:
		return true
	}
	return p.atLineStart()
}

// startsItem reports whether the token n ahead starts an item of a record's body.
func (p *parser) startsItem(n int) bool {
	switch tok := p.peek(n); {
	case tok == tIdent:
		return p.peek(n+1) == tIdent
	case tok == tLet:
		return !p.isLetStatement(n)
	default:
		return tok.startsField() || tok.startsStatement() && !tok.startsOnlyStatement()
	}
}

// isLetStatement reports whether the `let` that is n ahead reaches an `in` before it ends.
func (p *parser) isLetStatement(n int) bool {
	ahead := p.scanner
	for range n + 1 {
		ahead.scan()
	}
	for ahead.tok != tIn && ahead.tok != tSemicolon && ahead.tok != tEOF && !ahead.tok.startsStatement() {
		ahead.scan()
	}
	return ahead.tok != tSemicolon
}

// skip passes a token of broken text. An include that it meets may be a sound statement.
func (p *parser) skip() {
	p.step()
	if p.tok == tEOF {
		p.splice()
	}
}

// closesBlock reports whether the current `}` ends a body or block, and not a value.
func (p *parser) closesBlock() bool {
	switch next := p.peek(1); next {
	case tEOF, tRBrace, tElse:
		return true
	default:
		return next.startsStatement() || p.atLineStart() && next != tSemicolon
	}
}

// skipStatement passes the rest of a broken statement that began with keyword.
func (p *parser) skipStatement(keyword token) {
	for braces := 0; p.tok != tEOF; p.skip() {
		switch {
		case p.atStatement() && (p.tok != tLet || p.isLetStatement(0)):
			return
		case p.tok == tLBrace && keyword != tDef && keyword != tClass && p.peek(1).startsStatement() && (p.peek(1) != tLet || p.isLetStatement(1)):
			p.attempt(func(p *parser) { p.block() })
			if p.tok != tElse {
				return
			}
		case p.tok == tLBrace && p.startsItem(1):
			p.attempt(func(p *parser) { p.recordBody() })
			return
		case p.tok == tLBrace:
			braces++
		case p.tok == tRBrace && braces > 0:
			braces--
		case p.tok == tRBrace && p.blocks > 0 && p.closesBlock():
			return
		case p.tok == tSemicolon && p.startsItem(1) && (keyword == tDef || keyword == tClass):
			braces = 1 // the body lacks its `{`
		}
	}
}

// skipBody passes the statement that a broken let, foreach or if stands over, if it has no braces.
func (p *parser) skipBody(keyword token) {
	isHeader := keyword == tLet || keyword == tForeach || keyword == tIf || p.prevTok == tIn || p.prevTok == tThen || p.prevTok == tElse
	if isHeader && p.prevTok != tSemicolon && p.prevTok != tRBrace && p.tok.startsStatement() && p.depth < MaxNesting {
		p.depth++
		p.statement()
		p.depth--
	}
}

// skipItem passes the rest of a broken item of a record's body.
func (p *parser) skipItem() {
	for braces := 0; p.tok != tEOF && !p.atStatement(); p.skip() {
		switch {
		case p.tok == tSemicolon:
			p.next()
			if p.tok != tLess && p.tok != tGreater && p.tok != tEqual { // else the ';' was stray, and the member goes on
				return
			}
		case p.tok.startsField() && p.atLineStart():
			return
		case p.tok == tLBrace:
			braces++
		case p.tok == tRBrace && braces > 0:
			braces--
		case p.tok == tRBrace && p.closesBlock():
			return
		}
	}
}

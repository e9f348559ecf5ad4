package tdparse

import (
	"cmp"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A parser reads one unit, a token at a time. On an error it panics with a bailout, which attempt
// catches at the enclosing statement or item.
type parser struct {
	cursor
	tree *Tree
	nodes

	grammar *grammar // nil until the first header
	ahead   lookahead

	depth  int // of nesting
	blocks int // open `{` blocks of statements
	within scope

	lastFaulty       Stmt // the last statement with an error in it
	beforeStrayBrace int  // the number of top-level statements before the last stray `}`

	misplaced []*diag.Diagnostic // kept apart, because a missing `}` would explain them
	sawEnd    bool               // an error has accounted for the end of the file
}

// A cursor is all that moving to the next token changes.
type cursor struct {
	input
	suspended []input // the files that wait for a spliced include to end
	count     int     // of the tokens passed
	prevTok   token
	prevFile  *source.File
	prevStart int
	prevEnd   int
	faulty    bool // the current statement has an error outside its inner statements, or lacks an included file
	spliced   bool // an include has been read in place
}

// An input is a place in a unit.
type input struct {
	scanner
	unit *Unit
	file *source.File
}

// A scope is the constructs around a statement that restrict what it may be.
type scope struct{ multiclass, loop bool }

func newInput(u *Unit) input {
	return input{scanner: scanner{text: u.File.Text, skipped: u.skipped}, unit: u, file: u.File}
}

func parse(u *Unit) *Tree {
	p := &parser{cursor: cursor{input: newInput(u), prevFile: u.File, prevTok: tSemicolon}, tree: &Tree{unreliable: map[Stmt]bool{}}}
	p.scan()
	p.tree.Stmts = p.statements()
	p.tree.diags = append(p.tree.diags, p.misplaced...)
	p.tree.Broken = len(p.tree.diags)+len(p.tree.unreliable) > 0
	p.tree.spliced = p.spliced
	if p.grammar != nil {
		p.grammar.parser = nil
		u.cache.grammars.Put(p.grammar)
	}
	return p.tree
}

// next moves to the next token, through any include.
func (p *parser) next() {
	p.step()
	if p.tok == tInclude || p.tok == tEOF {
		p.splice()
	}
}

// step moves to the next token of the current file. It is for places where a statement may follow.
func (p *parser) step() {
	p.count++
	p.prevTok, p.prevStart, p.prevEnd = p.tok, p.start, p.end
	if p.prevFile != p.file {
		p.prevFile = p.file
	}
	p.scan()
}

// splice enters includes and leaves finished files until it stands on a token of neither kind.
func (p *parser) splice() {
	for {
		switch {
		case p.tok == tEOF && len(p.suspended) > 0:
			last := len(p.suspended) - 1
			p.input, p.suspended = p.suspended[last], p.suspended[:last]
		case p.tok == tInclude:
			p.spliced = true
			index, ok := p.inclusion()
			if !ok {
				return
			}
			p.scan()
			if inner := p.unit.includes[index].unit; inner != nil {
				p.suspended = append(p.suspended, p.input)
				p.input = newInput(inner)
			} else {
				p.faulty = true
			}
		default:
			return
		}
		p.scan()
	}
}

// inclusion returns the index of the current `include` in its unit, if the preprocessor followed it.
func (p *parser) inclusion() (int, bool) {
	return slices.BinarySearchFunc(p.unit.includes, p.start, func(inc inclusion, start int) int {
		return cmp.Compare(inc.start, start)
	})
}

// peek returns the token that is n after the current one in its file.
func (p *parser) peek(n int) token {
	ahead := p.scanner
	for range n {
		ahead.scan()
	}
	return ahead.tok
}

func (p *parser) accept(tok token) bool {
	if p.tok != tok {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(tok token, what string) {
	if p.tok != tok {
		p.expected(what)
	}
	p.next()
}

// finish passes the `;` that ends a statement.
func (p *parser) finish() {
	if p.tok != tSemicolon {
		p.expected("';'")
	}
	p.step()
}

func (p *parser) span() source.Span {
	return source.Span{File: p.file, Start: uint32(p.start), End: uint32(p.end)}
}

func (p *parser) prevSpan() source.Span {
	return source.Span{File: p.prevFile, Start: uint32(p.prevStart), End: uint32(p.prevEnd)}
}

// since returns the span from first to the last token read.
func (p *parser) since(first source.Span) source.Span { return first.To(p.prevSpan()) }

func (p *parser) ident(what string) Ident {
	span := p.span()
	p.expect(tIdent, what)
	return Ident{span}
}

// descend counts a level of nesting. The caller restores depth.
func (p *parser) descend() {
	p.depth++
	if p.depth > MaxNesting {
		p.tooDeep()
	}
}

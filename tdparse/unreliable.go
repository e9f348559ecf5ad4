package tdparse

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A syntax error can change the meaning of statements that are well formed: a brace too few or too
// many puts them in the wrong block. They stay in the tree, for editors, and are marked as unreliable.

// Unreliable reports whether a syntax error in or near a statement leaves its meaning in doubt.
func (t *Tree) Unreliable(stmt Stmt) bool { return t.unreliable[stmt] }

func (p *parser) markUnreliable(stmts ...Stmt) {
	for _, stmt := range stmts {
		p.tree.unreliable[stmt] = true
	}
}

// markNeighbours marks what is in doubt once stmt, which began with first, follows list.
func (p *parser) markNeighbours(list []Stmt, stmt Stmt, first token) {
	if len(list) == 0 {
		return
	}
	last := list[len(list)-1]
	_, isBad := stmt.(*Bad)
	switch {
	case !isBad || first == tSemicolon:
	case first == tRBrace:
		p.markUnopened(list, stmt.Where())
	case first == tLet && p.prevTok == tSemicolon, first != tIdent && !first.startsStatement(), onOneLine(last.Where(), stmt.Where()):
		p.markUnreliable(last) // which probably ended too early
	}
}

func onOneLine(a, b source.Span) bool {
	return a.File == b.File && a.EndPosition().Line == b.Position().Line
}

// markUnopened marks the statements that a stray `}` may have been meant to enclose. Indentation
// tells where they start, or else an earlier error, or else it is the first that can take a block.
func (p *parser) markUnopened(list []Stmt, brace source.Span) {
	list, p.beforeStrayBrace = list[min(p.beforeStrayBrace, len(list)):], len(list)
	from := len(list)
	for from > 0 && list[from-1].Where().Position().Column > brace.Position().Column {
		from--
	}
	if from < len(list) {
		p.markUnreliable(list[max(from-1, 0):]...)
		return
	}
	from = slices.Index(list, p.lastFaulty)
	if from < 0 {
		from = slices.IndexFunc(list, mayTakeBlock)
	}
	if from >= 0 {
		p.markUnreliable(list[from:]...)
	}
}

// mayTakeBlock reports whether a statement has a block, or a body on a line of its own.
func mayTakeBlock(stmt Stmt) bool {
	switch stmt.(type) {
	case *Let, *Foreach, *If, *Multiclass, *Defset:
		return stmt.Where().Position().Line != stmt.Where().EndPosition().Line
	}
	return false
}

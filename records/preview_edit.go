package records

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An edit replaces some neighbouring statements of one file.
type edit struct {
	visit      int32
	tree       *tdparse.Tree
	units      []*tdparse.Unit // of each visit
	from, to   int             // the registry's statements that are gone
	added      []tdparse.Stmt
	successors map[tdparse.Stmt]tdparse.Stmt // of the file's other statements
	moves      Moves
}

// doubts reports whether the edit has made a statement unreliable without touching it.
func (c *edit) doubts(s statement) bool {
	return s.visit == c.visit && c.tree.Broken && c.tree.Unreliable(c.successors[s.node])
}

// findEdit returns nil unless the trees of program and of the last run differ in one, and in none of its includes.
func (e *Expander) findEdit(program *tdparse.Program) *edit {
	c := &edit{visit: -1, successors: map[tdparse.Stmt]tdparse.Stmt{}}
	for i, v := range e.visits {
		unit := program.Root
		if i > 0 {
			unit = c.units[v.parent].Included(v.include)
		}
		if unit == nil || v.tree == nil || unit.Tree() != v.tree && c.visit >= 0 {
			return nil
		}
		if unit.Tree() != v.tree {
			c.visit, c.tree = int32(i), unit.Tree()
		}
		c.units = append(c.units, unit)
	}
	if c.visit < 0 || len(e.visits[c.visit].tree.Stmts) == 0 {
		return nil
	}
	before, after := e.visits[c.visit].tree.Stmts, c.tree.Stmts
	c.moves = newMoves(before[0].Where().File, c.units[c.visit].File)
	same := func(old, now tdparse.Stmt) bool {
		from, to := old.Where(), now.Where()
		if from.File != c.moves.from || to.File != c.moves.to || from.Text() != to.Text() {
			return false
		}
		c.successors[old], c.moves.pieces = now, append(c.moves.pieces, piece{from.Start, from.End, to.Start})
		return true
	}
	head := 0
	for ; head < min(len(before), len(after)) && same(before[head], after[head]); head++ {
	}
	removed, added := before[head:], after[head:]
	for len(removed) > 0 && len(added) > 0 && same(removed[len(removed)-1], added[len(added)-1]) {
		removed, added = removed[:len(removed)-1], added[:len(added)-1]
	}
	if slices.ContainsFunc(added, hasInclude) || slices.ContainsFunc(removed, hasInclude) {
		return nil
	}
	c.added, c.from = added, e.evaluator.findStatement(c.visit, head)
	c.to = c.from + len(removed)
	if c.from < 0 {
		return nil
	}
	return c
}

// findStatement returns the index of a file's nth statement, or of what follows its last. It returns -1 for a
// file that is included within another statement.
func (g *registry) findStatement(visit int32, n int) int {
	entered := false
	for i, s := range g.statements {
		if s.visit == visit {
			entered, n = true, n-1
		}
		if entered && (n < 0 || s.visit < visit || s.node == nil) {
			return i
		}
	}
	return -1
}

func hasInclude(stmt tdparse.Stmt) (found bool) {
	tdparse.Inspect(stmt, func(node tdparse.Node) bool {
		_, isInclude := node.(*tdparse.Include)
		found = found || isInclude
		return !found
	})
	return found
}

// Moves tells where the text of an edited file has gone.
type Moves struct {
	from, to *source.File
	pieces   []piece
}

// A piece is text that both versions have.
type piece struct{ start, end, newStart uint32 }

func newMoves(from, to *source.File) Moves {
	a, b := from.Text, to.Text
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return Moves{from, to, []piece{{0, uint32(head), 0}, {uint32(len(a) - tail), uint32(len(a)), uint32(len(b) - tail)}}}
}

// Span returns a span of the old text as it is in the new, or no place if an end of it was edited away.
// Other spans stay as they are.
func (m *Moves) Span(s source.Span) source.Span {
	if s.File != m.from {
		return s
	}
	start, hasStart := m.offset(s.Start, s.Start+1)
	end, hasEnd := m.offset(s.End, s.End)
	if !hasStart || !hasEnd || end < start {
		return source.Span{}
	}
	return source.Span{File: m.to, Start: start, End: end}
}

// offset moves an offset by the piece that has the byte before next. Statements come last, and count first.
func (m *Moves) offset(at, next uint32) (uint32, bool) {
	for _, p := range slices.Backward(m.pieces) {
		if p.start < next && next <= p.end {
			return at - p.start + p.newStart, true
		}
	}
	return 0, false
}

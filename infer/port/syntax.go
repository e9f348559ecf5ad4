package port

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/resolve"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// syntax is what the backend's own files say. It also has the statements that an error kept from being expanded.
type syntax struct {
	uses     map[string][]use
	declared map[string]bool
	modes    []*tdparse.ClassRef // of HwMode, with arguments
}

// A use is a name or a bang operator within an outermost statement.
type use struct {
	source.Span
	stmt tdparse.Stmt
}

func readSyntax(program *tdparse.Program, isHeader func(source.Span) bool) *syntax {
	s := &syntax{uses: map[string][]use{}, declared: map[string]bool{}}
	seen := map[*source.File]bool{}
	for unit := range program.Root.Units() {
		if seen[unit.File] || isHeader(source.Span{File: unit.File}) {
			continue
		}
		seen[unit.File] = true
		for _, stmt := range unit.Tree().Stmts {
			s.read(stmt)
		}
	}
	return s
}

func (s *syntax) read(stmt tdparse.Stmt) {
	add := func(at source.Span) { s.uses[at.Text()] = append(s.uses[at.Text()], use{at, stmt}) }
	resolve.NamesIn([]tdparse.Stmt{stmt}, func(name resolve.Name) {
		if name.Role == resolve.Declaration {
			s.declared[name.Text()] = true
		} else {
			add(name.Span)
		}
	})
	tdparse.Inspect(stmt, func(node tdparse.Node) bool {
		switch node := node.(type) {
		case *tdparse.Bang:
			add(between(node.Span, node.Start, node.Start+1+uint32(len(node.Name))))
		case *tdparse.ClassRef:
			if node.Name.Text() == "HwMode" && len(node.Args) > 0 {
				s.modes = append(s.modes, node)
			}
		}
		return true
	})
}

// usesBehind returns all uses of a name. Where the backend has something of its own by that name, it returns
// only those that an error points at.
func (s *syntax) usesBehind(d *diag.Diagnostic, name string) []use {
	return lists.Filter(s.uses[name], func(u use) bool {
		return !s.declared[name] || u.Span == d.Span || slices.ContainsFunc(d.Notes, func(n diag.Note) bool { return n.Span == u.Span })
	})
}

// innermost returns the smallest node of some kind around a use.
func innermost[N tdparse.Node](u use) (found N, ok bool) {
	tdparse.Inspect(u.stmt, func(node tdparse.Node) bool {
		if node == nil || !node.Where().Contains(u.Span) {
			return false
		}
		if n, is := node.(N); is {
			found, ok = n, true
		}
		return true
	})
	return found, ok
}

func spansOf[N tdparse.Node](nodes []N) []source.Span { return lists.Map(nodes, N.Where) }

func between(in source.Span, start, end uint32) source.Span {
	return source.Span{File: in.File, Start: start, End: end}
}

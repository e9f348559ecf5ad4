package records

import (
	"context"

	"github.com/tdinfer/tdinfer/tdparse"
)

// Extend is like [ExpandAs]. But if one of some bases came from there, and program starts by including its root, as a root for
// GlobalISel does, only the rest is read. Then that base must not be used until [Set.Retract], and the new Set not after it.
func Extend(ctx context.Context, program *tdparse.Program, dialectOf func(*Set) Dialect, bases ...*Set) (*Set, error) {
	for _, base := range bases {
		if files := base.walkPast(program); files != nil {
			return base.extend(ctx, program, dialectOf, files)
		}
	}
	return ExpandAs(ctx, program, dialectOf)
}

func (s *Set) extend(ctx context.Context, program *tdparse.Program, dialectOf func(*Set) Dialect, files *fileWalk) (*Set, error) {
	e := &Expander{DialectOf: dialectOf, corrected: s.expander.corrected, evaluator: s.expander.evaluator}
	s.extendedAt, s.registry.resumable = new(s.registry.mark()), true
	set, err := e.readFrom(ctx, program, files, []cursor{{statement: 1}})
	if err == nil && e.guessedWrong(set) {
		return ExpandAs(ctx, program, dialectOf)
	}
	return set, err
}

// Retract undoes [Extend], if that has changed s.
func (s *Set) Retract() {
	if s.extendedAt != nil {
		s.registry.rollBack(*s.extendedAt)
		s.extendedAt, s.registry.resumable, *s.rereader = nil, false, rereader{}
	}
}

// walkPast returns the walk of a program as it is after its first statement, or nil unless that gives just the records of s.
func (s *Set) walkPast(program *tdparse.Program) *fileWalk {
	root := program.Root.Tree()
	if s.expander == nil || s.extendedAt != nil || len(s.diagnostics)+len(program.Diagnostics()) > 0 || len(root.Stmts) == 0 {
		return nil
	}
	first, isInclude := root.Stmts[0].(*tdparse.Include)
	if !isInclude {
		return nil
	}
	w := &fileWalk{visits: []visit{{tree: root}}, units: []*tdparse.Unit{program.Root}}
	for i, v := range s.visits {
		v.parent++
		if i == 0 {
			v.parent, v.include = 0, first
		}
		unit := w.units[v.parent].Included(v.include)
		if treeOf(unit) != v.tree {
			return nil
		}
		w.visits, w.units = append(w.visits, v), append(w.units, unit)
	}
	return w
}

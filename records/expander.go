package records

import (
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Expand returns the records of a program, by the rules of the newest release. After errors the set is partial.
func Expand(program *tdparse.Program) *Set {
	set, _ := ExpandAs(context.Background(), program, nil)
	return set
}

// ExpandAs is like Expand, but follows the dialect that dialectOf tells from the records, and stops with ctx.
func ExpandAs(ctx context.Context, program *tdparse.Program, dialectOf func(*Set) Dialect) (*Set, error) {
	e := newExpander(false)
	e.DialectOf = dialectOf
	set, err := e.Expand(ctx, program)
	if err == nil && !e.dryRunDefined {
		set.expander = e
	}
	return set, err
}

// An Expander expands a program again after edits, resuming from before the first file that changed.
// The root may change too, or be another file: the includes that both roots start with are kept.
type Expander struct {
	// DialectOf tells the dialect from the records, or from the first part of them. Nil means the newest.
	DialectOf func(*Set) Dialect

	corrected *Dialect // of the last run that guessed wrong
	evaluator *evaluator
	visits    []visit
	leading   []checkpoint // see fileWalk
	finished  bool         // the last run read every statement
	// dryRunDefined says that the last run ended with more than its statements left.
	dryRunDefined bool

	keeps  bool    // see Keep
	backup *backup // of the kept run, or nil while that is the last
}

// NewExpander returns an Expander that has seen no program.
func NewExpander() *Expander { return newExpander(true) }

func newExpander(resumable bool) *Expander {
	return &Expander{evaluator: &evaluator{registry: newRegistry(resumable)}}
}

// A visit is one inclusion of a file. Visits are kept in the order of reading.
type visit struct {
	parent  int              // the visit whose text includes it
	include *tdparse.Include // nil for the root
	tree    *tdparse.Tree    // nil if the file was not found
	before  checkpoint
}

// A checkpoint is the start of a statement that no let, loop or defset encloses.
type checkpoint struct {
	mark   mark
	visits int
	path   []cursor // from the root down to the statement
}

type cursor struct{ visit, statement int }

// A walk reads the files of one run.
type fileWalk struct {
	visits  []visit
	units   []*tdparse.Unit // of each visit
	current int             // the visit being read
	path    []cursor
	mark    mark // at the start of the last statement on path
	marked  int  // the number of visits then
	// leading has the start of the root, and the end of each include that the root starts with.
	leading []checkpoint
}

// Expand returns the records of program, or the context's error. Records from before the
// first changed file are the same as in the previous Set, which must not be used again.
func (e *Expander) Expand(ctx context.Context, program *tdparse.Program) (*Set, error) {
	set, err := e.run(ctx, program)
	if err == nil && e.guessedWrong(set) {
		return e.run(ctx, program)
	}
	return set, err
}

func (e *Expander) run(ctx context.Context, program *tdparse.Program) (*Set, error) {
	files, from := e.rewind(program)
	return e.readFrom(ctx, program, files, from)
}

func (e *Expander) readFrom(ctx context.Context, program *tdparse.Program, files *fileWalk, from []cursor) (*Set, error) {
	r := e.newReader(ctx, program, files)
	stopped := r.untilStopped(func() {
		if from != nil {
			files.readFrom(r, from)
			r.beginStatement(nil)
			before := r.mark()
			r.dryRunUnusedDefms()
			e.dryRunDefined = len(r.records) > before.records || len(r.anonymous) > before.anonymous || len(r.constructs) > before.constructs
		}
	})
	e.visits, e.leading, e.finished = files.visits, files.leading, stopped == nil
	if stopped != nil && stopped.canceled != nil {
		return nil, stopped.canceled
	}
	return e.newSet(program, e.visits, stopped), nil
}

func (e *Expander) newReader(ctx context.Context, program *tdparse.Program, files *fileWalk) *reader {
	x := e.evaluator
	x.ctx, x.untilCheck, x.guessDialect = ctx, workPerCheck, e.guessDialect
	x.statement = source.Span{File: program.Root.File}
	clear(x.recent.shapes[:]) // those of undone runs would keep their templates and texts alive
	x.stage = stage{visibleEarly: allVisible, scope: x.newStamp()}
	x.enterEarly()
	return &reader{runner: &runner{evaluator: x}, files: files, scopeStart: -1}
}

func (e *Expander) newSet(program *tdparse.Program, visits []visit, stopped *stop) *Set {
	x := e.evaluator
	set := &Set{registry: x.registry, root: program.Root.File, store: program.Store, visits: visits, rereader: new(rereader), diagnostics: program.Diagnostics()}
	if len(set.diagnostics) > 0 && program.Garbled() {
		set.garbled = true
		return set
	}
	set.addFailures(x)
	if stopped != nil {
		set.garbled, set.diagnostics = true, append(set.diagnostics, stopped.limit)
	}
	diag.Sort(set.diagnostics)
	return set
}

// rewind undoes the last run back to where program differs, and returns the path to resume at.
func (e *Expander) rewind(program *tdparse.Program) (*fileWalk, []cursor) {
	root := program.Root.Tree()
	if len(e.visits) == 0 {
		e.visits = []visit{{}}
		e.leading = []checkpoint{{mark: mark{ancestries: 1}, visits: 1, path: []cursor{{}}}}
	}
	var at *checkpoint
	switch {
	case e.visits[0].tree != root:
		e.backUp(e.evaluator.mark())
		at = e.replaceRoot(root)
	case !e.finished:
		at = &e.visits[len(e.visits)-1].before
	}
	units := []*tdparse.Unit{program.Root}
	for i := 1; i < len(e.visits); i++ {
		v := &e.visits[i]
		unit := units[v.parent].Included(v.include)
		if treeOf(unit) != v.tree {
			at = &v.before
			break
		}
		units = append(units, unit)
	}
	if at == nil {
		return &fileWalk{visits: e.visits, units: units, leading: e.leading}, nil
	}
	from := *at
	e.backUp(from.mark)
	e.evaluator.rollBack(from.mark)
	e.evaluator.startSlabs()
	truncate(&e.visits, from.visits)
	leading := e.leading[:min(len(e.leading), from.path[0].statement+1)]
	return &fileWalk{visits: e.visits, units: units[:from.visits], leading: leading}, from.path
}

// replaceRoot hands the leading includes of the last root over to those of another, and returns their end.
func (e *Expander) replaceRoot(root *tdparse.Tree) *checkpoint {
	kept := 0
	for ; kept < min(len(e.leading)-1, len(root.Stmts)); kept++ {
		include, ok := root.Stmts[kept].(*tdparse.Include)
		if !ok || root.Unreliable(include) {
			break
		}
		e.visits[e.leading[kept].visits].include = include
	}
	e.visits[0] = visit{tree: root, before: e.leading[0]}
	truncate(&e.visits, e.leading[kept].visits)
	return &e.leading[kept]
}

func treeOf(unit *tdparse.Unit) *tdparse.Tree {
	if unit == nil {
		return nil
	}
	return unit.Tree()
}

func (r *reader) untilStopped(read func()) (stopped *stop) {
	r.noting = r.resumable
	defer func() {
		r.noting = false
		if cause := recover(); cause != nil {
			stopped, _ = cause.(*stop)
			if stopped == nil {
				panic(cause)
			}
			r.closeScope(scope{})
		}
	}()
	read()
	return nil
}

// readFrom reads the rest of the file at the top of path, starting inside the files below it.
func (w *fileWalk) readFrom(r *reader, path []cursor) {
	at, depth := path[0], len(w.path)
	w.path = append(w.path, at)
	if len(path) > 1 {
		w.readFrom(r, path[1:])
		w.noteLeading(r, at)
		at.statement++
	}
	for stmts := w.visits[at.visit].tree.Stmts; at.statement < len(stmts); at.statement++ {
		w.current, w.path[depth] = at.visit, at
		w.mark, w.marked = r.mark(), len(w.visits)
		r.readOutermost(stmts[at.statement])
		w.noteLeading(r, at)
	}
	w.path = w.path[:depth]
}

// noteLeading makes a checkpoint after a statement, if it is one of the includes that the root starts with.
// There is none after a failure, which may point into the root.
func (w *fileWalk) noteLeading(r *reader, at cursor) {
	if at != (cursor{statement: len(w.leading) - 1}) || len(r.failures)+len(r.poisoned) > 0 {
		return
	}
	if _, ok := w.visits[0].tree.Stmts[at.statement].(*tdparse.Include); ok {
		w.leading = append(w.leading, checkpoint{mark: r.mark(), visits: len(w.visits), path: []cursor{{statement: at.statement + 1}}})
		r.startSlabs()
	}
}

func (w *fileWalk) include(r *reader, node *tdparse.Include) {
	parent := w.current
	unit := w.units[parent].Included(node)
	v := visit{parent: parent, include: node, tree: treeOf(unit)}
	if r.resumable {
		v.before = checkpoint{mark: w.mark, visits: w.marked, path: slices.Clone(w.path)}
		r.startSlabs()
	}
	w.visits, w.units = append(w.visits, v), append(w.units, unit)
	if unit == nil {
		panic(&failure{})
	}
	if top := w.path[len(w.path)-1]; top.visit == parent && w.visits[parent].tree.Stmts[top.statement] == tdparse.Stmt(node) {
		w.readFrom(r, []cursor{{visit: len(w.visits) - 1}})
	} else {
		w.current = len(w.visits) - 1
		r.readStatements(v.tree.Stmts)
	}
	w.current = parent
}

// Package tdparse reads TableGen text into immutable syntax trees.
//
// [Load] first runs the preprocessor over a root file and all that it includes. The files are then
// parsed concurrently, in the order of inclusion, while the caller already reads the first trees.
// A syntax error breaks only its own statement, so one load reports them all.
package tdparse

import (
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Program is a root file with everything that it includes.
type Program struct {
	Root       *Unit
	Directives []Directive   // in the order of reading
	Store      *source.Store // from which the files were read

	units     []*Unit            // in the order of inclusion
	diags     []*diag.Diagnostic // of directives and includes
	overLimit bool               // a limit stopped the preprocessor, so the trees mean nothing
}

// A Unit is one inclusion of one file.
type Unit struct {
	File *source.File

	version  *version
	skipped  []skippedText
	includes []inclusion // in the order of the text
	cache    *Cache
	tree     func() *Tree
}

type inclusion struct {
	start int   // of the keyword
	unit  *Unit // nil if it was refused
}

// A Tree is the syntax of a unit.
//
// An include among plain statements is an [Include]. Anywhere else, as in a value, a loop or a
// multiclass, the other file's tokens are read in its place and its syntax is part of this tree.
type Tree struct {
	Stmts  []Stmt
	Broken bool // has syntax errors, or unreliable statements

	diags      []*diag.Diagnostic
	unreliable map[Stmt]bool
	includes   []*Include
	spliced    bool // holds text of other files, so it depends on more than its own
}

// Tree returns the unit's syntax, waiting for it if need be.
func (u *Unit) Tree() *Tree { return u.tree() }

// Included returns the unit that an include of u's tree stands for, or nil if it was refused, which
// is among the program's diagnostics.
func (u *Unit) Included(inc *Include) *Unit {
	if inc.Index >= len(u.includes) { // a limit stopped the load before it
		return nil
	}
	return u.includes[inc.Index].unit
}

// Units yields u and each unit that it includes among its statements, at any depth, in the order of inclusion.
func (u *Unit) Units() iter.Seq[*Unit] {
	return func(yield func(*Unit) bool) { u.yieldUnits(yield) }
}

func (u *Unit) yieldUnits(yield func(*Unit) bool) bool {
	if !yield(u) {
		return false
	}
	for _, inc := range u.Tree().includes {
		if inner := u.Included(inc); inner != nil && !inner.yieldUnits(yield) {
			return false
		}
	}
	return true
}

// Files returns each file that was read, once, in the order of first inclusion.
func (p *Program) Files() []*source.File {
	var files []*source.File
	for _, u := range p.units {
		files = append(files, u.File)
	}
	return lists.Distinct(files)
}

// Routes returns for each file the offsets of the includes that first lead to it from the root.
// With an offset in the file appended, routes sort in the order of reading.
func (p *Program) Routes() map[*source.File][]int {
	routes := map[*source.File][]int{}
	var visit func(*Unit, []int)
	visit = func(u *Unit, route []int) {
		if _, seen := routes[u.File]; seen {
			return
		}
		routes[u.File] = slices.Clip(route)
		for _, inc := range u.includes {
			if inc.unit != nil {
				visit(inc.unit, append(routes[u.File], inc.start))
			}
		}
	}
	visit(p.Root, nil)
	return routes
}

// SameText reports whether two programs include the same versions of the same files, under the same
// macros and in the same order.
func (p *Program) SameText(other *Program) bool {
	return slices.EqualFunc(p.units, other.units, func(a, b *Unit) bool {
		return a.File == b.File && slices.Equal(a.skipped, b.skipped)
	})
}

// Garbled reports whether it is unknown which text the program consists of, because a directive is
// faulty or a limit stopped the reading. No statement can then be relied on.
func (p *Program) Garbled() bool {
	return slices.ContainsFunc(p.diags, func(d *diag.Diagnostic) bool { return d.Missing == "" }) ||
		slices.ContainsFunc(p.Diagnostics(), func(d *diag.Diagnostic) bool { return d.Code == diag.Limit })
}

// Diagnostics waits for all files to be parsed and returns their faults, sorted by place.
func (p *Program) Diagnostics() []*diag.Diagnostic {
	all := slices.Clone(p.diags)
	if !p.overLimit {
		for u := range p.Root.Units() {
			all = append(all, u.Tree().diags...)
		}
	}
	return diag.Merge(all) // copies, since trees outlive the program and callers may annotate
}

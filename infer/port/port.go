// Package port explains the errors that a backend gets from the headers of another release than its own:
// what changed and when, with the edit that follows the change where there is only one.
// Package fix proves and applies those.
package port

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Guide explains the errors of one backend. A nil Guide knows nothing.
type Guide struct {
	release int
	changes func() []change
	syntax  func() *syntax
}

// New returns the guide for a program that is read with the headers of a release. It costs nothing until it is used.
func New(program *tdparse.Program, release int, isHeader func(source.Span) bool) *Guide {
	return &Guide{release, sync.OnceValue(changes), sync.OnceValue(func() *syntax { return readSyntax(program, isHeader) })}
}

// Knows reports whether a name is missing because of the release.
func (g *Guide) Knows(name string) bool {
	if g == nil {
		return false
	}
	_, known := g.changeOf(name)
	return known
}

// changeOf returns the last that became of a name up to the guide's release, or the later renaming that brings it.
func (g *Guide) changeOf(name string) (last change, known bool) {
	for _, c := range g.changes() {
		switch {
		case c.release <= g.release && c.old == name:
			last, name, known = c, c.new, true
		case c.release > g.release && c.new == name && !known && !c.kept:
			return c, true
		}
	}
	return last, known
}

var firstWord = regexp.MustCompile(`^\(?(!?\w+)`)

// Explain returns a list in which the errors that come of a change say so.
func (g *Guide) Explain(list []*diag.Diagnostic) []*diag.Diagnostic {
	list = slices.Clone(list)
	for i, original := range list {
		if g == nil || original.Severity() != diag.Error {
			continue
		}
		d := *original
		d.Help, d.Guesses = "", nil
		if g.explainName(&d) || g.explainMode(&d) {
			list[i] = &d
		}
	}
	return list
}

func (g *Guide) explainName(d *diag.Diagnostic) bool {
	name := d.Missing
	if word := firstWord.FindStringSubmatch(d.Span.Text()); name == "" && word != nil {
		name = word[1]
	}
	c, known := g.changeOf(name)
	if !known || d.Missing == "" && !c.kept {
		return false
	}
	uses, e := g.syntax().usesBehind(d, name), new(editor)
	switch {
	case c.release > g.release:
		d.ChangedIn(c.release, "brought this name; before, it is "+c.old)
		e.rename(uses, d.Span, name, c.old)
		e.offer(d, fmt.Sprintf("rename %s to %s, as before LLVM %d", name, c.old, c.release))
	case c.new != "":
		d.ChangedIn(c.release, fmt.Sprintf("renamed %s to %s", c.old, c.new))
		e.rename(uses, d.Span, name, c.new)
		e.offer(d, fmt.Sprintf("rename %s to %s, as in LLVM %d", name, c.new, c.release))
	default:
		d.ChangedIn(c.release, fmt.Sprintf("removed %s: %s", c.old, c.advice))
		if c.rewrite != nil {
			c.rewrite(e, uses)
		}
		e.offer(d, fmt.Sprintf("do without %s, as in LLVM %d", name, c.release))
	}
	return true
}

// explainMode covers the arguments of HwMode: a string of features, from 17 also predicates, and from 22 those alone.
func (g *Guide) explainMode(d *diag.Diagnostic) bool {
	if d.Code != diag.Record || d.Missing != "" || g.release < 17 {
		return false
	}
	for _, ref := range g.syntax().modes {
		if _, hasFeatures := ref.Args[0].(*tdparse.String); !hasFeatures || !ref.Span.Contains(d.Span) {
			continue
		}
		switch {
		case len(ref.Args) == 1:
			d.ChangedIn(17, "gave HwMode a list of the predicates that turn the mode on; from LLVM 22, that is its only argument")
		case g.release >= 22:
			d.ChangedIn(22, "removed the string of features from HwMode: its predicates alone turn the mode on")
			e := new(editor)
			if predicates, ok := ref.Args[1].(*tdparse.List); ok && len(predicates.Elems) > 0 {
				e.removeFrom(spansOf(ref.Args), ref.Args[0].Where())
			}
			e.offer(d, "do without the features of this HwMode, as in LLVM 22")
		}
	}
	return d.Release != 0
}

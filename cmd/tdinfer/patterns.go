package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/gisel"
	"github.com/tdinfer/tdinfer/infer/selection"
)

type patternsCommand struct {
	Files  []string `arg:"" name:"path" help:"Any .td file of a backend, or a folder of backends."`
	Format string   `enum:"text,json,tblgen" default:"text" help:"Output format: ${enum}."`
	Op     string   `placeholder:"NAME" help:"List only the patterns whose source uses this node, fragment or intrinsic, named as for select."`
	Inst   string   `placeholder:"NAME" help:"List only the patterns whose result uses this instruction."`
	GISel  bool     `name:"gisel" help:"List only the patterns that -gen-global-isel imports."`
}

// A listing goes through the backends one at a time, so that it never holds more than one.
type listing struct {
	*session
	roots  []string
	filter selection.Filter
	gisel  bool

	counts []string // how many patterns each backend has that pass the filter, if any do
	// unknown holds the error of each backend that does not know a name in the filter.
	unknown []error
	err     error
}

// Run lists the patterns that could be typed, even if others could not.
func (c *patternsCommand) Run(s *session) error {
	roots, err := s.roots(c.Files...)
	if err != nil {
		return err
	}
	l := &listing{session: s, roots: roots, filter: selection.Filter{Instruction: c.Inst}, gisel: c.GISel}
	if c.Op != "" {
		q, err := parseQuery(c.Op)
		if err != nil {
			return err
		}
		l.filter.Operation = &q
	}

	write, summary := render.PatternsText, io.Writer(s.out)
	switch c.Format {
	case "json":
		write, summary = render.PatternsJSON, io.Discard
	case "tblgen":
		write, summary = render.PatternsTblgen, guarded(os.Stderr)
	}
	if err := write(s.out, l.patterns); err != nil {
		return err
	}
	if len(l.unknown) == len(roots) {
		return l.unknown[0]
	}
	if l.filter != (selection.Filter{}) {
		if _, err := fmt.Fprintln(summary, render.Escape(l.summary(c))); err != nil {
			return err
		}
	}
	return l.err
}

func (l *listing) patterns(yield func(*infer.Pattern) bool) {
	for root := range l.oneAtATime(l.roots) {
		opts := l.options()
		opts.TypesOnly = true
		backend, err := l.read(root, opts)
		if err != nil {
			l.err = readError(err)
			return
		}
		if l.filter == (selection.Filter{}) || backend.Err() != nil { // warnings would bury a short list
			l.err = errors.Join(l.err, l.reportDiagnostics(backend))
		}
		if !backend.Typed() || l.gisel && backend.Prelude {
			continue
		}
		patterns, err := l.chosen(backend)
		if err != nil {
			l.unknown = append(l.unknown, err)
			continue
		}
		importer, count := gisel.New(backend.Types.Target()), 0
		for p := range patterns {
			if l.gisel && !importer.Imports(p) {
				continue
			}
			count++
			if !yield(p) {
				return
			}
		}
		if count > 0 {
			l.counts = append(l.counts, fmt.Sprintf("%s (%d)", backend.Types.Target().Name, count))
		}
	}
}

func (l *listing) read(root string, opts check.Options) (*check.Backend, error) {
	if !l.gisel {
		return check.File(context.Background(), root, opts)
	}
	backend, err := check.GlobalISel(context.Background(), root, opts)
	if err == nil && backend.Typed() && !backend.Prelude && !gisel.Available(backend.Types.Target()) {
		return nil, errors.New("--gisel needs LLVM's own headers, which say what GlobalISel matches; name their folder with -I")
	}
	return backend, err
}

func (l *listing) chosen(backend *check.Backend) (iter.Seq[*infer.Pattern], error) {
	if l.filter == (selection.Filter{}) {
		return backend.Types.Stream(), nil
	}
	return selection.New(backend).Patterns(l.filter)
}

func (l *listing) summary(c *patternsCommand) string {
	used := c.Op + c.Inst
	if c.Op != "" && c.Inst != "" {
		used = c.Op + " and " + c.Inst
	}
	if len(l.counts) == 0 {
		return "no pattern uses " + used
	}
	line := "patterns that use " + used + ": " + strings.Join(l.counts, ", ")
	if others := len(l.roots) - len(l.counts); others > 0 {
		line += fmt.Sprintf("; none in %d of the %d backends", others, len(l.roots))
	}
	return line
}

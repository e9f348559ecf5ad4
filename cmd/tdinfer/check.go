package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

type checkCommand struct {
	Files  []string `arg:"" name:"file" help:"Any .td file of each backend."`
	Format string   `enum:"text,json,sarif,github" default:"text" help:"Output format: ${enum}."`
	Strict bool     `help:"Fail on warnings too."`
	Watch  bool     `help:"Check again whenever a file is saved, until interrupted."`
}

func (c *checkCommand) Run(s *session) error {
	if c.Watch {
		return c.watch(s)
	}
	roots, err := s.roots(c.Files...)
	if err != nil {
		return err
	}
	all := findings{strict: c.Strict}
	for _, root := range roots {
		backend, err := check.File(context.Background(), root, s.options())
		if err != nil {
			return unreadable(err)
		}
		if err := s.showDumps(backend); err != nil {
			return err
		}
		all.add(backend)
	}
	return c.report(s, &all)
}

// report writes the findings, and returns errFaults if they fail the check.
func (c *checkCommand) report(s *session, all *findings) (err error) {
	summary := render.Count(all.diagnostics)
	summary.Patterns = all.patterns
	switch c.Format {
	case "json":
		err = render.JSON(s.out, all.diagnostics, summary)
	case "sarif":
		err = render.SARIF(s.out, all.placed, s.MaxErrors == 0)
	case "github":
		err = render.GitHub(os.Stdout, all.placed, all.verdicts)
	default:
		if err = s.text(os.Stdout).Diagnostics(s.out, all.diagnostics); err == nil {
			_, err = fmt.Fprintln(s.out, strings.Join(all.verdicts, "\n"))
		}
	}
	if err == nil && (summary.Errors > 0 || c.Strict && summary.Warnings > 0) {
		return errFaults
	}
	return err
}

// findings gathers the results of several backends. A fault in a file that they share counts once.
type findings struct {
	strict      bool
	diagnostics []*diag.Diagnostic
	placed      []render.Placed // the same, for CI
	verdicts    []string
	patterns    int
}

func (f *findings) add(b *check.Backend) {
	type fault struct {
		span    source.Span
		message string
	}
	earlier := map[fault]*diag.Diagnostic{}
	for _, d := range f.diagnostics {
		earlier[fault{d.Span, d.Message}] = d
	}
	for _, d := range b.Diagnostics() {
		if same := earlier[fault{d.Span, d.Message}]; same == nil {
			f.diagnostics = append(f.diagnostics, new(*d)) // a copy, as its records may grow
			f.placed = append(f.placed, render.Placed{Diagnostic: d, At: b.PlaceOf(d)})
		} else if !slices.Equal(same.Records, d.Records) {
			same.Records = slices.Compact(slices.Sorted(slices.Values(slices.Concat(same.Records, d.Records))))
		}
	}
	f.verdicts = append(f.verdicts, render.Verdict(b, f.strict))
	f.patterns += b.PatternsChecked()
}

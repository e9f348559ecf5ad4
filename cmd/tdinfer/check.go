package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/fix"
	"github.com/tdinfer/tdinfer/infer/generators"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

type checkCommand struct {
	Files  []string `arg:"" optional:"" name:"path" help:"Any .td file of a backend, or a folder of backends. The default is the working directory."`
	Format string   `enum:"text,json,sarif,github" default:"text" help:"Output format: ${enum}."`
	Strict bool     `help:"Fail on warnings too."`
	Gen    []string `placeholder:"NAME" help:"Give the verdict of these generators, or of all, instead of those that the CMakeLists.txt beside the root runs. dag-isel checks the patterns alone."`
	Watch  bool     `help:"Check again whenever a file is saved, until interrupted."`
}

// Validate is called by kong.
func (c *checkCommand) Validate() error { return generators.Validate(c.Gen) }

func (c *checkCommand) Run(s *session) error {
	s.build, s.generators = true, c.Gen
	if len(c.Files) == 0 {
		c.Files = []string{cmp.Or(s.Root, ".")}
	}
	if c.Watch {
		return c.watch(s)
	}
	roots, err := s.roots(c.Files...)
	if err != nil {
		return err
	}
	all := findings{strict: c.Strict}
	for root := range s.oneAtATime(roots) {
		backend, err := check.File(context.Background(), root, s.options())
		if err != nil {
			return readError(err)
		}
		if err := s.showDumps(backend); err != nil {
			return err
		}
		all.add(backend, s.options())
	}
	return c.report(s, &all)
}

// report writes the findings, and returns errFaults if they fail the check.
func (c *checkCommand) report(s *session, all *findings) (err error) {
	summary := render.Count(all.diagnostics)
	summary.Patterns = all.patterns
	summary.SetBackends(all.backends)
	switch c.Format {
	case "json":
		err = render.JSON(s.out, all.diagnostics, summary)
	case "sarif":
		err = render.SARIF(s.out, all.placed, all.backends, s.MaxErrors == 0)
	case "github":
		err = render.GitHub(os.Stdout, all.placed, all.verdicts)
	default:
		fmt.Fprintln(s.out, s.text(os.Stdout).Diagnostics(all.diagnostics)+strings.Join(all.verdicts, "\n"))
	}
	return cmp.Or(err, faultsIf(summary.Errors > 0 || c.Strict && summary.Warnings > 0))
}

// findings gathers the results of several backends. A fault in a file that they share counts once.
type findings struct {
	strict      bool
	diagnostics []*diag.Diagnostic
	placed      []render.Placed // the same, for CI
	verdicts    []string
	backends    []render.RootBasis
	patterns    int
}

func (f *findings) add(b *check.Backend, opts check.Options) {
	earlier := map[diag.Key]*diag.Diagnostic{}
	for _, d := range f.diagnostics {
		earlier[d.Key()] = d
	}
	for _, d := range fix.WithCaveats(b, opts) {
		if same := earlier[d.Key()]; same == nil {
			f.diagnostics = append(f.diagnostics, new(*d)) // a copy, as its records may grow
			f.placed = append(f.placed, render.Placed{Diagnostic: d, At: b.PlaceOf(d)})
		} else if !slices.Equal(same.Records, d.Records) {
			same.Records = slices.Compact(slices.Sorted(slices.Values(slices.Concat(same.Records, d.Records))))
		}
	}
	f.verdicts, f.backends = append(f.verdicts, render.Verdict(b, f.strict)), append(f.backends, render.BasisOf(b))
	f.patterns += b.PatternsChecked()
}

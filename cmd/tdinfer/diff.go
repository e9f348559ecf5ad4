package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/snapshot"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
)

type diffCommand struct {
	Rev    string   `placeholder:"REV" help:"Compare the one FILE with itself at this git revision."`
	Format string   `enum:"text,json,markdown" default:"text" help:"One of ${enum}."`
	FailOn string   `enum:"change,warning,error" default:"change" help:"Exit with 1 on any change of behaviour, error or new warning (change), only on new warnings and errors (warning), or only on new errors (error)."`
	Files  []string `arg:"" name:"file" help:"The backend before a change and the one after it, or with --rev only the latter."`
}

// Validate is called by kong.
func (c *diffCommand) Validate() error {
	if c.Rev == "" && len(c.Files) != 2 || c.Rev != "" && len(c.Files) != 1 {
		return errors.New("give OLD.td and NEW.td, or --rev REV and one file")
	}
	return nil
}

// backends checks the backend before the change and the one after it.
func (c *diffCommand) backends(s *session) (before, after *check.Backend, err error) {
	after, err = s.checkOne(c.Files[len(c.Files)-1])
	if err != nil {
		return nil, nil, err
	}
	// The old side's generators could only show that one of their findings is not new.
	s.build = slices.ContainsFunc(after.Diagnostics(), func(d *diag.Diagnostic) bool {
		return d.Severity() == diag.Error || d.Code == diag.GISelSkipped
	})
	if c.Rev != "" {
		before, err = check.AtRevision(context.Background(), c.Rev, after.Root, s.options())
		return before, after, readError(err)
	}
	before, err = s.checkOne(c.Files[0])
	return before, after, err
}

func (c *diffCommand) Run(s *session) error {
	s.build, s.Warnings = true, append(s.Warnings, "all")
	before, after, err := c.backends(s)
	if err != nil {
		return err
	}
	report := render.Difference{Diagnostics: snapshot.NewDiagnostics(before.Diagnostics(), after.Diagnostics()), Rev: c.Rev}
	added := render.Count(report.Diagnostics)
	report.OldErrors = render.Count(after.Diagnostics()).Errors - added.Errors
	report.Compared = before.Typed() && after.Typed()
	if report.Compared {
		var old *snapshot.Snapshot
		var taking parallel.Group
		taking.Go(func() { old = snapshot.Take(before.Types) })
		current := snapshot.Take(after.Types)
		taking.Wait()
		report.Causes, report.Patterns = snapshot.Compare(old, current), current.Count(snapshot.Pattern)
	} else if !before.Typed() {
		warn("the backend before the change has no patterns to compare, because of these errors")
		_ = s.reportDiagnostics(before) // the verdict below counts them
	}

	switch c.Format {
	case "json":
		err = report.JSON(s.out)
	case "markdown":
		fmt.Fprint(s.out, report.Markdown(int(s.MaxErrors)))
	default:
		fmt.Fprint(s.out, report.Text(s.text(os.Stdout)))
	}
	fails := added.Errors > 0 || !after.Typed() || c.FailOn != "error" && added.Warnings > 0 ||
		c.FailOn == "change" && (snapshot.Alters(report.Causes) || before.Err() != nil || after.Err() != nil)
	return cmp.Or(err, faultsIf(fails))
}

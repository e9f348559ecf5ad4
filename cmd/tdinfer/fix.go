package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/mattn/go-isatty"

	"github.com/tdinfer/tdinfer/cmd/internal/atomicfile"
	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/cmd/internal/repair"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/target"
)

type fixCommand struct {
	File string `arg:"" help:"A .td file of the backend."`
	Diff bool   `help:"Print the changes as a patch, and write nothing."`
	Type string `placeholder:"TYPE" help:"Where several types would do, choose TYPE."`
}

func (c *fixCommand) Run(s *session) error {
	root, err := s.root(c.File)
	if err != nil {
		return err
	}
	ctx := context.Background()
	before, err := check.File(ctx, root, s.options())
	if err != nil {
		return unreadable(err)
	}
	if c.Type != "" && before.Typed() && !before.Types.Target().Traits(before.Records.Def(c.Type)).Any(target.IsValueType) {
		return fmt.Errorf("--type takes the name of a value type, not %q", c.Type)
	}
	outcome, err := repair.Backend(ctx, before, s.options(), c.Type)
	if err != nil {
		return unreadable(err)
	}
	if c.Diff {
		return c.preview(s, outcome)
	}
	if err := atomicfile.Replace(outcome.Changes); err != nil {
		return fmt.Errorf("cannot write the repairs: %w", err)
	}
	return c.report(s, outcome)
}

func (c *fixCommand) preview(s *session, outcome *repair.Outcome) error {
	var patch strings.Builder
	for _, change := range outcome.Changes {
		name := change.Path
		if strings.Contains(name, " ") {
			name += "\t" // which tells patch where the name ends
		}
		patch.WriteString(udiff.Unified(name, name, change.Old, change.New))
	}
	var out io.Writer = os.Stdout
	if isatty.IsTerminal(os.Stdout.Fd()) { // elsewhere, the patch needs every byte
		out = &render.Escaper{W: s.out}
	}
	if _, err := io.WriteString(out, render.Fence(patch.String())); err != nil {
		return err
	}
	if err := s.complain(outcome.Backend); err != nil || len(outcome.Changes) == 0 {
		return err
	}
	return errFaults
}

func (c *fixCommand) report(s *session, outcome *repair.Outcome) error {
	left, style := outcome.Backend.Diagnostics(), s.text(os.Stdout)
	err := errors.Join(style.Applied(s.out, outcome.Applied), style.Diagnostics(s.out, left))
	if _, printErr := fmt.Fprintln(s.out, render.FixVerdict(outcome.Backend, len(outcome.Applied))); err != nil || printErr != nil {
		return errors.Join(err, printErr)
	}
	if render.Count(left).Errors > 0 {
		return errFaults
	}
	return nil
}

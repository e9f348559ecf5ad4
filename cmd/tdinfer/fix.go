package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/mattn/go-isatty"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/fix"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/source/atomicfile"
)

type fixCommand struct {
	File string `arg:"" help:"A .td file of the backend."`
	Diff bool   `help:"Print the changes as a patch, and write nothing."`
	Like string `placeholder:"REV" help:"Give each open operand the type that it had at this git revision."`
	Type string `placeholder:"TYPE" help:"Where several types would do, choose TYPE."`
}

func (c *fixCommand) Run(s *session) error {
	before, err := s.checkOne(c.File)
	if err != nil {
		return err
	}
	if c.Type != "" && before.Typed() && !before.Types.Target().Traits(before.Records.Def(c.Type)).Any(target.IsValueType) {
		return fmt.Errorf("--type takes the name of a value type, not %q", c.Type)
	}
	outcome, err := fix.Backend(context.Background(), before, s.options(), fix.Choices{Like: c.Like, Type: c.Type})
	if err != nil {
		return readError(err)
	}
	if c.Diff {
		return c.preview(s, outcome)
	}
	if err := write(outcome.Changes); err != nil {
		return fmt.Errorf("cannot write the repairs: %w; --diff prints them", err)
	}
	style := s.text(os.Stdout)
	fmt.Fprint(s.out, style.Applied(outcome.Applied), style.Diagnostics(slices.Concat(outcome.Diagnostics, outcome.BuildErrors)))
	fmt.Fprintln(s.out, render.FixVerdict(outcome))
	return faultsIf(render.Count(outcome.Diagnostics).Errors > 0)
}

func (c *fixCommand) preview(s *session, outcome *fix.Outcome) error {
	patch, folder, err := render.Patch(outcome.Changes)
	if err != nil {
		return err
	}
	if folder != "." {
		warn("the files are outside the working directory; apply this patch in %s", folder)
	}
	var out io.Writer = os.Stdout
	if isatty.IsTerminal(os.Stdout.Fd()) { // elsewhere, the patch needs every byte
		out = &render.Escaper{W: s.out}
	}
	if _, err := io.WriteString(out, render.Fence(patch)); err != nil {
		return err
	}
	left := s.text(os.Stderr).Diagnostics(outcome.BuildErrors)
	return cmp.Or(writeStderr(left), s.reportList(outcome.Backend, outcome.Diagnostics), faultsIf(patch != ""))
}

// write holds signals off: the command is about to end anyway, and one now would leave temporary files.
func write(changes []atomicfile.Change) error {
	_, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return atomicfile.Replace(changes)
}

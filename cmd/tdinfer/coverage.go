package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/coverage"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

type coverageCommand struct {
	File string `arg:"" help:"Any .td file of the backend."`
	subtargetFlags
	LLC     string        `name:"llc" placeholder:"PATH" help:"Compile each cell that has no pattern with this llc."`
	Out     string        `placeholder:"DIR" help:"Keep what llc cannot compile here, as lit tests (default coverage-failures)."`
	Timeout time.Duration `default:"10s" placeholder:"TIME" help:"Stop a run of llc after this long (default ${default})."`
	Format  string        `enum:"text,json,html" default:"text" help:"Output format: ${enum}."`
	All     bool          `help:"Cut no list short in text, and show the grid however wide it is."`
}

// Validate is called by kong.
func (c *coverageCommand) Validate() error {
	if c.Timeout <= 0 {
		return errors.New("--timeout must be more than 0")
	}
	if c.Out != "" && c.LLC == "" {
		return errors.New("--out needs --llc: it keeps what llc cannot compile")
	}
	return nil
}

// staysRunning keeps the collector on while thousands of modules are written.
func (c *coverageCommand) staysRunning() bool { return c.LLC != "" }

// Run fails only if llc cannot compile something.
func (c *coverageCommand) Run(s *session) error {
	root, err := s.root(c.File)
	if err != nil {
		return err
	}
	options := s.options()
	options.TypesOnly = true
	backend, err := check.File(context.Background(), root, options)
	if err != nil {
		return readError(err)
	}
	if backend.Err() != nil {
		err = s.reportDiagnostics(backend)
	}
	index := selection.New(backend)
	if index == nil {
		return fmt.Errorf("%s defines no target", backend.Root)
	} else if err != nil && !errors.Is(err, errFaults) {
		return err
	}
	on, err := c.subtarget(index)
	if err != nil {
		return err
	}
	table := coverage.New(backend.Types.Target(), index, on)
	if c.LLC != "" {
		err = c.settle(table)
	}
	if err != nil {
		return err
	}
	for _, cell := range lists.Filter(table.Cells, (*coverage.Cell).Stopped) {
		folder := cmp.Or(c.Out, "coverage-failures")
		if !cell.Failed() {
			folder = filepath.Join(folder, "unsettled")
		}
		cell.File = filepath.Join(folder, cell.Name()+".ll")
		if err := cmp.Or(os.MkdirAll(folder, 0o777), os.WriteFile(cell.File, []byte(render.LitTest(table, cell)), 0o666)); err != nil {
			return fmt.Errorf("cannot keep a test under --out: %w", err)
		}
	}
	switch c.Format {
	case "json":
		err = render.CoverageJSON(s.out, table)
	case "html":
		err = render.CoverageHTML(s.out, table)
	default:
		text := s.text(os.Stdout)
		text.Columns, _, _ = term.GetSize(int(os.Stdout.Fd())) // 0 if it is no terminal
		_, err = s.out.WriteString(text.Coverage(table, c.All))
	}
	return cmp.Or(err, faultsIf(slices.ContainsFunc(table.Cells, (*coverage.Cell).Failed)))
}

func (c *coverageCommand) settle(table *coverage.Table) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	llc := coverage.LLC{Path: c.LLC, Timeout: c.Timeout}
	if isatty.IsTerminal(os.Stderr.Fd()) && os.Getenv("TERM") != "dumb" {
		bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("compiling"),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		defer bar.Clear()
		llc.Progress = func(done, total int) {
			bar.ChangeMax(total)
			bar.Set(done) // a bar that cannot be drawn is no reason to stop
		}
	}
	switch err := llc.Settle(ctx, table, table.Open()); {
	case ctx.Err() != nil:
		return errors.New("interrupted")
	case errors.Is(err, coverage.ErrSubtarget) && c.Mtriple == "":
		return fmt.Errorf("%w; give the backend's triple with --mtriple", err)
	default:
		return err
	}
}

package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"regexp"
	"runtime"

	"github.com/mattn/go-isatty"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// commonFlags are taken by every command.
type commonFlags struct {
	IncludeDirs []string `name:"include-dir" short:"I" sep:"none" placeholder:"DIR" help:"Search DIR for included files, before the directories found from the root."`
	Defines     []string `name:"define" short:"D" sep:"none" placeholder:"NAME" help:"Define the macro NAME."`
	Warnings    []string `name:"warn" short:"W" sep:"none" placeholder:"CODE" help:"Turn on the warning CODE. -Wno-CODE turns it off, and -Wall turns on nearly all."`
	Root        string   `placeholder:"FILE" help:"Read the given files through this root, instead of looking for those that include them."`
	MaxErrors   uint     `default:"20" placeholder:"N" help:"Show at most N diagnostics as text (default ${default}); 0 shows all, in SARIF too."`
}

// Validate is called by kong.
func (f *commonFlags) Validate() error {
	for _, name := range f.Defines {
		if !regexp.MustCompile(`^[A-Za-z_]\w*$`).MatchString(name) {
			return fmt.Errorf("-D takes the name of a macro, without a value, not %q", name)
		}
	}
	return lint.Flags(f.Warnings).Validate()
}

// A session is what the commands share: the common flags, the files read so far and the output.
type session struct {
	commonFlags
	out   *bufio.Writer // keeps its first error, which run reports when it flushes
	files source.Store
	trees tdparse.Cache

	build      bool // the command answers for the whole build, not for the patterns alone
	generators []string
}

func (s *session) options() check.Options {
	return check.Options{IncludeDirs: s.IncludeDirs, Defines: s.Defines, Warnings: s.Warnings, Files: &s.files, Cache: &s.trees, Build: s.build, Generators: s.generators}
}

// checkOne checks the backend of a file or folder, for a command that works on only one.
func (s *session) checkOne(path string) (*check.Backend, error) {
	root, err := s.root(path)
	if err != nil {
		return nil, err
	}
	backend, err := check.File(context.Background(), root, s.options())
	return backend, readError(err)
}

// oneAtATime yields the roots, and frees what was read for each before the next, so that memory
// does not grow with their number.
func (s *session) oneAtATime(roots []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i, root := range roots {
			if i > 0 {
				s.files, s.trees = source.Store{}, tdparse.Cache{}
				runtime.GC()
			}
			if !yield(root) {
				return
			}
		}
	}
}

// guarded is the way to write to a standard stream, since any output may end up in the log of a CI job.
func guarded(stream *os.File) io.Writer { return &render.Guard{W: stream} }

// text returns the style for diagnostics that go to stream.
func (s *session) text(stream *os.File) render.Text {
	color := isatty.IsTerminal(stream.Fd()) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return render.Text{Color: color, Limit: int(s.MaxErrors)}
}

// showDumps writes the output of the backend's `dump` statements to standard error.
func (s *session) showDumps(b *check.Backend) error {
	return writeStderr(s.text(os.Stderr).Notes(b.Records.Dumps()))
}

func writeStderr(text string) (err error) {
	if text != "" {
		_, err = io.WriteString(guarded(os.Stderr), text)
	}
	return err
}

// reportDiagnostics writes a backend's diagnostics to standard error, for a command whose results are
// something else. It returns errFaults if there are errors among them.
func (s *session) reportDiagnostics(b *check.Backend) error { return s.reportList(b, b.Diagnostics()) }

func (s *session) reportList(b *check.Backend, list []*diag.Diagnostic) error {
	return cmp.Or(s.showDumps(b), writeStderr(s.text(os.Stderr).Diagnostics(list)), faultsIf(render.Count(list).Errors > 0))
}

// readError words the error of a root that could not be checked.
func readError(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read %s: %w", failed.Path, failed.Err)
	}
	return err
}

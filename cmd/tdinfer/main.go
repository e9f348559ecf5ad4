// Tdinfer checks the TableGen of an LLVM backend.
//
// Run `tdinfer --help` for its commands.
package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/tdinfer/tdinfer/cmd/internal/heap"
	"github.com/tdinfer/tdinfer/cmd/internal/render"
)

// The exit statuses.
const (
	exitPassed = 0
	exitFaults = 1
	exitUsage  = 2 // also for a root that cannot be read
)

// errFaults is what a command returns once it has reported faults in its input.
var errFaults = errors.New("the input has faults")

func faultsIf(found bool) error {
	if found {
		return errFaults
	}
	return nil
}

// commandLine lists the commands. Each has a file of its own, and a method Run(*session) error.
type commandLine struct {
	commonFlags
	Version kong.VersionFlag `help:"Show the version."`

	Check    checkCommand    `cmd:"" default:"withargs" help:"Check the patterns, and all else that the build generates. This is the default command."`
	Patterns patternsCommand `cmd:"" help:"List the patterns with their inferred types."`
	Records  recordsCommand  `cmd:"" help:"Print the expanded records."`
	Explain  explainCommand  `cmd:"" help:"Show how a pattern gets its types."`
	Fix      fixCommand      `cmd:"" help:"Write the edits that repair a backend, or port it to the release of its headers."`
	Select   selectCommand   `cmd:"" help:"Say which patterns select an operation, or why LLVM cannot select it."`
	Coverage coverageCommand `cmd:"" help:"Show which operations and types have patterns, and find those that llc cannot compile."`
	Test     testCommand     `cmd:"" help:"Run the cases of a regression suite."`
	Diff     diffCommand     `cmd:"" help:"Show what an edit changes in selection, and the errors and warnings that it adds."`
	LSP      lspCommand      `cmd:"" name:"lsp" help:"Run a language server on standard input and output."`
}

// A residentCommand may go on running after its first check, and then paces the collector itself.
type residentCommand interface{ staysRunning() bool }

const description = `Check the TableGen of an LLVM backend.

The exit status is 0 if the input passes, 1 if it has faults, and 2 for wrong usage or an unreadable file.`

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	var line commandLine
	parser := kong.Must(&line, kong.Name("tdinfer"), kong.Description(description), kong.Vars{"version": "tdinfer " + version()})
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(guarded(os.Stderr), "tdinfer: %s\nRun 'tdinfer --help' for usage.\n", render.Escape(err.Error()))
		return exitUsage
	}

	if resident, ok := command.Selected().Target.Addr().Interface().(residentCommand); !ok || !resident.staysRunning() {
		heap.PaceForOneRun()
	}
	s := &session{commonFlags: line.commonFlags, out: bufio.NewWriterSize(guarded(os.Stdout), 64<<10)}
	err = command.Run(s)
	switch err := cmp.Or(s.out.Flush(), err); {
	case err == nil:
		return exitPassed
	case errors.Is(err, errFaults):
		return exitFaults
	default:
		warn("%v", err)
		return exitUsage
	}
}

// release is the version of an archive, which .goreleaser.yaml has the linker fill in.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version, "(devel)")
	}
	return cmp.Or(release, "(devel)")
}

// Tdbench times tdinfer beside llvm-tblgen, in turn, and prints a Markdown table of medians and ratios.
package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"
)

type options struct {
	Tree     string   `arg:"" type:"existingdir" help:"The llvm folder of a source tree."`
	Backends []string `arg:"" optional:"" help:"The names of root files, such as BPF or PPC. The default is all."`
	Job      string   `enum:"check,build,patterns,records,generated,edit,typing,cases,commands" default:"check" help:"What to time: ${enum}."`
	Tdinfer  string   `default:"tdinfer" help:"The tdinfer to run."`
	Tblgen   string   `default:"llvm-tblgen" help:"The llvm-tblgen of the tree's release."`
	Runs     int      `default:"5" help:"How often to run each command."`
	Patterns int      `default:"20000" help:"The size of the smaller generated backend."`
}

func main() {
	var opts options
	command := kong.Parse(&opts, kong.Description("Time tdinfer beside llvm-tblgen."))
	command.FatalIfErrorf(opts.run())
}

func (o *options) Validate() error {
	if o.Runs < 1 || o.Patterns < 1 {
		return fmt.Errorf("--runs and --patterns must be at least 1")
	}
	return nil
}

func (o *options) run() error {
	scratch, err := os.MkdirTemp("", "tdbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	var inputs []input
	switch o.Job {
	case "cases":
		return write(o.casesTable(scratch))
	case "generated":
		inputs, err = generatedInputs(scratch, o.Patterns)
	default:
		inputs, err = treeInputs(o.Tree, o.Backends)
	}
	if err != nil {
		return err
	}
	if o.Job == "commands" {
		generated, err := generatedInputs(scratch, o.Patterns)
		if err != nil {
			return err
		}
		return write(o.commandsTable(append(inputs, generated[:2]...), scratch))
	}
	if ownTable := map[string]func([]input) (string, error){"build": o.buildTable, "edit": o.editTable, "typing": o.typingTable}[o.Job]; ownTable != nil {
		return write(ownTable(inputs))
	}
	var rows []row
	for _, in := range inputs {
		costs, err := measure(o.commands(in), o.Runs)
		if err != nil {
			return fmt.Errorf("%s: %w", in.name, err)
		}
		rows = append(rows, row{name: in.name, ours: costs[0], theirs: costs[1], recordsOnly: costs[2]})
	}
	return write(table(rows), nil)
}

func write(table string, err error) error {
	if err == nil {
		_, err = os.Stdout.WriteString(table)
	}
	return err
}

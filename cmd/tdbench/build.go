package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tdinfer/tdinfer/infer/generators"
	"github.com/tdinfer/tdinfer/infer/generators/cmake"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// buildTable sets the CPU time of the whole check beside that of all the runs of llvm-tblgen in each backend's build.
func (o *options) buildTable(inputs []input) (string, error) {
	text := "| Input | Runs | CPU, s | Faster | Runs of generators that tdinfer knows | Their CPU, s | Faster |\n| --- | --: | --: | --: | --: | --: | --: |\n"
	for _, in := range inputs {
		script, err := new(source.Store).Read(filepath.Join(filepath.Dir(in.root), cmake.FileName))
		if err != nil {
			return "", err
		}
		runs, fault := cmake.Read(script)
		if fault != nil {
			return "", fault
		}
		commands := lists.Map(runs, func(r cmake.Run) command {
			return command{args: slices.Concat([]string{o.Tblgen, "-gen-" + r.Generator, r.Root, "-o", os.DevNull},
				prefixed("-", r.Flags), prefixed("-D", r.Defines), prefixed("-I", r.IncludeDirs), o.includes(in))}
		})
		costs, err := measure(append(commands, command{args: slices.Concat([]string{o.Tdinfer, "check", in.root}, o.includes(in))}), o.Runs)
		if err != nil {
			return "", fmt.Errorf("%s: %w", in.name, err)
		}
		text += buildRow(in.name, runs, costs[:len(runs)], costs[len(runs)])
	}
	return text, nil
}

func prefixed(prefix string, list []string) []string {
	return lists.Map(list, func(item string) string { return prefix + item })
}

func buildRow(name string, runs []cmake.Run, theirs []cost, ours cost) string {
	var all, known float64
	var count int
	for i, r := range runs {
		all += theirs[i].cpu
		if generators.Lookup(r.Generator) != nil {
			known, count = known+theirs[i].cpu, count+1
		}
	}
	return fmt.Sprintf("| %s | %d | %.2f / %.1f | %.0fx | %d | %.1f | %.0fx |\n", name, len(runs), ours.cpu, all, all/ours.cpu, count, known, known/ours.cpu)
}

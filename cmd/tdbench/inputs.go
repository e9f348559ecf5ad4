package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/check/locate"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

type input struct {
	name, root string
	faulty     bool
}

func treeInputs(tree string, names []string) ([]input, error) {
	roots, err := locate.Backends(filepath.Join(tree, "lib", "Target"), check.Options{})
	if err != nil {
		return nil, err
	}
	all := lists.Map(roots, func(root string) input {
		return input{name: strings.TrimSuffix(filepath.Base(root), ".td"), root: root}
	})
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no backend under lib/Target", tree)
	}
	if len(names) == 0 {
		return all, nil
	}
	var chosen []input
	for _, name := range names {
		i := slices.IndexFunc(all, func(in input) bool { return in.name == name })
		if i < 0 {
			return nil, fmt.Errorf("%s has no backend %s", tree, name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

// generatedInputs writes backends that differ only in their number of patterns, and in how many fail.
func generatedInputs(dir string, patterns int) ([]input, error) {
	var inputs []input
	for _, size := range [][2]int{{patterns, 0}, {10 * patterns, 0}, {patterns, patterns / 20}, {patterns, patterns / 4}} {
		in := input{name: fmt.Sprintf("%d patterns, %d failing", size[0], size[1]), faulty: size[1] > 0}
		in.root = filepath.Join(dir, fmt.Sprint(len(inputs)), "Gen.td")
		if err := errors.Join(os.Mkdir(filepath.Dir(in.root), 0o700), os.WriteFile(in.root, []byte(generate(size[0], size[1])), 0o600)); err != nil {
			return nil, err
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}

// generate writes each pattern on its own line, so that each failure has a cause of its own.
func generate(patterns, failing int) string {
	var text strings.Builder
	text.WriteString(`include "llvm/Target/Target.td"
def GenInstrInfo : InstrInfo;
def Gen : Target { let InstructionSet = GenInstrInfo; }
let Namespace = "Gen" in {
  foreach i = 0...7 in def R#i : Register<"r"#i>;
  def OP : Instruction { let OutOperandList = (outs unknown:$d); let InOperandList = (ins unknown:$a, i32imm:$n); }
}
def W : RegisterClass<"Gen", [i32], 32, (sequence "R%u", 0, 3)>;
def X : RegisterClass<"Gen", [i64], 64, (sequence "R%u", 4, 7)>;
`)
	operators := []string{"sub", "sdiv", "udiv", "srem"}
	for i := range patterns {
		amount := fmt.Sprintf("(i32 %d)", i)
		if i < failing {
			amount = fmt.Sprint(i)
		}
		class := []string{"W", "X"}[i%2]
		fmt.Fprintf(&text, "def : Pat<(shl (%s %s:$a, %d), %s), (OP %[2]s:$a, %[3]d)>;\n", operators[i/2%len(operators)], class, i, amount)
	}
	return text.String()
}

func (o *options) includes(in input) []string {
	return []string{"-I", filepath.Dir(in.root), "-I", filepath.Join(o.Tree, "include"), "-I", filepath.Join(o.Tree, "lib", "Target")}
}

// commands returns tdinfer's job, the reference's, and the reference reading the records alone.
func (o *options) commands(in input) []command {
	includes := append(o.includes(in), in.root)
	ours, theirs := []string{"check", "--gen", "dag-isel"}, "-gen-dag-isel"
	switch o.Job {
	case "patterns":
		ours = []string{"patterns", "--format", "tblgen"}
	case "records":
		ours, theirs = []string{"records", "--format", "json"}, "--dump-json"
	}
	return []command{
		{args: slices.Concat([]string{o.Tdinfer}, ours, includes), mustFail: in.faulty},
		{args: slices.Concat([]string{o.Tblgen, theirs, "-o", os.DevNull}, includes), mustFail: in.faulty},
		{args: slices.Concat([]string{o.Tblgen, "--null-backend", "-o", os.DevNull}, includes)},
	}
}

package lint_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// BenchmarkChecks runs the checks alone, on a backend that is typed already.
func BenchmarkChecks(b *testing.B) {
	for _, name := range []string{"X86", "RISCV"} {
		b.Run(name, func(b *testing.B) {
			benchmarkChecks(b, filepath.Join(tdtest.Tree(b, "llvm22"), "lib", "Target", name, name+".td"), nil)
		})
	}
}

// BenchmarkGrowth runs them on made-up backends, of which one has ten times the patterns.
func BenchmarkGrowth(b *testing.B) {
	for _, count := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var text strings.Builder
			text.WriteString(`include "llvm/Target/Target.td"
def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }
def R0 : Register<"r0">;
def GPR : RegisterClass<"Toy", [i32], 32, (add R0)>;
foreach i = 0...49 in def Has#i : Predicate<"Subtarget->has"#i#"()">;
foreach i = 1...20 in def uimm#i : Operand<i32>, ImmLeaf<i32, "return isUInt<"#i#">(Imm);">;
class Op<Operand leaf> : Instruction { let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a, leaf:$n); }
`)
			for i := range count {
				fmt.Fprintf(&text, "def I%d : Op<uimm%d>, Requires<[Has%d]>;\n", i, i%20+1, i%50)
				fmt.Fprintf(&text, "let Predicates = [Has%d] in def : Pat<(sub (shl GPR:$a, (i32 %d)), uimm%d:$n), (I%d $a, uimm%[3]d:$n)>, Requires<[Has%[5]d]>;\n",
					(i+i%11/10)%50, i-i%7/6, (i+i%13/12)%20+1, i, i%50)
			}
			var files source.Store
			files.SetOverlay("Toy.td", text.String())
			benchmarkChecks(b, "Toy.td", &files)
		})
	}
}

func benchmarkChecks(b *testing.B, root string, files *source.Store) {
	backend, err := check.File(b.Context(), root, check.Options{Files: files, TypesOnly: true})
	if err != nil || !backend.Typed() {
		b.Fatal(err, backend.Err())
	}
	for b.Loop() {
		if _, err := lint.New(backend.Program, backend.Records, lint.Flags{"all"}).Run(b.Context(), backend.Types, nil); err != nil {
			b.Fatal(err)
		}
	}
}

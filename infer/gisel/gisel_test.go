package gisel_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/generators"
	"github.com/tdinfer/tdinfer/infer/gisel"
	"github.com/tdinfer/tdinfer/infer/internal/conformance"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func releases() []int {
	if tdtest.Full() {
		return []int{14, 15, 16, 17, 18, 19, 20, 21, 22}
	}
	return []int{19, 22}
}

func toy(t *testing.T, name string, release int) conformance.Input {
	t.Helper()
	dir, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	headers := tdtest.Headers(t, release)
	return conformance.Input{Root: filepath.Join(dir, name), IncludeDirs: []string{dir, tdtest.WithoutTargetIntrinsics(t, headers), headers}}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// checked checks an input for global-isel, with its warning.
func checked(t *testing.T, in conformance.Input) *check.Backend {
	t.Helper()
	opts := in.Options()
	opts.Build, opts.Generators = true, []string{generators.GlobalISel}
	opts.TypesOnly, opts.Warnings = false, lint.Flags{string(diag.GISelSkipped)}
	b, err := check.File(t.Context(), in.Root, opts)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func skips(b *check.Backend) []*diag.Diagnostic {
	return lists.Filter(b.Diagnostics(), func(d *diag.Diagnostic) bool { return d.Code == diag.GISelSkipped })
}

func agree(t *testing.T, release int, in conformance.Input) conformance.Comparison {
	t.Helper()
	c, err := conformance.Tblgen(tdtest.Program(t, "llvm-tblgen", release)).CompareImports(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	if !c.Agrees() {
		t.Errorf("LLVM %d: %v", release, c)
	}
	return c
}

func TestCauses(t *testing.T) {
	b := checked(t, toy(t, "causes.td", 22))
	if err := b.Err(); err != nil {
		t.Fatal(err)
	}
	importer := gisel.New(b.Types.Target())
	for p := range b.Types.Patterns() {
		at := p.Record.Head()
		_, want, _ := strings.Cut(strings.TrimSpace(at.File.Line(at.Position().Line).Text()), "// ")
		got := lists.Map(importer.Judge(p).Obstacles, func(o gisel.Obstacle) string { return o.Cause.String() })
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", at.Brief(), got, want)
		}
	}
}

func TestImportsAgree(t *testing.T) {
	for _, release := range releases() {
		if c := agree(t, release, toy(t, "causes.td", release)); c.Total == 0 {
			t.Errorf("LLVM %d: %v", release, c)
		}
	}
}

// TestMisplacedIndex has a value in the place of an index, which fails the run up to LLVM 20.
func TestMisplacedIndex(t *testing.T) {
	for _, release := range releases() {
		in := toy(t, "fatal.td", release)
		agree(t, release, in.With(in.Root, `include "Toy.td"
def : Pat<(i64 (anyext GPR:$a)), (INSERT_SUBREG (i64 (IMPLICIT_DEF)), GPR:$a, GPR:$a)>;`))
	}
}

// TestVoidSource has an out that no result of the source takes, which fails the run up to LLVM 16.
func TestVoidSource(t *testing.T) {
	for _, release := range releases() {
		for _, line := range []string{
			"def : Pat<(store GPR:$v, GPR:$p), (SWAP GPR:$v, GPR:$p)>;",
			"def : Pat<(store GPR:$d, GPR:$p), (SWAP GPR:$d, GPR:$p)>;",
			"def int_put : Intrinsic<[], [llvm_i32_ty, llvm_i32_ty]>; def : Pat<(int_put GPR:$v, GPR:$p), (SWAP GPR:$v, GPR:$p)>;",
		} {
			in := toy(t, "fatal.td", release)
			agree(t, release, in.With(in.Root, `include "Toy.td"
def SWAP : Op<(outs GPR:$d), (ins GPR:$v, GPR:$p)> { let mayLoad = 1; let mayStore = 1; let hasSideEffects = 1; }
`+line))
		}
	}
}

// TestFatal has one line that builds for SelectionDAG, but fails global-isel in LLVM 22 at the quoted text.
func TestFatal(t *testing.T) {
	for _, c := range []struct{ line, at string }{
		{"def : Pat<(add GPR:$a, timm:$b), (ADDI GPR:$a, (NEG timm:$b))>;", "(NEG timm:$b)"},
		{"def : Pat<(add GPR:$a, i32:$b), (ADDI GPR:$a, imm:$b)>;", "imm:$b"},
		{"def : Pat<(i32 imm:$b), (ADDI R0, (TNEG imm:$b))>;", "imm:$b"},
		{"def : Pat<(i32 imm:$b), (MOV GPR:$b)>;", "GPR:$b"},
		{"def : Pat<(i32 frameindex:$f), (ADDI R0, tframeindex:$f)>;", "tframeindex:$f"},
		{"def : Pat<(i32 (load (addr GPR:$a, i32imm:$b))), (ADDI GPR:$a, (TNEG i32imm:$b))>;", "i32imm:$b"},
		{"def neg : OutPatFrag<(ops node:$x), (NEG $x)>; def : Pat<(add GPR:$a, timm:$b), (ADDI GPR:$a, (neg $b))>;", "(NEG $x)"},
		{`def tiny : TImmLeaf<i32, [{ return true; }], NEG>; def : Pat<(add GPR:$a, tiny:$b), (ADDI GPR:$a, tiny:$b)>;`, "tiny:$b"},
		{"def wide : PatFrag<(ops node:$p), (extload $p)> { let IsLoad = 1; let MemoryVT = nxv2i8; } def : Pat<(i32 (wide GPR:$p)), (LOAD GPR:$p)>;", "nxv2i8"},
		{"def : Pat<(i64 (anyext GPR:$a)), (REG_SEQUENCE DPR, GPR:$a, other, GPR:$a, hi)>;", "other"},
		{"def pair : OutPatFrag<(ops node:$x), (REG_SEQUENCE DPR, $x, other, $x, hi)>; def : Pat<(i64 (anyext GPR:$a)), (pair GPR:$a)>;", "other"},
		{`def all : ComplexPattern<i32, 0, "f">; def : GIComplexOperandMatcher<s32, "f">, GIComplexPatternEquiv<all>; def : Pat<(ctpop (all):$b), (MOV GPR:$b)>;`, "GPR:$b"},
		{"def : GINodeEquiv<?, ctpop>; def : Pat<(ctpop GPR:$a), (MOV GPR:$a)>;", "def"},
		{"def : GISDNodeXFormEquiv<?>;", "def"},
		{"def X : SDNodeXForm<imm, [{ return N; }]>; def gi_X : GISDNodeXFormEquiv<X>; def : Pat<(add GPR:$a, imm:$b), (ADDI GPR:$a, (X imm:$b))>;", "gi_X"},
		{"def : GICustomOperandRenderer<?>;", "def"},
		{"def F : PatFrag<(ops node:$a), (ctpop $a)> { let GISelPredicateCode = ?; }", "GISelPredicateCode"},
	} {
		t.Run(c.line, func(t *testing.T) {
			for _, release := range releases() {
				in := toy(t, "fatal.td", release)
				in = in.With(in.Root, "include \"Toy.td\"\n"+c.line+"\n")
				// llvm-tblgen goes on with a class that it did not find, and crashes or not by luck.
				if undefined := strings.Contains(c.line, "REG_SEQUENCE"); !undefined && (release == 22 || tdtest.Full()) {
					agree(t, release, in)
				}
				if release != 22 {
					continue
				}
				errs := diag.Split(checked(t, in).Err())
				if len(errs) != 1 || errs[0].Span.Position().Line != 2 || !strings.Contains(errs[0].Span.Text(), c.at) {
					t.Errorf("got %v, want one error at %q", errs, c.at)
				}
			}
		})
	}
}

// TestUnlocks makes the definitions that the warnings advise, and counts what llvm-tblgen then imports.
func TestUnlocks(t *testing.T) {
	in := toy(t, "causes.td", 22)
	before, warnings := agree(t, 22, in).Total, skips(checked(t, in))
	advice := regexp.MustCompile("^(?:add|give (\\w+)) `(.*?)`.*unlocks (\\d+)")
	tried := 0
	for _, d := range warnings {
		m := advice.FindStringSubmatch(d.Help)
		if m == nil {
			continue
		}
		text := read(t, in.Root) + m[2]
		if m[1] != "" {
			text = strings.Replace(read(t, in.Root), "def "+m[1]+" ", strings.TrimSuffix(m[2], ";")+" in def "+m[1]+" ", 1)
		}
		if gained := agree(t, 22, in.With(in.Root, text)).Total - before; strconv.Itoa(gained) != m[3] {
			t.Errorf("%q unlocks %d", d.Help, gained)
		}
		tried++
	}
	if tried != 4 {
		t.Errorf("tried %d definitions, want 4", tried)
	}
	if !slices.IsSortedFunc(warnings, func(a, b *diag.Diagnostic) int { return len(b.Records) - len(a.Records) }) {
		t.Errorf("the largest is not first in %v", warnings)
	}
}

// TestOtherRoot has the definitions for GlobalISel in a root of their own, as AMDGPU does.
func TestOtherRoot(t *testing.T) {
	in := toy(t, "causes.td", 22)
	dir := filepath.Dir(in.Root)
	in = in.With(filepath.Join(dir, "GISel.td"), "include \"causes.td\"\ndef : GINodeEquiv<G_KNOWN, own>;\n").
		With(filepath.Join(dir, "CMakeLists.txt"), `set(LLVM_TARGET_DEFINITIONS causes.td)
tablegen(LLVM A.inc -gen-dag-isel)
set(LLVM_TARGET_DEFINITIONS GISel.td)
tablegen(LLVM B.inc -gen-global-isel)
`)
	if found := fmt.Sprint(skips(checked(t, in))); strings.Contains(found, "own has no") || !strings.Contains(found, "base has no") {
		t.Errorf("got %s", found)
	}
	if b, err := check.GlobalISel(t.Context(), in.Root, in.Options()); err != nil || filepath.Base(b.Root) != "GISel.td" {
		t.Errorf("GlobalISel does not read GISel.td: %v", err)
	}
}

// TestTrees compares every backend that has GlobalISel. No record that MayFail clears may hold a fatal error, even a hidden one.
func TestTrees(t *testing.T) {
	tdtest.FullOnly(t)
	for _, release := range []int{19, 22} {
		for _, root := range strings.Fields("AArch64/AArch64 AMDGPU/AMDGPUGISel ARM/ARM BPF/BPF M68k/M68k Mips/Mips PowerPC/PPC RISCV/RISCVGISel SPIRV/SPIRV X86/X86") {
			t.Run(fmt.Sprintf("%d/%s", release, filepath.Base(root)), func(t *testing.T) {
				tree := tdtest.Tree(t, fmt.Sprint("llvm", release))
				in := conformance.InTree(tree, filepath.Join(tree, "lib", "Target", root+".td"))
				t.Log(agree(t, release, in))
				checkSuspects(t, checked(t, in))
			})
		}
	}
}

// hidesNames reports an obstacle that no definition removes, and below which the names of the source are not read.
func hidesNames(o gisel.Obstacle) bool {
	return o.Kind == gisel.LeafSource || o.Kind == gisel.NestedResults
}

func checkSuspects(t *testing.T, b *check.Backend) {
	importer, all, suspects := gisel.New(b.Types.Target()), 0, 0
	for p := range b.Types.Patterns() {
		all++
		if importer.MayFail(p.Record) {
			suspects++
		} else if v := importer.Judge(p); v.Fatal != nil && !slices.ContainsFunc(v.Obstacles, hidesNames) {
			t.Errorf("%s is cleared, but %s", p.Record.Head().Brief(), v.Fatal.Cause)
		}
	}
	t.Logf("%d of %d patterns are solved again", suspects, all)
}

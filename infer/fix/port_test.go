package fix_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/internal/conformance"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

const portable = `include "llvm/Target/Target.td"
def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }
def R0 : Register<"r0">;
def GPR : RegisterClass<"Toy", [i32, f32], 32, (add R0)>;
class Op<dag o, dag i, list<dag> p = []> : Instruction { let Namespace = "Toy"; let OutOperandList = o; let InOperandList = i; let Pattern = p; }
def RMW : Op<(outs GPR:$d), (ins GPR:$p, GPR:$v)>;
def SW : Op<(outs), (ins GPR:$v, GPR:$p), [(store i32:$v, i32:$p)]>;
def Has : Predicate<"has()">;
`

// narrowPointers are those of a second address space.
const narrowPointers = `def H : RegisterClass<"Toy", [i16], 16, (add R0)>;`

func TestPorts(t *testing.T) {
	for _, c := range []struct {
		release          int
		text, want, says string // want is "" if the text must stay; says is in what is left
	}{
		{22, "def : Pat<(atomic_swap_32_acquire i32:$p, i32:$v), (RMW $p, $v)>; // atomic_swap_32_acquire",
			"def : Pat<(atomic_swap_i32_acquire i32:$p, i32:$v), (RMW $p, $v)>; // atomic_swap_32_acquire", ""},
		{16, "def : Pat<(atomic_swap_i32 i32:$p, i32:$v), (RMW $p, $v)>;", "def : Pat<(atomic_swap_32 i32:$p, i32:$v), (RMW $p, $v)>;", ""},
		{22, `foreach n = [8, 16] in def : Pat<(!cast<PatFrag>("atomic_swap_"#n) i32:$p, i32:$v), (RMW $p, $v)>;`,
			`foreach n = [8, 16] in def : Pat<(!cast<PatFrag>("atomic_swap_i"#n) i32:$p, i32:$v), (RMW $p, $v)>;`, ""},
		{22, "def : Pat<(atomic_swap_32 i32:$p), (RMW $p, $p)>;", "", "fix did not rename atomic_swap_32 to atomic_swap_i32, as in LLVM 19: then"},
		{22, "defvar v = int_experimental_vector_splice;", "", "LLVM 22 removed int_vector_splice"},
		{19, "class W<list<int> ResourceCycles> : SchedWriteRes<[]> { let ResourceCycles = ResourceCycles; }",
			"class W<list<int> ResourceCycles> : SchedWriteRes<[]> { let ReleaseAtCycles = ResourceCycles; }", ""},
		{22, "def A : Op<(outs), (ins)> { let ResourceCycles = []; }", "", "then this record has no field ReleaseAtCycles"},
		{22, "def A : Op<(outs), (ins)> {\r\n  let DisableEncoding = \"\";\r\n}\nlet Size = 4, DisableEncoding = \"\" in def B : Op<(outs), (ins)>;\n" +
			"let DisableEncoding = \"\" in {\ndef C : Op<(outs), (ins)>;\n}\nlet DisableEncoding = \"\" in def D : Op<(outs), (ins)>;",
			"def A : Op<(outs), (ins)> {\r\n}\nlet Size = 4 in def B : Op<(outs), (ins)>;\ndef C : Op<(outs), (ins)>;\ndef D : Op<(outs), (ins)>;", ""},
		{22, `let Size = 4 in let DisableEncoding = "" in { def A : Op<(outs), (ins)>; def B : Op<(outs), (ins)>; }`,
			"let Size = 4 in { def A : Op<(outs), (ins)>; def B : Op<(outs), (ins)>; }", ""},
		{22, `let DisableEncoding = "" in { defvar n = 1; def A : Op<(outs), (ins)>; }`, "", "LLVM 22 removed DisableEncoding"},
		{22, "def : Pat<(i32 (atomic_load_az_16 i32:$p)), (RMW $p, $p)>;", "", "LLVM 21 removed atomic_load_az_16"},
		{22, "class A<PatFrag op, Op i> : Pat<(op i32:$a, i32:$b), (i $b, $a)>; def : A<atomic_store_32, SW>; def : A<atomic_swap_i32, RMW>;",
			"", "fix did not swap the operands of the atomic store, as in LLVM 18: it would retype the pattern at"},
		{22, "class A<PatFrag op> : Pat<(op i32:$a, i32:$b), (SW $b, $a)>; def : A<atomic_store_32>; def : A<atomic_store_16>;",
			"class A<PatFrag op> : Pat<(op i32:$b, i32:$a), (SW $b, $a)>; def : A<atomic_store_32>; def : A<atomic_store_16>;", ""},
		{22, "def B : RegisterClass<\"Toy\", [i8], 8, (add R0)>; class A<PatFrag op, ValueType vt, RegisterClass rc> : Op<(outs), (ins GPR:$a, rc:$b), [(op i32:$a, vt:$b)]>; def S8 : A<atomic_store_8, i8, B>; def S32 : A<atomic_store_32, i32, GPR>;",
			"def B : RegisterClass<\"Toy\", [i8], 8, (add R0)>; class A<PatFrag op, ValueType vt, RegisterClass rc> : Op<(outs), (ins GPR:$a, rc:$b), [(op vt:$b, i32:$a)]>; def S8 : A<atomic_store_8, i8, B>; def S32 : A<atomic_store_32, i32, GPR>;", ""},
		{22, `def a : ComplexPattern<i32, 1, "a", [], [SDNPWantRoot, SDNPWantParent]>;`,
			`def a : ComplexPattern<i32, 1, "a", [], []> { let WantsParent = true; let WantsRoot = true; }`, ""},
		{21, "def A : Op<(outs GPR:$d), (ins GPR:$a), [(set i32:$d, (not i32:$a)), (implicit R0)]>;",
			"def A : Op<(outs GPR:$d), (ins GPR:$a), [(set i32:$d, (not i32:$a))]>;", ""},
		{22, "def A : Op<(outs GPR:$d), (ins GPR:$a), [(set i32:$d, (not i32:$a)), // why\n(implicit R0), (implicit R0)]>;",
			"def A : Op<(outs GPR:$d), (ins GPR:$a), [(set i32:$d, (not i32:$a)) // why\n]>;", ""},
		{22, `def M : HwMode<"+m", [Has]>;`, "def M : HwMode<[Has]>;", ""},
		{22, `def M : HwMode<"+m", []>;`, "", "LLVM 22 removed the string of features"},
		{19, `def M : HwMode<"+m">;`, "", "LLVM 17 gave HwMode a list"},
		{22, "defvar v = !getop((RMW R0));", "defvar v = !getdagop((RMW R0));", ""},
		{22, "def : Pat<(atomic_store_32 i32:$a, i32:$b), (SW $b, $a)>;", "def : Pat<(atomic_store_32 i32:$b, i32:$a), (SW $b, $a)>;", ""},
		{22, "def : Pat<(atomic_store_32 i32:$b, i32:$a), (SW $b, $a)>;", "", ""},
		{22, narrowPointers + "def S : Op<(outs), (ins GPR:$v, H:$p), [(atomic_store_32 i32:$v, i16:$p)]>;", "", ""},
		{22, narrowPointers + "def S : Op<(outs), (ins GPR:$v, H:$ptr), [(atomic_store_16 i32:$v, i16:$ptr)]>;", "", ""},
		{22, narrowPointers + "class A<PatFrag op> : Op<(outs), (ins GPR:$v, H:$p), [(op i32:$v, i16:$p)]>; def S16 : A<atomic_store_16>; def S32 : A<atomic_store_32>;", "", ""},
		{22, "class A<PatFrag op, dag r> : Pat<(op i32:$b, i32:$a), r>; def : A<atomic_store_32, (SW $b, $a)>; def : A<atomic_store_16, (SW $a, $b)>;",
			"", "where its value belongs"},
		{16, "def : Pat<(atomic_store_32 i32:$a, i32:$b), (SW $b, $a)>;", "", ""},
	} {
		t.Run(fmt.Sprint(c.release, " ", c.text), func(t *testing.T) {
			headers, root := tdtest.Headers(t, c.release), filepath.Join(t.TempDir(), "Toy.td")
			in := conformance.Input{Root: root, IncludeDirs: []string{tdtest.WithoutTargetIntrinsics(t, headers), headers}}
			opts := in.With(root, portable+c.text).Options()
			opts.TypesOnly = false
			outcome := fixedWith(t, root, opts)
			got := c.text
			for _, change := range outcome.Changes {
				got = strings.TrimPrefix(change.New, portable)
			}
			if got != cmp.Or(c.want, c.text) {
				t.Errorf("got %q", got)
			}
			left := strings.Join(lists.Map(outcome.Diagnostics, func(d *diag.Diagnostic) string { return d.Message + "\n" + d.Help }), "\n")
			if !strings.Contains(left, c.says) || c.says == "" && left != "" {
				t.Errorf("what is left is %q", left)
			}
		})
	}
}

// TestPortsOfTrees takes backends from LLVM 16 to the headers of 22. What is left must name the release.
func TestPortsOfTrees(t *testing.T) {
	for name, left := range map[string]int{"Lanai": 0, "BPF": 2, "Sparc": 5} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(filepath.Join(tdtest.Tree(t, "llvm16"), "lib", "Target", name))); err != nil {
				t.Fatal(err)
			}
			in := conformance.Input{Root: filepath.Join(dir, name+".td"), IncludeDirs: []string{dir, tdtest.Headers(t, 22)}}
			_, outcome := fixed(t, in, "")
			isOther := func(d *diag.Diagnostic) bool { return !strings.Contains(d.Help, "LLVM 22") }
			if outcome.Backend.Err() != nil || len(outcome.BuildErrors) != left || slices.ContainsFunc(outcome.BuildErrors, isOther) {
				t.Errorf("the patterns have %v, and the build %v", outcome.Backend.Err(), outcome.BuildErrors)
			}
		})
	}
}

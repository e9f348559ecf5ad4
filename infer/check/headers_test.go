package check_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func TestMain(m *testing.M) {
	tdtest.UsePreludeOnly()
	m.Run()
}

const toy = `include "llvm/Target/Target.td"
def Info : InstrInfo;
def Toy : Target { let InstructionSet = Info; }
def R0 : Register<"r0"> { let Namespace = "Toy"; }
def GPR : RegisterClass<"Toy", [i32], 32, (add R0)>;
class Op : Instruction { let Namespace = "Toy"; let OutOperandList = (outs); let InOperandList = (ins); }
def NOP : Op;
`

// gaps pairs text with its one error on the prelude, if any, and says whether LLVM 22 accepts it.
var gaps = []struct {
	text, message string
	valid         bool
}{
	{`def fcopysign;`, "may define fcopysign too", false},
	{`def v3i32;`, "may define v3i32 too", false},
	{`def int_ctpop : Intrinsic<[]>;`, "may define int_ctpop too", false},
	{`class AsmOperandClass { int x; }`, "may define AsmOperandClass too", false},
	{`deftype AsmOperandClass = int;`, "may define AsmOperandClass too", false},
	{`multiclass binary_atomic_op { def a; }`, "may define binary_atomic_op too", false},
	{`defvar fcopysign = 1;`, "may define fcopysign too", false},
	{`defset list<Op> IIT_all = {}`, "may define IIT_all too", false},
	{`foreach i = [1] in { defvar fcopysign = i; }`, "", true},
	{`class FuncUnit { int x; }`, "may define FuncUnit", true},

	{`def X { SDNode n = fcopysign; }`, "prelude has no fcopysign", true},
	{`def X { SDNode n = !cast<SDNode>("fcopysign"); }`, "prelude has no fcopysign", true},
	{`def X : AsmOperandClass; def Y : InstrMapping; def Z { ValueType t = v3i32; }`, "prelude has no AsmOperandClass", true},
	{`def X { Intrinsic i = int_ctpop; }`, "prelude has no int_ctpop", true},
	{`let SchedRW = ? in def X : Op;`, "Instruction has no field SchedRW", true},
	{`include "llvm/TableGen/SearchableTable.td"`, "prelude has no llvm/TableGen/SearchableTable.td", true},
	{`def X { SDNode n = ad; }`, "^unknown name ad", false},

	{`class X : Op { int SchedRW = 1; }`, "Instruction has no field SchedRW", false},
	{`class M { int SchedRW = 1; } def X : Op, M;`, "Instruction has no field SchedRW", false},
	{`class X<int SchedRW> : Op { int y = SchedRW; }`, "Instruction has no field SchedRW", false},
	{"class X : Op { // no SchedRW\n string DecoderMethod = \"d\"; } def BP;", "", true},
	{`class X : Op { int DecoderMethod = 1; }`, "DecoderMethod", false},
	{`def X : ProcessorItineraries;`, "needs a value", false},
	{`def X : Register<spelling = "x">;`, "arguments of Register", false},
	{`def X : Register<n = "x">;`, "arguments of Register", true},
	{`class C<int a> { int b = a; } def X : C<a = 1>;`, "", true},

	{`def X : PreludeValue<1>;`, "PreludeValue may mean", false},
	{`assert !not(!exists<SDNode>("fcopysign")), "";`, "fewer records of the class SDNode", false},
	{`assert !lt(!size(ValueTypes), 200), "";`, "ValueTypes may mean", false},

	{`def int_toy_mine : Intrinsic<[]>;`, "", true},
	{`let TargetPrefix = "riscv" in def int_riscv_mine : Intrinsic<[]>;`, "may define int_riscv_mine", true},
	{`def int_riscv_mine : Intrinsic<[]>;`, "may define int_riscv", false},
	{`let TargetPrefix = "vector" in def int_vector_mine : Intrinsic<[]>;`, "may define int_vector", false},
	{`def int_mine : Intrinsic<[], [], [], "llvm.ctpop">;`, "may define llvm.ctpop", false},
	{`def int_ctpop_i32 : Intrinsic<[]>;`, "may define int_ctpop_i32", true},
	{`let TargetPrefix = "toy" in { def int_toy_a : Intrinsic<[llvm_anyint_ty]>; def int_toy_a_i32 : Intrinsic<[]>; }`, "reads as an overload", false},
}

func withToy(text string) *source.Store {
	files := new(source.Store)
	files.SetOverlay("toy.td", toy+text)
	return files
}

func TestPreludeKnowsItsGaps(t *testing.T) {
	for _, gap := range gaps {
		list := checkFile(t, "toy.td", check.Options{Files: withToy(gap.text)}).Diagnostics()
		if gap.message == "" && len(list) == 0 {
			continue
		}
		if gap.message == "" || len(list) != 1 || !regexp.MustCompile(gap.message).MatchString(list[0].Message) || list[0].Span.Position().Line != 8 {
			t.Errorf("%s\ngot %v, want %q", gap.text, list, gap.message)
		}
	}
}

func TestGapsOnLLVM(t *testing.T) {
	headers, tblgen := tdtest.Headers(t, 22), tdtest.Program(t, "llvm-tblgen", 22)
	smaller := tdtest.WithoutTargetIntrinsics(t, headers)
	for _, gap := range gaps {
		reference := exec.Command(tblgen, "-gen-dag-isel", "-I", smaller, "-I", headers)
		if strings.Contains(gap.text, "riscv") {
			reference = exec.Command(tblgen, "-gen-dag-isel", "-I", headers)
		}
		reference.Stdin = strings.NewReader(toy + gap.text + "\n")
		if err := reference.Run(); (err == nil) != gap.valid {
			t.Errorf("%s\nllvm-tblgen gives %v", gap.text, err)
		}
	}
}

func TestSessionMovesBetweenPreludeAndInstalledHeaders(t *testing.T) {
	t.Setenv(check.ConfigVariable, tdtest.Program(t, "llvm-config", 22))
	headers, files := tdtest.Headers(t, 22), withToy("")
	session := check.NewSession("toy.td", check.Options{Files: files})
	const lacking = `def X { SDNode n = fcopysign; }`
	for _, step := range [][2]string{{"", ""}, {lacking, headers}, {lacking + " def Y;", headers}, {"def Y;", ""}} {
		files.SetOverlay("toy.td", toy+step[0])
		b, err := session.Check(t.Context())
		if err != nil || b.Err() != nil || b.Headers != step[1] {
			t.Fatalf("%q: %v, %v", step[0], err, b)
		}
		if again, _ := session.Check(t.Context()); again != b {
			t.Errorf("%q was checked twice", step[0])
		}
	}
}

// installOldAndNew makes LLVM 14 the default of PATH, with 22 beside it, and returns their headers.
func installOldAndNew(t *testing.T) (older, newer string) {
	bin, older, newer := t.TempDir(), tdtest.Headers(t, 14), tdtest.Headers(t, 22)
	for name, headers := range map[string]string{"llvm-config": older, "llvm-config-22": newer} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\necho '"+headers+"'\n"), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	t.Setenv(check.ConfigVariable, "")
	return older, newer
}

func TestGlobalISelTakesInstalledHeaders(t *testing.T) {
	_, headers := installOldAndNew(t)
	b, err := check.File(t.Context(), "toy.td", check.Options{Files: withToy(""), Warnings: []string{"gisel-skipped"}})
	if err != nil || b.Headers != headers {
		t.Errorf("with -W gisel-skipped: %v, %v", err, b)
	}
	b, err = check.GlobalISel(t.Context(), "toy.td", check.Options{Files: withToy(""), TypesOnly: true})
	if err != nil || b.Headers != headers {
		t.Errorf("for the imports: %v, %v", err, b)
	}
}

// The wrong headers give as few errors, or fewer, but only because a false one hides the typos.
func TestTypoDoesNotChooseTheHeaders(t *testing.T) {
	older, newer := installOldAndNew(t)
	for _, each := range [][2]string{
		{`def X { dag d = (scmp TYPO); }`, newer},
		{`def G { SDNode n = fcopysign; } def N : SDNode<"N", SDTIntBinOp> { let IsStrictFP = 1; } def X { dag d = (N TYPO); } def Y { dag d = (N OTHER); }`, newer},
		{`def X { dag d = (fcopysign TYPO); }`, older},
		{`def X { dag d = (fcopysign TYPO); } def Y { list<int> l = !range(2); }`, newer},
		// Names of both releases: the first does not decide.
		{`def X { dag d = (fcopysign TYPO); } def W : SchedWriteRes<[]> { let ResourceCycles = []; } defm : RemapAllTargetPseudoPointerOperands<GPR>;`, newer},
		{`def X { dag d = (fcopysign TYPO); } def Y { dag d = (scmp); } def W : SchedWriteRes<[]> { let ResourceCycles = []; } def Z { dag d = (atomic_swap_32); }`, older},
		{`def X { dag d = (implicit fcopysign, TYPO); }`, older},
	} {
		b := checkFile(t, "toy.td", check.Options{Files: withToy(each[0])})
		if list := b.Diagnostics(); b.Headers != each[1] || len(list) == 0 || list[0].Missing != "TYPO" {
			t.Errorf("%s\nwith the headers in %s: %v", each[0], b.Headers, list)
		}
	}

	// An error that is true on the prelude stands, unless the user chose the older release.
	const removed = `def X { dag d = (implicit R0); }`
	b := checkFile(t, "toy.td", check.Options{Files: withToy(removed)})
	if list := b.Diagnostics(); !b.Prelude || len(list) != 1 || !strings.Contains(list[0].Help, "give -I "+older) {
		t.Errorf("with the headers in %q: %v", b.Headers, list)
	}
	t.Setenv(check.ConfigVariable, "llvm-config")
	b = checkFile(t, "toy.td", check.Options{Files: withToy(removed)})
	if b.Headers != older || b.Err() != nil {
		t.Errorf("with the headers in %q: %v", b.Headers, b.Err())
	}
}

// TestPreludeIsOurOwn looks for definitions that are spelt as in LLVM, beyond the shortest, and for any
// two lines that follow each other there too. A single field must be declared as LLVM declares it.
func TestPreludeIsOurOwn(t *testing.T) {
	token := regexp.MustCompile(`\w+|\S`)
	comment := regexp.MustCompile(`//.*`)
	tokens := func(text string) string {
		return strings.Join(token.FindAllString(comment.ReplaceAllString(text, ""), -1), " ")
	}
	var theirs strings.Builder
	for _, file := range checkFile(t, "toy.td", check.Options{Files: withToy(""), IncludeDirs: []string{tdtest.Headers(t, 22)}}).Program.Files() {
		if !strings.Contains(filepath.Base(file.Path), "Intrinsics") || filepath.Base(file.Path) == "Intrinsics.td" {
			theirs.WriteString(tokens(file.Text))
		}
	}
	for _, file := range checkFile(t, "toy.td", check.Options{Files: withToy("")}).Program.Files()[1:] {
		previous := ""
		for line := range strings.Lines(file.Text) {
			line = tokens(line)
			if line == "" {
				continue
			}
			if len(previous) > 1 && len(line) > 1 && strings.Contains(theirs.String(), previous+" "+line) {
				t.Errorf("%s: %s %s", file.Path, previous, line)
			}
			previous = line
			defines := strings.HasPrefix(line, "def ") || strings.HasPrefix(line, "class ")
			if defines && strings.Count(line, " ") > 8 && strings.Contains(theirs.String(), line) {
				t.Errorf("%s: %s", file.Path, line)
			}
		}
	}
}

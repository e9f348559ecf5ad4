package fix_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/fix"
	"github.com/tdinfer/tdinfer/infer/internal/conformance"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func fixed(t *testing.T, in conformance.Input, typeName string) (*check.Backend, *fix.Outcome) {
	t.Helper()
	opts := in.Options()
	before := must(check.File(t.Context(), in.Root, opts))
	return before, must(fix.Backend(t.Context(), before, opts, fix.Choices{Type: typeName}))
}

func bpf(t *testing.T, tree string) (in conformance.Input, patterns, registers string) {
	dir := filepath.Join(tdtest.Tree(t, tree), "lib", "Target", "BPF")
	return conformance.InTree(tdtest.Tree(t, tree), filepath.Join(dir, "BPF.td")), filepath.Join(dir, "BPFInstrInfo.td"), filepath.Join(dir, "BPFRegisterInfo.td")
}

func TestVectorClassInOldBPF(t *testing.T) {
	in, patterns, registers := bpf(t, "llvm3.8")
	before, outcome := fixed(t, in.With(registers, string(must(os.ReadFile(registers)))+`
foreach I = 0-3 in def W#I : Ri<I, "w"#I>;
def MSA128W : RegisterClass<"BPF", [v2i64, v2f64], 128, (sequence "W%u", 0, 3)>;
`), "")
	if len(before.Diagnostics()) != 7 {
		t.Errorf("want seven errors, got %v", before.Err())
	}
	for _, d := range before.Diagnostics() {
		leaf := strings.Fields(d.Span.File.Line(d.Span.Position().Line).Text())[1]
		for _, name := range []string{leaf, "MSA128W"} {
			if !slices.ContainsFunc(d.Notes, func(n diag.Note) bool { return strings.Contains(n.Message, name) }) {
				t.Errorf("%v does not name %s", d, name)
			}
		}
	}
	want := strings.ReplaceAll(string(must(os.ReadFile(patterns))), "PatLeaf<(imm)", "PatLeaf<(i64 imm)")
	if outcome.Backend.Err() != nil || len(outcome.Changes) != 1 || outcome.Changes[0].New != want {
		t.Errorf("the repair is %v, and leaves %v", outcome.Applied, outcome.Backend.Err())
	}
}

func TestNoGuessBetweenTwoIntegers(t *testing.T) {
	in, patterns, _ := bpf(t, "llvm21")
	original := string(must(os.ReadFile(patterns)))
	in = in.With(patterns, regexp.MustCompile(`(def BPF_CC_\w+ *: PatLeaf<\()i64 `).ReplaceAllString(original, "$1"))
	if _, outcome := fixed(t, in, ""); len(outcome.Changes) > 0 || outcome.Backend.Err() == nil {
		t.Errorf("without a type, the repair is %v", outcome.Applied)
	}
	if _, outcome := fixed(t, in, "i64"); len(outcome.Changes) != 1 || outcome.Changes[0].New != original {
		t.Errorf("with i64, the repair is %v", outcome.Applied)
	}
}

const toy = `include "llvm/Target/Target.td"
def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }
def R0 : Register<"r0">;
def Word : RegisterClass<"Toy", [i32], 32, (add R0)>;
def Lanes : RegisterClass<"Toy", [v2i16], 32, (add R0)>;
def test : SDNode<"ToyISD::TEST", SDTypeProfile<0, 1, [SDTCisInt<0>]>>;
def TEST : Instruction { let OutOperandList = (outs); let InOperandList = (ins); let mayLoad = 0; }
`

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOtherBytesStay(t *testing.T) {
	text := strings.ReplaceAll(toy+"// \xff\xfe caf\xc3\xa9\ndef\t: Pat<(test (imm\n\t)), (TEST)>;", "\n", "\r\n")
	_, outcome := fixed(t, conformance.Input{Root: write(t, filepath.Join(t.TempDir(), "a toy.td"), text)}, "")
	if want := strings.Replace(text, "(imm\r\n\t)", "(i32 (imm\r\n\t))", 1); len(outcome.Changes) != 1 || outcome.Changes[0].New != want {
		t.Errorf("got %q", outcome.Changes)
	}
}

// A cast would give the dropped pattern its types, and so bring out a conflict with the flags of TEST.
func TestWarningDoesNotBecomeError(t *testing.T) {
	root := write(t, filepath.Join(t.TempDir(), "toy.td"), toy+`
def peek : SDNode<"ToyISD::PEEK", SDTypeProfile<0, 1, []>, [SDNPMayLoad]>;
def : Pat<(peek (undef)), (TEST)>;`)
	before, outcome := fixed(t, conformance.Input{Root: root}, "i32")
	if got := before.Diagnostics(); len(got) != 1 || got[0].Code != diag.DroppedPattern || len(got[0].Fixes) == 0 {
		t.Fatalf("want a warning with a fix, got %v", got)
	}
	if len(outcome.Changes) > 0 {
		t.Errorf("the repair leaves %v", outcome.Backend.Err())
	}
}

func TestHeadersStay(t *testing.T) {
	include := t.TempDir()
	if err := os.CopyFS(filepath.Join(include, "llvm"), os.DirFS(filepath.Join(tdtest.Tree(t, "llvm3.8"), "include", "llvm"))); err != nil {
		t.Fatal(err)
	}
	header := write(t, filepath.Join(include, "llvm", "Target", "Leaves.td"), "def zero : PatLeaf<(imm), [{ return true; }]>;\n")
	dir := t.TempDir()
	if err := os.Symlink(header, filepath.Join(dir, "Link.td")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"llvm/Target/Leaves.td", "Link.td"} {
		root := write(t, filepath.Join(dir, "toy.td"), toy+`include "`+name+`"`+"\ndef : Pat<(test zero), (TEST)>;\n")
		before, outcome := fixed(t, conformance.Input{Root: root, IncludeDirs: []string{include}}, "")
		if got := before.Diagnostics(); len(got) != 1 || got[0].Code != diag.AmbiguousType {
			t.Fatalf("%s: got %v", name, got)
		}
		for _, change := range outcome.Changes {
			if change.Path != root {
				t.Errorf("%s is edited", change.Path)
			}
		}
	}
}

func fixedWith(t *testing.T, root string, opts check.Options) *fix.Outcome {
	t.Helper()
	return must(fix.Backend(t.Context(), must(check.File(t.Context(), root, opts)), opts, fix.Choices{}))
}

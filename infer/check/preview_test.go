package check_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

var anonymousNumber = regexp.MustCompile(`anonymous_\d+`)

func headlines(b *check.Backend, keep func(*diag.Diagnostic) bool) (list []string) {
	for _, d := range b.Diagnostics() {
		if keep(d) {
			list = append(list, fmt.Sprint(d.Span.EndPosition(), anonymousNumber.ReplaceAllString(d.Error(), "anonymous")))
		}
	}
	slices.Sort(list)
	return list
}

// requireSameErrors holds a preview to all errors of a check without the other generators.
func requireSameErrors(t *testing.T, when string, early, whole *check.Backend) {
	t.Helper()
	judged := func(d *diag.Diagnostic) bool { return d.Severity() == diag.Error }
	if got, want := headlines(early, judged), headlines(whole, judged); !slices.Equal(got, want) {
		t.Fatalf("%s: the preview says\n%s\nbut the check says\n%s", when, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestPreview(t *testing.T) {
	const root = "../../examples/bpf/BPF.td"
	const tail = `
defvar Width = i64;
def twice : PatFrag<(ops node:$x), (shl node:$x, (i64 1))>;
def : Pat<(twice GPR:$a), (ADD_rr GPR:$a, GPR:$a)>;
let AddedComplexity = 3 in {
  def : Pat<(mul GPR:$a, (i64 2)), (ADD_rr GPR:$a, GPR:$a)>;
}
foreach n = [3, 4] in
  def : Pat<(mul GPR:$a, (Width n)), (ADD_rr GPR:$a, GPR:$a)>;
def POP : AluInst<1, (ins GPR:$b), "", [(set GPR:$dst, (ctpop GPR:$b))]>;
multiclass Unary<SDNode op, string inst> {
  def : Pat<(op (i64 GPR:$a)), (!cast<Instruction>(inst) GPR:$a)>;
}
defm : Unary<ctlz, "POP">;
assert !eq(!size(!instances<AluInst>("POP")), 1), "one POP";
def Late : RegisterOperand<GPR>;
def : Pat<(mul GPR:$a, (i64 2)), (SUB_rr GPR:$a, GPR:$a)>; // never chosen
`
	for _, c := range []struct {
		name, old, new string
		answers        bool
	}{
		{"in a let", "(i64 2)", "(f32 2)", true},
		{"in a loop", "(Width n)", "(f32 n)", true},
		{"in an instruction", "(ctpop GPR", "(fneg GPR", true},
		{"in a multiclass", "(i64 GPR:$a)", "(f32 GPR:$a)", true},
		{"in a fragment", "(i64 1)", "(f32 1)", true},
		{"in a variable", "Width = i64", "Width = f32", true},
		{"of an instruction that a cast finds", `(ins GPR:$b), "", [(set GPR:$dst, (ctpop GPR:$b))]`, `(ins), "", []`, true},
		{"of what !instances finds", "def POP", "def POP2 : AluInst<1, (ins), \"\", []>;\ndef POP", true},
		{"to a name that comes later", "(twice GPR", "(twice Late", true},
		{"to a name that a later def has", "def POP", "def Late;\ndef POP", true},
		{"that breaks the syntax", "(twice GPR:$a),", "(twice GPR:$a,", true},
		{"of the register classes", "def POP", "def : RegisterClass<\"BPF\", [v2i64], 128, (add R1)>;\ndef POP", false},
		{"of the includes", "def POP", "include \"Missing.td\"\ndef POP", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			sound, files := newEditor(t, root).saved[filepath.Clean(root)]+tail, new(source.Store)
			files.SetOverlay(root, sound)
			session := check.NewSession(root, check.Options{Files: files, Previews: true, Warnings: []string{"all"}})
			if first, err := session.Check(t.Context()); err != nil || first.Err() != nil {
				t.Fatal(err, first.Err())
			}
			broken := "// every place moves\n" + strings.Replace(sound, tail, strings.Replace(tail, c.old, c.new, 1), 1)
			for i, text := range []string{broken, "\n" + broken, sound, "\n" + sound} {
				files.SetOverlay(root, text)
				early := session.Preview(t.Context())
				whole, err := session.Check(t.Context())
				if err != nil || (whole.Err() != nil) != (i < 2) {
					t.Fatal(i, err, whole.Err())
				}
				if i%2 == 0 && (early != nil) != c.answers {
					t.Fatalf("text %d has a preview: %t", i, early != nil)
				}
				if early != nil {
					requireSameErrors(t, fmt.Sprint("text ", i), early, whole)
				}
				every := func(*diag.Diagnostic) bool { return true }
				if want := headlines(whole, every); i == 3 && (want == nil || !slices.Equal(headlines(early, every), want)) {
					t.Errorf("the warnings moved to %q, want %q", headlines(early, every), want)
				}
			}
		})
	}
}

func TestPreviewKeepsTheSecondUseOfANewerConstruct(t *testing.T) {
	const root, use = "../../examples/bpf/BPF.td", "def { int n = !div(4, 2); }\n"
	opts := check.Options{Files: new(source.Store), Previews: true, IncludeDirs: []string{tdtest.Headers(t, 14)}}
	session, text := check.NewSession(root, opts), newEditor(t, root).saved[root]
	opts.Files.SetOverlay(root, text+use+"def Between;\n"+use)
	if b, err := session.Check(t.Context()); err != nil || b.Err() == nil {
		t.Fatal("LLVM 14 has no !div", err)
	}
	opts.Files.SetOverlay(root, text+"def Between;\n"+use)
	if early := session.Preview(t.Context()); early != nil {
		requireSameErrors(t, "without the first", early, mustCheck(t, root, opts))
	}
}

// BenchmarkPreview is for profiles. Each round gives up a check halfway, as a new keystroke does.
func BenchmarkPreview(b *testing.B) {
	for name, file := range map[string]string{"AArch64": "AArch64InstrInfo.td", "X86": "X86InstrSSE.td", "RISCV": "RISCVInstrInfo.td"} {
		b.Run(name, func(b *testing.B) {
			dir, files := filepath.Join(tdtest.Tree(b, "llvm21"), "lib", "Target", name), new(source.Store)
			session := check.NewSession(filepath.Join(dir, name+".td"), check.Options{Files: files, Previews: true})
			data, err := os.ReadFile(filepath.Join(dir, file))
			if _, other := session.Check(b.Context()); err != nil || other != nil {
				b.Fatal(err, other)
			}
			text := string(data)
			middle := len(text)/2 + strings.Index(text[len(text)/2:], "def : Pat<")
			for i := 0; b.Loop(); i++ {
				files.SetOverlay(filepath.Join(dir, file), fmt.Sprintf("%sdef : Pat<(i32 (fneg (i32 %d))), (IMPLICIT_DEF)>;\n%s", text[:middle], i, text[middle:]))
				if early := session.Preview(b.Context()); early == nil || early.Err() == nil {
					b.Fatal("no early error")
				}
				stopped, stop := context.WithCancel(b.Context())
				stop()
				_, _ = session.Check(stopped)
			}
		})
	}
}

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

	"pgregory.net/rapid"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// swaps are words that can stand for one another and still expand, so that typing decides.
var swaps = [][]string{
	{"i64", "i32", "i16", "v2i64", "f64", "iPTR"},
	{"add", "sub", "fadd", "shl", "ctpop", "null_frag"},
	{"load", "zextloadi8", "extloadi32", "store"},
	{"GPR", "GPR32", "VR", "simm32", "i64imm", "label"},
	{"imm", "timm", "fpimm", "bb"},
	{"$a", "$b", "$dst", "$src"},
	{"SDTCisPtrTy", "SDTCisInt", "SDTCisFP", "SDTCisVec"},
	{"SDNPHasChain", "SDNPMayLoad", "SDNPMayStore", "SDNPSideEffect"},
	{"isBranch", "mayLoad", "mayStore", "hasSideEffects"},
	{"true", "false"},
	{"0", "1", "2", "64"},
}

var insertions = []string{
	"def : Pat<(mul GPR:$a, 3), (ADD_rr GPR:$a, GPR:$a)>;\n",
	"def : Pat<(shl GPR:$a, 77), (ADD_rr GPR:$a, GPR:$a)>;\n",
	"def : Pat<(PatFrag<(ops node:$x), (ctpop node:$x)> GPR:$a), (ADD_rr GPR:$a, GPR:$a)>;\n",
	"def : RegisterClass<\"BPF\", [v2i64], 128, (add R1)>;\n",
	"def : RegisterClass<\"BPF\", [i32], 32, (add R2)>;\n",
	"#define VECTOR\n", "// a comment\n", "\r\n", "def Half : ", "/*", "include \"Missing.td\"\n",
}

// An editor makes random edits to the files of a backend, in overlays.
type editor struct {
	paths       []string
	saved, text map[string]string
}

func newEditor(t testing.TB, root string) *editor {
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(root), "*.td"))
	e := &editor{paths: paths, saved: map[string]string{}, text: map[string]string{}}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		e.saved[path] = string(data)
	}
	return e
}

var (
	word      = regexp.MustCompile(`\$?\w+`)
	statement = regexp.MustCompile(`(?m)^(def|class|multiclass|let|include)\b.*\n`)
)

func (e *editor) edit(t *rapid.T) {
	if rapid.IntRange(0, 2).Draw(t, "undo all") > 0 {
		clear(e.text)
	}
	path := rapid.SampledFrom(e.paths).Draw(t, "file")
	text, edited := e.text[path]
	if !edited {
		text = e.saved[path]
	}
	replace := func(places [][]int, with func(old string) string) {
		if len(places) > 0 {
			at := places[rapid.Uint32().Draw(t, "place")%uint32(len(places))]
			e.text[path] = text[:at[0]] + with(text[at[0]:at[1]]) + text[at[1]:]
		}
	}
	switch rapid.SampledFrom([]string{"swap", "insert", "swap", "swap", "delete"}).Draw(t, "edit") {
	case "swap":
		group := rapid.SampledFrom(swaps).Draw(t, "words")
		replace(slices.DeleteFunc(word.FindAllStringIndex(text, -1), func(at []int) bool { return !slices.Contains(group, text[at[0]:at[1]]) }),
			func(string) string { return rapid.SampledFrom(group).Draw(t, "word") })
	case "insert":
		replace(append(statement.FindAllStringIndex(text, -1), []int{len(text), len(text)}),
			func(old string) string { return rapid.SampledFrom(insertions).Draw(t, "text") + old })
	default:
		replace(statement.FindAllStringIndex(text, -1), func(string) string { return "" })
	}
}

func (e *editor) applyTo(files *source.Store) *source.Store {
	for _, path := range e.paths {
		if text, edited := e.text[path]; edited {
			files.SetOverlay(path, text)
		} else {
			files.RemoveOverlay(path)
		}
	}
	return files
}

// verdictOf spells out all that a check reports.
func verdictOf(b *check.Backend) string {
	var out strings.Builder
	place := func(s source.Span) string { return fmt.Sprint(s.Path(), s.Position(), s.EndPosition()) }
	for _, d := range b.Diagnostics() {
		fmt.Fprintln(&out, place(d.Span), d.Code, d.Message, d.Records, d.Candidates, d.Help)
		for _, note := range d.Notes {
			fmt.Fprintln(&out, " note", place(note.Span), note.Message)
		}
		for _, fix := range d.Fixes {
			for _, edit := range fix.Edits {
				fmt.Fprintln(&out, " fix", fix.Title, place(edit.Span), edit.Text)
			}
		}
	}
	if b.Types != nil {
		fmt.Fprintln(&out, b.Types.PatternCount(), "patterns")
	}
	return out.String()
}

// A fuse is a context that ends after it has been asked some times, and so stops a check halfway.
type fuse struct {
	context.Context
	left chan struct{}
}

func newFuse(ctx context.Context, length int) fuse { return fuse{ctx, make(chan struct{}, length)} }

func (f fuse) Err() error {
	select {
	case f.left <- struct{}{}:
		return nil
	default:
		return context.Canceled
	}
}

// agreesWithColdChecks keeps one session through all the edits of a run.
func agreesWithColdChecks(t *testing.T, root string, edits int) {
	e, files := newEditor(t, root), new(source.Store)
	all := check.Options{Build: true, Previews: true, Warnings: lint.Flags{"all"}}
	in := func(files *source.Store) check.Options {
		opts := all
		opts.Files = files
		return opts
	}
	session := check.NewSession(root, in(files))
	outcomes := map[string]int{}
	step := rapid.Custom(func(t *rapid.T) (interruptAfter int) {
		e.edit(t)
		return rapid.IntRange(-20, 6).Draw(t, "interrupt")
	})
	for seed := range edits {
		interruptAfter := step.Example(seed)
		e.applyTo(files)
		early := session.Preview(t.Context())
		if interruptAfter >= 0 {
			_, _ = session.Check(newFuse(t.Context(), interruptAfter))
		}
		again := session.Preview(t.Context())
		warm, err := session.Check(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		cold, err := check.File(t.Context(), root, in(e.applyTo(new(source.Store))))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := verdictOf(warm), verdictOf(cold); got != want {
			t.Fatalf("after edit %d the session says\n%s\nbut a cold check says\n%s", seed, got, want)
		}
		for _, b := range []*check.Backend{early, again} {
			if b != nil {
				typed, _ := check.File(t.Context(), root, check.Options{Files: files})
				requireSameErrors(t, fmt.Sprint("edit ", seed), b, typed)
				outcomes["previewed"]++
			}
		}
		switch {
		case cold.Types == nil:
			outcomes["not expanded"]++
		case cold.Err() != nil:
			outcomes["mistyped"]++
		default:
			outcomes["passed"]++
		}
	}
	t.Log(outcomes)
	if len(outcomes) < 4 {
		t.Errorf("the edits miss some outcome: %v", outcomes)
	}
}

func TestSessionAgreesWithColdChecks(t *testing.T) {
	t.Run("example", func(t *testing.T) { agreesWithColdChecks(t, "../../examples/bpf/BPF.td", tdtest.Count(60, 500)) })
	t.Run("upstream", func(t *testing.T) {
		tdtest.FullOnly(t)
		agreesWithColdChecks(t, filepath.Join(tdtest.Tree(t, "llvm21"), "lib", "Target", "BPF", "BPF.td"), 30)
	})
}

// An edit elsewhere may change the outcome of a pattern, and must cost nothing if it does not.
func TestSessionSolvesOnlyWhatChanged(t *testing.T) {
	const root = "../../examples/bpf/BPF.td"
	const tail = `
class Reg<int unused> : RegisterOperand<GPR>;
def twice : PatFrag<(ops node:$x), (shl node:$x, (i64 1))>;
def : Pat<(twice GPR:$a), (ADD_rr GPR:$a, GPR:$a)>;
def ID : AluInst<1, (ins Reg<1>:$b), "", [(set GPR:$dst, (ctpop Reg<1>:$b))]>;
`
	for _, c := range []struct {
		name, old, new string
		solved         int // or -1 for all
		fails          bool
	}{
		{"places move", "include \"", "\n\ninclude \"", 0, false},
		{"anonymous records are renumbered", "include \"BPFInstrInfo.td\"", "def : Predicate<\"\">;\ninclude \"BPFInstrInfo.td\"", 0, false},
		{"a fragment changes", "(i64 1)", "(f32 1)", 1, true},
		{"an equal record is another", "(ins Reg<1>", "(ins Reg<2>", 1, true},
		{"an instruction is added", "def ID :", "def OTHER : AluInst<1, (ins), \"\", []>;\ndef ID :", 1, false},
		{"a fragment is added", "def twice", "def once : PatFrag<(ops node:$x), (shl node:$x, (i64 0))>;\ndef twice", 0, false},
		{"a lookup that found nothing finds a class", "def twice", "class LLVMPartiallyDependentType;\ndef twice", -1, true},
		{"a type becomes legal", "include \"", "#define VECTOR\ninclude \"", -1, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			text, files := newEditor(t, root).saved[filepath.Clean(root)]+tail, new(source.Store)
			files.SetOverlay(root, text)
			session := check.NewSession(root, check.Options{Files: files})
			first, err := session.Check(t.Context())
			if err != nil || first.Err() != nil {
				t.Fatal(err, first.Err())
			}
			if again, _ := session.Check(t.Context()); again != first {
				t.Error("checked again without a change")
			}
			if c.solved < 0 {
				c.solved = first.Types.Solved()
			}
			files.SetOverlay(root, strings.Replace(text, c.old, c.new, 1))
			b, _ := session.Check(t.Context())
			cold, _ := check.File(t.Context(), root, check.Options{Files: files})
			if b.Types.Solved() != c.solved || (b.Err() != nil) != c.fails || verdictOf(b) != verdictOf(cold) {
				t.Errorf("solved %d, want %d; got\n%swant\n%s", b.Types.Solved(), c.solved, verdictOf(b), verdictOf(cold))
			}
		})
	}
}

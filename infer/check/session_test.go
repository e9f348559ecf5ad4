package check_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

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

var (
	seedFlag  = flag.Uint64("seed", 0, "of the first edit")
	scaleFlag = flag.Int("scale", 1, "multiplies the number of edits")
)

func mustCheck(t *testing.T, root string, opts check.Options) *check.Backend {
	t.Helper()
	b, err := check.File(t.Context(), root, opts)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func requireColdVerdict(t *testing.T, when string, session *check.Session, cold *check.Backend) {
	t.Helper()
	warm, err := session.Check(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if difference := diff.Diff("cold", []byte(verdictOf(cold)), "session", []byte(verdictOf(warm))); difference != nil {
		t.Fatalf("%s:\n%s", when, difference)
	}
}

// agreesWithColdChecks keeps one session through all the edits of a run. The run has to meet what is named:
// a code, a fault of the build, or an ignore comment that silences a warning.
func agreesWithColdChecks(t *testing.T, root string, edits int, warnings lint.Flags, named ...string) {
	e, files := newEditor(t, root), new(source.Store)
	in := func(files *source.Store) check.Options {
		return check.Options{Files: files, Build: true, Previews: true, Warnings: warnings}
	}
	session, saved := check.NewSession(root, in(files)), mustCheck(t, root, in(nil))
	requireColdVerdict(t, "at first", session, saved)
	e.warnings = saved.Diagnostics()
	met := map[string]int{}
	for i := range uint64(edits * *scaleFlag) {
		when := fmt.Sprint("edit ", *seedFlag+i, ", ", e.edit(*seedFlag+i))
		e.applyTo(files)
		var typed *check.Backend
		preview := func() {
			if early := session.Preview(t.Context()); early != nil {
				if typed == nil {
					typed = mustCheck(t, root, check.Options{Files: files, TypesOnly: true})
					met["previewed"]++
				}
				requireSameErrors(t, when, early, typed)
			}
		}
		preview()
		if e.IntN(3) == 0 { // the next keystroke comes before the check has finished
			_, _ = session.Check(newFuse(t.Context(), 1<<e.IntN(12)-1))
			preview()
			if e.IntN(2) == 0 {
				continue
			}
		}
		cold := mustCheck(t, root, in(e.applyTo(new(source.Store))))
		requireColdVerdict(t, when, session, cold)
		for _, code := range lists.Distinct(lists.Map(cold.Diagnostics(), func(d *diag.Diagnostic) diag.Code { return d.Code })) {
			met[string(code)]++
		}
		switch {
		case cold.Err() == nil && strings.Contains(when, "tdinfer-ignore") && len(cold.Diagnostics()) < len(e.warnings):
			met["silenced"]++
		case cold.Err() != nil && typed != nil && typed.Err() == nil:
			met["build"]++
		}
	}
	t.Log(met)
	for _, name := range append(named, "previewed") {
		if met[name] == 0 {
			t.Errorf("the edits never meet %q", name)
		}
	}
}

func TestSessionAgreesWithColdChecks(t *testing.T) {
	t.Run("example", func(t *testing.T) {
		agreesWithColdChecks(t, "../../examples/bpf/BPF.td", tdtest.Count(100, 500), lint.Flags{"all"}, "syntax", "record", "type-contradiction", "build")
	})
	for name, edits := range map[string]int{"BPF": 100, "Mips": 100, "ARM": 40, "RISCV": 15, "AArch64": 15, "X86": 15} {
		t.Run(name, func(t *testing.T) {
			tdtest.FullOnly(t)
			var named []string
			if edits >= 100 {
				named = []string{"record", "type-contradiction", "shadowed-pattern", "gisel-skipped", "silenced", "build"}
			}
			root := filepath.Join(tdtest.Tree(t, "llvm21"), "lib", "Target", name, name+".td")
			agreesWithColdChecks(t, root, edits, lint.Flags{"all", "gisel-skipped"}, named...)
		})
	}
}

// Each root is the example's under another name, after an edit of any file. Nothing of one may reach the next.
func TestMovedSessionAgreesWithColdChecks(t *testing.T) {
	const root = "../../examples/bpf/BPF.td"
	e, opts := newEditor(t, root), check.Options{Files: new(source.Store), Build: true, Warnings: lint.Flags{"all"}}
	session, headers := check.NewSession(root, opts), []string{""}
	if tdtest.Full() {
		for _, release := range []int{14, 18, 22} {
			headers = append(headers, fmt.Sprintf("// tdinfer: -I %q\n", tdtest.Headers(t, release)))
		}
	}
	for i := range uint64(tdtest.Count(25, 200) * *scaleFlag) {
		e.path = ""
		when, other := e.edit(*seedFlag+i), fmt.Sprintf("../../examples/bpf/Case%d.td", i%3)
		e.applyTo(opts.Files).SetOverlay(other, headers[int(i/4)%len(headers)]+cmp.Or(e.text[root], e.saved[root]))
		session.MoveTo(other)
		requireColdVerdict(t, when, session, mustCheck(t, other, opts))
	}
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

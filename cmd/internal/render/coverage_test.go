package render_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/coverage"
)

// oddName is an intrinsic's name that means something to a browser, to lit, to IR and to a file system.
const oddName = `llvm.toy.</script><b>&"RUN: ../END.`

func toyTable(t *testing.T) *coverage.Table {
	root := filepath.Join(t.TempDir(), "Toy.td")
	err := os.WriteFile(root, []byte(`include "llvm/Target/Target.td"
def Info : InstrInfo;
def Toy : Target { let InstructionSet = Info; }
def R0 : Register<"r0">;
def R : RegisterClass<"Toy", [i32, v4i32, v4f32], 128, (add R0)>;
def ADD : Instruction {
  let OutOperandList = (outs R:$d);
  let InOperandList = (ins R:$a, R:$b);
  let Pattern = [(set i32:$d, (add i32:$a, i32:$b))];
}
let TargetPrefix = "toy" in def int_toy_odd : Intrinsic<[], [], [], [{`+oddName+`}]>;
`), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv(check.ConfigVariable, "none")
	backend, err := check.File(t.Context(), root, check.Options{})
	if err != nil || backend.Err() != nil {
		t.Fatal(err, backend.Err())
	}
	return coverage.New(backend.Types.Target(), selection.New(backend), selection.Subtarget{})
}

func TestLitTestKeepsTextAsText(t *testing.T) {
	table := toyTable(t)
	c := table.Cells[len(table.Cells)-1]
	table.Flags, c.Message, c.Answer = []string{"-mtriple=a b"}, "XFAIL: *", &selection.Answer{Query: c.Operation}
	comments, _, _ := strings.Cut(render.LitTest(table, c), "define")
	if !strings.HasPrefix(comments, "; RUN: llc '-mtriple=a b' < %s\n") || strings.Count(comments, "RUN:") != 1 ||
		strings.Contains(comments, "XFAIL:") || !strings.Contains(comments, "END .") {
		t.Errorf("lit would misread\n%s", comments)
	}
	if name := c.Name(); strings.ContainsAny(name, `/\<" `) {
		t.Errorf("%q is no name for a file", name)
	}
}

func TestCoverageFitsANarrowTerminal(t *testing.T) {
	const columns = 50
	for line := range strings.Lines(render.Text{Columns: columns}.Coverage(toyTable(t), false)) {
		if len(line) > columns+1 {
			t.Errorf("too long: %s", line)
		}
	}
}

// TestCoveragePage uses the page as a reader would.
func TestCoveragePage(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("needs chromium, and no -short")
	}
	var text strings.Builder
	path := filepath.Join(t.TempDir(), "page.html")
	if err := render.CoverageHTML(&text, toyTable(t)); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	// Chromium's sandbox does not start for root, as in most containers.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(browser), chromedp.NoSandbox)...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	do := func(steps ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(ctx, steps...); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(script, want string) {
		t.Helper()
		if got, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+script+")")); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s gives %q, %v; want %q", script, got, err, want)
		}
	}
	const titles = `"[" + [...document.querySelectorAll("main button")].map(b => b.title) + "]"`

	do(chromedp.EmulateViewport(400, 400), chromedp.Navigate("file://"+filepath.ToSlash(path)))
	expect(`performance.getEntriesByType("resource").length === 0`, "true")
	expect(`$("#intrinsics th[scope=row]").textContent`, oddName)
	expect(`$("main b") === null`, "true")
	expect(`$("header p").textContent`, "may be handled in C++")
	expect(`getComputedStyle($("main .hole")).backgroundColor !== getComputedStyle($("main .pattern")).backgroundColor`, "true")

	expect(`($("main").scrollTo(100, 500), $("main").scrollLeft > 0 && $("main").scrollTop === 500)`, "true")
	expect(`$("thead th").getBoundingClientRect().top === $("main").getBoundingClientRect().top`, "true")
	expect(`$("th[scope=row]").getBoundingClientRect().left === 0`, "true")

	do(chromedp.EmulateViewport(1200, 800), chromedp.Click(chromedp.CSS("#controls .pattern")))
	expect(titles, "[add.i32: pattern]")
	do(chromedp.Click(chromedp.CSS("main .pattern")))
	expect(`$("aside").innerText`, "Toy.td:6")

	do(chromedp.Click(chromedp.CSS("#controls .pattern")), chromedp.SendKeys(chromedp.CSS("#filter"), "FSQRT v4f32"))
	expect(titles, "[fsqrt.v4f32: hole]")
	do(chromedp.Click(chromedp.CSS("main .hole")))
	expect(`$("aside").innerText`, "call <4 x float> @llvm.sqrt.v4f32(")
	do(chromedp.SendKeys(chromedp.CSS("#filter"), " nothing"))
	expect(`$("main").innerText`, "No cell matches.")
}

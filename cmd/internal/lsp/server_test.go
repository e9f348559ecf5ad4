package lsp

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"pgregory.net/rapid"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

const badPattern = "def : Pat<(fadd GPR:$a, GPR:$b), (ADD_rr GPR:$a, GPR:$b)>;\n"

func wantCode(t *testing.T, err error, code jsonrpc2.Code) {
	t.Helper()
	if !errors.Is(err, jsonrpc2.NewError(code, "")) {
		t.Errorf("got %v, want code %d", err, code)
	}
}

func TestLifecycle(t *testing.T) {
	e := connect(t, Options{})
	hover := e.at(rootFile, "^def")
	_, err := e.Call(e.ctx, protocol.MethodTextDocumentHover, hover)
	wantCode(t, err, jsonrpc2.ServerNotInitialized)
	_, err = e.Initialize(e.ctx, "{}")
	must(t, err)
	_, err = e.Call(e.ctx, "no/such", hover)
	wantCode(t, err, jsonrpc2.MethodNotFound)
	must(t, e.Exit(e.ctx))
	must(t, <-e.ended)

	e = start(t, "{}")
	must(t, e.Notify(e.ctx, protocol.MethodExit, struct{}{}))
	if err := <-e.ended; !errors.Is(err, ErrNoShutdown) {
		t.Errorf("exit without shutdown gives %v", err)
	}
}

func TestUnknownMethods(t *testing.T) {
	e := start(t, "{}")
	for _, method := range []string{"$/unknown", "$/setTrace", "no/such"} {
		for _, params := range []protocol.LSPAny{nil, protocol.LSPAny(`{}`), protocol.LSPAny(`[1]`)} {
			must(t, e.Notify(e.ctx, method, params))
			_, err := e.Call(e.ctx, method, params)
			wantCode(t, err, jsonrpc2.MethodNotFound)
		}
	}
	if e.Heard() != "" {
		t.Errorf("heard %s", e.Heard())
	}
}

func TestServerOutlivesBadMessages(t *testing.T) {
	e := start(t, utf8Capabilities)
	frame := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	for _, message := range []string{
		frame(`{"jsonrpc":"2.0","id":1,"method":`), frame(`[]`), frame(`7`), frame(`{}`), frame("\xff\x00"), frame(`{"jsonrpc":"1.0","method":"x"}`),
		frame(`{"jsonrpc":"2.0","id":{},"method":"shutdown"}`), frame(`{"jsonrpc":"2.0","id":99999,"result":1}`),
		frame(`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":7}}`),
		frame(`{"jsonrpc":"2.0","method":"textDocument/didOpen"}`),
		frame(`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:1","text":"x"}}}`),
		frame(`{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"textDocument":{"uri":"file:///unopened.td"}}}`),
		frame(`{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":[]}}`), frame(`{"jsonrpc":"2.0","method":"$/unknown"}`),
		"no header\r\n", "\r\n", "Content-Length: 0\r\n\r\n", "Content-Length: many\r\n\r\n{}", "Content-Type: x\r\n\r\n{\"a\":1}",
		"Content-Length: 3\r\n\r\n{\"too\":\"long\"}", "Content-Length: 99999999999999\r\n\r\n",
	} {
		_, err := io.WriteString(e.input, message)
		must(t, err)
		if list := e.open(instructionFile); len(list) != 0 {
			t.Errorf("after %q: %v", message, list)
		}
	}
	_, err := e.Call(e.ctx, protocol.MethodTextDocumentHover, protocol.LSPAny(`{"position":"x"}`))
	if err == nil {
		t.Error("bad params were accepted")
	}
	beyond := e.at(instructionFile, "^def")
	beyond.Position = protocol.Position{Line: 1<<32 - 1, Character: 1<<32 - 1}
	call[*protocol.Hover](e, protocol.MethodTextDocumentHover, beyond)
}

func TestAFileThatCannotBeCheckedFailsNoRequest(t *testing.T) {
	e := connect(t, Options{IncludeDirs: []string{filepath.Join(t.TempDir(), "missing")}})
	_, err := e.Initialize(e.ctx, utf8Capabilities)
	must(t, err)
	if list := e.open(instructionFile); len(list) != 1 || !strings.Contains(fmt.Sprint(list[0].Message), "cannot check this file") {
		t.Errorf("got %v", list)
	}
	if hover := call[*protocol.Hover](e, protocol.MethodTextDocumentHover, e.at(instructionFile, "^def")); hover != nil {
		t.Errorf("got %v", hover)
	}
}

func TestServerOutlivesAPanic(t *testing.T) {
	e := start(t, utf8Capabilities)
	e.open(instructionFile)
	e.intercept <- func(string) { panic("planted") }
	_, err := e.Call(e.ctx, protocol.MethodTextDocumentHover, e.at(instructionFile, "^def"))
	wantCode(t, err, jsonrpc2.InternalError)

	// One inside a check costs the session, and nothing else.
	must(t, e.server.withWorkspace(e.ctx, e.server.snapshot(), func(w *workspace) error {
		p := w.project(e.path(rootFile))
		p.session = nil // which panics when used
		_, err := w.check(e.ctx, p)
		if err == nil {
			t.Error("the panic went unreported")
		}
		return nil
	}))
	if list := e.write(instructionFile, e.text(instructionFile)+badPattern); len(list) != 1 || !strings.Contains(e.Heard(), "planted") {
		t.Errorf("got %v, and heard %s", list, e.Heard())
	}
}

func TestAPanicInTheBackgroundIsReported(t *testing.T) {
	var idle sync.Once
	e := connect(t, Options{Idle: func() { idle.Do(func() { panic("planted in the publisher") }) }})
	_, err := e.Initialize(e.ctx, "{}")
	must(t, err)
	e.open(instructionFile)
	e.server.start(func() { parallel.Each(1, 1, func(iter.Seq[int]) { panic("planted in a worker") }) })
	must(t, e.Await(e.ctx, func() bool {
		return strings.Contains(e.Heard(), "in the publisher") && strings.Contains(e.Heard(), "in a worker")
	}))
	if list := e.write(instructionFile, e.text(instructionFile)+badPattern); len(list) != 1 {
		t.Errorf("got %v", list)
	}
}

// The test holds the workspace, as a long check would.
func TestStaleWorkIsDropped(t *testing.T) {
	e := start(t, utf8Capabilities)
	clean := e.text(instructionFile)
	e.open(instructionFile)
	e.server.turn <- struct{}{}

	arrived, answered := make(chan string), make(chan error)
	hover := func() {
		e.intercept <- func(method string) { arrived <- method }
		params := e.at(instructionFile, "(op GPR:^$a")
		go func() {
			_, err := e.Call(e.ctx, protocol.MethodTextDocumentHover, params)
			answered <- err
		}()
		<-arrived
	}
	hover()
	must(t, e.Write(e.ctx, e.path(instructionFile), clean+badPattern))
	wantCode(t, <-answered, protocol.CodeContentModified)

	hover()
	must(t, e.Notify(e.ctx, protocol.MethodCancelRequest, protocol.CancelParams{ID: protocol.Integer(3)}))
	wantCode(t, <-answered, protocol.CodeRequestCancelled)

	must(t, e.Write(e.ctx, e.path(instructionFile), clean))
	hover()
	must(t, e.Write(e.ctx, e.path(registerFile), e.text(registerFile)))
	<-e.server.turn
	must(t, <-answered) // another file's edit only makes it start again
	must(t, e.Await(e.ctx, func() bool {
		last := e.Published()[uri.File(e.path(instructionFile))]
		if len(last.Diagnostics) > 0 {
			t.Errorf("a stale version was published: %v", last)
		}
		return last.Version == protocol.NewOptional[int32](3)
	}))
}

func TestProgressOnAFirstLoad(t *testing.T) {
	e := connect(t, Options{})
	e.server.progressDelay = 0
	_, err := e.Initialize(e.ctx, `{"window":{"workDoneProgress":true},"workspace":{"inlayHint":{"refreshSupport":true}}}`)
	must(t, err)
	text := e.text(instructionFile) + "foreach i = 0...50000 in def Filler#i;\n"
	e.write(instructionFile, text)
	must(t, e.Await(e.ctx, func() bool { return strings.Contains(e.Heard(), `"kind":"end"`) }))
	e.write(instructionFile, text+"\n")
	must(t, e.Await(e.ctx, func() bool { return strings.Contains(e.Heard(), protocol.MethodWorkspaceInlayHintRefresh) }))
	if strings.Count(e.Heard(), "Loading BPF.td") != 1 {
		t.Errorf("heard %s", e.Heard())
	}
}

func TestAFileGainsAndLosesItsRoot(t *testing.T) {
	e := start(t, utf8Capabilities)
	root := e.text(rootFile)
	list := e.write("New.td", badPattern) // it is on no disk
	if len(list) != 1 || list[0].Severity != protocol.DiagnosticSeverityInformation {
		t.Fatalf("an orphan has %v", list)
	}
	hasError := func() bool { return e.published("New.td")[0].Severity == protocol.DiagnosticSeverityError }
	e.write(rootFile, root+`include "New.td"`)
	must(t, e.Await(e.ctx, func() bool { return len(e.published("New.td")) == 1 && hasError() }))
	e.write(rootFile, root)
	must(t, e.Await(e.ctx, func() bool { return len(e.published("New.td")) == 1 && !hasError() }))
}

func TestSeveralBackends(t *testing.T) {
	e := start(t, utf8Capabilities)
	must(t, os.WriteFile(e.path("Twin.td"), []byte("#define VECTOR\n"+e.text(rootFile)), 0o600))
	list := e.write(instructionFile, e.text(instructionFile)+badPattern)
	codes := map[protocol.ProgressToken]int{}
	for _, d := range list {
		codes[d.Code]++
	}
	if codes[protocol.String("type-contradiction")] != 1 || codes[protocol.String("ambiguous-type")] == 0 {
		t.Errorf("want the shared fault once, and the twin's own: %v", list)
	}

	first := e.dir
	e.dir, e.texts = copyExample(t), map[string]string{}
	if other := e.open(instructionFile); len(other) != 0 {
		t.Errorf("another backend has %v", other)
	}
	e.dir = first
	if len(e.published(instructionFile)) != len(list) {
		t.Errorf("the first now has %v", e.published(instructionFile))
	}
}

func TestABufferOpenedThroughALink(t *testing.T) {
	e := connect(t, Options{})
	e.server.workspace.root = e.path(rootFile)
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(e.dir, link))
	_, err := e.Initialize(e.ctx, "{}")
	must(t, err)
	e.dir = link
	if list := e.write(instructionFile, e.text(instructionFile)+badPattern); len(list) != 1 || list[0].Severity != protocol.DiagnosticSeverityError {
		t.Errorf("got %v", list)
	}
}

// Edits come in bursts, so that most checks are cancelled somewhere along the way.
func TestPublishedDiagnosticsEqualAColdChecks(t *testing.T) {
	e := start(t, utf8Capabilities)
	names := []string{instructionFile, registerFile, "BPFInstrFormats.td"}
	saved := map[string]string{}
	for _, name := range names {
		saved[name] = e.text(name)
		e.open(name)
	}
	burst := rapid.Custom(func(r *rapid.T) (last string) {
		for range rapid.IntRange(1, 4).Draw(r, "edits") {
			last = rapid.SampledFrom(names).Draw(r, "file")
			file := source.NewFile(last, e.text(last))
			at, text := file.Line(int(rapid.Uint32().Draw(r, "line"))%file.LineCount()+1), rapid.SampledFrom([]string{badPattern, vectorClass, "", "/*é", "\r\n"}).Draw(r, "text")
			if text != "" {
				at.End = at.Start
			}
			if file.Text != saved[last] {
				at, text = source.Span{File: file, End: uint32(len(file.Text))}, saved[last]
			}
			e.texts[last] = file.Text[:at.Start] + text + file.Text[at.End:]
			must(t, e.Change(e.ctx, e.path(last), &protocol.TextDocumentContentChangePartial{Range: encoding(protocol.PositionEncodingKindUTF8).rangeOf(at), Text: text}))
		}
		return last
	})
	for seed := range tdtest.Count(15, 100) {
		_, err := e.Diagnostics(e.ctx, e.path(burst.Example(seed)))
		must(t, err)
		files := new(source.Store)
		for _, name := range names {
			files.SetOverlay(e.path(name), e.text(name))
		}
		cold, err := check.File(e.ctx, e.path(rootFile), check.Options{Files: files, Build: true})
		must(t, err)
		want := view{newWorkspace(Options{}), cold, e.server.can}.report(false)
		for _, name := range append(names, rootFile) {
			got, _ := protocol.Marshal(append([]protocol.Diagnostic{}, e.published(name)...))
			if want, _ := protocol.Marshal(append([]protocol.Diagnostic{}, want[uri.File(e.path(name))]...)); string(got) != string(want) {
				t.Fatalf("after burst %d, %s has\n%s\nbut a cold check gives\n%s", seed, name, got, want)
			}
		}
	}
}

func TestMemoryIsLevelAfterManyEdits(t *testing.T) {
	e := start(t, utf8Capabilities)
	padding := strings.Repeat("// so that keeping one version of each edit would show\n", 500)
	texts := map[string]string{instructionFile: e.text(instructionFile) + padding, registerFile: e.text(registerFile) + padding}
	liveAfter := func(from, to int) uint64 {
		for i := from; i < to; i++ {
			name := []string{instructionFile, instructionFile, registerFile}[i%3]
			e.write(name, texts[name]+fmt.Sprintf([]string{
				"def New%d : Operand<i64>;", "def : Pat<(mul GPR:$a, %d), (ADD_rr GPR:$a, GPR:$a)>;", "def Half%d : ",
				"def : Pat<(fadd GPR:$a, %d), (ADD_rr GPR:$a, GPR:$a)>;", "// %d",
			}[i%5], i))
			e.hover(instructionFile, "(op GPR:^$a")
		}
		var stats runtime.MemStats
		for range 3 { // pools empty at the second collection
			runtime.GC()
		}
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	// A check keeps one solver or two, of a third of this each, as the scheduler has it.
	// Keeping the text of every edit would take 2.5 MB, or 14 MB in the long run.
	const slack = 1 << 20
	warm, last := tdtest.Count(30, 60), tdtest.Count(120, 570)
	early, late := liveAfter(0, warm), liveAfter(warm, last)
	t.Logf("%d KiB alive after %d edits, %d KiB after %d", early>>10, warm, late>>10, last)
	if late > early+slack {
		t.Error("memory grows")
	}
}

func TestSyntaxErrorHidesNoTypeError(t *testing.T) {
	e := start(t, utf8Capabilities)
	e.open(instructionFile)
	if list := e.write(instructionFile, e.text(instructionFile)+"def Half : SDNode<;\n"+badPattern); len(list) != 2 {
		t.Errorf("want a syntax error and a type error, got %v", list)
	}
}

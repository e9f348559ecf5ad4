package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/cmd/internal/lspclient"
)

func TestAClientWithoutAbilities(t *testing.T) {
	e := connect(t, Options{Defines: []string{"VECTOR"}})
	e.server.progressDelay = 0
	served, err := e.Initialize(e.ctx, "{}")
	if err != nil || strings.Contains(served, "codeAction") || strings.Contains(served, "executeCommand") {
		t.Errorf("it is offered %s, %v", served, err)
	}
	e.open(instructionFile)
	list := e.write(instructionFile, e.text(instructionFile)+"\n")
	if message := fmt.Sprint(list[0].Message); list[0].RelatedInformation != nil || !strings.Contains(message, "\nnote: "+registerFile+":") {
		t.Errorf("the cause is not in the message: %v", list[0])
	}
	if actions, _ := e.Call(e.ctx, protocol.MethodTextDocumentCodeAction, e.around(list[0])); actions != "[]" {
		t.Errorf("it could not apply %s", actions)
	}
	if e.Heard() != "" {
		t.Errorf("heard %s", e.Heard())
	}
}

func (e *editor) around(d protocol.Diagnostic) protocol.CodeActionParams {
	return protocol.CodeActionParams{TextDocument: lspclient.Document(e.path(instructionFile)), Range: d.Range}
}

func TestMarkdownIsForClientsThatPreferIt(t *testing.T) {
	for formats, want := range map[string]bool{
		`[]`: false, `["plaintext","markdown"]`: false, `["markdown","plaintext"]`: true, `["other","markdown"]`: true,
	} {
		var can protocol.ClientCapabilities
		must(t, protocol.Unmarshal([]byte(`{"textDocument":{"hover":{"contentFormat":`+formats+`}}}`), &can))
		if capabilitiesOf(can).markdown != want {
			t.Errorf("%s: want %t", formats, want)
		}
	}
}

func TestALiteralHasNoMoreThanTheClientTakes(t *testing.T) {
	e := start(t, `{"textDocument":{"codeAction":{"codeActionLiteralSupport":{"codeActionKind":{"valueSet":["quickfix"]}}}}}`, "VECTOR")
	actions := call[[]protocol.CodeAction](e, protocol.MethodTextDocumentCodeAction, e.around(e.open(instructionFile)[0]))
	if fix := actions[0]; fix.IsPreferred != nil || fix.Edit.DocumentChanges != nil || len(fix.Edit.Changes) != 1 {
		t.Errorf("got %+v", fix)
	}
}

func TestAFixAsACommand(t *testing.T) {
	e := connect(t, Options{Defines: []string{"VECTOR"}})
	served, err := e.Initialize(e.ctx, `{"workspace":{"applyEdit":true}}`)
	if err != nil || !strings.Contains(served, `"codeActionProvider":true`) || !strings.Contains(served, applyFix) {
		t.Errorf("it is offered %s, %v", served, err)
	}
	fix := call[[]protocol.Command](e, protocol.MethodTextDocumentCodeAction, e.around(e.open(instructionFile)[0]))[0]
	run := func() error {
		_, err := e.Call(e.ctx, protocol.MethodWorkspaceExecuteCommand, protocol.ExecuteCommandParams{Command: fix.Command, Arguments: fix.Arguments})
		return err
	}
	must(t, run())
	var asked protocol.ApplyWorkspaceEditParams
	must(t, protocol.Unmarshal([]byte(strings.TrimPrefix(e.Heard(), protocol.MethodWorkspaceApplyEdit)), &asked))
	if edits := asked.Edit.Changes[uri.File(e.path(instructionFile))]; len(edits) == 0 || !strings.Contains(edits[0].NewText, "i64") {
		t.Errorf("heard %s", e.Heard())
	}

	e.write(instructionFile, "\n"+e.text(instructionFile))
	wantCode(t, run(), protocol.CodeContentModified)
	fix.Arguments = nil
	wantCode(t, run(), jsonrpc2.InvalidParams)
}

func TestURIsComeBackAsTheyWereSpelt(t *testing.T) {
	e := connect(t, Options{Defines: []string{"VECTOR"}})
	e.server.workspace.root = e.path(rootFile) // so the server reaches the files by another path
	above := t.TempDir()
	must(t, os.Symlink(e.dir, filepath.Join(above, "é+(x)")))
	folder := "file://localhost" + above + "/%c3%a9+(x)"
	send := func(method, params string) string {
		result, err := e.Call(e.ctx, method, protocol.LSPAny(params))
		must(t, err)
		return result
	}
	open := func(written, name string) {
		must(t, e.Notify(e.ctx, protocol.MethodTextDocumentDidOpen, protocol.DidOpenTextDocumentParams{
			TextDocument: protocol.TextDocumentItem{URI: uri.URI(written), Text: e.text(name)},
		}))
	}
	has := func(written string) bool { return len(e.Published()[uri.URI(written)].Diagnostics) > 0 }
	send(protocol.MethodInitialize, `{"workspaceFolders":[{"uri":"`+folder+`"}],"capabilities":`+utf8Capabilities+`}`)
	open(folder+"/"+rootFile, rootFile)
	guessed, written := folder+"/"+instructionFile, folder+"/BPFInstrInfo%2etd"
	must(t, e.Await(e.ctx, func() bool { return has(guessed) }))
	open(written, instructionFile)
	must(t, e.Await(e.ctx, func() bool { return has(written) && !has(guessed) }))

	at, _ := protocol.Marshal(e.at(instructionFile, "(op ^GPR").Position)
	params := fmt.Sprintf(`{"textDocument":{"uri":%q},"position":%s,"range":{"end":{"line":999}},"context":{}}`, written, at)
	for method, want := range map[string]string{
		protocol.MethodTextDocumentDefinition: folder + "/BPFRegisterInfo", protocol.MethodTextDocumentReferences: written,
		protocol.MethodTextDocumentCodeAction: written, protocol.MethodTextDocumentDocumentSymbol: written,
	} {
		if got := send(method, params); !strings.Contains(got, want) || strings.Count(got, "file:") != strings.Count(got, folder) {
			t.Errorf("%s gives %s", method, got)
		}
	}
}

func TestSpelling(t *testing.T) {
	for _, c := range [][3]string{
		{"file:///C:/Src/a.td", "file:///c%3A/Src/sub/b.td", "file:///C:/Src/sub/b.td"},
		{"file:///c%3A/Src/", "file:///c%3A/b.td", "file:///c%3A/b.td"},
		{"file:/src/c++/a.td", "file:///src/x%2B/b%20c.td", "file:/src/x+/b%20c.td"},
		{"file:///%c3%a9/", "file:///%C3%A9/%C3%BC.td", "file:///%c3%a9/%c3%bc.td"},
		{"file://Host/share/", "file://host/share/b.td", "file://Host/share/b.td"},
		{"file://Host/share/", "file:///b.td", "file:///b.td"},
	} {
		if got := newSpelling(c[:1], filepath.Clean).of(uri.URI(c[1])); string(got) != c[2] {
			t.Errorf("after %s: got %s, want %s", c[0], got, c[2])
		}
	}
}

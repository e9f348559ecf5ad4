package lsp

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdinfer/tdinfer/cmd/internal/lspclient"
)

// applyInUTF16 edits a text with CRLFs as an editor would, without the server's help. The edits are in order.
func applyInUTF16(text string, edits ...protocol.TextEdit) string {
	lines := strings.Split(text, "\r\n")
	for _, e := range slices.Backward(edits) {
		units := utf16.Encode([]rune(lines[e.Range.Start.Line]))
		lines[e.Range.Start.Line] = string(utf16.Decode(units[:e.Range.Start.Character])) + e.NewText + string(utf16.Decode(units[e.Range.End.Character:]))
	}
	return strings.Join(lines, "\r\n")
}

func TestEditsLandInUTF16AndCRLF(t *testing.T) {
	e := start(t, `{}`)
	odd := strings.NewReplacer("\n", "\r\n", "GPR", "/* é𝄞 */GPR")
	registers := odd.Replace(e.text(registerFile))
	must(t, os.WriteFile(e.path(registerFile), []byte(registers), 0o666))
	comment := "/* " + strings.Repeat("𝄞", 300) + " */ " // a long line is measured in another way
	first := comment + "def : Pat<(ctpop GPR"
	text := odd.Replace(e.text(instructionFile))
	at := protocol.TextDocumentPositionParams{
		TextDocument: lspclient.Document(e.path(instructionFile)),
		Position:     protocol.Position{Line: uint32(strings.Count(text, "\n")), Character: uint32(len(utf16.Encode([]rune(first))))},
	}
	text += first + ":$a), (ADD_rr $a, $a)>;\r\n"
	e.write(instructionFile, text)

	list := call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, at)
	if edit := *list.Items[0].TextEdit.(*protocol.TextEdit); edit.NewText != "GPR" || applyInUTF16(text, edit) != text {
		t.Errorf("the completion of a whole name is %v", edit)
	}
	changes := call[protocol.WorkspaceEdit](e, protocol.MethodTextDocumentRename, protocol.RenameParams{TextDocumentPositionParams: at, NewName: "General"}).Changes
	for name, old := range map[string]string{instructionFile: text, registerFile: registers} {
		if got := applyInUTF16(old, changes[uri.File(e.path(name))]...); got != strings.ReplaceAll(old, "GPR", "General") {
			t.Errorf("%s became\n%s", name, got)
		}
	}
}

// Each check rolls back the records of the one before. The race detector sees more than the assertion does.
func TestRequestsBesideRunningChecks(t *testing.T) {
	e := start(t, snippetCapabilities)
	registers := e.text(registerFile)
	e.open(instructionFile)
	at := e.at(instructionFile, "(SRA_ri (SHL^_ri")
	call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, at)
	var asking sync.WaitGroup
	for i := range 20 {
		must(t, e.Write(e.ctx, e.path(registerFile), fmt.Sprintf("def Early%d;\n%s", i, registers)))
		for method, want := range map[string]string{
			protocol.MethodTextDocumentCompletion: "(SHL_ri GPR:$a, simm32:$b)", protocol.MethodTextDocumentSignatureHelp: "(SRA_ri GPR:$a",
			protocol.MethodTextDocumentDocumentHighlight: `"range"`, protocol.MethodTextDocumentHover: "assembly",
		} {
			asking.Go(func() {
				if answer, err := e.Call(e.ctx, method, at); !strings.Contains(answer, want) {
					t.Errorf("%s: got %s, %v", method, answer, err)
				}
			})
		}
		if i%3 == 0 {
			asking.Wait()
		}
	}
	asking.Wait()
}

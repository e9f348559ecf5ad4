package lsp

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/cmd/internal/lspclient"
)

const halfTyped = `// Two lines
// of comment.
multiclass Neg<SDNode op, RegisterClass rc> {
  def _r : AluInst<1, (ins rc:$a), "neg $a",
                   [(set rc:$dst, (op rc:$a))]> { let Size = 8; }
  def : Pat<(i64 (ineg GPR:$a)), (SUB_rr $a,
}
class Other<int op> { int Twice = !add(op, op); int More = Twice; }
`

func TestWordsOfHalfTypedText(t *testing.T) {
	e := start(t, utf8Capabilities)
	e.open(instructionFile)
	document, lines := lspclient.Document(e.path(instructionFile)), strings.Split(halfTyped, "\n")
	var out strings.Builder
	for _, symbol := range call[[]protocol.SymbolInformation](e, protocol.MethodWorkspaceSymbol, protocol.WorkspaceSymbolParams{Query: "shlr"}) {
		fmt.Fprintf(&out, "%s, a %s at %s:%d\n", symbol.Name, *symbol.ContainerName, path.Base(string(symbol.Location.URI)), symbol.Location.Range.Start.Line+1)
	}
	e.write(instructionFile, halfTyped)
	var line, column uint32
	for token := range slices.Chunk(call[protocol.SemanticTokens](e, protocol.MethodTextDocumentSemanticTokensFull, protocol.SemanticTokensParams{TextDocument: document}).Data, 5) {
		if token[0] > 0 {
			line, column = line+token[0], 0
			out.WriteString("\n")
		}
		column += token[1]
		fmt.Fprintf(&out, "%s=%s%s;", lines[line][column:column+token[2]], tokenTypes[token[3]], strings.Repeat("!", int(token[4])))
	}
	for _, marked := range []string{"(^op rc", "ins rc:$^a", "= ^Twice", "GPR:$^a"} {
		fmt.Fprintf(&out, "\n%s:", marked)
		for _, h := range call[[]protocol.DocumentHighlight](e, protocol.MethodTextDocumentDocumentHighlight, e.at(instructionFile, marked)) {
			fmt.Fprintf(&out, " %d:%d-%d/%d", h.Range.Start.Line, h.Range.Start.Character, h.Range.End.Character, h.Kind)
		}
	}
	for _, fold := range call[[]protocol.FoldingRange](e, protocol.MethodTextDocumentFoldingRange, protocol.FoldingRangeParams{TextDocument: document}) {
		fmt.Fprintf(&out, "\nfold %d-%d%s", fold.StartLine, fold.EndLine, fold.Kind)
	}
	goldie.New(t).Assert(t, "words", []byte(out.String()+"\n"))
}

func TestRenameReachesClosedFilesOrGivesItsReason(t *testing.T) {
	e := start(t, utf8Capabilities)
	e.openWithWidths()
	params := protocol.RenameParams{TextDocumentPositionParams: e.at(instructionFile, "(ins ^GPR"), NewName: "General"}
	if edit := call[protocol.WorkspaceEdit](e, protocol.MethodTextDocumentRename, params); len(edit.DocumentChanges) < 3 {
		t.Errorf("got %v", edit)
	}
	_, err := e.Call(e.ctx, protocol.MethodTextDocumentPrepareRename, e.at(instructionFile, "(^ctpop"))
	if err == nil || !strings.Contains(err.Error(), "defined in LLVM's headers") {
		t.Errorf("got %v", err)
	}
}

package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/cmd/internal/lspclient"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

const vectorClass = `def VR : RegisterClass<"BPF", [v2i64], 128, (add R1)>;` + "\n"

// widths gives one piece of text two types.
const widths = `
def W : RegisterClass<"BPF", [i32], 32, (add R1)>;
multiclass Count<RegisterClass rc, ValueType vt> {
  def _r : AluInst<30, (ins rc:$a), "", [(set rc:$dst, (ctpop rc:$a))]> { let OutOperandList = (outs rc:$dst); }
  def : Pat<(vt (ctlz vt:$a)), (!cast<Instruction>(NAME # "_r") $a)>;
}
defm CNT32 : Count<W, i32>;
defm CNT64 : Count<GPR, i64>;
defvar sizes = !foreach(each, [W, GPR], each.Alignment);
`

func (e *editor) withWidths() string {
	return strings.NewReplacer("PatLeaf<(imm)", "PatLeaf<(i64 imm)", ", 32), 32)", ", (i64 32)), (i64 32))").Replace(e.text(instructionFile)) + widths
}

func (e *editor) openWithWidths() { e.write(instructionFile, e.withWidths()) }

func TestDiagnosticsStandWhereTheyBelongAndClear(t *testing.T) {
	e := start(t, utf8Capabilities)
	if list := e.write(registerFile, e.text(registerFile)+vectorClass); len(list) != 0 {
		t.Errorf("the register file has %v", list)
	}
	list := e.published(instructionFile)
	if len(list) == 0 || list[0].Code != protocol.String("ambiguous-type") || len(list[0].RelatedInformation) == 0 {
		t.Fatalf("the instruction file, which is not open, has %v", list)
	}
	if want := e.at(instructionFile, "PatLeaf<^(imm)").Position; list[0].Range.Start.Line != want.Line {
		t.Errorf("at %v, want %v", list[0].Range, want)
	}
	must(t, e.Close(e.ctx, e.path(registerFile)))
	e.awaitCount(instructionFile, 0)
}

func TestQuickFixMendsTheAmbiguity(t *testing.T) {
	e := start(t, utf8Capabilities, "VECTOR")
	list := e.open(instructionFile)
	actions := call[[]protocol.CodeAction](e, protocol.MethodTextDocumentCodeAction,
		protocol.CodeActionParams{TextDocument: lspclient.Document(e.path(instructionFile)), Range: list[0].Range})
	if len(actions) == 0 || !*actions[0].IsPreferred {
		t.Fatalf("got %v", actions)
	}
	change := actions[0].Edit.DocumentChanges[0].(*protocol.TextDocumentEdit)
	if *change.TextDocument.Version != 1 {
		t.Errorf("the fix is for version %d", *change.TextDocument.Version)
	}
	for _, each := range slices.Backward(change.Edits) {
		edit := each.(*protocol.TextEdit)
		must(t, e.Change(e.ctx, e.path(instructionFile), &protocol.TextDocumentContentChangePartial{Range: edit.Range, Text: edit.NewText}))
	}
	if after, err := e.Diagnostics(e.ctx, e.path(instructionFile)); err != nil || len(after) != len(list)-1 {
		t.Errorf("after the fix: %v, %v", after, err)
	}
}

func TestQuickFixIsProvenOnEveryRoot(t *testing.T) {
	e := start(t, utf8Capabilities)
	const target = `include "llvm/Target/Target.td"
def II : InstrInfo;
def Toy : Target { let InstructionSet = II; }
def R0 : Register<"r0">;
`
	const use = "include \"Shared.td\"\n"
	narrow := target + `def GPR : RegisterClass<"Toy", [i32], 32, (add R0)>;` + "\n" + use
	wide := target + `def GPR : RegisterClass<"Toy", [i64], 64, (add R0)>;
def VR : RegisterClass<"Toy", [v2i64], 128, (add R0)>;
` + use
	const shared = `def br2 : SDNode<"ToyISD::BR", SDTypeProfile<0, 2, []>, [SDNPHasChain]>;
def zero : PatLeaf<(imm), [{ return N->isZero(); }]>;
def BEQ : Instruction { let OutOperandList = (outs); let InOperandList = (ins GPR:$a); let Pattern = [(br2 GPR:$a, zero)]; }
`
	e.dir = t.TempDir()
	for name, text := range map[string]string{"Narrow.td": narrow, "Wide.td": wide, "Shared.td": shared} {
		must(t, os.WriteFile(e.path(name), []byte(text), 0o666))
	}
	list := e.open("Shared.td")
	if len(list) != 1 {
		t.Fatalf("got %v", list)
	}
	actions := func() []protocol.CodeAction {
		return call[[]protocol.CodeAction](e, protocol.MethodTextDocumentCodeAction,
			protocol.CodeActionParams{TextDocument: lspclient.Document(e.path("Shared.td")), Range: list[0].Range})
	}
	if got := actions(); len(got) != 0 {
		t.Errorf("%s would retype Narrow.td", got[0].Title)
	}
	e.write("Narrow.td", strings.Replace(narrow, "[i32], 32", "[i64], 64", 1))
	if got := actions(); len(got) != 1 || !strings.Contains(got[0].Title, "i64") {
		t.Errorf("once the unsaved root agrees, got %v", got)
	}
}

func TestHover(t *testing.T) {
	e := start(t, utf8Capabilities)
	e.openWithWidths()
	var out strings.Builder
	for _, marked := range []string{
		"(op GPR:$^a, simm32", "(^op GPR:$a, GPR", "simm32:$^b))]", "(^read address", "PatLeaf<(i64 i^mm)", "(BPFbranch wh^en",
		"(ctpop rc:$^a", "(set rc:$^dst", "(ins rc:^$a", "(v^t (ctlz", `"_r") $^a`, "defm ADD : A^lu", "(SRA^_ri (", "// Ari^thmetic",
	} {
		fmt.Fprintf(&out, "=== %s\n%s\n", marked, e.hover(instructionFile, marked))
	}
	goldie.New(t).Assert(t, "hover", []byte(out.String()))
}

func TestFeaturesWorkOnHalfTypedText(t *testing.T) {
	e := start(t, utf8Capabilities)
	list := e.write(instructionFile, strings.Replace(e.text(instructionFile), "def MOV_ri", "def : Pat<(add GPR:$a,\ndef MOV_ri", 1))
	if len(list) != 1 || list[0].Code != protocol.String("syntax") {
		t.Fatalf("got %v", list)
	}
	if hover := e.hover(instructionFile, "(write GPR:^$value"); !strings.Contains(hover, "i64") {
		t.Errorf("hover: %q", hover)
	}
	if found := call[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, e.at(instructionFile, "(LD^B address")); len(found) != 2 {
		t.Errorf("definition: %v", found)
	}
}

func TestInlayHints(t *testing.T) {
	e := start(t, utf8Capabilities)
	e.openWithWidths()
	hints := call[[]protocol.InlayHint](e, protocol.MethodTextDocumentInlayHint,
		protocol.InlayHintParams{TextDocument: lspclient.Document(e.path(instructionFile)), Range: protocol.Range{End: protocol.Position{Line: 9999}}})
	lines := strings.Split(e.text(instructionFile), "\n")
	for _, hint := range slices.Backward(hints) {
		line := &lines[hint.Position.Line]
		*line = fmt.Sprintf("%s«%s»%s", (*line)[:hint.Position.Character], hint.Label, (*line)[hint.Position.Character:])
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(line, "«") })
	goldie.New(t).Assert(t, "hints", []byte(strings.Join(lines, "\n")+"\n"))
}

func TestNavigation(t *testing.T) {
	e := start(t, utf8Capabilities)
	e.openWithWidths()
	e.open(rootFile)
	var out strings.Builder
	show := func(title string, found []protocol.Location) {
		fmt.Fprintln(&out, title)
		for _, l := range found {
			name := filepath.Base(l.URI.FsPath())
			span := encoding(protocol.PositionEncodingKindUTF8).span(source.NewFile(name, e.text(name)), l.Range)
			fmt.Fprintf(&out, "    %s %s\n", span.Location(), span.Text())
		}
	}
	for _, marked := range []string{
		"ADD : ^Alu", "_ri : AluInst^<", "(^op GPR", "!shl(num^ber", "$b), ^asm", "(ins ^GPR:$a", "(^SRA_ri (", "[^R0, R1", "^Condition when",
		"(^NAME #", "GPR], ^each.", "let ^isBarrier",
	} {
		show("definition of "+marked, call[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, e.at(instructionFile, marked)))
	}
	show("an include", call[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, e.at(rootFile, `"BPFReg^ister`)))
	for _, marked := range []string{"def ^simm32", "SDNode ^op", "defm ^SHL", "def ^_ri", "def ^CC_EQ", "(^LDB address", "multiclass ^Access"} {
		show("uses of "+marked, call[[]protocol.Location](e, protocol.MethodTextDocumentReferences,
			protocol.ReferenceParams{TextDocumentPositionParams: e.at(instructionFile, marked)}))
	}
	goldie.New(t).Assert(t, "navigation", []byte(out.String()))
}

func TestFieldsAreFoundThroughTheirOwners(t *testing.T) {
	e := start(t, utf8Capabilities)
	e.write(registerFile, e.text(registerFile)+`
class A { int size = 1; }
class B { int size = 2; }
class C<B b> : A { int sum = !add(size, b.size); }
multiclass M { def _x : B; }
let size = 3 in defm D : M;
def E : C<D_x> { let size = D_x.size; }
`)
	for marked, want := range map[string]string{
		"!add(^size": "^size = 1", "b.^size": "^size = 2", "let ^size = 3": "^size = 2", "let ^size = D": "^size = 1", "D_x.^size": "^size = 2",
	} {
		found := call[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, e.at(registerFile, marked))
		if len(found) != 1 || found[0].Range.Start != e.at(registerFile, want).Position {
			t.Errorf("%s leads to %v", marked, found)
		}
	}
}

func TestDocumentSymbols(t *testing.T) {
	e := start(t, `{"textDocument":{"documentSymbol":{"hierarchicalDocumentSymbolSupport":true}}}`)
	e.open(instructionFile)
	params := protocol.DocumentSymbolParams{TextDocument: lspclient.Document(e.path(instructionFile))}
	var out strings.Builder
	var show func([]protocol.DocumentSymbol, string)
	show = func(symbols []protocol.DocumentSymbol, indent string) {
		for _, s := range symbols {
			fmt.Fprintf(&out, "%s%s : %s, lines %d-%d\n", indent, s.Name, *s.Detail, s.Range.Start.Line+1, s.Range.End.Line+1)
			show(s.Children, indent+"  ")
		}
	}
	show(call[[]protocol.DocumentSymbol](e, protocol.MethodTextDocumentDocumentSymbol, params), "")
	goldie.New(t).Assert(t, "symbols", []byte(out.String()))

	plain := start(t, `{}`)
	plain.open(instructionFile)
	params.TextDocument = lspclient.Document(plain.path(instructionFile))
	if flat := call[[]protocol.SymbolInformation](plain, protocol.MethodTextDocumentDocumentSymbol, params); len(flat) != strings.Count(out.String(), "\n") {
		t.Errorf("a client without trees gets %d symbols", len(flat))
	}
}

func TestColumnsAreInTheClientsEncoding(t *testing.T) {
	for name, column := range map[string]uint32{"utf-8": 22, "utf-16": 17, "utf-32": 16} {
		t.Run(name, func(t *testing.T) {
			e := start(t, `{"general":{"positionEncodings":["ebcdic","`+name+`"]}}`)
			list := e.write(registerFile, "\r\n/*é€😀*/ def X : Nothing;\r\n"+strings.ReplaceAll(e.text(registerFile), "\n", "\r\n"))
			want := protocol.Range{Start: protocol.Position{Line: 1, Character: column}, End: protocol.Position{Line: 1, Character: column + 7}}
			if len(list) != 1 || list[0].Range != want {
				t.Fatalf("got %v, want one at %v", list, want)
			}
			must(t, e.Change(e.ctx, e.path(registerFile), &protocol.TextDocumentContentChangePartial{Range: want, Text: "InstrInfo"}))
			if list, err := e.Diagnostics(e.ctx, e.path(registerFile)); len(list) != 0 || err != nil {
				t.Errorf("after an edit at that range: %v, %v", list, err)
			}
		})
	}
}

func TestTextStaysText(t *testing.T) {
	p := markup{markdown: true}
	for got, want := range map[string]string{
		p.text("- a_b *c* <img src=x> [d](e) _f\x1b"): `\- a_b \*c\* \<img src=x> \[d\](e) \_f\\x1b`,
		p.code("a`b\n``c"):                            "``` a`b ``c ```",
		p.link("[x]", "file:///a (b)"):                `[\[x\]](file:///a%20%28b%29)`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	p.block("```\n# x")
	if p.String() != "````tablegen\n```\n# x\n````\n" {
		t.Errorf("got %q", p.String())
	}

	e := start(t, `{"general":{"positionEncodings":["utf-8"]},"textDocument":{"hover":{"contentFormat":["plaintext"]}}}`)
	must(t, os.WriteFile(e.path(registerFile), []byte(e.text(registerFile)+"assert 0, \"caf\xe9\";"), 0o600))
	e.open(instructionFile)
	if list := e.published(registerFile); len(list) != 1 {
		t.Errorf("a message that is not UTF-8 gives %v", list)
	}
	if hover := e.hover(instructionFile, "(op GPR:^$a"); !strings.Contains(hover, "i64") || strings.ContainsAny(hover, "`*") {
		t.Errorf("plain text: %q", hover)
	}
}

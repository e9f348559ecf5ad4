package lsp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"go.lsp.dev/protocol"
)

const snippetCapabilities = `{"general":{"positionEncodings":["utf-8"]},"textDocument":{"completion":{"completionItem":{"snippetSupport":true}},
	"signatureHelp":{"signatureInformation":{"parameterInformation":{"labelOffsetSupport":true}}}}}`

// typeAtEnd appends text to a buffer without waiting for its check, and returns the place after it.
func (e *editor) typeAtEnd(saved, typed string) protocol.TextDocumentPositionParams {
	e.texts[instructionFile] = saved + "// end\n" + typed
	must(e.t, e.Write(e.ctx, e.path(instructionFile), e.texts[instructionFile]))
	return e.at(instructionFile, "// end\n"+typed+"^")
}

const declarations = `
def F : RegisterClass<"BPF", [f64], 64, (add R1)>;
def FADD : AluInst<31, (ins F:$a, F:$b), "", []> { let OutOperandList = (outs F:$dst); }
def int_toy_mix : Intrinsic<[llvm_anyint_ty], [LLVMMatchType<0>, llvm_i32_ty], [IntrNoMem, ImmArg<ArgIndex<1>>]>;
class Info<ValueType t, RegisterClass r> { ValueType Type = t; RegisterClass Regs = r; }
def Wide : Info<i64, GPR>;
defvar infos = [Wide];
def SDT_Toy : SDTypeProfile<0, 0, []>;
def toy : SDNode<"Toy", SDT_Toy, [SDNPHasChain]>;
class InstAlias<string text, dag result> { dag ResultInst = result; }
class PseudoInstExpansion<dag result> { dag ResultInst = result; }
defvar wideType = Wide.Type;
class Select<dag from, dag to> : Pat<from, to>;
`

func TestCompletion(t *testing.T) {
	e := start(t, snippetCapabilities)
	saved := e.withWidths() + declarations
	e.write(instructionFile, saved)
	call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, e.at(instructionFile, "def ^FADD")) // makes the catalog
	var out strings.Builder
	for _, typed := range []string{
		"def : Pat<(f64 (fa",
		"def : Pat<(i64 (fp_to",
		"def : Pat<(i64 (int_t",
		"def : Pat<(v4i32 (vector_",
		"def : Pat<(int_toy_mix GPR:$x, ",
		"def : Pat<(fadd F:$x, ",
		"def : Select<(fadd F:$x, F:$y), (",
		"def : Pat<(add GPR:$x, simm32:$y), (AD",
		"def : Pat<(add GPR:$x, simm32:$y), (ADD_ri $x, ",
		"def : Pat<(add GPR:$x, simm32:$y), (ADD_ri simm32:",
		"multiclass M<SDNode operation, string opinion> {\n def a : AluInst<1, (ins GPR:$a), \"\", [(set GPR:$dst, (op",
		"class C : AluInst<1, (ins si",
		"class C : Al",
		"def : Pat<(shl GPR:$b, GPR:$n), (SHL_r",
		"def : Pat<(add (i64 imm:$c), i64:$x), (ADD_r",
		"def : Pat<(add GPR:$x, (shl GPR:$y, GPR:$n)), (ADD_rr $x, (SHL_rr",
		"def : Pat<(store GPR:$v, address:$p), (STD",
		"def : Pat<(store GPR:$v, (add GPR:$p, simm32:$off)), (STD",
		"def : InstAlias<\"inc $a\", (ADD_ri",
		"def : Pat<(sub GPR:$b, GPR:$a), (SUB_rr",
		"def : Pat<(toy), (SD",
		"def : Pat<(Wi",
		"def X : AluInst<1, (ins), \"\", []> { bits<4> Rd; let Inst{3-0} = R",
		"defm X : A",
		"defm X : Count<",
		"defm X : Branch<1, \"\", ",
		"def X : AluInst<1, (ins), \"\", []> { let isB",
		"let Defs = [R",
		"foreach info = infos in def : Pat<(info.",
		"defvar x = !lists",
		"class C<RegisterC",
		`include "BPFI`,
		"// (ad",
	} {
		list := call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, e.typeAtEnd(saved, typed))
		fmt.Fprintf(&out, "%s\n", typed)
		for _, item := range list.Items[:min(len(list.Items), 3)] {
			detail, _ := item.Detail.Get()
			fmt.Fprintln(&out, strings.TrimRight(fmt.Sprintf("    %s\t%s", item.TextEdit.(*protocol.TextEdit).NewText, detail), "\t"))
		}
	}
	for _, typed := range []string{
		"def : Pat<(add GPR:$x, ", "def : Pat<(extractelt (foo), (i6", "def : Pat<(int_toy_mix ", "def : Pat<(store GPR:$a, GPR:$b",
		"def : Pat<(x), (STD $a, GPR:$b, ", "defm X : Branch<1, when = ", "defvar x = !substr(\"a\", ", "def X : ",
		"def : Pat<(rotl ", "def : InstAlias<\"\", (ADD_ri GPR:$a, ", "def X : PseudoInstExpansion<(ADD_ri GPR:$a, ",
	} {
		fmt.Fprintf(&out, "%s\n", typed)
		if help := call[*protocol.SignatureHelp](e, protocol.MethodTextDocumentSignatureHelp, e.typeAtEnd(saved, typed)); help != nil {
			active, _ := help.ActiveParameter.Get()
			label, at := help.Signatures[0].Label, help.Signatures[0].Parameters[active].Label.(protocol.ParameterInformationLabelTuple)
			fmt.Fprintf(&out, "    %s«%s»%s\n", label[:at[0]], label[at[0]:at[1]], label[at[1]:])
		}
	}
	goldie.New(t).Assert(t, "completion", []byte(out.String()))
}

func TestCompletionLearnsNewRecords(t *testing.T) {
	idle := make(chan struct{}, 100)
	e := connect(t, Options{Idle: func() { idle <- struct{}{} }})
	_, err := e.Initialize(e.ctx, utf8Capabilities)
	must(t, err)
	saved := e.text(instructionFile)
	e.open(instructionFile)
	at := e.typeAtEnd(saved+"def Newcomer;\n", "defvar x = Newc")
	for len(call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, at).Items) == 0 {
		select {
		case <-idle:
		case <-e.ctx.Done():
			t.Fatal("a record that was defined above half-typed text is never offered")
		}
	}
}

func TestCompletionWaitsForNoCheck(t *testing.T) {
	e := start(t, utf8Capabilities)
	saved := e.text(instructionFile)
	call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, e.typeAtEnd(saved, ""))
	e.server.turn <- struct{}{} // as a check that never ends would
	list := call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, e.typeAtEnd(saved, "def : Pat<(i64 imm:$x), (MOV"))
	if len(list.Items) == 0 || list.Items[0].TextEdit.(*protocol.TextEdit).NewText != "MOV_ri" {
		t.Errorf("a client without snippets got %v", list.Items)
	}
}

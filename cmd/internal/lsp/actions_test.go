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
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// Each case has one fault. Its first quick fix, if it has one, must remove it.
func TestGuessesAndSilencing(t *testing.T) {
	const pair = `def pair : SDNode<"P", SDTypeProfile<2, 1, [SDTCisSameAs<0, 2>, SDTCisInt<1>]>>;` + "\n"
	e := start(t, utf8Capabilities)
	saved := e.withWidths()
	e.write(instructionFile, saved)
	var out strings.Builder
	for _, added := range []string{
		"def : Pat<(ineg GPR:$a), (SUB_rrr $a, $a)>;",
		"def : Pat<(ineg GPR:$value), (SUB_rr $valeu, R0)>;",
		"def Extra : Registr<\"x\">;",
		"let AddedComplexty = 1 in def : Pat<(ineg GPR:$a), (SUB_rr $a, $a)>;",
		"let AddedComplexity = -1 in {\n  def : Pat<(add GPR:$a, GPR:$b), (SUB_rr $a, $b)>;\n}",
		"def V : RegisterClass<\"BPF\", [v16i8], 128, (add R1)>;\ndef : Pat<(i64 (extractelt (v16i8 V:$v), GPR:$i)), (MOV_ri 0)>;",
		pair + "def P : AluInst<1, (ins GPR:$a), \"\", [(set GPR:$dst, (pair GPR:$a))]> { let isCodeGenOnly = 1; let OutOperandList = (outs GPR:$dst, GPR:$hi); }",
		pair + "def P : AluInst<1, (ins GPR:$a), \"\", [(set GPR:$dst, (pair GPR:$a))]> { let isCodeGenOnly = 1; }",
	} {
		text := saved + added + "\n"
		file := source.NewFile("", text)
		isNew := func(d protocol.Diagnostic) bool { return int(d.Range.Start.Line) >= strings.Count(saved, "\n") }
		list := e.write(instructionFile, text)
		i := slices.IndexFunc(list, isNew)
		if i < 0 {
			t.Fatalf("%s has no fault", added)
		}
		fmt.Fprintf(&out, "%s\n", list[i].Message)
		actions := call[[]protocol.CodeAction](e, protocol.MethodTextDocumentCodeAction,
			protocol.CodeActionParams{TextDocument: lspclient.Document(e.path(instructionFile)), Range: list[i].Range})
		if len(actions) > 0 {
			edit := actions[0].Edit.DocumentChanges[0].(*protocol.TextDocumentEdit).Edits[0].(*protocol.TextEdit)
			span := e.server.can.span(file, edit.Range)
			text = text[:span.Start] + edit.NewText + text[span.End:]
			fmt.Fprintf(&out, "%s:\n%s", actions[0].Title, text[len(saved):])
			if after := e.write(instructionFile, text); slices.ContainsFunc(after, func(d protocol.Diagnostic) bool { return d.Message == list[i].Message }) {
				t.Errorf("%s leaves %v", actions[0].Title, after)
			}
		}
		out.WriteString("\n")
	}
	goldie.New(t).Assert(t, "actions", []byte(out.String()))
}

func TestHoverOnRecords(t *testing.T) {
	e := start(t, utf8Capabilities)
	e.write(instructionFile, e.text(instructionFile)+`def Fast : Predicate<"fast">;
let Predicates = [Fast], AddedComplexity = -1 in def : Pat<(add GPR:$a, 1), (ADD_ri $a, 1)>;
`)
	var out strings.Builder
	for _, marked := range []string{"(^SRA_ri", "def ^MOV_ri", "defm ^W", "in ^def : Pat<(add"} {
		fmt.Fprintf(&out, "== %s\n%s\n", marked, e.hover(instructionFile, marked))
	}
	goldie.New(t).Assert(t, "hover_records", []byte(out.String()))
}

// GlobalISel's definitions are in a root of their own, as in RISCV and AMDGPU.
func TestHoverTellsWhatGlobalISelImports(t *testing.T) {
	e := connect(t, Options{IncludeDirs: []string{filepath.Join(tdtest.Tree(t, "llvm22"), "include")}})
	_, err := e.Initialize(e.ctx, utf8Capabilities)
	must(t, err)
	must(t, os.WriteFile(e.path("CMakeLists.txt"), []byte(`set(LLVM_TARGET_DEFINITIONS BPF.td)
tablegen(LLVM A.inc -gen-dag-isel)
set(LLVM_TARGET_DEFINITIONS Global.td)
tablegen(LLVM B.inc -gen-global-isel)
`), 0o600))
	must(t, os.WriteFile(e.path("Global.td"), []byte(`include "BPF.td"
def : GINodeEquiv<G_FREEZE, known>;
`), 0o600))
	e.write(instructionFile, e.text(instructionFile)+`def known : SDNode<"K", SDTIntUnaryOp>;
def unknown_node : SDNode<"U", SDTIntUnaryOp>;
def either : PatFrags<(ops node:$a), [(known (known node:$a)), (unknown_node (known node:$a))]>;
def : Pat<(known GPR:$a), (ADD_rr $a, $a)>;
def : Pat<(unknown_node GPR:$a), (ADD_rr $a, $a)>;
def : Pat<(either GPR:$a), (ADD_rr $a, $a)>;
`)
	for operator, want := range map[string]string{
		"known":        "imported",
		"unknown_node": "skipped: unknown_node has no generic instruction",
		"either":       "1 of 2 patterns imported: unknown_node has no generic instruction",
	} {
		if got := strings.ReplaceAll(e.hover(instructionFile, "def : ^Pat<("+operator), `\`, ""); !strings.Contains(got, "GlobalISel: "+want) {
			t.Errorf("%s: got %s, want %s", operator, got, want)
		}
	}
}

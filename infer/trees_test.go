package infer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func TestRealBPFPassesAndNamesItsRelease(t *testing.T) {
	for tree, release := range map[string]string{
		"llvm3.8": "LLVM before 14", "llvm14": "LLVM 14", "llvm15": "LLVM 15", "llvm16": "LLVM 16",
		"llvm19": "LLVM 19", "llvm21": "LLVM 21", "llvm22": "LLVM 22",
	} {
		t.Run(tree, func(t *testing.T) {
			b := must(check.File(t.Context(), filepath.Join(tdtest.Tree(t, tree), "lib", "Target", "BPF", "BPF.td"), check.Options{}))
			if got := b.Diagnostics(); len(got) != 0 {
				t.Fatal(got)
			}
			if got := b.Types.Target().Release.String(); got != release {
				t.Errorf("the release is %s, want %s", got, release)
			}
		})
	}
}

func TestVectorClassBreaksOldBPF(t *testing.T) {
	dir := filepath.Join(tdtest.Tree(t, "llvm3.8"), "lib", "Target", "BPF")
	registers := filepath.Join(dir, "BPFRegisterInfo.td")
	var files source.Store
	files.SetOverlay(registers, string(must(os.ReadFile(registers)))+`
foreach I = 0-3 in def W#I : Ri<I, "w"#I>;
def MSA128W : RegisterClass<"BPF", [v2i64, v2f64], 128, (sequence "W%u", 0, 3)>;
`)
	var failing []string
	for _, d := range must(check.File(t.Context(), filepath.Join(dir, "BPF.td"), check.Options{Files: &files})).Diagnostics() {
		if !strings.HasPrefix(d.Message, "could not infer all types in pattern") || d.Span.Text() != "imm" ||
			!slices.Equal(d.Candidates, []string{"i64", "v2i64"}) {
			t.Errorf("unexpected: %v", d)
		}
		failing = append(failing, d.Records...)
	}
	slices.Sort(failing)
	want := strings.Fields(`JEQ_ri JEQ_rr JNE_ri JNE_rr JSGE_ri JSGE_rr JSGT_ri JSGT_rr JUGE_ri JUGE_rr JUGT_ri JUGT_rr
		SLL_ri SRA_ri SRL_ri`)
	if !slices.Equal(failing, want) {
		t.Errorf("%v fail, want %v", failing, want)
	}
}

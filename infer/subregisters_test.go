package infer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/target/registers"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// wantSlip demands one error, on the wrong member in the line of its register, that names the right one.
func wantSlip(t *testing.T, got []*diag.Diagnostic, register, written, meant string) {
	t.Helper()
	if len(got) != 1 {
		t.Fatalf("want one error, got %v", got)
	}
	d := got[0]
	line := strings.Split(d.Span.File.Text, "\n")[d.Span.Position().Line-1]
	if d.Span.Text() != written || !strings.Contains(line, "def "+register+" ") || !strings.Contains(d.Help, "did you mean "+meant+"?") {
		t.Errorf("want %s of %s to become %s, got %v\nhelp: %s", written, register, meant, d, d.Help)
	}
}

func TestMistypedSubRegisterIsLocated(t *testing.T) {
	_, result := checkToy(t, `let SubRegIndices = [lo, hi], CoveredBySubRegs = 1 in {
  def D0 : RegisterWithSubRegs<"d0", [R0, R1]>;
  def D1 : RegisterWithSubRegs<"d1", [R1, R0]>;
}`)
	wantSlip(t, diagnose(t, result), "D1", "R0", "R2")
}

// checkEditedRegisters checks a backend of LLVM 22 after one replacement in its file of registers.
func checkEditedRegisters(t *testing.T, backend, before, after string) []*diag.Diagnostic {
	t.Helper()
	stem := filepath.Join(tdtest.Tree(t, "llvm22"), "lib", "Target", backend, backend)
	text := string(must(os.ReadFile(stem + "RegisterInfo.td")))
	if !strings.Contains(text, before) {
		t.Fatalf("the registers of %s lack %q", backend, before)
	}
	var files source.Store
	files.SetOverlay(stem+"RegisterInfo.td", strings.Replace(text, before, after, 1))
	return must(check.File(t.Context(), stem+".td", check.Options{Files: &files, TypesOnly: true})).Diagnostics()
}

// The conflict shows in a later register, R16R15, which is written as it should be.
func TestMistypedPairBreaksAVR(t *testing.T) {
	wantSlip(t, checkEditedRegisters(t, "AVR", "[R16, R17]", "[R16, R15]"), "R17R16", "R15", "R17")
}

// Tuples then reach W15 through both X15 and X16, which llvm-tblgen allows.
func TestSharedHalfPassesInAArch64(t *testing.T) {
	if got := checkEditedRegisters(t, "AArch64", "[W16, W16_HI]", "[W15, W16_HI]"); len(got) != 0 {
		t.Error(got)
	}
}

// Each register holds all those before it, so a chain of n has n*n/2 entries.
func TestDeepLayoutIsRefused(t *testing.T) {
	_, result := checkToy(t, `def C0 : Reg<"c0">;
foreach n = 1...5000 in {
  def at#n : SubRegIndex<32>;
  let SubRegIndices = [!cast<SubRegIndex>("at"#n)] in
  def C#n : RegisterWithSubRegs<"c"#n, [!cast<Register>("C"#!sub(n, 1))]>;
}`)
	got := diagnose(t, result)
	if len(got) != 1 || got[0].Code != diag.Limit || !strings.Contains(got[0].Message, fmt.Sprint(registers.MaxIndexWork)) {
		t.Errorf("want one error that states the limit, got %v", got)
	}
}

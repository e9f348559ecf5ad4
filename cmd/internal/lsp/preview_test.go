package lsp

import (
	"fmt"
	"slices"
	"testing"
)

// largePatterns has one warning.
const largePatterns = `
foreach n = 1...%d in def : Pat<(mul GPR:$a, (i64 n)), (ADD_rr GPR:$a, GPR:$a)>;
def : Pat<(mul GPR:$a, (i64 2)), (SUB_rr GPR:$a, GPR:$a)>;
`

// An error keeps the whole check from looking for warnings, which tells its publication from the preview's.
func TestLargeBackendGetsItsErrorsFirst(t *testing.T) {
	e := start(t, utf8Capabilities)
	text := e.text(rootFile) + fmt.Sprintf(largePatterns, largeBackend)
	warning := e.write(rootFile, text)
	if len(warning) != 1 {
		t.Fatalf("got %v, want one warning", warning)
	}
	for i, step := range []struct {
		text   string
		counts []int
	}{{"\n" + text + badPattern, []int{2, 1}}, {text, []int{0, 1}}} {
		before := len(e.Counts())
		e.write(rootFile, step.text)
		e.hover(rootFile, "^mul") // which waits for the whole check
		if got := e.Counts()[before:]; !slices.Equal(got, step.counts) {
			t.Errorf("edit %d published %v diagnostics, want %v", i, got, step.counts)
		}
	}
}

func TestAnOpenRootThatWrapsTheBackendHoldsNoPreviewBack(t *testing.T) {
	e := start(t, utf8Capabilities)
	text := e.text(rootFile) + fmt.Sprintf(largePatterns, largeBackend)
	e.write(rootFile, text)
	e.write("BPFGISel.td", `include "BPF.td"`+"\n")
	e.hover(rootFile, "^mul")
	before := len(e.Counts())
	e.write(rootFile, text+"def : Pat<(mul GPR:$a, (i64 3)), (SUB_rr GPR:$a, GPR:$a)>;\n")
	if got := e.Counts()[before:]; got[0] != 1 {
		t.Errorf("published %v diagnostics, want the preview first, which lacks the new warning", got)
	}
}

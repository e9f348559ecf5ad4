package infer_test

import (
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
)

// llvm-tblgen hangs on these or corrupts its memory, so they cannot be among the cases of TestRules.
func TestWhatTheReferenceCannotFinishIsRejected(t *testing.T) {
	for want, text := range map[string]string{
		"never finishes": `
			def mask : SDNode<"ToyISD::M", SDTypeProfile<1, 0, [SDTCVecEltisVT<0, i1>]>>;
			def unused : PatFrag<(ops), (mask)>;`,
		"negative number of operands": `
			def address : ComplexPattern<i32, -1, "select">;
			def : Pat<(ctpop address:$a), (ONE $a)>;`,
		"has an out with default values": `
			def carry : OperandWithDefaultOps<i32, (ops (i32 zero_reg))>;
			def SETS : Op<(outs Word:$d, carry:$c), (ins Word:$a)>;
			def : Pat<(ctpop Word:$a), (SETS $a)>;`,
	} {
		b := must(check.File(t.Context(), writeRoot(t, text), check.Options{IncludeDirs: []string{"testdata"}}))
		if got := b.Diagnostics(); len(got) != 1 || !strings.Contains(got[0].Message, want) {
			t.Errorf("want one error that says %q, got %v", want, got)
		}
	}
}

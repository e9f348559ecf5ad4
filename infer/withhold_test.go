package infer_test

import (
	"slices"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

func TestLostClassHidesOnlyTheCountsThatItCouldMend(t *testing.T) {
	const lostClass = `
		def FLAG : Register<"flag">;
		def Flags : RegisterClass<"Toy", [i32], 32, (add FLAG, MISSPELT)>;
		def PLAIN : Op<(outs Word:$d), (ins Word:$a, Word:$b)>;
		let Defs = [FLAG] in def CARRY : Op<(outs Word:$d), (ins Word:$a, Word:$b)>;
		def carry : OutPatFrag<(ops node:$a), (CARRY $a, $a)>;
	`
	reported, withheld := []diag.Code{diag.Record, diag.MalformedPattern}, []diag.Code{diag.Record}
	for result, want := range map[string][]diag.Code{
		"(PLAIN $a)":                  reported,
		"(PLAIN $a, $a, $a)":          reported,
		"(CARRY $a)":                  reported,
		"(REG_SEQUENCE Word, $a)":     reported,
		"([i32, i32] (PLAIN $a, $a))": reported,
		"([i32, i32] 1)":              reported,
		"([i32, i32] (CARRY $a, $a))": withheld, // with its class, FLAG is a second result
		"([i32, i32] (carry $a))":     withheld,
	} {
		root := writeRoot(t, lostClass+"def : Pat<(ctpop Word:$a), "+result+">;")
		got := must(check.File(t.Context(), root, check.Options{IncludeDirs: []string{"testdata"}})).Diagnostics()
		if !slices.EqualFunc(got, want, func(d *diag.Diagnostic, code diag.Code) bool { return d.Code == code }) {
			t.Errorf("%s: got %v, want the codes %v", result, got, want)
		}
	}
}

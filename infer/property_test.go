package infer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer"
)

// randomTree writes a dag that need make no sense, from the given operators and leaves.
func randomTree(random *rand.Rand, depth int, operators, leaves []string) string {
	var operands []string
	for range []int{0, 1, 1, 2, 2, 2, 2, 3}[random.IntN(8)] {
		if depth > 0 && random.IntN(3) == 0 {
			operands = append(operands, randomTree(random, depth-1, operators, leaves)+[]string{"", "", "", ":$a"}[random.IntN(4)])
		} else {
			operands = append(operands, leaves[random.IntN(len(leaves))])
		}
	}
	return fmt.Sprintf("(%s %s)", operators[random.IntN(len(operators))], strings.Join(operands, ", "))
}

func randomBackend(random *rand.Rand) string {
	sources := strings.Fields("sub sub add shl sext bitconvert load store set i32 i64 f0 f1 f2 addr ONE")
	results := strings.Fields("ONE ONE TWO TWO WITH_IMM COPY INSERT_SUBREG REG_SEQUENCE i32 f0 imm I0 twice")
	leaves := strings.Fields("Word:$a Word:$a Word:$b Word:$d Long:$b i32:$a imm:$b addr:$a 1 300 $a $b R0 lo Word i32 f1")
	text := `def addr : ComplexPattern<i32, 2, "Select">; def twice : SDNodeXForm<imm, "code">;` + "\n"
	for i := range 3 {
		body := func() string {
			return randomTree(random, 1, append(sources[:8:8], "f0"), []string{"node:$x", "node:$x", "imm", "2"})
		}
		text += fmt.Sprintf("def f%d : PatFrags<(ops node:$x), [%s]>;\n", i, []string{body(), body() + ", " + body(), "(sub node:$x, 1)", ""}[random.IntN(4)])
	}
	for i := range 100 {
		text += fmt.Sprintf("def I%d : Op<(outs Word:$d), (ins Word:$a), [(set Word:$d, %s)]>;\n", i, randomTree(random, 2, sources, leaves))
		text += fmt.Sprintf("def P%d : Pat<%s, %s>;\n", i, randomTree(random, 2, sources, leaves), randomTree(random, 2, results, leaves))
	}
	return text
}

// TestSolvingAgainGivesTheVerdict feeds the solver nonsense. Each record must get a located outcome,
// and the same one when it is solved alone with a trace.
func TestSolvingAgainGivesTheVerdict(t *testing.T) {
	kinds := map[infer.FailureKind]bool{}
	for seed := range uint64(30) {
		set, result := checkToy(t, randomBackend(rand.New(rand.NewPCG(seed, 1))))
		for _, d := range diagnose(t, result) {
			if !d.Span.IsValid() {
				t.Errorf("seed %d: no place for %v", seed, d)
			}
		}
		for _, r := range slices.Concat(set.Instances(set.Class("Op")), set.Instances(set.Class("Pat"))) {
			plain, traced := result.Solve(r, infer.Query{}).Failure, result.Solve(r, infer.Query{Trace: true}).Failure
			i := slices.IndexFunc(result.Failures(), func(f *infer.Failure) bool { return f.Record == r && !f.Kind.IsDrop() && f.Kind != infer.Flags })
			if (i >= 0) != (plain != nil) || (i >= 0) != (traced != nil) {
				t.Fatalf("seed %d: %s fails in the check: %t, alone: %v, traced: %v", seed, r.Name(), i >= 0, plain, traced)
			}
			if i < 0 {
				continue
			}
			verdict := result.Failures()[i]
			kinds[verdict.Kind] = true
			if plain.Kind != verdict.Kind || plain.Message != verdict.Message || verdict.Kind != infer.Blocked && (traced.Kind != verdict.Kind || traced.Message != verdict.Message || traced.Span != verdict.Span) {
				t.Fatalf("seed %d: %s fails with %q, alone with %q, traced with %q", seed, r.Name(), verdict.Message, plain.Message, traced.Message)
			}
		}
	}
	if len(kinds) < 7 {
		t.Errorf("the random backends reach only the failures %v", kinds)
	}
}

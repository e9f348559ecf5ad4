package infer_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

const openLeaf = `
def test : SDNode<"ToyISD::TEST", SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>]>>;
def equal : PatLeaf<(imm), [{ return true; }]>;
def tested : PatFrag<(ops node:$x), (test node:$x, equal)>;
def First : Pat<(tested Word:$a), (ONE $a)>;
def Second : Pat<(sub (tested Word:$a), Word:$b), (TWO $a, $b)>;
def Fine : Pat<(sub Word:$a, Word:$b), (TWO $a, $b)>;
`

func TestAmbiguityIsPlacedAtItsLeaf(t *testing.T) {
	_, result := checkToy(t, openLeaf)
	got := diagnose(t, result)
	if len(got) != 1 || got[0].Span.Text() != "imm" || !slices.Equal(got[0].Records, []string{"First", "Second"}) ||
		!slices.Equal(got[0].Candidates, []string{"i32", "i64", "v2i32", "v4i32"}) {
		t.Fatalf("got %+v", got)
	}
	var uses []string
	for _, use := range result.Failures()[0].Node.Uses {
		uses = append(uses, use.Fragment.Name()+" at "+use.Span.Text())
	}
	if want := []string{"equal at equal", "tested at (tested Word:$a)"}; !slices.Equal(uses, want) {
		t.Errorf("uses are %q, want %q", uses, want)
	}
	if patterns := slices.Collect(result.Patterns()); len(patterns) != 1 || patterns[0].Record.Name() != "Fine" {
		t.Errorf("the failures hide the pattern that passes: %v", patterns)
	}
}

func TestImaginedCastReachesIntoFragments(t *testing.T) {
	set, result := checkToy(t, openLeaf)
	failure := result.Failures()[0]
	castTo := func(vt string) *infer.Solution {
		return result.Solve(failure.Record, infer.Query{Casts: []infer.Cast{{Span: failure.Node.Span(), Types: []*records.Record{set.Def(vt)}}}})
	}
	if got := castTo("i64"); got.Failure != nil || got.Patterns[0].Source.Operands[1].Types[0] != "i64" {
		t.Errorf("a cast to i64 gives %+v", got)
	}
	if got := castTo("f32"); got.Failure == nil || got.Failure.Kind != infer.Contradiction {
		t.Errorf("a cast to f32 gives %+v", got.Failure)
	}
	if got := result.Solve(failure.Record, infer.Query{}); got.Failure == nil || got.Failure.Kind != failure.Kind {
		t.Errorf("an imagined cast outlives its query: %+v", got.Failure)
	}
}

func TestTrace(t *testing.T) {
	set, result := checkToy(t, `
def small : PatLeaf<(i32 imm), [{ return true; }]>;
def mix : SDNode<"ToyISD::MIX", SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisSameAs<0, 1>]>>;
def SPLAT : Op<(outs Vec:$d), (ins Word:$a)>;
def SUM : Op<(outs Word:$d), (ins Vec:$a, i32imm:$b)>;
def P : Pat<(mix Word:$a, small:$b), (SUM (SPLAT $a), imm:$b)>;
`)
	u := result.Target().Types
	var text strings.Builder
	last := map[*infer.Node]infer.Step{}
	solution := result.Solve(set.Def("P"), infer.Query{Trace: true})
	for _, step := range solution.Steps {
		if step.Before != last[step.Node].After {
			t.Errorf("a step of %s starts where no step ended", step.Node.Label())
		}
		last[step.Node] = step
		fmt.Fprintf(&text, "%s: %s -> %s at %s\n", step.Node.Label(), u.Format(step.Before), u.Format(step.After), step.Span().Text())
	}
	for _, tree := range append(solution.Sources, solution.Result) {
		for n := range tree.All() {
			if last[n].After != n.Domains[0] {
				t.Errorf("the steps do not lead to the type of %s", n.Label())
			}
		}
	}
	if reason := last[solution.Result.Operands[0]].Reason; reason != infer.Forced {
		t.Errorf("SPLAT gets its type for reason %d, not by force", reason)
	}
	goldie.New(t).Assert(t, "trace", []byte(text.String()))
}

func TestLimits(t *testing.T) {
	chain := func(n int, link string) string {
		text := "def link0 : PatFrag<(ops node:$x), (sub node:$x, (i32 1))>;\n"
		for i := range n {
			text += fmt.Sprintf("def link%d : %s;\n", i+1, strings.ReplaceAll(link, "PREVIOUS", fmt.Sprintf("link%d", i)))
		}
		return text + fmt.Sprintf("def : Pat<(link%d Word:$a), (ONE $a)>;\n", n)
	}
	sharedDags := "defvar d0 = (sub Word:$a, Word:$a);\n"
	for i := range 18 {
		sharedDags += fmt.Sprintf("defvar d%d = (sub d%d, d%d);\n", i+1, i, i)
	}
	for name, text := range map[string]string{
		"recursive fragment":  "def loop : PatFrag<(ops node:$x), (sub (loop node:$x), (loop node:$x))>;\ndef : Pat<(loop Word:$a), (ONE $a)>;",
		"doubling tree":       chain(60, "PatFrag<(ops node:$x), (sub (PREVIOUS node:$x), (PREVIOUS node:$x))>"),
		"doubling depth":      chain(60, "PatFrag<(ops node:$x), (PREVIOUS (PREVIOUS node:$x))>"),
		"doubling choices":    chain(60, "PatFrags<(ops node:$x), [(PREVIOUS node:$x), (PREVIOUS node:$x)]>"),
		"many large patterns": chain(13, "PatFrag<(ops node:$x), (sub (PREVIOUS node:$x), (PREVIOUS node:$x))>") + "foreach i = 0...99999 in def : Pat<(link13 Word:$a), (ONE $a)>;",
		"shared dags":         sharedDags + "def : Pat<d18, (ONE $a)>;",
	} {
		t.Run(name, func(t *testing.T) {
			_, result := checkToy(t, text)
			if got := diagnose(t, result); len(got) != 1 || got[0].Code != diag.Limit || !got[0].Span.IsValid() {
				t.Errorf("want one located limit error, got %v", got)
			}
		})
	}
}

func TestCancellation(t *testing.T) {
	set, _ := checkToy(t, openLeaf)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := infer.Check(ctx, set); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNoTargetIsAnError(t *testing.T) {
	root := filepath.Join(t.TempDir(), "plain.td")
	if err := os.WriteFile(root, []byte("def X;\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	result := must(check.File(t.Context(), root, check.Options{})).Types
	if got := diagnose(t, result); len(got) != 1 || got[0].Code != diag.Target || result.Target() != nil {
		t.Errorf("got %v", got)
	}
	if patterns := slices.Collect(result.Patterns()); patterns != nil {
		t.Errorf("got the patterns %v", patterns)
	}
}

// The classes that typing reads are LLVM's, but a file may define its own with other fields.
func TestHollowClassesGiveErrors(t *testing.T) {
	root := filepath.Join(t.TempDir(), "hollow.td")
	text := `class ValueType; def i32 : ValueType; class Target; def T : Target;
class RegisterClass { list<ValueType> RegTypes = [i32]; } def C : RegisterClass;`
	for _, class := range strings.Fields(`Instruction Pattern SDNode PatFrags Intrinsic ComplexPattern SDNodeXForm Operand
		OperandWithDefaultOps Register RegisterTuples RegisterOperand RegClassByHwMode SubRegIndex HwMode`) {
		text += fmt.Sprintf("\nclass %s; def a%[1]s : %[1]s;", class)
	}
	text += "\ndef both : Instruction, SDNode, Register, Pattern; def mixed : PatFrags, Intrinsic; def typed : ValueType, Instruction;"
	for _, name := range strings.Fields(`aInstruction aSDNode aPatFrags aIntrinsic aComplexPattern aSDNodeXForm aOperand
		aOperandWithDefaultOps aRegister aRegisterOperand aRegClassByHwMode both mixed typed`) {
		for _, tree := range []string{"(%s 1)", "(i32 %s:$a)"} {
			text += fmt.Sprintf("\ndef : Pattern { dag PatternToMatch = %s; list<dag> ResultInstrs = [%[1]s]; }", fmt.Sprintf(tree, name))
		}
	}
	if err := os.WriteFile(root, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	b := must(check.File(t.Context(), root, check.Options{}))
	if b.Types == nil || b.Types.Target() == nil || b.Err() == nil {
		t.Fatalf("want a target with errors, got %v", b.Err())
	}
	for _, r := range b.Records.Records() {
		if f := b.Types.Solve(r, infer.Query{Trace: true}).Failure; f != nil && !f.Span.IsValid() {
			t.Errorf("no place for %s", f.Message)
		}
	}
}

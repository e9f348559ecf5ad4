package snapshot

import (
	"context"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

const backend = `include "llvm/Target/Target.td"
def Info : InstrInfo;
def T : Target { let InstructionSet = Info; }
let Namespace = "T" in {
  def R : Register<"r">;
  def OP : Instruction { let OutOperandList = (outs unknown:$d); let InOperandList = (ins unknown:$a); }
}
def W : RegisterClass<"T", [i32, i64], 64, (add R)>;
multiclass Named { def x : Pat<(i32 (cttz i32:$a)), (OP $a)>; }
`

// independent has each kind of name that a counter or an ID could leak into.
var independent = []string{
	`def : Pat<(i32 (ctpop i32:$a)), (OP $a)>;`,
	`def : Pat<(i32 (ctpop i32:$a)), (OP $a)>; `,
	`def : Pat<(i64 (PatFrag<(ops node:$x), (ctlz node:$x), "return true;"> i64:$a)), (OP $a)>;`,
	`defm : Named;`,
	`def int_a : Intrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrNoMem]>; def : Pat<(int_a i32:$a), (OP $a)>;`,
	`def int_b : Intrinsic<[llvm_i64_ty], [llvm_i32_ty], [IntrNoMem]>; def : Pat<(int_b i32:$a), (OP $a)>;`,
	`def "# odd\nname" : Pat<(i32 (bswap i32:$a)), (OP $a)>;`,
}

func take(t rapid.TB, lines ...string) []Entry {
	files := new(source.Store)
	files.SetOverlay("test.td", backend+strings.Join(lines, "\n"))
	b, err := check.File(context.Background(), "test.td", check.Options{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	if err := b.Err(); err != nil {
		t.Fatal(err)
	}
	return Take(b.Types.Patterns())
}

func TestAPatternHasNoBearingOnOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := rapid.Permutation(independent).Draw(t, "before")[1:]
		changes := Compare(take(t, before...), take(t, rapid.Permutation(independent).Draw(t, "after")...))
		if len(changes) != 1 || changes[0].Kind() != "appeared" {
			t.Fatalf("got %d changes", len(changes))
		}
	})
}

func TestStoredEntriesSurviveOtherLineEnds(t *testing.T) {
	entries := take(t, independent...)
	text := string(Encode(entries))
	for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), "\ufeff" + strings.TrimSuffix(text, "\n")} {
		stored, err := Decode(source.NewFile("test.types", saved))
		if err != nil || len(stored) != len(independent) || len(Compare(stored, entries)) > 0 {
			t.Errorf("%q gives %v, %v", saved, stored, err)
		}
	}
}

func TestARetypedLeafIsAChange(t *testing.T) {
	changes := Compare(
		take(t, `def : Pat<(i32 (ctpop i32:$a)), (OP $a)>;`, `def : Pat<(i32 (ctlz i32:$a)), (OP $a)>;`),
		take(t, `def : Pat<(i64 (ctpop i64:$a)), (OP $a)>;`, `def : Pat<(i32 (cttz i32:$a)), (OP $a)>;`))
	var kinds []string
	for _, change := range changes {
		kinds = append(kinds, change.Kind())
	}
	if want := []string{"vanished", "changed", "appeared"}; !slices.Equal(kinds, want) {
		t.Errorf("got %v, want %v", kinds, want)
	}
}

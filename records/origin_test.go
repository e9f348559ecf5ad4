package records_test

import (
	"slices"
	"testing"

	"github.com/tdinfer/tdinfer/records"
)

func TestOperandsKeepTheirSpans(t *testing.T) {
	set := mustExpand(t, `def op; def imm; class RC; def GPR : RC;
class I<RC rc, dag more> { dag d = !con((op rc:$a), more); }
def A : I<GPR, (op (imm):$b)>;`)
	d := set.Def("A").Dag("d")
	got := []string{d.ArgSpan(0).Text(), d.ArgSpan(1).Text(), d.ArgSpan(1).Location(), d.ArgName(1)}
	if want := []string{"rc:$a", "(imm):$b", "test.td:3:20", "b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFieldSpanFindsTheLastAssignment(t *testing.T) {
	set := mustExpand(t, `class B { int a = 1; int b = 2; int c = 3; int d = 4; }
class C : B { let b = 20; }
multiclass M<int n> { def x : C { let c = 30; let d = 40; } }
let d = 400 in defm X : M<7>;`)
	record := set.Def("Xx")
	for field, want := range map[string]string{"a": "int a = 1;", "b": "b = 20", "c": "c = 30", "d": "d = 400", "e": ""} {
		if got := record.FieldSpan(field).Text(); got != want {
			t.Errorf("%s is set at %q, want %q", field, got, want)
		}
	}
	chain := record.Expansions()
	if len(chain) != 1 || chain[0].Span.Text() != "M<7>" || chain[0].Keyword.Text() != "defm" {
		t.Errorf("got the expansions %+v", chain)
	}
}

func TestNamesSortWithNumbers(t *testing.T) {
	var names []string
	for _, r := range slices.SortedFunc(slices.Values(mustExpand(t, `def f10; def f9; def f; def fa; def f9b; def F99;`).Records()), records.CompareNames) {
		names = append(names, r.Name())
	}
	if want := []string{"F99", "f", "f9", "f9b", "f10", "fa"}; !slices.Equal(names, want) {
		t.Errorf("got %v, want %v", names, want)
	}
}

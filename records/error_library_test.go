package records_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func TestErrorsInALibraryAreReportedAtTheirUse(t *testing.T) {
	files := new(source.Store)
	files.SetOverlay("lib/base.td", `class Small<int n> { assert !lt(n, 8), "too large"; }
class Width<int n> : Small<n>;
class Holder<Small s> { Small Held = s; }
class First<list<int> all> { int Value = !head(all); }
multiclass Pair { def a; def b; }
class Broken<int n> { assert !lt(n, 0), "always"; }`)
	files.SetOverlay("lib/more.td", `def Beside : Width<9>;`)
	files.SetOverlay("root.td", `include "lib/base.td"
include "lib/more.td"
def A : Width<10>;
def B : Holder<Small<11>>;
class Wide : Width<12>;
def C : Wide;
def D : Wide;
def E : First<[]>;
defm P : Pair;
defm P : Pair;
`+strings.Repeat("def : Broken<1>;\n", 11))
	program, err := tdparse.Load("root.td", tdparse.Config{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, d := range records.Expand(program).Diagnostics() {
		got = append(got, fmt.Sprintf("%s:%d %s", d.Span.Path(), d.Span.Position().Line, d.Span.Text()))
		if d.Span.Path() != "lib/base.td" && (len(d.Notes) == 0 || d.Notes[0].Span.Path() != "lib/base.td") {
			t.Errorf("no note leads into the library: %v", d)
		}
	}
	want := []string{
		"lib/base.td:6 !lt(n, 0)", // so many uses cannot all be wrong
		"lib/more.td:1 Width<9>", "root.td:3 Width<10>", "root.td:4 def B", "root.td:5 Width<12>", "root.td:8 First<[]>", "root.td:10 Pair",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

package records_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func TestAFileIncludedTwiceIsOneError(t *testing.T) {
	const twice = "include \"a.td\"\ninclude \"a.td\"\n"
	const blamed = "root.td:2: a.td is included twice"
	for _, c := range []struct{ root, a, want string }{
		{twice, `class C { int n; } def A : C; multiclass M { def x; } defm B : M;`, blamed},
		{twice, `multiclass M { def x; } def A;`, blamed},
		{twice, `defvar v = 1; def A;`, blamed},
		{twice, `deftype T = int; def A;`, blamed},
		{twice, `foreach i = 0...3 in def A#i; def B;`, blamed},
		{twice, `include "b.td" def A; def A2;`, blamed},
		{"class C { int n; } include \"a.td\"\nlet n = 1 in { include \"./a.td\" }", `def A : C; def B : C;`, "root.td:2: ./a.td is included twice"},
		{"include \"b.td\"\ninclude \"a.td\"\ndef X { dag d = (A); }", `include "b.td" def A;`, "a.td:1: b.td is included twice"},
		{twice + "def X : Missing;", `def A;`, "root.td:2: a.td is included twice; root.td:3: unknown class Missing"},
		{"include \"a.td\"\n#define MORE\ninclude \"a.td\"\ndef X : C;", "def A;\n#ifdef MORE\nclass C;\n#endif\n", "root.td:3: a.td is included twice"},

		// Reading a file twice is no fault in itself.
		{twice, `class C; def : C;`, ""},
		{twice, "#ifndef A\n#define A\ndef X;\n#endif\n", ""},
		{`def Y; foreach p = ["X"] in { include "a.td" } if 1 then { defvar p = "Y"; include "a.td" }`, `def p;`, "a.td:1: def Y is already defined"},
	} {
		files := new(source.Store)
		files.SetOverlay("root.td", c.root)
		files.SetOverlay("a.td", c.a)
		files.SetOverlay("b.td", `def B1; def B2;`)
		program, err := tdparse.Load("root.td", tdparse.Config{Files: files})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, d := range records.Expand(program).Diagnostics() {
			got = append(got, fmt.Sprintf("%s:%d: %s", d.Span.Path(), d.Span.Position().Line, d.Message))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s\nwith a.td: %s\ngot %q, want %q", c.root, c.a, got, c.want)
		}
	}
}

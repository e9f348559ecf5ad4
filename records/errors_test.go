package records_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// Each of these has one fault, and llvm-tblgen rejects it too.
var faulty = []string{
	`def Alpha; def A { dag d = (Alpa); }`,
	`class Format; def A : Fromat;`,
	`defm A : Nothing;`,
	`class C { int size; } def A : C { let sise = 1; }`,
	`class C; let x = 1 in def A : C { int x; }`,
	`def A; def A;`,
	`class C { int x; } class C;`,
	`class C; def A : C, C;`,
	`class C<int a>; def A : C;`,
	`class C<int a>; def A : C<1, 2>;`,
	`class C<int a>; def A : C<"one">;`,
	`class C<int a = ?>; def A : C;`,
	`class C<int a>; def A : C<b = 1>;`,
	`class C<int a, int a>;`,
	`class C<int NAME>;`,
	`def A { int NAME; }`,
	`class C<int a, int b>; def A : C<a = 1, 2>;`,
	`class C<int a>; def A : C<a = ?>;`,
	`class C<bits<2> b> { bits<2> f = b; } def A : C<4>;`,
	`def A { bits<4> a = 0b11; }`,
	`def A { bits<4> a; let a{4} = 1; }`,
	`def A { bits<4> a; let a{1, 1} = 1; }`,
	`def A { int a; int b = a; }`,
	`def A { int a = 1; let a = !add(a, 1); }`,
	`def A { int a = 1; let a = a; }`,
	`def A { list<int> l = [1]; int b = l[1]; }`,
	`def A { list<int> l = [1, "a"]; }`,
	`defvar l = [];`,
	`defvar v = 1; defvar v = 2;`,
	`def A { int a = !div(1, 0); }`,
	`def A { int a = !add(1, "2"); }`,
	`def A { int a = !cond(0: 1); }`,
	`def A { int a = !frobnicate(1); }`,
	`def A { int a = !foldl(0, [1], s, x, "text"); }`,
	`def A { int x = 1; list<int> a = !foreach(x, [1], x); }`,
	`def p; def q; def A { dag d = !con((p), (q)); }`,
	`class C; def A { C c = !cast<C>("Later"); } def Later : C;`,
	`class C; def B; def A { C c = !cast<C>("B"); }`,
	`class C { int f = 1; } def A : C { int g = A.f; }`,
	`class C<int n> { assert !lt(n, 2), "too big: " # n; } foreach i = 0...3 in def A # i : C<i>;`,
	`class C; defset list<C> S = { def A; }`,
	`foreach i = [1] in def i;`,

	// Values that nothing ends up using.
	`class C<int n> { int f = !div(1, n); } def A : C<0> { let f = 1; }`,
	`multiclass M<int n> { def a { int f = !div(1, n); } } let f = 1 in defm A : M<0>;`,
	`multiclass M<int n> { def a { bit c = 1; int f = !if(c, 1, !div(1, n)); } } defm A : M<0>;`,
	`class C<int n> { int f = !cond(!ge(n, 0): 1, true: !div(1, n)); } def A : C<0>;`,
	`class C; class W<string n> { C c = !cast<C>(n); } multiclass M { def a : C; def b { W w = W<NAME # "a">; } } defm A : M;`,
	`multiclass M { def a { int size; } } multiclass Unused { let sise = 1 in defm b : M; }`,
	`multiclass M { def a { int size; } } multiclass Unused { let size = "" in defm b : M; }`,
	`multiclass M<int n> { def a { int f = !div(1, n); } } multiclass Unused { defm b : M<0>; }`,
	`class W<int n> { assert n, "zero"; } multiclass M<int n, int m> { if m then def a { W w = W<n>; } } multiclass Unused<int m> { defm b : M<0, m>; }`,
	`class C; multiclass M { def a : C; } if 0 then defm b : M, C;`,

	// One name is one cause.
	`def A : Missing; def B : Missing;`,

	// Later uses of what failed are not reported.
	`class C : Missing; def A : C; def B { C c = A; }`,
	`multiclass M { def a : Missing; } defm X : M; def B { dag d = (Xa); }`,
	`foreach i = missing in def R # i; def B { dag d = (R1); }`,
}

func TestErrors(t *testing.T) {
	var out strings.Builder
	for _, text := range faulty {
		found := diag.Split(expand(t, text).Err())
		if len(found) != 1 {
			t.Errorf("%s\nwant one error, got %v", text, found)
			continue
		}
		d := found[0]
		fmt.Fprintf(&out, "%s\n%*s%s\n%s\n", text, d.Span.Start, "", strings.Repeat("^", len(d.Span.Text())),
			strings.TrimSpace(strings.Join(slices.Concat([]string{d.Message, d.Help}, d.Records), " | "))+"\n")
	}
	goldie.New(t).Assert(t, "errors", []byte(out.String()))
}

func TestTblgenRejectsTheSame(t *testing.T) {
	for _, text := range faulty {
		if _, accepted := dumpJSON(t, text); accepted {
			t.Errorf("llvm-tblgen accepts %s", text)
		}
	}
}

func TestOneRunReportsEveryFault(t *testing.T) {
	set := expand(t, "def A : Missing;\ndef B;\ndef C { int x = \"\"; }\n")
	if found := set.Diagnostics(); len(found) != 2 || set.Def("B") == nil {
		t.Errorf("want two errors and B, got %v", found)
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{`foreach i = 0...9223372036854775807 in def A#i;`, "elements"},
		{`defvar l = !range(-9223372036854775807, 9223372036854775807);`, "elements"},
		{`defvar l = !listsplat(1, 99999999999);`, "elements"},
		{`defvar l = !foldl([1], !range(64), a, x, a # a);`, "elements"},
		{`defvar s = !foldl("x", !range(64), a, x, a # a);`, "string"},
		{`def op; defvar d = !foldl((op), !range(64), a, x, (op a, a));`, "elements"},
		{`def op; defvar d = !foldl((op), !range(99999), a, x, (op a));`, "nested"},
		{`def A { bits<99999999999> b; }`, "wider"},
		{`class C<int n> { int v = C<!add(n, 1)>.v; } def A : C<0>;`, "instantiate"},
		{`defvar l = !range(999999); defvar r = !listremove(l, l);`, "steps"},
		{`def A { bit b = !match("a", "(a|b){500}c"); }`, "repeat"},
		{`defvar s = !interleave(!listsplat("a", 999999), ""); def A { bit b = !match(!strconcat(s, "c"), "(a|b){255}c"); }`, "steps"},
	} {
		found := expand(t, c.text).Diagnostics()
		if len(found) != 1 || found[0].Code != diag.Limit || !strings.Contains(found[0].Message, c.want) || !found[0].Span.IsValid() {
			t.Errorf("%s\nwant a limit about %s, got %v", c.text, c.want, found)
		}
	}
}

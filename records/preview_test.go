package records_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"pgregory.net/rapid"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// tangled has the versions of some statements, which depend on one another in every way. The first versions pass.
var tangled = [][]string{
	{`class Late;`, ``, `class Late { int w = 5; }`},
	{`class Base<int n> { int v = n; }`, `class Base<int n> { int v = !add(n, 1); }`, `class Base<int n> { int v = n }`},
	{`defvar g = 1;`, `defvar g = 2;`, `def g : Base<0>;`, ``},
	{`deftype T = int;`, `deftype T = string;`, ``},
	{`def A : Base<1>;`, `def A : Base<2>;`, `def A;`, `def A : Missing;`, `def Z : Base<8>;`, ``},
	{`class Finder<string s> : Base<!cast<Base>(s).v>;`, `class Finder<string s> : Base<!exists<Base>(s)>;`},
	{`class Eager : Base<!exists<Base>("A")> { bit z = !exists<Base>("Z"); }`, `class Eager : Base<!cast<Base>("A").v>;`},
	{`multiclass M<int n> { def x : Base<n>; def : Base<Base<n>.v>; }`, `multiclass M<int n> { def y : Base<n>; }`, `multiclass M<int n> { def x : Base<m>; }`},
	{`multiclass N { defm p : M<!exists<Base>("A")>; if !exists<Base>("A") then def q : Finder<"A">; }`, `multiclass N { defm p : M<!cast<Base>("A").v>; }`, `multiclass N { def x; }`},
	{`multiclass Via<string s> { defm v : M<!cast<Base>(s).v>; }`},
	{`multiclass Unused { defm u : Via<"A">; }`, ``},
	{`def B : Base<Base<3>.v> { T t = 1; }`, `def B : Base<Base<4>.v>;`, `def B : Late;`, `def B : Base<Z.v>;`},
	{`class Late { int w = g; }`, `class Late : Base<7>;`, `class Late { int w = "; }`, ``},
	{`defset list<Base> S = { defm C : M<3>; }`, `defset list<Base> S = { def Cx : Base<4>; def A2 : Eager; }`, `defset list<Base> S = { def Cx; }`},
	{`foreach r = S in def : Base<r.v>;`, `foreach r = S in defm : M<r.v>;`, `foreach i = [1, 2] in def F#i : Finder<"C"#"x">;`},
	{`defm D : N;`, ``, `let v = 9 in { defm D : N; }`, `let v = 9 in { defm D : N;`},
	{`def E : Late, Eager;`, `def E : Finder<"Dpx">;`, `def E : Finder<"Z">;`, `def E { list<Base> all = !instances<Base>("^[A-Z]"); }`},
	{`if !exists<Base>("Cx") then def G : Base<g>;`, `def G { int n = !size(!instances<Late>()); }`, `assert !eq(A.v, 1), "one";`},
	{`def Z : Base<Base<4>.v>;`, `def Z : Finder<"B">;`, `def A : Base<9>;`, ``},
	{`def Last : Base<!size(!instances<Base>())>;`, `defm Last : N;`, `def Last : Base<!range(2)[1]>;`},
}

var anonymousNumber = regexp.MustCompile(`anonymous_\d+`)

// previewed spells out what a preview promises of a set.
func previewed(set *records.Set, move func(source.Span) source.Span) string {
	var out strings.Builder
	for _, d := range set.Diagnostics() {
		fmt.Fprintln(&out, move(d.Span).Position(), d.Message)
	}
	if set.Err() != nil { // a statement that passed before keeps its records, though it asks whether a poisoned name exists
		return out.String()
	}
	shown := slices.Concat(set.Instances(set.Class("Base")), set.Instances(set.Class("Late")), []*records.Record{set.Def("E"), set.Def("G")})
	for _, r := range shown {
		if r != nil {
			_ = set.WriteText(&out, []*records.Record{r}) // a Builder never fails
		}
	}
	return anonymousNumber.ReplaceAllString(out.String(), "anonymous")
}

func TestPreviewEqualsAColdRun(t *testing.T) {
	config, previews := tdparse.Config{Files: new(source.Store), Cache: new(tdparse.Cache)}, 0
	rapid.Check(t, func(t *rapid.T) {
		expander, lines := records.NewExpander(), make([]string, len(tangled))
		for i := range lines {
			lines[i] = tangled[i][0]
		}
		i := 0
		for step := range 8 {
			if rapid.Bool().Draw(t, "undo") {
				lines[i] = tangled[i][0]
			}
			i = rapid.IntRange(0, len(lines)-1).Draw(t, "statement")
			lines[i] = rapid.SampledFrom(tangled[i]).Draw(t, "version")
			config.Files.SetOverlay("root.td", strings.Join(lines, "\n"))
			program, err := tdparse.Load("root.td", config)
			if err != nil {
				t.Fatal(err)
			}
			cold := records.Expand(program)
			expander.Preview(t.Context(), program, func(set *records.Set, moves *records.Moves) {
				previews++
				if got, want := previewed(set, moves.Span), previewed(cold, moves.Span); got != want {
					t.Fatalf("%s\n%s", program.Root.File.Text, diff.Diff("cold", []byte(want), "preview", []byte(got)))
				}
			})
			if resumed, _ := expander.Expand(t.Context(), program); describe(resumed) != describe(cold) {
				t.Fatalf("resumed:\n%s\ncold:\n%s", describe(resumed), describe(cold))
			}
			if step == 0 || rapid.Bool().Draw(t, "finished") {
				expander.Keep()
			}
		}
	})
	if previews == 0 {
		t.Error("no edit had a preview")
	}
}

func TestPreviewAnswers(t *testing.T) {
	const (
		costly = `class Rare; def One : Rare; foreach i = 1...40000 in def;
			foreach i = 1...15000 in assert !not(!empty(!instances<Rare>())), "none";`
		unused = `class C { int v = 1; } def Early : C; class Box<int n> { int v = n; }
			multiclass M<int n> { def x : Box<Box<n>.v>; } multiclass Via<string s> { defm v : M<!cast<C>(s).v>; }
			multiclass Unused { defm u : Via<"Early">; } def Late : C;`
	)
	for _, c := range []struct {
		name, text, old, new string
		answers              bool
	}{
		{"half of the work that is allowed, again", costly, "One", "Two", true},
		{"a record that a dry run finds", unused, "Early : C", "Early :  C", false},
		{"a dry run that fails as before", strings.Replace(unused, `"Early"`, `"Late"`, 1), "defm u", "defm w", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			config, expander := tdparse.Config{Files: new(source.Store)}, records.NewExpander()
			load := func(text string) *tdparse.Program {
				config.Files.SetOverlay("root.td", text)
				program, _ := tdparse.Load("root.td", config) // the file is there
				return program
			}
			_, _ = expander.Expand(t.Context(), load(c.text))
			expander.Keep()
			answered := false
			expander.Preview(t.Context(), load(strings.Replace(c.text, c.old, c.new, 1)), func(*records.Set, *records.Moves) { answered = true })
			if answered != c.answers {
				t.Errorf("there is a preview: %t", answered)
			}
		})
	}
}

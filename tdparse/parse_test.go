package tdparse_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// files maps paths to texts. The root is root.td.
type files map[string]string

func (f files) load(t testing.TB, defines ...string) *tdparse.Program {
	t.Helper()
	store := new(source.Store)
	for path, text := range f {
		store.SetOverlay(path, text)
	}
	program, err := tdparse.Load("root.td", tdparse.Config{Files: store, Defines: defines})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// shape prints syntax as Kind(fields), leaving out spans and empty fields.
func shape(v reflect.Value) string {
	switch node := v.Interface().(type) {
	case source.Span:
		return ""
	case tdparse.Ident:
		return node.Text()
	case tdparse.Type:
		return node.Text()
	case tdparse.Int:
		return fmt.Sprint(node.Value)
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return shape(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, shape(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for _, field := range v.Fields() {
			if !field.IsZero() && shape(field) != "" {
				parts = append(parts, shape(field))
			}
		}
		return v.Type().Name() + "(" + strings.Join(parts, " ") + ")"
	}
	return fmt.Sprint(v)
}

func soundShape(t *testing.T, program *tdparse.Program) string {
	t.Helper()
	for _, d := range program.Diagnostics() {
		t.Error(d)
	}
	return shape(reflect.ValueOf(program.Root.Tree().Stmts))
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		`[010, +5, -5, 0xffffffffffffffff, true,]`: "List([10 5 -5 -1 1])",
		`[8bit, 0x, 0b2, 0X10]`:                    "List([8bit 0x 0b2 0X10])",
		`0b0011`:                                   "Binary(3 4)",
		`"a\t" /* /* nested */ */ "\"b"`:           "String(a\t\"b)",
		`[{a}}}]`:                                  "String(a}} true)",
		`[ {1, ?} ]<bits<2>>`:                      "List([Bits([1 Unset()])] bits<2>)",
		`x{7-4, 3 - 2, 1...0}`:                     "BitSlice(x [Range(7 4) Range(3 2) Range(1 0)])",
		`x[i,].f`:                                  "Select(ListSlice(x [Range(i)] true) f)",
		`a # b.f # c`:                              "Paste(a Paste(Select(b f) c))",
		`a # b{1}`:                                 "BitSlice(Paste(a b) [Range(1)])",
		`a ## b #`:                                 "Paste(a Paste(b) true)",
		"a\n#b":                                    "Paste(a b)",
		`C<1, n = D<>>`:                            "ClassRef(C [1 NamedArg(n ClassRef(D))])",
		`(op:$def a:$x, $y, (b))`:                  "Dag(DagArg(op def) [DagArg(a x) DagArg(y) DagArg(Dag(DagArg(b)))])",
		`!cond(a: 1, b: !cast<C>(x),)`:             "Bang(cond [a 1 b Bang(cast C [x])])",
	} {
		if got := soundShape(t, files{"root.td": "defvar v = " + text + ";"}.load(t)); got != "[Defvar(v "+want+")]" {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestStatements(t *testing.T) {
	for text, want := range map[string]string{
		`class C<int a = 1> : B { field bit f; let g{0} = a; }`: "Class(C [Param(int a 1)] [ClassRef(B)] [Field(true bit f) LetItem(g [Range(0)] a)])",
		`def a#b { dump "x"; } def : C;`:                        "Def(Paste(a b) [Dump(String(x))]) Def([ClassRef(C)])",
		`multiclass M : N; defm X : M, C;`:                      "Multiclass(M [ClassRef(N)]) Defm(X [ClassRef(M) ClassRef(C)])",
		`let a<1-0> = 1, b = 2 in def A;`:                       "Let([LetItem(a [Range(1 0)] 1) LetItem(b 2)] [Def(A)])",
		`foreach i = {0-1, 5} in { assert i, "m"; }`:            "Foreach(i [Range(0 1) Range(5)] true [Assert(i String(m))])",
		`if a then if b then def A; else def B;`:                "If(a [If(b [Def(A)] [Def(B)])])",
		`defset list<C> s = { def A; } deftype T = code;`:       "Defset(list<C> s [Def(A)]) Deftype(T code)",
		"// a\rdef A; // \xff\r\ndef B;":                        "Def(A) Def(B)",
	} {
		if got := soundShape(t, files{"root.td": text}.load(t)); got != "["+want+"]" {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestSpansCoverWhatWasWritten(t *testing.T) {
	const text = "def A : C<(op  GPR:$a , $b)> ;"
	def := files{"root.td": " " + text + " // after"}.load(t).Root.Tree().Stmts[0].(*tdparse.Def)
	dag := def.Parents[0].Args[0].(*tdparse.Dag)
	got := []string{def.Text(), def.Parents[0].Text(), dag.Text(), dag.Args[0].Text(), dag.Args[1].Text()}
	if want := []string{text, "C<(op  GPR:$a , $b)>", "(op  GPR:$a , $b)", "GPR:$a", "$b"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

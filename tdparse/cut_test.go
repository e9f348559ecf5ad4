package tdparse

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

func cutAtEnd(text string) Cut {
	return new(Cache).CutAt(source.NewFile("a.td", text), uint32(len(text)))
}

func TestCutClosesWhatIsOpen(t *testing.T) {
	for _, c := range []struct {
		text, word string
		wants      Wanted
		path       string // the nodes around the hole
	}{
		{"def : Pat<(v4i32 (vec", "vec", NameWord, "Def ClassRef Dag Dag Ident"},
		{"def : Pat<(add ", "", NameWord, "Def ClassRef Dag Ident"},
		{"def : Pat<(!cast<I>(x) ", "", NameWord, "Def ClassRef Dag Ident"},
		{"def : Pat<(add (x) ", "", NoWord, "Def ClassRef Dag"},
		{"def : Pat<(add GPR:", "", DagNameWord, "Def ClassRef Dag"},
		{"def : Pat<(add GPR:$a, $b", "$b", DagNameWord, "Def ClassRef Dag"},
		{"def A : B<(x;\nmulticlass M<int n> {\n#ifdef X\r\n def a : B<[;\n#endif\n def b : C<[(set x.", "", NameWord, "Multiclass Def ClassRef List Dag Select"},
		{"multiclass M {\n def a;\nclass C : ", "", NameWord, "Class ClassRef"},
		{"let A = 1 in let B = 2, is", "is", NameWord, "Let Let LetItem"},
		{"class C { bits<2> b = {0, 1}; let b{0} = !cond(x: 1, y", "y", NameWord, "Class LetItem Bang Ident"},
		{"foreach i = [1] in { if !e", "!e", OperatorWord, "Foreach If Ident"},
		{"defset list<C> L = { defm X : M", "M", NameWord, "Defset Defm ClassRef"},
		{"class C<int n, Reg", "Reg", TypeWord, ""},
		{"defvar x = !cast<In", "In", TypeWord, ""},
		{`include "llvm/Ta`, "llvm/Ta", IncludeWord, ""},
		{`def A : B<"ab`, "ab", NoWord, ""},
		{"def A : B< // ab", "ab", NoWord, ""},
		{"def A : B<[{ ab", "ab", NoWord, ""},
	} {
		cut := cutAtEnd(c.text)
		var path []string
		Inspect(cut.Stmt, func(n Node) bool {
			if _, bad := n.(*Bad); !bad && n.Where().Contains(cut.Hole) {
				path = append(path, strings.TrimPrefix(fmt.Sprintf("%T", n), "*tdparse."))
			}
			return true
		})
		if got := strings.Join(path, " "); cut.Wants != c.wants || cut.Word.Text() != c.word || got != c.path {
			t.Errorf("%q: wants %d after %q in %q", c.text, cut.Wants, cut.Word.Text(), got)
		}
	}
}

func FuzzCut(f *testing.F) {
	f.Add("multiclass M<int n> {\n#ifdef X\n def b : C<[(set x.y:$z, !cond(1: \"a\"))]> { let a{1} = [{ }]; }\n#endif\n}")
	f.Fuzz(func(t *testing.T, text string) {
		cache, file := new(Cache), source.NewFile("a.td", text)
		cache.Alone(file)
		for offset := range uint32(min(len(text), 200) + 1) {
			if cut := cache.CutAt(file, offset); cut.Word.End != offset || cut.Word.Start > offset {
				t.Fatalf("the word at %d is %v", offset, cut.Word)
			}
		}
	})
}

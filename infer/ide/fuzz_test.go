package ide

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// FuzzTyping asks all that comes with a keystroke at each place of a text.
func FuzzTyping(f *testing.F) {
	path := filepath.Join("..", "..", "examples", "bpf", "BPFInstrInfo.td")
	_, catalog := checked(f, filepath.Join(filepath.Dir(path), "BPF.td"), check.Options{})
	saved, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(strings.ReplaceAll(string(saved[strings.Index(string(saved), "multiclass Alu"):][:600]), "\n", " /* é𝄞 */\r\n"))
	f.Add("def : Pat<(add\n#ifdef $x\n GPR:$a,\n#else\n$b\n#endif\n), (ADD_rr:$n $a, ?:$b, !cast<I>(x#y).z{1-2}[0], [(a)]<dag>)>;")
	f.Add("let a<1> = (b $c), d = 1 in { if (x $y) then def; else foreach i = (a $b) in defset list<A> s = { assert (a $b), \"\"; dump (c $d) } }")
	f.Add("defvar v = (a $b); deftype t = $x; $y (a $b) class C<dag d = (ins $a), $b> : D<n = (e $f)> { defvar w = (g $h); let $i } include \"a/")
	f.Add("multiclass M : N<(a $b)> { defm (c $d) : O, (e $f); def x#(g $h) : P<!cond(a: (b $c), !foreach(x, (y $z), x.")
	f.Fuzz(func(t *testing.T, text string) {
		file := source.NewFile(path, text)
		catalog.Words(file)
		Folds(file)
		for offset := range uint32(len(text) + 1) {
			at := source.Span{File: file, Start: offset, End: offset}
			if word := catalog.Complete(at).Word; word.End != offset || strings.ContainsAny(word.Text(), "\r\n") {
				t.Errorf("at %d, an item would replace %q", offset, word.Text())
			}
			catalog.SignatureAt(at)
			catalog.Highlights(at)
		}
	})
}

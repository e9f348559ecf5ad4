package lint

import (
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// FuzzIgnores puts a warning on every line. Only comments that name its code may silence it, and they then count as used.
func FuzzIgnores(f *testing.F) {
	f.Add("// tdinfer-ignore never-matches: why\n// more\n// tdinfer-ignore shadowed-pattern\ndef A {\n}\ndef B; // tdinfer-ignore\n")
	f.Add("let a = 1 in { /// tdinfer-ignore never-matches\r\n def A;\r\n // tdinfer-ignore syntax: x\r\n\r\n}\r\n// tdinfer-ignore never-matches")
	f.Add("multiclass M {\n#ifdef X\n // tdinfer-ignore never-matches\n#endif\n def a\n // tdinfer-ignore unused-ignore\n ; }\n/* // */ defm B : M;")
	set := records.Expand(loaded(f, ""))
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "include") { // would read the disk
			return
		}
		program := loaded(t, text)
		ig, file := readIgnores(program, set), program.Root.File
		silenced := false
		for line := 1; line <= file.LineCount(); line++ {
			silenced = ig.silence(diag.New(diag.NeverMatches, file.Line(line), "a warning"), nil) || silenced
		}
		used := false
		for _, each := range ig.all {
			used = used || each.used.Load()
			if each.used.Load() && each.code != diag.NeverMatches {
				t.Errorf("%q silences another code", each.comment.Text())
			}
		}
		if used != silenced {
			t.Errorf("a comment is used: %t, but a warning is silenced: %t", used, silenced)
		}
		for _, d := range ig.unused(Flags{"all"}) {
			if !strings.Contains(d.Span.Text(), ignoreMarker) {
				t.Errorf("%v is placed at %q", d, d.Span.Text())
			}
		}
	})
}

func loaded(t testing.TB, text string) *tdparse.Program {
	files := new(source.Store)
	files.SetOverlay("a.td", text)
	program, err := tdparse.Load("a.td", tdparse.Config{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

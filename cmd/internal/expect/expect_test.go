package expect

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// verify holds text to two errors on its second line, the first with a note on its third.
func verify(text string) []Problem {
	file := source.NewFile("dir/case.td", text+"\n\n\n")
	var set Set
	set.Read(tdparse.Comments(file))
	return set.Verify([]*diag.Diagnostic{
		diag.New(diag.AmbiguousType, file.Line(2), "can be i32 or i64").Notef(file.Line(3), "because of VR"),
		diag.New(diag.Record, file.Line(2), "can be {{late}}"),
	})
}

var cases = []struct {
	text string
	want []string
}{
	{"// expected-error@+1 {{i32}} expected-error@+1 {{[record]}}", nil},
	{"\r\ndef A; /* expected-error {{can be}}\r\n expected-error@-1 {{i32}} */", nil},
	{"// expected-error@2 2 {{can be}} expected-note@case.td:3 {{VR}}", nil},
	{"// expected-error@* 1+ {{}} expected-error@2 {{i32}} expected-warning 0-1 {{}}", nil},
	{"// expected-error-re@+1 {{be {{i[0-9]+}} or}} expected-error@+1 {{{{{ late}} [}}}}}", nil},
	{"// expected-error@+1 2 {{be}} an unexpected-error, as expected-ish prose", nil},
	{"// expected-error@+1 3 {{be}}", []string{"1: expected 3 of this error on line 2, but saw 2: be"}},
	{"// expected-error@+1 {{i32}}", []string{"2: unexpected error: can be {{late}} [record]"}},
	{"// expected-error@+1 2 {{be}} expected-note@+1 {{VR}}", []string{"1: expected note not seen on line 2: VR"}},
	{"// expected-error@+1 2 {{be}} expected-note@other.td:3 {{VR}}", []string{"1: expected note not seen"}},
	{"// expected-warning@+1 2 {{be}}", []string{"1: expected 2 of this warning", "2: unexpected", "2: unexpected"}},
	{`defvar s = "// expected-error@+1 2 {{be}}";`, []string{"2: unexpected", "2: unexpected"}},
	{"// expected-no-diagnostics expected-error@+1 2 {{be}}", []string{"1: expected-no-diagnostics cannot stand"}},
	{"// expected-error@+1 2 {{be}} expected-eror {{x}}", []string{"1: unknown expectation expected-eror"}},
	{"// expected-error@+1 2 {{be}} expected-note {x}", []string{"1: cannot read"}},
	{"// expected-error@+1 2 {{be}} expected-note {{x", []string{"1: this expectation lacks"}},
	{"// expected-error@+1 2 {{be}} expected-note@-2 {{x}}", []string{"1: @-2 is outside"}},
	{"// expected-error@+1 2 {{be}} expected-note 0 {{x}}", []string{"1: this count allows no"}},
	{"// expected-error@+1 2 {{be}} expected-note-re {{{{(}}}} expected-note-re {{a{{(}}}}", []string{"1: expected note not seen", "1: error parsing regexp"}},
}

func TestVerify(t *testing.T) {
	for _, c := range cases {
		var got []string
		for _, p := range verify(c.text) {
			got = append(got, fmt.Sprintf("%d: %s", p.Span.Position().Line, p.Message))
		}
		if !slices.EqualFunc(got, c.want, strings.HasPrefix) {
			t.Errorf("%s\ngot  %q\nwant %q", c.text, got, c.want)
		}
	}
}

func FuzzExpectations(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Add("#ifdef A // tdinfer: -DA -I \"x\"\n// expected-note {{a}}\n#else // expected-error {{b}}\n#endif")
	f.Fuzz(func(t *testing.T, text string) {
		var problems []Problem
		if !strings.Contains(text, "include") { // would read the disk
			files := new(source.Store)
			files.SetOverlay("case.td", text)
			program, err := tdparse.Load("case.td", tdparse.Config{Files: files})
			if err != nil {
				t.Fatal(err)
			}
			var set Set
			set.Read(program.Comments(program.Root.File))
			problems = append(problems, set.Verify(program.Diagnostics())...)
		}
		for _, p := range append(problems, verify(text)...) {
			if !p.Span.IsValid() || int(p.Span.End) > len(p.Span.File.Text) || p.Message == "" {
				t.Errorf("got %+v", p)
			}
		}
	})
}

package render_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// spanOf returns the span of the first occurrence of part in a file that holds text.
func spanOf(text, part string) source.Span {
	start := strings.Index(text, part)
	return source.Span{File: source.NewFile("my dir/a.td", text), Start: uint32(start), End: uint32(start + len(part))}
}

func samples() []*diag.Diagnostic {
	leaf := spanOf("// first\r\ndef A : PatLeaf<(imm)>;\r\n", "imm")
	long := strings.Repeat("é, ", 100)
	return []*diag.Diagnostic{
		diag.New(diag.DroppedPattern, spanOf("\tdef\tB\t: C;", "B\t:"), "tabs"),
		{
			Code: diag.AmbiguousType, Span: leaf, Message: "everything",
			Records: []string{"A"}, Candidates: []string{"i64", "v2i64"},
			Notes: []diag.Note{{Span: leaf, Message: "a note"}},
			Help:  "advice\nmore advice",
			Fixes: []diag.Fix{{Title: "write (i64 imm)", Edits: []diag.Edit{{Span: leaf, Text: "i64 imm"}}}},
		},
		diag.New(diag.Record, spanOf("/* 型 é */ \"値\" x", `"値"`), "wide characters"),
		diag.New(diag.Record, spanOf("/* \x1b[2J \xff \u202e */ x", "x"), "controls \x1b[2J\n<forged> line"),
		diag.New(diag.Record, spanOf("def A {\n}", "{\n}"), "two lines"),
		diag.New(diag.Record, spanOf(long+"here"+long, "here"), "a long line"),
		diag.New(diag.Limit, spanOf("", ""), "an empty file"),
	}
}

func TestFormats(t *testing.T) {
	var encoded bytes.Buffer
	if err := render.JSON(&encoded, samples()[:4], render.Count(samples()[:4])); err != nil {
		t.Fatal(err)
	}
	for name, out := range map[string]string{
		"text":    render.Text{}.Diagnostics(samples()),
		"color":   render.Text{Color: true}.Diagnostics(samples()[:2]),
		"limited": render.Text{Limit: 1}.Diagnostics(samples()),
		"json":    encoded.String(),
	} {
		goldie.New(t).Assert(t, name, []byte(out))
	}
}

func TestEscaperJoinsSplitWrites(t *testing.T) {
	var out bytes.Buffer
	escaper := &render.Escaper{W: &out}
	for _, part := range []string{"a\xc3", "\xa9\r\n\tb\x07", "\n"} {
		fmt.Fprint(escaper, part)
	}
	if want := "aé\n\tb\\x07\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func TestManyNotesAreCapped(t *testing.T) {
	d := samples()[0]
	d.Notes = nil
	for range 100 {
		d.Notef(d.Span, "also here")
	}
	for limit, want := range map[int]int{20: 16, 0: 100} {
		out := render.Text{Limit: limit}.Diagnostics([]*diag.Diagnostic{d})
		if got := strings.Count(out, "also here"); got != want || strings.Contains(out, "16 of 100 notes") != (limit > 0) {
			t.Errorf("with the limit %d, got\n%s", limit, out)
		}
	}
}

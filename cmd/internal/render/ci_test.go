package render

import (
	"bytes"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// awkward has a path and messages that each format must keep as text.
func awkward() []*diag.Diagnostic {
	file := source.NewFile("my dir/a,b: 100%#.td", "/* é */ def A;\ndef B;\n")
	name := source.Span{File: file, Start: 13, End: 14}
	d := diag.New(diag.AmbiguousType, name, "{0} [link](x) 50%%\n::error::injected \x1b[31m").Notef(file.Line(2), "twice").Notef(file.Line(2), "twice")
	d.Help, d.Fixes = "rename it", []diag.Fix{{Title: "write C", Edits: []diag.Edit{{Span: name, Text: "C"}}}}
	return []*diag.Diagnostic{d, diag.New(diag.DroppedPattern, name.To(file.Line(2)), "over two lines")}
}

func TestGitHub(t *testing.T) {
	var out bytes.Buffer
	if err := GitHub(&out, awkward(), []string{"::stop-commands::##[error].td: 1 error"}); err != nil {
		t.Fatal(err)
	}
	goldie.New(t).Assert(t, "github", out.Bytes())
}

func TestSARIF(t *testing.T) {
	for _, list := range [][]*diag.Diagnostic{nil, awkward()} {
		if err := sarifReport(list).Validate(); err != nil {
			t.Error(err)
		}
	}
	var out bytes.Buffer
	if err := SARIF(&out, awkward()[:1]); err != nil {
		t.Fatal(err)
	}
	goldie.New(t).Assert(t, "sarif", out.Bytes())
}

package render

import (
	"bytes"
	"encoding/base64"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func at(code diag.Code, span source.Span) Placed { return Placed{diag.New(code, span, "fault"), span} }

// awkward has paths and messages that each format must keep as text, and places that are on no disk.
func awkward() []Placed {
	file := source.NewFile("my dir/a,b: 100%#.td", "/* é */ def A;\ndef B;\n")
	name, prelude := source.Span{File: file, Start: 13, End: 14}, source.NewFile("<prelude>/Target.td", "class C;").Line(1)
	d := diag.New(diag.AmbiguousType, name, "{0} [link](1) \\[x\\](1) 50%%\n::error::injected ##[error] \x1b[31m")
	d.Notef(prelude, "built in").Notef(file.Line(2), "[twice]").Notef(file.Line(2), "[twice]")
	d.Help, d.Fixes = "rename it\nor not", []diag.Fix{
		{Title: "write C", Edits: []diag.Edit{{Span: name, Text: "C"}}},
		{Title: "write D", Edits: []diag.Edit{{Span: prelude, Text: "D"}}},
	}
	return []Placed{
		{d, name},
		at(diag.DroppedPattern, name.To(file.Line(2))),
		{diag.New(diag.Record, prelude, "moved"), source.Span{File: file}},
		{diag.New(diag.Limit, source.Span{}, "without a place"), source.Span{File: file}},
		at(diag.Syntax, source.NewFile("##[error].td", "x").Line(1)),
	}
}

func TestGitHub(t *testing.T) {
	var out bytes.Buffer
	if err := GitHub(&out, awkward(), []string{"::stop-commands::##[error].td: 1 error"}); err != nil {
		t.Fatal(err)
	}
	goldie.New(t).Assert(t, "github", out.Bytes())
}

func TestSARIF(t *testing.T) {
	for room := range len(awkward()) + 1 {
		report := checkout("/repo").sarifReport(awkward(), []RootBasis{{"Toy.td", Basis{Headers: "prelude", Release: 22}}}, room)
		if err := report.Validate(); err != nil {
			t.Error(err)
		}
		if run := report.Runs[0]; len(run.Results) != room || (len(run.Invocations) > 0) != (room < len(awkward())) {
			t.Errorf("room for %d: %d results and %d invocations", room, len(run.Results), len(run.Invocations))
		} else if room == 2 && run.Results[1].Level != "error" {
			t.Error("a warning took the room of an error")
		}
	}
	var out bytes.Buffer
	here, _ := os.Getwd()
	if err := SARIF(&out, awkward()[:1], []RootBasis{{"toy.td", Basis{Headers: "prelude", Release: 22}}}, false); err != nil {
		t.Fatal(err)
	}
	goldie.New(t).Assert(t, "sarif", bytes.ReplaceAll(out.Bytes(), []byte(fileURI(filepath.ToSlash(here))), []byte("file:///repo")))
}

func TestSARIFStaysWithinGitHubsLimits(t *testing.T) {
	line := source.NewFile("a.td", "def A;").Line(1)
	random, noise := rand.NewChaCha8([32]byte{}), make([]byte, sarifCharacters)
	var list []Placed
	for range 10 {
		d := at(diag.Record, line)
		for range 2 * sarifLocations {
			random.Read(noise)
			d.Notef(line, "%s", base64.StdEncoding.EncodeToString(noise))
		}
		list = append(list, d, d)
	}
	var out bytes.Buffer
	if err := SARIF(&out, list, nil, false); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"10 of 20 results shown", "99 of 200 notes shown"} {
		if !bytes.Contains(out.Bytes(), []byte(want)) {
			t.Errorf("the log lacks %q", want)
		}
	}
}

func TestFingerprints(t *testing.T) {
	of := func(path, text string, lines ...int) []string {
		file := source.NewFile(path, text)
		return checkout("/repo").fingerprints(lists.Map(lines, func(line int) Placed { return at(diag.Record, file.Line(line)) }))
	}
	before := of("a.td", "def A;\ndef A;\ndef B;\n", 1, 2, 3, 3)
	if distinct := slices.Compact(slices.Sorted(slices.Values(before))); len(distinct) != len(before) {
		t.Errorf("some are equal: %v", before)
	}
	if moved := of("/repo/a.td", "// new\r\n\tdef  A;\r\n\r\ndef A;\r\ndef B;", 2, 4, 5, 5); !slices.Equal(moved, before) {
		t.Errorf("moving lines changed %v to %v", before, moved)
	}
	if left := of("a.td", "def B;\n", 1, 1); !slices.Equal(left, before[2:]) {
		t.Errorf("mending other lines changed %v to %v", before[2:], left)
	}
}

func TestFilesOutsideTheCheckoutAreAbsolute(t *testing.T) {
	got := checkout("/ci/repo").sarifArtifact(source.NewFile("../my llvm/a.td", ""))
	if *got.URI != "file:///ci/my%20llvm/a.td" || got.URIBaseID != nil {
		t.Errorf("got %s, with the base %v", *got.URI, got.URIBaseID)
	}
}

func TestGuardWhereverWritesEnd(t *testing.T) {
	const text = "::a::\n \t\u3000::b::c\r::d\nISD::ADD ::e ###[f] ##[\n:\n:::"
	want := strings.NewReplacer("<", `\u003a`, ">", `\u005b`).Replace(":<a::\n \t\u3000:<b::c\r:<d\nISD::ADD ::e ###>f] ##>\n:\n:<:")
	for size := 1; size <= len(text); size++ {
		var out strings.Builder
		guard := &Guard{W: &out}
		for part := range slices.Chunk([]byte(text), size) {
			guard.Write(part)
		}
		if out.String() != want {
			t.Errorf("in writes of %d bytes: got %q, want %q", size, &out, want)
		}
	}
}

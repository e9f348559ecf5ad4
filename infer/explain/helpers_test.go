package explain_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/infer/internal/conformance"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func TestMain(m *testing.M) {
	tdtest.UsePreludeOnly()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// toy returns a backend that extends testdata/Toy.td. Without headers, it is on the built-in prelude.
func toy(t *testing.T, text string, headers ...string) conformance.Input {
	t.Helper()
	root := filepath.Join(t.TempDir(), "case.td")
	if err := os.WriteFile(root, []byte(`include "Toy.td" `+text), 0o644); err != nil {
		t.Fatal(err)
	}
	return conformance.Input{Root: root, IncludeDirs: append([]string{must(filepath.Abs("testdata"))}, headers...)}
}

// linesOf returns the lines of a file that a diagnostic points at.
func linesOf(d *diag.Diagnostic, path string) []int {
	spans := []source.Span{d.Span}
	for _, note := range d.Notes {
		spans = append(spans, note.Span)
	}
	var lines []int
	for _, span := range spans {
		for line := span.Position().Line; span.Path() == path && line <= span.EndPosition().Line; line++ {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// withFirstFixes returns an input in which the first fix of each diagnostic is made.
func withFirstFixes(t *testing.T, in conformance.Input, list []*diag.Diagnostic) conformance.Input {
	t.Helper()
	var edits []diag.Edit
	for _, d := range list {
		if len(d.Fixes) == 0 {
			t.Fatalf("no fix for %v", d)
		}
		edits = append(edits, d.Fixes[0].Edits...)
	}
	slices.SortStableFunc(edits, func(a, b diag.Edit) int { return source.Compare(a.Span, b.Span) })
	texts := map[string]string{}
	for _, e := range slices.Backward(edits) {
		text, edited := texts[e.Span.Path()]
		if !edited {
			text = e.Span.File.Text
		}
		texts[e.Span.Path()] = text[:e.Span.Start] + e.Text + text[e.Span.End:]
	}
	for path, text := range texts {
		in = in.With(path, text)
	}
	return in
}

// show prints diagnostics without the folders of their files.
func show(list []*diag.Diagnostic) string {
	var b strings.Builder
	place := func(span source.Span) string {
		if prelude.Has(span.File) {
			return "prelude"
		}
		return filepath.Base(span.Location())
	}
	for _, d := range list {
		fmt.Fprintf(&b, "%s: %s [%s] %v\n", place(d.Span), d.Message, d.Code, d.Records)
		for _, note := range d.Notes {
			fmt.Fprintf(&b, "  %s: %s\n", place(note.Span), note.Message)
		}
		for _, fix := range d.Fixes {
			fmt.Fprintf(&b, "  fix: %s (certain: %t)\n", fix.Title, fix.Certain)
		}
		for line := range strings.Lines(d.Help) {
			fmt.Fprintf(&b, "  help: %s\n", strings.TrimSpace(line))
		}
	}
	return b.String()
}

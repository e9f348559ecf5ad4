package explain_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/internal/conformance"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

var seeds = flag.Int("seeds", tdtest.Count(2, 5), "the number of random backends to explain")

// TestRandomBackends explains and derives the patterns of random backends, most of which are faulty.
// Every record that fails must be in a diagnostic, and every first fix must mend its records.
func TestRandomBackends(t *testing.T) {
	headers := tdtest.Headers(t, 22)
	fixes := 0
	for seed := range uint64(*seeds) {
		root := filepath.Join(t.TempDir(), "random.td")
		lines := strings.SplitAfter(conformance.Generate(seed, 22), "\n")
		lines = lines[:len(lines)/tdtest.Count(4, 1)] // the patterns come last, and each costs an explanation
		if err := os.WriteFile(root, []byte(strings.Join(lines, "")), 0o644); err != nil {
			t.Fatal(err)
		}
		fixes += checkRandomBackends(t, must(conformance.Input{Root: root, IncludeDirs: []string{headers}}.WithoutUnusedIntrinsics()))
	}
	if fixes == 0 {
		t.Error("no backend had a fix to try")
	}
}

// checkRandomBackends returns the number of fixes that it tried.
func checkRandomBackends(t *testing.T, in conformance.Input) (fixes int) {
	b := must(in.Check(t.Context()))
	for !b.Typed() { // some lines use what the release lacks
		span := b.Diagnostics()[0].Span
		line := span.File.Line(span.Position().Line)
		if span.Path() != in.Root || line.Text() == "" {
			t.Fatal(b.Err())
		}
		in = in.With(in.Root, span.File.Text[:line.Start]+span.File.Text[line.End:])
		b = must(in.Check(t.Context()))
	}
	listed := map[string]bool{}
	for _, d := range b.Diagnostics() {
		if !d.Span.IsValid() || d.Message == "" || len(linesOf(d, in.Root)) > 8 {
			t.Errorf("%s", show([]*diag.Diagnostic{d}))
		}
		for _, name := range d.Records {
			listed[name] = true
		}
	}
	for _, f := range b.Types.Failures() {
		if f.Kind != infer.Blocked && !listed[f.Record.Name()] && f.Record.Head().Path() == in.Root {
			t.Errorf("no diagnostic lists %s", f.Record.Span().Text())
		}
	}
	for _, r := range b.Records.Records() {
		if span := r.Span(); span.Path() == in.Root && explain.HasPattern(b.Types, r) {
			explain.Derive(b.Types, r)
			explain.Why(b.Types, r, span.File, (span.Start+span.End)/2)
		}
	}
	for _, d := range b.Diagnostics() {
		if len(d.Fixes) == 0 || fixes == 5 {
			continue
		}
		fixes++
		for _, after := range must(withFirstFixes(t, in, []*diag.Diagnostic{d}).Check(t.Context())).Diagnostics() {
			same := after.Code == d.Code && after.Message == d.Message && slices.Contains(after.Records, d.Records[0])
			if same || after.Code == diag.Syntax || after.Code == diag.Record {
				t.Errorf("the first fix of\n%sleaves\n%s", show([]*diag.Diagnostic{d}), show([]*diag.Diagnostic{after}))
			}
		}
	}
	return fixes
}

package explain_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/infer/internal/conformance"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// A fault is what testdata/cases/README.md describes.
type fault struct {
	Kind        string
	Record      string
	Records     []string
	PatternLine int   `json:"pattern_line"`
	CauseLines  []int `json:"cause_lines"`
	Candidates  []string
	CastRepairs *bool `json:"cast_repairs"`
	Faults      []fault
}

func (f fault) castRepairs() bool {
	return (f.Kind == "ambiguous" || f.Kind == "dropped") && (f.CastRepairs == nil || *f.CastRepairs)
}

func TestCases(t *testing.T) { checkCases(t, "") }

func TestCasesAgainstReference(t *testing.T) {
	headers, tblgen := tdtest.Headers(t, 22), conformance.Tblgen(tdtest.Program(t, "llvm-tblgen", 22))
	checkCases(t, tblgen, tdtest.WithoutTargetIntrinsics(t, headers), headers)
}

// checkCases reads the cases with the headers in dirs, or else on the built-in prelude.
func checkCases(t *testing.T, tblgen conformance.Tblgen, dirs ...string) {
	for _, path := range must(filepath.Glob("../../testdata/cases/*/case.json")) {
		dir := must(filepath.Abs(filepath.Dir(path)))
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			var c fault
			if err := json.Unmarshal(must(os.ReadFile(path)), &c); err != nil {
				t.Fatal(err)
			}
			in := conformance.Input{Root: filepath.Join(dir, "bad.td"), IncludeDirs: dirs}
			b := must(in.Check(t.Context()))
			faults := c.Faults
			if faults == nil {
				faults = []fault{c}
			}
			if (b.Err() == nil) != (c.Kind == "dropped") || len(b.Diagnostics()) != len(faults) {
				t.Fatalf("want %d faults, got:\n%s", len(faults), show(b.Diagnostics()))
			}
			for _, f := range faults {
				if f.Record != "" {
					f.Records = []string{f.Record}
				}
				if !slices.ContainsFunc(b.Diagnostics(), func(d *diag.Diagnostic) bool { return explains(d, f, in.Root) }) {
					t.Errorf("nothing explains %+v:\n%s", f, show(b.Diagnostics()))
				}
			}
			if !slices.ContainsFunc(faults, func(f fault) bool { return !f.castRepairs() }) {
				requireClean(t, withFirstFixes(t, in, b.Diagnostics()), tblgen)
			}
			in.Root = filepath.Join(dir, "fixed.td")
			if got := must(in.Check(t.Context())).Diagnostics(); len(got) > 0 {
				t.Errorf("fixed.td has faults:\n%s", show(got))
			}
		})
	}
}

func explains(d *diag.Diagnostic, f fault, path string) bool {
	lines := linesOf(d, path)
	causes := slices.DeleteFunc(slices.Clone(f.CauseLines), func(line int) bool { return line == f.PatternLine })
	return slices.Equal(d.Records, slices.Sorted(slices.Values(f.Records))) &&
		slices.Equal(slices.Sorted(slices.Values(d.Candidates)), slices.Sorted(slices.Values(f.Candidates))) &&
		len(lines) <= 8 && slices.Contains(lines, f.PatternLine) &&
		(len(causes) == 0 || slices.ContainsFunc(causes, func(line int) bool { return slices.Contains(lines, line) }))
}

// requireClean demands that tdinfer pass an input in silence, and tblgen too unless it is "".
func requireClean(t *testing.T, in conformance.Input, tblgen conformance.Tblgen) {
	t.Helper()
	if left := must(in.Check(t.Context())).Diagnostics(); len(left) > 0 {
		t.Errorf("the first fixes leave:\n%s", show(left))
	}
	if tblgen == "" {
		return
	}
	if _, err := tblgen.Select(t.Context(), in); err != nil {
		t.Errorf("llvm-tblgen rejects the first fixes: %v", err)
	}
}

// TestCauses runs the backends of testdata/causes.txtar, which each have one cause. Its diagnostic must
// point at every line that is marked "// !", and its words are in a golden file.
func TestCauses(t *testing.T) {
	var all strings.Builder
	for _, file := range must(txtar.ParseFile("testdata/causes.txtar")).Files {
		in := toy(t, string(file.Data))
		got := must(in.Check(t.Context())).Diagnostics()
		fmt.Fprintf(&all, "-- %s --\n%s", file.Name, show(got))
		if len(got) != 1 {
			t.Errorf("%s: want one diagnostic, got:\n%s", file.Name, show(got))
			continue
		}
		lines := linesOf(got[0], in.Root)
		for i, text := range strings.Split(string(file.Data), "\n") {
			if strings.HasSuffix(text, "// !") && !slices.Contains(lines, i+1) || len(lines) > 8 {
				t.Errorf("%s: line %d is not among at most eight:\n%s", file.Name, i+1, show(got))
			}
		}
	}
	goldie.New(t).Assert(t, "causes", []byte(all.String()))
}

// TestCausesAgainstReference holds the verdicts on those backends, and their first fixes, to llvm-tblgen.
func TestCausesAgainstReference(t *testing.T) {
	headers, tblgen := tdtest.Headers(t, 22), conformance.Tblgen(tdtest.Program(t, "llvm-tblgen", 22))
	smaller := tdtest.WithoutTargetIntrinsics(t, headers)
	for _, file := range must(txtar.ParseFile("testdata/causes.txtar")).Files {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			in := toy(t, string(file.Data), smaller, headers)
			if c := must(tblgen.CompareTypes(t.Context(), in)); !c.Agrees() {
				t.Error(c)
			}
			if b := must(in.Check(t.Context())); len(b.Diagnostics()) > 0 && len(b.Diagnostics()[0].Fixes) > 0 {
				requireClean(t, withFirstFixes(t, in, b.Diagnostics()), tblgen)
			}
		})
	}
}

// TestGivenHere has backends in which the same name also stands where it does no harm.
func TestGivenHere(t *testing.T) {
	for file, want := range map[string]string{"equal-arguments.td": "14:4", "comment-gets-note.td": "7:16"} {
		got := show(must(conformance.Input{Root: filepath.Join("testdata", file)}.Check(t.Context())).Diagnostics())
		if strings.Count(got, "is given here") != 1 || !strings.Contains(got, file+":"+want+": FPR is given here") {
			t.Errorf("want the one note on FPR at %s, got:\n%s", want, got)
		}
	}
}

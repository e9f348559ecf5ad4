package lint_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func TestMain(m *testing.M) {
	tdtest.UsePreludeOnly()
	os.Exit(m.Run())
}

// warningsOf checks a backend that must have no error, with -Wall.
func warningsOf(t testing.TB, root string, opts check.Options) []*diag.Diagnostic {
	t.Helper()
	opts.Warnings = append(lint.Flags{"all"}, opts.Warnings...)
	b, err := check.File(t.Context(), root, opts)
	if err == nil {
		err = b.Err()
	}
	if err != nil {
		t.Fatal(err)
	}
	return b.Diagnostics()
}

func withCode(list []*diag.Diagnostic, code diag.Code) []*diag.Diagnostic {
	return lists.Filter(list, func(d *diag.Diagnostic) bool { return d.Code == code })
}

// TestReportedFaults runs toy backends that were written after public reports. Each bad.td must get its code on
// a line marked as the cause, and good.td must get no warning.
func TestReportedFaults(t *testing.T) {
	for name, code := range map[string]diag.Code{
		"imm-leaf-for-immarg":                  diag.NeverMatches,
		"vector-shift-by-scalar-never-matches": diag.NeverMatches,
		"register-into-immediate-operand":      diag.OperandMismatch,
		"signed-leaf-into-unsigned-operand":    diag.OperandMismatch,
		"pat-lacks-instruction-feature":        diag.MissingPredicate,
		"inner-let-erases-outer-predicates":    diag.OverriddenPredicate,
		"memory-node-without-memoperand":       diag.MemoryFlags,
	} {
		t.Run(name, func(t *testing.T) {
			var opts check.Options
			if strings.HasPrefix(name, "vector-shift") { // a type error since LLVM 22
				opts.IncludeDirs = []string{tdtest.Headers(t, 21)}
			}
			folder := filepath.Join("testdata", "silent", name)
			found := warningsOf(t, filepath.Join(folder, "bad.td"), opts)
			if len(found) != 1 || found[0].Code != code || !strings.Contains(found[0].Span.File.Line(found[0].Span.Position().Line).Text(), "// cause") {
				t.Errorf("bad.td has %v, want one %s at its cause", found, code)
			}
			if found := warningsOf(t, filepath.Join(folder, "good.td"), opts); len(found) > 0 {
				t.Errorf("good.td has %v", found)
			}
			checkFixes(t, filepath.Join(folder, "bad.td"), opts, found)
		})
	}
}

// TestFindings holds each case to the comments on its lines, in a cold check and in a session, whose checks get
// their patterns in another way.
func TestFindings(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/findings.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root, _ := filepath.Abs("testdata/case.td")
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			opts := check.Options{Files: new(source.Store), Warnings: lint.Flags{"all"}}
			opts.Files.SetOverlay(root, `include "shadowed.td"`+"\n"+string(file.Data))
			edited, err := check.NewSession(root, opts).Check(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			for _, found := range [][]*diag.Diagnostic{warningsOf(t, root, opts), edited.Diagnostics()} {
				if want := strings.Count(string(file.Data), "; // "); len(found) != want {
					t.Errorf("got %v, want %d warnings", found, want)
				}
				for _, d := range found {
					_, words, marked := strings.Cut(d.Span.File.Line(d.Span.Position().Line).Text(), "; // ")
					if !marked || !strings.Contains(d.Message, strings.TrimSpace(words)) {
						t.Errorf("unexpected %v", d)
					}
				}
			}
		})
	}
}

// checkFixes applies the first fix of every warning at once. Those warnings must go, and no others of their codes come.
func checkFixes(t *testing.T, root string, opts check.Options, before []*diag.Diagnostic) {
	t.Helper()
	var edits []diag.Edit
	fixed := lists.Filter(before, func(d *diag.Diagnostic) bool { return len(d.Fixes) > 0 && d.Code != diag.DroppedPattern })
	for _, d := range fixed {
		edits = append(edits, d.Fixes[0].Edits...)
	}
	if edits == nil {
		return
	}
	slices.SortFunc(edits, func(a, b diag.Edit) int { return source.Compare(b.Span, a.Span) })
	opts.Files = new(source.Store)
	for _, e := range slices.Compact(edits) {
		file, err := opts.Files.Read(e.Span.Path())
		if err != nil {
			t.Fatal(err)
		}
		opts.Files.SetOverlay(file.Path, file.Text[:e.Span.Start]+e.Text+file.Text[e.Span.End:])
	}
	after := warningsOf(t, root, opts)
	for _, d := range fixed {
		same := func(other *diag.Diagnostic) bool {
			return other.Code == d.Code && other.Span.Brief() == d.Span.Brief()
		}
		if slices.ContainsFunc(after, same) {
			t.Errorf("%q does not mend %v", d.Fixes[0].Title, d)
		}
	}
}

// TestUpstreamFaults finds faults that LLVM's own backends have or had.
func TestUpstreamFaults(t *testing.T) {
	for _, c := range []struct {
		tree, root, place string
		code              diag.Code
	}{
		{"llvm22", "Mips/Mips.td", "MicroMipsDSPInstrInfo.td:554", diag.NeverMatches},
		{"llvm19", "PowerPC/PPC.td", "PPCInstrInfo.td:171", diag.MemoryFlags},
	} {
		t.Run(c.place, func(t *testing.T) {
			root := filepath.Join(tdtest.Tree(t, c.tree), "lib", "Target", c.root)
			found := warningsOf(t, root, check.Options{})
			shows := func(d *diag.Diagnostic) bool {
				return d.Span.Brief() == c.place || slices.ContainsFunc(d.Notes, func(n diag.Note) bool { return n.Span.Brief() == c.place })
			}
			if !slices.ContainsFunc(withCode(found, c.code), shows) {
				t.Errorf("no %s among %v", c.code, withCode(found, c.code))
			}
		})
	}
}

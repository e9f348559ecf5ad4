package lint_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// shadowsIn checks some patterns of the backend in testdata/shadowed.td.
func shadowsIn(t *testing.T, text string, includeDirs ...string) []*diag.Diagnostic {
	t.Helper()
	root, _ := filepath.Abs("testdata/case.td")
	opts := check.Options{Files: new(source.Store), IncludeDirs: includeDirs}
	opts.Files.SetOverlay(root, `include "shadowed.td"`+"\n"+text)
	found := warningsOf(t, root, opts)
	return slices.Concat(withCode(found, diag.ShadowedPattern), withCode(found, diag.DuplicatePattern))
}

var shadowMark = regexp.MustCompile(`// (shadowed|duplicate)$`)

// TestShadows holds each case to the marks on its lines, and the words to a golden file. Where the help gives an
// AddedComplexity that puts the loser first, it must do so.
func TestShadows(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/shadowed.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var words strings.Builder
	for _, file := range archive.Files {
		lines := strings.Split(string(file.Data), "\n")
		var got, want []string
		for i, line := range lines {
			if mark := shadowMark.FindStringSubmatch(line); mark != nil {
				want = append(want, fmt.Sprintf("%d %s-pattern", i+2, mark[1]))
			}
		}
		for _, d := range shadowsIn(t, string(file.Data)) {
			got = append(got, fmt.Sprintf("%d %s", d.Span.Position().Line, d.Code))
			fmt.Fprintf(&words, "%s: %s\n", file.Name, d.Message)
			for _, note := range d.Notes {
				fmt.Fprintf(&words, "  %s: %s\n", note.Span.Brief(), note.Message)
			}
			fmt.Fprintf(&words, "  help: %s\n", d.Help)
			setting, _, turns := strings.Cut(d.Help, " would put it first")
			if turns && len(d.Records) == 1 {
				raised := slices.Clone(lines)
				raised[d.Span.Position().Line-2] = "let " + setting + " in " + lines[d.Span.Position().Line-2]
				if left := shadowsIn(t, strings.Join(raised, "\n")); len(left) > 0 {
					t.Errorf("%s: %s leaves %v", file.Name, setting, left)
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", file.Name, got, want)
		}
	}
	goldie.New(t).Assert(t, "shadowed", []byte(words.String()))
}

func TestGlobalISelTellsBanksApart(t *testing.T) {
	const patterns = `def F : Op<(ins R:$a, R:$b), Far>;
def : Pat<(sub R:$a, R:$b), (A $a, $b)>;
def : Pat<(sub R:$a, R:$b), (F $a, $b)>;
def : Pat<(sub Far:$a, R:$b), (C $a, $b)>;
def : Pat<(sub R:$a, R:$b), (B $a, $b)>;
`
	found := shadowsIn(t, patterns+`def Near : RegisterBank<"Near", [R]>;`, tdtest.Headers(t, 22))
	if len(found) != 1 || len(found[0].Records) != 1 || found[0].Span.Position().Line != 6 {
		t.Errorf("got %v, want only B", found)
	}
	found = shadowsIn(t, patterns)
	if len(found) != 1 || len(found[0].Records) != 3 {
		t.Errorf("without banks got %v, want F, C and B", found)
	}
}

func pointsAt(d *diag.Diagnostic, matches func(source.Span) bool) bool {
	return matches(d.Span) || slices.ContainsFunc(d.Notes, func(n diag.Note) bool { return matches(n.Span) })
}

// TestReportedShadows is like TestReportedFaults. Either of two patterns may be the wrong one, so a note may show the cause.
func TestReportedShadows(t *testing.T) {
	marked := func(s source.Span) bool { return strings.Contains(s.File.Line(s.Position().Line).Text(), "// cause") }
	for _, name := range []string{"copied-source-hides-pattern", "outer-let-erases-multiclass-predicates", "wide-immediate-hides-narrow"} {
		folder := filepath.Join("testdata", "silent", name)
		found := withCode(warningsOf(t, filepath.Join(folder, "bad.td"), check.Options{}), diag.ShadowedPattern)
		if len(found) != 1 || !pointsAt(found[0], marked) {
			t.Errorf("%s/bad.td has %v, want one that points at its cause", name, found)
		}
		if found := warningsOf(t, filepath.Join(folder, "good.td"), check.Options{}); len(found) > 0 {
			t.Errorf("%s/good.td has %v", name, found)
		}
	}
}

func TestUpstreamShadow(t *testing.T) {
	root := filepath.Join(tdtest.Tree(t, "llvm21"), "lib", "Target", "RISCV", "RISCV.td")
	found := withCode(warningsOf(t, root, check.Options{}), diag.ShadowedPattern)
	if len(found) != 1 || found[0].Span.Brief() != "RISCVInstrInfoZb.td:798" ||
		!pointsAt(found[0], func(s source.Span) bool { return s.Brief() == "RISCVInstrInfoZb.td:752" }) {
		t.Errorf("got %v, want SH3ADD behind SH3ADD_UW", found)
	}
}

// TestShadowAmongMany hides one pattern among thousands that differ from it in one respect.
func TestShadowAmongMany(t *testing.T) {
	for name, pattern := range map[string]string{
		"literals":   `def : Pat<(sub R:$a, (i32 i)), (%s $a, $a)>;`,
		"predicates": `def : Pat<(sub R:$a, R:$b), (%s $a, $b)>, Requires<[Predicate<"is" # i # "()">]>;`,
		"code":       `def : Pat<(sub R:$a, (PatLeaf<(i32 R:$x), "return is" # i # "(N);">):$b), (%s $a, $b)>;`,
		"ranges":     `def : Pat<(sub R:$a, (ImmLeaf<i32, "return Imm == " # i # ";">)), (%s $a, $a)>;`,
	} {
		found := shadowsIn(t, "foreach i = 1...2000 in "+fmt.Sprintf(pattern, "A")+"\nforeach i = [1999] in "+fmt.Sprintf(pattern, "B"))
		if len(found) != 1 || len(found[0].Records) != 1 || found[0].Span.Position().Line != 3 {
			t.Errorf("%s: got %v", name, found)
		}
	}
}

package infer_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/internal/conformance"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// preludeRelease is the release that the built-in prelude follows.
const preludeRelease = 22

func ruleCases() []txtar.File {
	var cases []txtar.File
	for _, path := range must(filepath.Glob("testdata/*.txtar")) {
		cases = append(cases, must(txtar.ParseFile(path)).Files...)
	}
	return cases
}

// TestRules holds each small case to its expectation and to testdata/rules.golden. It needs no LLVM.
func TestRules(t *testing.T) {
	opts := check.Options{IncludeDirs: []string{"testdata"}, Defines: []string{"MODE_PREDICATES"}, Cache: new(tdparse.Cache)}
	var outcomes txtar.Archive
	for _, file := range ruleCases() {
		b := must(check.File(t.Context(), writeRoot(t, string(file.Data)), opts))
		t.Run(file.Name, func(t *testing.T) { checkExpectation(t, b, string(file.Data), preludeRelease) })
		outcomes.Files = append(outcomes.Files, txtar.File{Name: file.Name, Data: []byte(portable(outcomeOf(b)))})
	}
	goldie.New(t).Assert(t, "rules", txtar.Format(&outcomes))
}

// TestRulesAgainstReference holds the cases, on LLVM's headers, to their expectations and to
// llvm-tblgen's verdict and types. It also holds testdata/rules.golden to llvm-tblgen.
func TestRulesAgainstReference(t *testing.T) {
	golden := must(txtar.ParseFile("testdata/rules.golden")).Files
	for _, release := range []int{14, 15, 16, 19, 21, 22} {
		t.Run(strconv.Itoa(release), func(t *testing.T) {
			if release != preludeRelease {
				tdtest.FullOnly(t)
			}
			tblgen, opts := tdtest.Program(t, "llvm-tblgen", release), caseOptions(t, release)
			for i, file := range ruleCases() {
				t.Run(file.Name, func(t *testing.T) {
					t.Parallel()
					b := must(check.File(t.Context(), writeRoot(t, string(file.Data)), opts))
					checkExpectation(t, b, string(file.Data), release)
					theirs, stderr := referenceOutcome(t, tblgen, b.Root, opts)
					if ours := outcomeOf(b); ours != theirs {
						t.Errorf("llvm-tblgen:\n%s%.600s\ntdinfer:\n%s%v", theirs, stderr, ours, b.Err())
					}
					if release == preludeRelease && string(golden[i].Data) != portable(theirs) {
						t.Errorf("llvm-tblgen:\n%s\nrules.golden:\n%s", portable(theirs), golden[i].Data)
					}
				})
			}
		})
	}
}

// caseOptions reads a case with the headers of a release.
func caseOptions(t *testing.T, release int) check.Options {
	var headers string
	if release == 21 { // which Debian does not package
		headers = filepath.Join(tdtest.Tree(t, "llvm21"), "include")
	} else {
		headers = tdtest.Headers(t, release)
	}
	opts := check.Options{IncludeDirs: []string{must(filepath.Abs("testdata")), tdtest.WithoutTargetIntrinsics(t, headers), headers}, Cache: new(tdparse.Cache)}
	if release >= 22 {
		opts.Defines = []string{"MODE_PREDICATES"}
	} else if release >= 17 {
		opts.Defines = []string{"MODE_FEATURES_AND_PREDICATES"}
	}
	return opts
}

var releaseBound = regexp.MustCompile(`(?m)^// (from|until) (\d+)$`)

func checkExpectation(t *testing.T, b *check.Backend, text string, release int) {
	for _, bound := range releaseBound.FindAllStringSubmatch(text, -1) {
		if n := must(strconv.Atoi(bound[2])); bound[1] == "from" && release < n || bound[1] == "until" && release > n {
			return
		}
	}
	want, _, _ := strings.Cut(strings.TrimPrefix(text, "// "), "\n")
	code, message, fails := strings.Cut(want, ": ")
	got := b.Diagnostics()
	if !fails && len(got) != 0 || fails && (len(got) != 1 || string(got[0].Code) != code || !strings.Contains(got[0].Message, message)) {
		t.Fatalf("want %s, got %v", want, got)
	}
	if fails && got[0].Span.Path() != b.Root {
		t.Errorf("the fault is placed outside the case: %v", got[0])
	}
}

var (
	patternComment  = regexp.MustCompile(`// Src: (.*) - Complexity = -?\d+\s+// Dst: (.*)`)
	intrinsicNumber = regexp.MustCompile(`(\(intrinsic_\w+(?::\{[^}]*\})* )\d+:`)
	anonymous       = regexp.MustCompile(`anonymous_\d+`)
)

const rejected = "rejected\n"

// outcomeOf returns a backend's typed patterns, or rejected.
func outcomeOf(b *check.Backend) string {
	if b.Err() != nil {
		return rejected
	}
	var lines []string
	for p := range b.Types.Patterns() {
		lines = append(lines, fmt.Sprintf("%s -> %s\n", p.Source, p.Result))
	}
	return normalized(lines)
}

// referenceOutcome is outcomeOf for llvm-tblgen.
func referenceOutcome(t *testing.T, tblgen, root string, opts check.Options) (outcome, stderr string) {
	out, err := conformance.Tblgen(tblgen).Select(t.Context(), conformance.Input{Root: root, IncludeDirs: opts.IncludeDirs, Defines: opts.Defines})
	if rejection, ok := errors.AsType[*conformance.Rejection](err); ok {
		return rejected, rejection.Output
	} else if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, match := range patternComment.FindAllStringSubmatch(out, -1) {
		lines = append(lines, match[1]+" -> "+match[2]+"\n")
	}
	return normalized(lines), ""
}

// portable hides the numbers of intrinsics, which depend on how many the headers define.
func portable(outcome string) string { return intrinsicNumber.ReplaceAllString(outcome, "${1}ID:") }

func normalized(lines []string) string {
	slices.Sort(lines)
	return anonymous.ReplaceAllString(strings.Join(slices.Compact(lines), ""), "anonymous")
}

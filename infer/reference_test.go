package infer_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// TestRules holds each small case to its expectation, and to llvm-tblgen's verdict and types.
func TestRules(t *testing.T) {
	for _, release := range []int{14, 15, 16, 19, 21, 22} {
		t.Run(strconv.Itoa(release), func(t *testing.T) {
			tblgen := tdtest.Program(t, "llvm-tblgen", release)
			opts := caseOptions(t, release)
			for _, path := range must(filepath.Glob("testdata/*.txtar")) {
				for _, file := range must(txtar.ParseFile(path)).Files {
					t.Run(file.Name, func(t *testing.T) {
						t.Parallel()
						root := writeRoot(t, string(file.Data))
						b := must(check.File(t.Context(), root, opts))
						checkExpectation(t, b, string(file.Data), release)
						compareWithReference(t, b, tblgen, opts)
					})
				}
			}
		})
	}
}

// caseOptions hides the intrinsics of real targets behind empty files: they are most of a run's time.
func caseOptions(t *testing.T, release int) check.Options {
	var headers string
	if release == 21 { // which Debian does not package
		headers = filepath.Join(tdtest.Tree(t, "llvm21"), "include")
	} else {
		headers = tdtest.Headers(t, release)
	}
	blanks := t.TempDir()
	if err := os.MkdirAll(filepath.Join(blanks, "llvm", "IR"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, path := range must(filepath.Glob(filepath.Join(headers, "llvm", "IR", "Intrinsics?*.td"))) {
		if err := os.WriteFile(filepath.Join(blanks, "llvm", "IR", filepath.Base(path)), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	opts := check.Options{IncludeDirs: []string{"testdata", blanks, headers}}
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
	patternComment = regexp.MustCompile(`// Src: (.*) - Complexity = -?\d+\s+// Dst: (.*)`)
	anonymous      = regexp.MustCompile(`anonymous_\d+`)
)

func compareWithReference(t *testing.T, b *check.Backend, tblgen string, opts check.Options) {
	cmd := exec.Command(tblgen, "-gen-dag-isel", b.Root)
	for _, dir := range opts.IncludeDirs {
		cmd.Args = append(cmd.Args, "-I", dir)
	}
	for _, name := range opts.Defines {
		cmd.Args = append(cmd.Args, "-D"+name)
	}
	var complaints strings.Builder
	cmd.Stderr, cmd.Env = &complaints, append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
	out, err := cmd.Output()
	if (err == nil) != (b.Err() == nil) {
		t.Fatalf("llvm-tblgen: %v %.600s\ntdinfer: %v", err, complaints.String(), b.Err())
	}
	if err != nil {
		return
	}
	var theirs, ours []string
	for _, match := range patternComment.FindAllStringSubmatch(string(out), -1) {
		theirs = append(theirs, match[1]+" -> "+match[2])
	}
	for p := range b.Types.Patterns() {
		ours = append(ours, fmt.Sprintf("%s -> %s", p.Source, p.Result))
	}
	if theirs, ours := normalized(theirs), normalized(ours); theirs != ours {
		t.Errorf("llvm-tblgen:\n%s\ntdinfer:\n%s", theirs, ours)
	}
}

func normalized(lines []string) string {
	slices.Sort(lines)
	return anonymous.ReplaceAllString(strings.Join(slices.Compact(lines), "\n"), "anonymous")
}

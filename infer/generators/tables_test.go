package generators_test

import (
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/infer/internal/conformance"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

var faultMark = regexp.MustCompile(`// fault(?: since (\d+))?\n`)

// markedLines returns the lines that are to have an error in a release.
func markedLines(text string, release int) (marked []int) {
	for i, line := range slices.Collect(strings.Lines(text)) {
		if mark := faultMark.FindStringSubmatch(line); mark != nil {
			if since, _ := strconv.Atoi(mark[1]); release >= since {
				marked = append(marked, i+1)
			}
		}
	}
	return marked
}

// TestTables holds each case to one error on each marked line, and to the verdict of llvm-tblgen.
func TestTables(t *testing.T) {
	cases, err := txtar.ParseFile("testdata/tables.txtar")
	if err != nil {
		t.Fatal(err)
	}
	releases := []int{22}
	if tdtest.Full() {
		releases = []int{14, 15, 16, 17, 18, 19, 20, 21, 22}
	}
	for _, release := range releases {
		t.Run(fmt.Sprint(release), func(t *testing.T) {
			tblgen, root := conformance.Tblgen(tdtest.Program(t, "llvm-tblgen", release)), filepath.Join(t.TempDir(), "Toy.td")
			base := conformance.Input{Root: root, IncludeDirs: []string{tdtest.Headers(t, release)}}
			if release >= 22 {
				base.Defines = []string{"REMAP"}
			}
			base, err := base.With(root, string(cases.Comment)).WithoutUnusedIntrinsics()
			if err != nil {
				t.Fatal(err)
			}
			var messages strings.Builder
			for _, c := range cases.Files {
				generator, _, _ := strings.Cut(c.Name, ":")
				text := string(cases.Comment) + strings.ReplaceAll(string(c.Data), "CYCLES", map[bool]string{true: "ReleaseAtCycles", false: "ResourceCycles"}[release >= 18])
				in := base.With(root, text)
				b, err := in.CheckBuild(t.Context(), generator)
				if err != nil {
					t.Fatal(err)
				}
				var lines []int
				for _, d := range diag.Split(b.Err()) {
					lines = append(lines, d.Span.Position().Line)
				}
				if want := markedLines(text, release); !slices.Equal(lines, want) {
					t.Errorf("%s: errors on lines %v, want %v: %v", c.Name, lines, want, b.Err())
				}
				if theirs := tblgen.Run(t.Context(), "-gen-"+generator, in, io.Discard); (theirs == nil) != (lines == nil) {
					t.Errorf("%s: llvm-tblgen says %v, and tdinfer %v", c.Name, theirs, b.Err())
				}
				for _, d := range b.Diagnostics() {
					fmt.Fprintf(&messages, "%s\n  %s at %.40q: %s\n", c.Name, d.Severity(), d.Span.Text(), d.Message)
				}
			}
			if release == 22 {
				goldie.New(t).Assert(t, "tables", []byte(messages.String()))
			}
		})
	}
}

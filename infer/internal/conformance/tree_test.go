package conformance

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
)

func TestTreeTypes(t *testing.T) { compareBackends(t, Tblgen.CompareTypes, "patterns") }

func TestTreeRecords(t *testing.T) { compareBackends(t, Tblgen.CompareRecords, "records") }

func compareBackends(t *testing.T, compare func(Tblgen, context.Context, Input) (Comparison, error), what string) {
	var outcomes tally
	eachBackend(t, func(t *testing.T, in Input) {
		c := must(compare(reference(t), t.Context(), in))
		outcomes.add(c)
		if !c.Agrees() || c.Ours != nil {
			t.Fatal(c)
		}
		t.Log(c)
	})
	outcomes.log(t, what)
}

// TestTreeTests reads each file of test/TableGen in each way that its RUN lines do. It compares the
// records, and the types too if the file defines a target, whichever generator it was written for.
func TestTreeTests(t *testing.T) {
	dir, tblgen := filepath.Join(treeFolder(t), "test", "TableGen"), reference(t)
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the tree has no test/TableGen")
	}
	var recordOutcomes, typeOutcomes tally
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".td" {
			return err
		}
		for _, in := range runsOf(path, headers(t)) {
			t.Run(must(filepath.Rel(dir, path))+strings.Join(append([]string{""}, in.Defines...), ","), func(t *testing.T) {
				t.Parallel()
				in = must(in.WithoutUnusedIntrinsics())
				c := must(tblgen.CompareRecords(t.Context(), in))
				if !recordOutcomes.add(c) {
					t.Errorf("records: %v", c)
				}
				if c.Theirs != nil || !definesTarget(in) {
					return
				}
				if c := must(tblgen.CompareTypes(t.Context(), in)); !typeOutcomes.add(c) {
					t.Errorf("types: %v", c)
				}
			})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		recordOutcomes.log(t, "records")
		typeOutcomes.log(t, "patterns")
	})
}

func definesTarget(in Input) bool {
	set := must(check.Expand(in.Root, in.Options())).Records
	return len(set.Instances(set.Class("Target"))) > 0
}

var (
	runLine    = regexp.MustCompile(`RUN:.*tblgen(?:.*\\\n)*.*`)
	defineFlag = regexp.MustCompile(` -D *([A-Za-z_]\w*)`) // the command line, not the library, refuses other names
	folderFlag = regexp.MustCompile(` -I *%[pS](\S*)`)
)

// inputOf returns a test with the macros and folders of one RUN line.
func inputOf(path, line, headers string) Input {
	in := Input{Root: path}
	for _, match := range defineFlag.FindAllStringSubmatch(line, -1) {
		in.Defines = append(in.Defines, match[1])
	}
	for _, match := range folderFlag.FindAllStringSubmatch(line, -1) {
		in.IncludeDirs = append(in.IncludeDirs, filepath.Join(filepath.Dir(path), match[1]))
	}
	in.IncludeDirs = append(in.IncludeDirs, filepath.Dir(path), headers)
	return in
}

// runsOf returns one input for each set of macros that a test's RUN lines define.
func runsOf(path, headers string) []Input {
	var inputs []Input
	for _, line := range runLine.FindAllString(string(must(os.ReadFile(path))), -1) {
		in := inputOf(path, line, headers)
		if !slices.ContainsFunc(inputs, func(other Input) bool { return slices.Equal(other.Defines, in.Defines) }) {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

package check_test

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func ExampleFile() {
	backend, err := check.File(context.Background(), "../../examples/bpf/BPF.td", check.Options{Defines: []string{"VECTOR"}})
	if err != nil {
		panic(err)
	}
	for _, d := range backend.Diagnostics() {
		fmt.Println(d.Code, d.Candidates)
	}
	// Output: ambiguous-type [i64 v2i64]
}

func checkFile(t *testing.T, root string, opts check.Options) *check.Backend {
	t.Helper()
	backend, err := check.File(t.Context(), root, opts)
	if err != nil {
		t.Fatal(err)
	}
	return backend
}

func sortedSet(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

func failedRecords(b *check.Backend) []string {
	var names []string
	for _, d := range b.Diagnostics() {
		names = append(names, d.Records...)
	}
	return sortedSet(names)
}

// matches returns what the first group of a regular expression matches in text.
func matches(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return sortedSet(found)
}

func TestExampleAgreesWithReference(t *testing.T) {
	headers, tblgen := tdtest.Headers(t, 22), tdtest.Program(t, "llvm-tblgen", 22)
	dir := filepath.Join("..", "..", "examples", "bpf")
	root := filepath.Join(dir, "BPF.td")
	smaller := tdtest.WithoutTargetIntrinsics(t, headers)
	passing, err := exec.Command(tblgen, "-gen-dag-isel", "-I", smaller, "-I", headers, "-I", dir, root).Output()
	if err != nil {
		t.Fatal(err)
	}
	failing, err := exec.Command(tblgen, "-gen-dag-isel", "-I", smaller, "-I", headers, "-I", dir, "-DVECTOR", root).CombinedOutput()
	if err == nil {
		t.Fatal("llvm-tblgen accepts the example with -DVECTOR")
	}

	predicates := regexp.MustCompile(`<<[PX]:[^>]*>>`)
	for name, dirs := range map[string][]string{"prelude": nil, "headers": {smaller, headers}} {
		t.Run(name, func(t *testing.T) {
			backend := checkFile(t, root, check.Options{IncludeDirs: dirs})
			if list := backend.Diagnostics(); len(list) > 0 {
				t.Fatal(list)
			}
			ours := ""
			for p := range backend.Types.Patterns() {
				ours += fmt.Sprintf("Src: %s - Complexity = %d\nDst: %s\n", p.Source, p.Complexity(), p.Result)
			}
			ours, theirs := predicates.ReplaceAllString(ours, ""), predicates.ReplaceAllString(string(passing), "")
			for _, side := range []string{`Src: (.*)`, `Dst: (.*)`} {
				if got, want := matches(side, ours), matches(side, theirs); !slices.Equal(got, want) {
					t.Errorf("got %q\nwant %q", got, want)
				}
			}

			backend = checkFile(t, root, check.Options{IncludeDirs: dirs, Defines: []string{"VECTOR"}})
			if got, want := failedRecords(backend), matches(`In (\w+): Could not infer`, string(failing)); !slices.Equal(got, want) {
				t.Errorf("%q fail, want %q", got, want)
			}
		})
	}
}

func TestBPFPassesInItsTreeWithoutFlags(t *testing.T) {
	for _, name := range []string{"llvm22", "llvm21", "llvm3.8"} {
		t.Run(name, func(t *testing.T) {
			backend := checkFile(t, filepath.Join(tdtest.Tree(t, name), "lib", "Target", "BPF", "BPF.td"), check.Options{})
			if err := backend.Err(); err != nil || backend.Prelude {
				t.Errorf("prelude: %v, errors: %v", backend.Prelude, err)
			}
		})
	}
}

func TestVectorClassMakesOldBPFAmbiguous(t *testing.T) {
	dir := filepath.Join(tdtest.Tree(t, "llvm3.8"), "lib", "Target", "BPF")
	files := new(source.Store)
	registers, err := files.Read(filepath.Join(dir, "BPFRegisterInfo.td"))
	if err != nil {
		t.Fatal(err)
	}
	files.SetOverlay(registers.Path, registers.Text+`
		foreach I = 0-3 in def W#I : Ri<I, "w"#I>;
		def MSA128W : RegisterClass<"BPF", [v2i64, v2f64], 128, (sequence "W%u", 0, 3)>;`)
	backend := checkFile(t, filepath.Join(dir, "BPF.td"), check.Options{Files: files})

	want := []string{"SLL_ri", "SRA_ri", "SRL_ri"}
	for _, jump := range []string{"JEQ", "JNE", "JSGE", "JSGT", "JUGE", "JUGT"} {
		want = append(want, jump+"_ri", jump+"_rr")
	}
	if got := failedRecords(backend); !slices.Equal(got, sortedSet(want)) {
		t.Errorf("%q fail, want %q", got, want)
	}
	for _, d := range backend.Diagnostics() {
		if d.Code != diag.AmbiguousType || !slices.Equal(d.Candidates, []string{"i64", "v2i64"}) {
			t.Errorf("%v has the candidates %q", d, d.Candidates)
		}
	}
}

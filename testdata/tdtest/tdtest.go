// Package tdtest finds LLVM's programs and source trees for tests, and skips a test that lacks them.
// With -short it finds none, so that the tests run as on a machine that has Go alone.
package tdtest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

// Full reports whether TDINFER_FULL asks for the long run: every release, every tree and more seeds.
func Full() bool { return os.Getenv("TDINFER_FULL") != "" }

// FullOnly skips a test outside the long run.
func FullOnly(t testing.TB) {
	t.Helper()
	if !Full() {
		t.Skip("needs TDINFER_FULL=1")
	}
}

// Count returns how many random inputs to try.
func Count(quick, full int) int {
	if Full() {
		return full
	}
	return quick
}

func skipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs LLVM, which -short leaves out")
	}
}

// Program returns the path of one of LLVM's programs, such as llvm-tblgen, for a release.
func Program(t testing.TB, name string, release int) string {
	t.Helper()
	skipIfShort(t)
	name += "-" + strconv.Itoa(release)
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, release, name+" on PATH; Debian has it in llvm-"+strconv.Itoa(release))
	}
	return path
}

// Headers returns the folder that holds an installed release's llvm/Target/Target.td.
func Headers(t testing.TB, release int) string {
	t.Helper()
	out, err := exec.Command(Program(t, "llvm-config", release), "--includedir").Output()
	dir := strings.TrimSpace(string(out))
	if _, absent := os.Stat(filepath.Join(dir, "llvm", "Target", "Target.td")); err != nil || absent != nil {
		missing(t, release, "LLVM's headers; Debian has them in llvm-"+strconv.Itoa(release)+"-dev")
	}
	return dir
}

// WithoutTargetIntrinsics returns a folder that, searched before headers, hides the intrinsics of
// real targets behind empty files. They are nine tenths of the time spent on a small backend.
func WithoutTargetIntrinsics(t testing.TB, headers string) string {
	t.Helper()
	paths, _ := fs.Glob(os.DirFS(headers), "llvm/IR/Intrinsics?*.td") // the pattern is well formed
	empty := fstest.MapFS{}
	for _, path := range paths {
		empty[path] = new(fstest.MapFile)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, empty); err != nil {
		t.Fatal(err)
	}
	return dir
}

// UsePreludeOnly keeps checks from falling back on installed headers, so that they give the same
// result on every machine. It is for TestMain.
func UsePreludeOnly() { os.Setenv("TDINFER_LLVM_CONFIG", "none") }

// ciRelease is the release that CI installs, so that a test of it never skips there.
const ciRelease = 22

func missing(t testing.TB, release int, what string) {
	t.Helper()
	if release == ciRelease && os.Getenv("TDINFER_REQUIRE_LLVM") != "" {
		t.Fatal("needs " + what)
	}
	t.Skip("needs " + what)
}

// Tree returns the `llvm` folder of a source tree, such as "llvm21", below TDINFER_TREES.
func Tree(t testing.TB, name string) string {
	t.Helper()
	skipIfShort(t)
	trees := os.Getenv("TDINFER_TREES")
	if trees == "" {
		home, _ := os.UserHomeDir() // without a home the tree is not found, and the test says so
		trees = filepath.Join(home, ".cache", "tdinfer", "trees")
	}
	dir := filepath.Join(trees, name)
	if _, err := os.Stat(filepath.Join(dir, "lib", "Target")); err != nil {
		t.Skipf("needs a copy of that release's llvm folder at %s; TDINFER_TREES names another parent folder", dir)
	}
	return dir
}

// Roots returns the root file of each backend in a tree: those that define a target.
func Roots(tree string) []string {
	var roots []string
	folders, _ := os.ReadDir(filepath.Join(tree, "lib", "Target")) // an unreadable tree has no roots
	for _, folder := range folders {
		files, _ := fs.Glob(os.DirFS(filepath.Join(tree, "lib", "Target")), folder.Name()+"/*.td")
		for _, file := range files {
			path := filepath.Join(tree, "lib", "Target", file)
			if text, err := os.ReadFile(path); err == nil && targetDef.Match(text) {
				roots = append(roots, path)
			}
		}
	}
	return roots
}

var targetDef = regexp.MustCompile(`(?m)^def \w+\s*:\s*Target\b`)

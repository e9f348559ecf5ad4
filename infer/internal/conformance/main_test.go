package conformance

import (
	"flag"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

var (
	tblgenFlag   = flag.String("tblgen", "", "the llvm-tblgen to compare with (default: llvm-tblgen-22)")
	treeFlag     = flag.String("tree", "", "the llvm folder of a source tree of that release; enables the tests of real backends")
	headersFlag  = flag.String("headers", "", "that release's include folder (default: the tree's, or that of LLVM 22)")
	backendsFlag = flag.String("backends", "", "the roots of the tree to test, such as BPF,PPC (default: all)")
	kindsFlag    = flag.String("kinds", "", "the kinds of mutant to make, such as drop-cast,add-class (default: all)")
	seedFlag     = flag.Uint64("seed", 1, "the first seed of mutants and generated backends")
	countFlag    = flag.Int("inputs", 0, "the number of mutants of each backend, or of generated backends (default: a quick run)")
	timeoutFlag  = flag.Duration("tblgen-timeout", time.Minute, "how long llvm-tblgen may take on a small input; a mutant gets as much again for each 25,000 records")
	showFlag     = flag.Bool("show", false, "with -v, list the mutants that agree too, with tdinfer's errors")
	shrinkFlag   = flag.Bool("shrink", true, "cut a generated backend down to the lines that disagree")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func reference(t *testing.T) Tblgen {
	if *tblgenFlag != "" {
		return Tblgen(*tblgenFlag)
	}
	return Tblgen(tdtest.Program(t, "llvm-tblgen", 22))
}

func headers(t *testing.T) string {
	switch {
	case *headersFlag != "":
		return must(filepath.Abs(*headersFlag))
	case *treeFlag != "":
		return filepath.Join(treeFolder(t), "include")
	}
	return tdtest.Headers(t, 22)
}

func treeFolder(t *testing.T) string {
	if *treeFlag == "" {
		t.Skip("needs -tree, the llvm folder of a source tree, and -tblgen if that is not of LLVM 22")
	}
	return must(filepath.Abs(*treeFlag))
}

// eachBackend runs a subtest for each chosen root of the tree.
func eachBackend(t *testing.T, test func(*testing.T, Input)) {
	dir, ran := treeFolder(t), false
	for _, root := range tdtest.Roots(dir) {
		name := strings.TrimSuffix(filepath.Base(root), ".td")
		if *backendsFlag == "" || slices.Contains(strings.Split(*backendsFlag, ","), name) {
			t.Run(name, func(t *testing.T) { test(t, InTree(dir, root)) })
			ran = true
		}
	}
	if !ran {
		t.Fatalf("%s has no such backend under lib/Target", dir)
	}
}

// eachSeed calls work, on all processors, with as many seeds as -inputs says, or else with quick.
func eachSeed(quick int, work func(seed uint64)) {
	count := uint64(quick)
	if *countFlag > 0 {
		count = uint64(*countFlag)
	}
	var next atomic.Uint64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1); i <= count; i = next.Add(1) {
				work(*seedFlag + i - 1)
			}
		})
	}
	workers.Wait()
}

// A tally counts the outcomes of a test's comparisons.
type tally struct {
	passed, rejected, crashed, known, different, compared atomic.Int64
}

// add counts a comparison, and reports whether it is an agreement or a known difference.
func (s *tally) add(c Comparison) bool {
	s.compared.Add(int64(c.Total))
	switch {
	case c.Agrees() && c.Theirs == nil:
		s.passed.Add(1)
	case c.Agrees():
		s.rejected.Add(1)
		if c.Theirs.Crashed {
			s.crashed.Add(1)
		}
	case isKnown(c):
		s.known.Add(1)
	default:
		s.different.Add(1)
		return false
	}
	return true
}

func (s *tally) log(t *testing.T, what string) {
	t.Helper()
	t.Logf("%d passed by both, with %d %s; %d rejected by both, where llvm-tblgen crashed on %d; %d known differences; %d new",
		s.passed.Load(), s.compared.Load(), what, s.rejected.Load(), s.crashed.Load(), s.known.Load(), s.different.Load())
}

package conformance

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// TestGenerated compares all that tdinfer passes in each random backend, and a few of its faults.
func TestGenerated(t *testing.T) {
	const faultsPerBackend = 3
	tblgen := reference(t)
	blank := Input{Root: filepath.Join(t.TempDir(), "Toy.td"), IncludeDirs: []string{headers(t)}, Timeout: *timeoutFlag}
	blank = must(blank.With(blank.Root, `include "llvm/Target/Target.td"`).WithoutUnusedIntrinsics())
	release := target.ReleaseOf(must(blank.Check(t.Context())).Records)
	var outcomes tally
	eachSeed(tdtest.Count(2, 8), func(seed uint64) {
		inputs := must(IsolateFaults(t.Context(), blank, Generate(seed, release.Major)))
		faulty := inputs[1:]
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(faulty), func(i, j int) { faulty[i], faulty[j] = faulty[j], faulty[i] })
		for _, in := range inputs[:min(len(inputs), 1+faultsPerBackend)] {
			c := must(tblgen.CompareTypes(t.Context(), in))
			if outcomes.add(c) {
				continue
			}
			if !*shrinkFlag {
				t.Errorf("seed %d: %v", seed, c)
				return
			}
			in, c = tblgen.Shrink(t.Context(), in, c)
			t.Errorf("seed %d: %v\n%s", seed, c, in.Overlay[in.Root])
			return
		}
	})
	outcomes.log(t, "patterns under "+release.String())
	if outcomes.compared.Load() == 0 {
		t.Error("no pattern was compared")
	}
}

func TestCases(t *testing.T) {
	tblgen, paths := reference(t), must(filepath.Glob("../../../testdata/cases/*/*.td"))
	dirs := []string{tdtest.WithoutTargetIntrinsics(t, headers(t)), headers(t)}
	var outcomes tally
	for _, path := range paths {
		in := Input{Root: must(filepath.Abs(path)), IncludeDirs: dirs}
		if c := must(tblgen.CompareTypes(t.Context(), in)); !outcomes.add(c) {
			t.Errorf("%s: %v", path, c)
		}
	}
	outcomes.log(t, "patterns")
	if outcomes.passed.Load() < int64(len(paths)/2) || len(paths) == 0 {
		t.Error("each case must have a fixed.td that passes")
	}
}

func TestExampleMutants(t *testing.T) {
	root := must(filepath.Abs("../../../examples/bpf/BPF.td"))
	var outcomes tally
	compareMutants(t, Input{Root: root, IncludeDirs: []string{filepath.Dir(root), headers(t)}}, tdtest.Count(10, 40), &outcomes)
	outcomes.log(t, "patterns")
}

func TestTreeMutants(t *testing.T) {
	var outcomes tally
	eachBackend(t, func(t *testing.T, in Input) { compareMutants(t, in, 10, &outcomes) })
	outcomes.log(t, "patterns")
}

func compareMutants(t *testing.T, whole Input, quick int, outcomes *tally) {
	tblgen, in := reference(t), must(whole.WithoutUnusedIntrinsics())
	b := must(in.Check(t.Context()))
	if b.Err() != nil { // it builds the names of its intrinsics by pasting
		in, b = whole, must(whole.Check(t.Context()))
	}
	if b.Err() != nil {
		t.Fatal(b.Err())
	}
	// A run that is stopped counts as a rejection, so a large backend must not be stopped for its size.
	in.Timeout = *timeoutFlag * time.Duration(1+len(b.Records.Records())/25_000)
	mutator := NewMutator(b)
	var kinds []Kind
	for name := range strings.FieldsFuncSeq(*kindsFlag, func(c rune) bool { return c == ',' }) {
		kinds = append(kinds, Kind(name))
	}
	eachSeed(quick, func(seed uint64) {
		mutant, ok := mutator.Mutant(seed, kinds...)
		if !ok {
			t.Error("the backend has no place to edit")
		} else if c := must(tblgen.CompareTypes(t.Context(), mutant.Apply(in))); !outcomes.add(c) {
			t.Errorf("seed %d: %v\n%v", seed, mutant, c)
		} else if *showFlag {
			t.Logf("seed %d: %v\n%v\nerrors: %.600v", seed, mutant, c, c.Ours)
		}
	})
}

package conformance

import (
	"path/filepath"
	"testing"

	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func TestLayouts(t *testing.T) {
	tblgen := reference(t)
	blank := Input{Root: filepath.Join(t.TempDir(), "Toy.td"), IncludeDirs: []string{headers(t)}, Timeout: *timeoutFlag}
	blank = must(blank.With(blank.Root, `include "llvm/Target/Target.td"`).WithoutUnusedIntrinsics())
	var outcomes tally
	eachSeed(tdtest.Count(12, 40), func(seed uint64) {
		in := blank.With(blank.Root, GenerateLayout(seed))
		c := must(tblgen.CompareTypes(t.Context(), in))
		if outcomes.add(c) {
			return
		}
		if *shrinkFlag {
			in, c = tblgen.Shrink(t.Context(), in, c)
		}
		t.Errorf("seed %d: %v\n%s", seed, c, in.Overlay[in.Root])
	})
	outcomes.log(t, "patterns")
	if outcomes.passed.Load() == 0 || outcomes.rejected.Load() == 0 {
		t.Error("the layouts must include sound and faulty ones")
	}
}

package coverage_test

import (
	"path/filepath"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/coverage"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func checked(t testing.TB, root string) *check.Backend {
	t.Helper()
	backend, err := check.File(t.Context(), filepath.Join(tdtest.Tree(t, "llvm22"), "lib", "Target", root+".td"), check.Options{TypesOnly: true})
	if err != nil || !backend.Typed() {
		t.Fatal(err, backend.Err())
	}
	return backend
}

func newTable(backend *check.Backend, on selection.Subtarget) *coverage.Table {
	return coverage.New(backend.Types.Target(), selection.New(backend), on)
}

func BenchmarkTable(b *testing.B) {
	for _, root := range []string{"X86/X86", "NVPTX/NVPTX", "RISCV/RISCV", "Hexagon/Hexagon"} {
		b.Run(filepath.Base(root), func(b *testing.B) {
			backend := checked(b, root)
			for b.Loop() {
				newTable(backend, selection.Subtarget{})
			}
		})
	}
}

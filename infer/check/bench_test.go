package check_test

import (
	"path/filepath"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// BenchmarkFile is for profiles. cmd/tdbench gives the figures, with llvm-tblgen alongside.
func BenchmarkFile(b *testing.B) {
	for _, name := range []string{"BPF", "Mips", "ARM", "AArch64", "X86", "RISCV", "AMDGPU"} {
		b.Run(name, func(b *testing.B) {
			root := filepath.Join(tdtest.Tree(b, "llvm21"), "lib", "Target", name, name+".td")
			for b.Loop() {
				backend, err := check.File(b.Context(), root, check.Options{Build: true})
				if err != nil || backend.Err() != nil {
					b.Fatal(name, "does not pass", err)
				}
			}
		})
	}
}

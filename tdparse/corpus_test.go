package tdparse_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func loadBackend(t testing.TB, tree, root string) *tdparse.Program {
	t.Helper()
	dirs := []string{filepath.Dir(root), filepath.Join(tree, "include"), filepath.Join(tree, "lib", "Target")}
	program, err := tdparse.Load(root, tdparse.Config{IncludeDirs: dirs})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestEveryBackendParses(t *testing.T) {
	for _, name := range []string{"llvm22", "llvm21", "llvm19", "llvm16", "llvm3.8"} {
		t.Run(name, func(t *testing.T) {
			if name != "llvm22" {
				tdtest.FullOnly(t)
			}
			dir := tdtest.Tree(t, name)
			backends := []string{"BPF/BPF.td"}
			if name != "llvm3.8" {
				backends = []string{"PowerPC/PPC.td", "AMDGPU/R600.td"}
				folders, _ := os.ReadDir(filepath.Join(dir, "lib", "Target"))
				for _, folder := range folders {
					root := filepath.Join(folder.Name(), folder.Name()+".td")
					if _, err := os.Stat(filepath.Join(dir, "lib", "Target", root)); err == nil {
						backends = append(backends, root)
					}
				}
			}
			for _, root := range backends {
				for _, d := range loadBackend(t, dir, filepath.Join(dir, "lib", "Target", root)).Diagnostics() {
					t.Error(d)
				}
			}
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	dir := tdtest.Tree(b, "llvm22")
	for _, name := range []string{"BPF", "X86"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				loadBackend(b, dir, filepath.Join(dir, "lib", "Target", name, name+".td")).Diagnostics()
			}
		})
	}
}

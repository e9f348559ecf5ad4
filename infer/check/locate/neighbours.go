package locate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/check/internal/searchpath"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Neighbours returns every backend that might include file, under some macros. Unlike [Roots] it does not
// stop at the likeliest, and it keeps a root that only wraps another. It looks in the folders above the
// file, in those below and beside its own, in the compilation databases, and among the backends of the
// LLVM tree around it.
func Neighbours(file string, opts check.Options) ([]string, error) {
	opts.Files, opts.Cache = cmp.Or(opts.Files, new(source.Store)), cmp.Or(opts.Cache, new(tdparse.Cache))
	real := source.RealPath(file)
	candidates, err := searchpath.DatabaseRoots(opts.Files, real)
	if err != nil {
		return nil, err
	}
	above := searchpath.Ancestors(filepath.Dir(real))
	near := slices.Concat(above[:min(rootLevels, len(above))], foldersBelow(opts.Files, above[0]), opts.Files.List(filepath.Dir(above[0]), ""))
	for _, dir := range append(near, searchpath.BackendFolders(opts.Files, above[0])...) {
		candidates = append(candidates, opts.Files.List(dir, ".td")...)
	}
	slices.Sort(candidates)

	var roots []string
	for _, path := range slices.Compact(candidates) {
		path = searchpath.Shorten(path)
		text, err := opts.Files.Read(path)
		if err != nil || !anyInclude(text) {
			continue // what cannot be read is no root
		}
		if c, err := closureOf(path, opts); err == nil && c.isBackend() {
			roots = append(roots, path)
		}
	}
	return roots, nil
}

// maxFoldersBelow bounds the search for a file in a large folder, such as a home.
const maxFoldersBelow = 1000

// foldersBelow returns the folders within dir but for hidden ones, the nearest first.
func foldersBelow(files *source.Store, dir string) []string {
	folders, seen := []string{dir}, map[string]bool{dir: true}
	for i := 0; i < len(folders) && len(folders) < maxFoldersBelow; i++ {
		for _, path := range files.List(folders[i], "") {
			info, err := os.Stat(path)
			if err != nil || !info.IsDir() || strings.HasPrefix(filepath.Base(path), ".") {
				continue
			}
			if real := source.RealPath(path); !seen[real] {
				seen[real], folders = true, append(folders, path)
			}
		}
	}
	return folders[1:]
}

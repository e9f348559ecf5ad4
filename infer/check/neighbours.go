package check

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Neighbours returns every backend that might include file, under some macros. Unlike [Roots] it does not
// stop at the likeliest, and it keeps a root that only wraps another. It looks in the folders above the
// file, in those below and beside its own, in the compilation databases, and among the backends of the
// LLVM tree around it.
func Neighbours(file string, opts Options) ([]string, error) {
	opts.Files, opts.Cache = cmp.Or(opts.Files, new(source.Store)), cmp.Or(opts.Cache, new(tdparse.Cache))
	real := RealPath(file)
	candidates, err := databaseRoots(opts.Files, real)
	if err != nil {
		return nil, err
	}
	above := slices.Collect(ancestors(filepath.Dir(real)))
	near := slices.Concat(above[:min(rootLevels, len(above))], opts.Files.List(above[0], ""), opts.Files.List(filepath.Dir(above[0]), ""))
	if dirs := treeDirs(opts.Files, above[0]); len(dirs) > 0 {
		near = append(near, opts.Files.List(dirs[len(dirs)-1], "")...)
	}
	for _, dir := range near {
		candidates = append(candidates, opts.Files.List(dir, ".td")...)
	}
	slices.Sort(candidates)

	var roots []string
	for _, path := range slices.Compact(candidates) {
		path = shorten(path)
		text, err := opts.Files.Read(path)
		if err != nil || !strings.Contains(text.Text, "include") {
			continue // what cannot be read is no root
		}
		program, err := Preprocess(path, opts)
		if err == nil && slices.ContainsFunc(program.Files(), declaresTarget) && slices.ContainsFunc(program.Files(), derivesFromTarget) {
			roots = append(roots, path)
		}
	}
	return roots, nil
}

// Preprocess is like [Load], but parses no file until its tree is asked for.
func Preprocess(root string, opts Options) (*tdparse.Program, error) {
	opts.lazy = true
	b, err := Load(root, opts)
	if err != nil {
		return nil, err
	}
	return b.Program, nil
}

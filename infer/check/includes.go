package check

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// mainHeader is the file by which a directory of LLVM's headers is known.
const mainHeader = "llvm/Target/Target.td"

// searchPath returns the include directories for root, in order: the given ones, its own, those of
// a compilation database, and those of the LLVM tree around it.
func searchPath(files *source.Store, root string, given []string) ([]string, error) {
	absRoot, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	found, err := databaseDirs(files, absRoot)
	if err != nil {
		return nil, err
	}
	found = append(found, treeDirs(files, filepath.Dir(absRoot))...)

	if !filepath.IsAbs(root) {
		for i, dir := range found {
			found[i] = shorten(dir)
		}
	}
	var dirs []string
	for _, dir := range slices.Concat(given, []string{filepath.Dir(root)}, found) {
		// Cleaning would take link/.. for the folder that holds the link.
		if strings.Contains(dir, "..") && leadsElsewhere(files, dir) {
			dir, _ = filepath.EvalSymlinks(dir)
		}
		dir = filepath.Clean(dir)
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs, nil
}

// leadsElsewhere reports whether dir exists, and is another folder than its cleaned path.
func leadsElsewhere(files *source.Store, dir string) bool {
	written, err := files.Stat(dir)
	cleaned, _ := files.Stat(filepath.Clean(dir))
	return err == nil && !os.SameFile(written, cleaned)
}

// treeDirs returns the directories that LLVM's build would give a file in dir: its backend's folder,
// the headers and lib/Target.
func treeDirs(files *source.Store, dir string) []string {
	var backend, headers, targets []string
	for above := range ancestors(dir) {
		if parent := filepath.Dir(above); targets == nil && isLibTarget(parent) {
			backend, targets = []string{above}, []string{parent}
		}
		if _, err := files.Stat(filepath.Join(above, "include", mainHeader)); err == nil {
			headers = []string{filepath.Join(above, "include")}
			targets = append(targets, filepath.Join(above, "lib", "Target"))
			break
		}
	}
	return slices.Concat(backend, headers, targets)
}

func isLibTarget(dir string) bool {
	return filepath.Base(dir) == "Target" && filepath.Base(filepath.Dir(dir)) == "lib"
}

// ancestors yields an absolute directory and then each one above it.
func ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for each := dir; yield(each) && filepath.Dir(each) != each; {
			each = filepath.Dir(each)
		}
	}
}

// shorten makes dir relative if it is within the working directory. It never adds `..`, which leads
// elsewhere when the working directory was reached by a symbolic link.
func shorten(dir string) string {
	if wd, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(wd, dir); err == nil && filepath.IsLocal(rel) {
			return rel
		}
	}
	return dir
}

func hasHeaders(files *source.Store, dirs []string) bool {
	return files.Exists(mainHeader) || slices.ContainsFunc(dirs, func(dir string) bool {
		return files.Exists(filepath.Join(dir, mainHeader))
	})
}

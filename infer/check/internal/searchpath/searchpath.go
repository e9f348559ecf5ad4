// Package searchpath finds the include directories that a build would give a root.
package searchpath

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// MainHeader is the file by which a directory of LLVM's headers is known.
const MainHeader = "llvm/Target/Target.td"

// For returns the include directories for root, in order: the given ones, its own, those of
// a compilation database, and those of the LLVM tree around it.
func For(files *source.Store, root string, given []string) ([]string, error) {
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
		found = lists.Map(found, Shorten)
	}
	var dirs []string
	for _, dir := range slices.Concat(given, []string{filepath.Dir(root)}, found) {
		// Cleaning would take link/.. for the folder that holds the link.
		if strings.Contains(dir, "..") && leadsElsewhere(files, dir) {
			dir, _ = filepath.EvalSymlinks(dir)
		}
		dirs = append(dirs, filepath.Clean(dir))
	}
	return lists.Distinct(dirs), nil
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
	for _, above := range Ancestors(dir) {
		if parent := filepath.Dir(above); targets == nil && isLibTarget(parent) {
			backend, targets = []string{above}, []string{parent}
		}
		if _, err := files.Stat(filepath.Join(above, "include", MainHeader)); err == nil {
			headers = []string{filepath.Join(above, "include")}
			targets = append(targets, filepath.Join(above, "lib", "Target"))
			break
		}
	}
	return slices.Concat(backend, headers, targets)
}

// BackendFolders returns what is in the lib/Target of the LLVM tree around dir, if there is one.
func BackendFolders(files *source.Store, dir string) []string {
	if dirs := treeDirs(files, dir); len(dirs) > 0 {
		return files.List(dirs[len(dirs)-1], "")
	}
	return nil
}

func isLibTarget(dir string) bool {
	return filepath.Base(dir) == "Target" && filepath.Base(filepath.Dir(dir)) == "lib"
}

// Ancestors returns an absolute directory and then each one above it.
func Ancestors(dir string) []string {
	if parent := filepath.Dir(dir); parent != dir {
		return append([]string{dir}, Ancestors(parent)...)
	}
	return []string{dir}
}

// Shorten makes dir relative if it is within the working directory. It never adds `..`, which leads
// elsewhere when the working directory was reached by a symbolic link.
func Shorten(dir string) string {
	if wd, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(wd, dir); err == nil && filepath.IsLocal(rel) {
			return rel
		}
	}
	return dir
}

// HasHeaders reports whether an include of MainHeader would succeed.
func HasHeaders(files *source.Store, dirs []string) bool {
	return files.Exists(MainHeader) || slices.ContainsFunc(dirs, func(dir string) bool {
		return files.Exists(filepath.Join(dir, MainHeader))
	})
}

package source

import (
	"os"
	"path/filepath"
	"strings"
)

// Join is like [filepath.Join], but a ".." in name leaves a linked folder as the system does: from where it leads.
func Join(dir, name string) string {
	spelt := filepath.Join(dir, name)
	last := strings.LastIndex(name, "..")
	if last < 0 || dir == "" {
		return spelt
	}
	up, rest := name[:last+len("..")], name[last+len(".."):]
	real, err := filepath.EvalSymlinks(dir + string(filepath.Separator) + up)
	if err != nil || rest != "" && !os.IsPathSeparator(rest[0]) {
		return spelt
	}
	reached, _ := os.Stat(real)
	if named, _ := os.Stat(filepath.Join(dir, up)); os.SameFile(named, reached) {
		return spelt
	}
	return filepath.Join(real, rest)
}

// SameFile reports whether two paths lead to one file, which need not exist yet.
func SameFile(a, b string) bool { return a == b || RealPath(a) == RealPath(b) }

// RealPath returns the absolute path of a file without symbolic links, as far as it exists.
func RealPath(path string) string {
	path, _ = filepath.Abs(path) // fails only without a working directory, and then so does reading
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(RealPath(dir), filepath.Base(path))
	}
	return path
}

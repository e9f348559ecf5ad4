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

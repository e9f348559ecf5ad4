package check

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// databaseName is the compilation database that LLVM's CMake build writes.
const databaseName = "tablegen_compile_commands.yml"

// A databaseEntry is one `--- !FileInfo:` document.
type databaseEntry struct {
	Filepath string `yaml:"filepath"`
	Includes string `yaml:"includes"` // separated by `;`
}

// databaseDirs returns the include directories of root from the nearest database that lists it.
// A database counts if it is in a folder above root, or in such a folder's `build`.
func databaseDirs(root string) ([]string, error) {
	rootInfo, err := os.Stat(root)
	if err != nil {
		return nil, nil // no database lists it, and reading it will tell why
	}
	for above := range ancestors(filepath.Dir(root)) {
		for _, dir := range []string{above, filepath.Join(above, "build")} {
			entries, err := readDatabase(filepath.Join(dir, databaseName), filepath.Base(root))
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				if info, err := os.Stat(resolve(dir, entry.Filepath)); err == nil && os.SameFile(info, rootInfo) {
					return entry.dirs(dir), nil
				}
			}
		}
	}
	return nil, nil
}

// readDatabase returns the entries for files with the given base name. There are none if path cannot be read.
func readDatabase(path, base string) ([]databaseEntry, error) {
	file, err := new(source.Store).Read(path)
	if err != nil || !strings.Contains(file.Text, base) {
		return nil, nil
	}
	var entries []databaseEntry
	for decoder := yaml.NewDecoder(strings.NewReader(file.Text)); ; {
		var entry databaseEntry
		switch err := decoder.Decode(&entry); {
		case errors.Is(err, io.EOF):
			return entries, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		case filepath.Base(entry.Filepath) == base:
			entries = append(entries, entry)
		}
	}
}

// dirs returns the entry's directories, and then the lib/Target beside each `include`, which CMake
// passes to llvm-tblgen but leaves out of the database.
func (e databaseEntry) dirs(databaseDir string) []string {
	var listed, targets []string
	for dir := range strings.SplitSeq(e.Includes, ";") {
		if dir == "" {
			continue
		}
		dir = resolve(databaseDir, dir)
		listed = append(listed, dir)
		if filepath.Base(dir) == "include" {
			targets = append(targets, filepath.Join(filepath.Dir(dir), "lib", "Target"))
		}
	}
	return append(listed, targets...)
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

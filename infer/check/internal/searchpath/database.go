package searchpath

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tdinfer/tdinfer/tdparse/lists"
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
func databaseDirs(files *source.Store, root string) ([]string, error) {
	rootInfo, err := files.Stat(root)
	if err != nil {
		return nil, nil // no database lists it, and reading it will tell why
	}
	for _, dir := range databaseFolders(root) {
		entries, err := readDatabase(files, filepath.Join(dir, databaseName), filepath.Base(root))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if info, err := files.Stat(resolve(dir, entry.Filepath)); err == nil && os.SameFile(info, rootInfo) {
				return entry.dirs(dir), nil
			}
		}
	}
	return nil, nil
}

// DatabaseRoots returns the roots, in the databases above file, that lie above it or search a folder above it.
func DatabaseRoots(files *source.Store, file string) ([]string, error) {
	var roots []string
	above := Ancestors(filepath.Dir(source.RealPath(file)))
	isAbove := map[string]bool{}
	reaches := func(dir string) bool {
		if _, known := isAbove[dir]; !known {
			isAbove[dir] = slices.Contains(above, source.RealPath(dir))
		}
		return isAbove[dir]
	}
	for _, dir := range databaseFolders(file) {
		entries, err := readDatabase(files, filepath.Join(dir, databaseName), "")
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			root := resolve(dir, entry.Filepath)
			if !slices.Contains(roots, root) && (reaches(filepath.Dir(root)) || slices.ContainsFunc(entry.listed(dir), reaches)) {
				roots = append(roots, root)
			}
		}
	}
	return roots, nil
}

// databaseFolders returns the folders whose database counts for a file, the nearest first.
func databaseFolders(file string) (folders []string) {
	for _, above := range Ancestors(filepath.Dir(file)) {
		folders = append(folders, above, filepath.Join(above, "build"))
	}
	return folders
}

// readDatabase returns the entries for files with the given base name, or all for "". There are none
// if path cannot be read.
func readDatabase(files *source.Store, path, base string) ([]databaseEntry, error) {
	file, err := files.Read(path)
	if err != nil || !strings.Contains(file.Text, base) {
		return nil, nil
	}
	// Decoding all of LLVM's hundreds of entries would be much of the time of an edit. Blank lines
	// stand for the others, so that an error names the right line.
	var text strings.Builder
	for i, document := range strings.Split(file.Text, "\n---") {
		if i > 0 {
			document = "\n---" + document
		}
		if !strings.Contains(document, base) {
			document = strings.Repeat("\n", strings.Count(document, "\n"))
		}
		text.WriteString(document)
	}
	var entries []databaseEntry
	for decoder := yaml.NewDecoder(strings.NewReader(text.String())); ; {
		var entry databaseEntry
		switch err := decoder.Decode(&entry); {
		case errors.Is(err, io.EOF):
			return entries, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		case base == "" || filepath.Base(entry.Filepath) == base:
			entries = append(entries, entry)
		}
	}
}

// dirs returns the entry's directories, and then the lib/Target beside each `include`, which CMake
// passes to llvm-tblgen but leaves out of the database.
func (e databaseEntry) dirs(databaseDir string) []string {
	dirs := e.listed(databaseDir)
	for _, dir := range dirs {
		if filepath.Base(dir) == "include" {
			dirs = append(dirs, filepath.Join(filepath.Dir(dir), "lib", "Target"))
		}
	}
	return dirs
}

func (e databaseEntry) listed(databaseDir string) []string {
	written := strings.FieldsFunc(e.Includes, func(r rune) bool { return r == ';' })
	return lists.Map(written, func(dir string) string { return resolve(databaseDir, dir) })
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

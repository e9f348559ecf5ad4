// Package suite finds the cases of a regression suite and runs them.
package suite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/expect"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/check/locate"
	"github.com/tdinfer/tdinfer/infer/snapshot"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Suite runs cases with some options in common.
type Suite struct {
	Options check.Options // Files must be set
	// Roots returns the roots through which a file is checked, if there are any.
	Roots  func(file string) ([]string, error)
	Update bool // write snapshots instead of comparing with them

	session *check.Session // of all cases, so that they share the records of their headers
	adopted bool           // the one file that was named gets a snapshot, whatever it carries
}

// Find returns the cases at or below some paths, each once: the .td files that carry expectations
// or have a snapshot. A file that is only a part of a backend stands for the roots that include it.
// It also returns the files that were named but are no cases.
func (s *Suite) Find(paths []string) (cases, passedOver []string, err error) {
	seen := map[string]bool{}
	for _, path := range paths {
		files, err := tableGenFiles(path)
		if err != nil {
			return nil, nil, err
		}
		// Naming one file alone is how a backend gets its first snapshot.
		s.adopted = s.Update && len(paths) == 1 && slices.Equal(files, paths)
		for _, file := range files {
			roots, err := s.casesOf(file)
			if err != nil {
				return nil, nil, err
			}
			if len(roots) == 0 && s.isEmptied(file, files) {
				roots = []string{file}
			}
			if len(roots) == 0 && file == path {
				passedOver = append(passedOver, file)
			}
			for _, root := range roots {
				if real := source.RealPath(root); !seen[real] {
					seen[real], cases = true, append(cases, root)
				}
			}
		}
	}
	return cases, passedOver, nil
}

// tableGenFiles returns the .td files at or below a path, and those that a snapshot there is waiting for.
func tableGenFiles(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, err
	}
	// A link to a folder above this one leads back here.
	entered := map[string]bool{}
	for dir := source.RealPath(path); filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		entered[filepath.Dir(dir)] = true
	}
	var files []string
	for queue := []string{path}; len(queue) > 0; queue = queue[1:] {
		real := source.RealPath(queue[0])
		if entered[real] {
			continue
		}
		entered[real] = true
		entries, err := os.ReadDir(queue[0])
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			file := filepath.Join(queue[0], entry.Name())
			switch info, err := os.Stat(file); {
			case strings.HasPrefix(entry.Name(), "."):
			case err == nil && info.IsDir():
				queue = append(queue, file)
			case filepath.Ext(file) == ".td":
				files = append(files, file)
			case filepath.Ext(file) == ".types" && err == nil && info.Mode().IsRegular() && snapshot.Is(file):
				files = append(files, strings.TrimSuffix(file, ".types")+".td")
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// isOrphaned reports whether a case is gone, and its snapshot is not.
func (s *Suite) isOrphaned(path string) bool {
	return !s.Options.Files.Exists(path) && s.Options.Files.Exists(snapshotPath(path))
}

// isEmptied reports whether a file is blank, and no stub that a root or one of some others includes.
// It is then a case that has lost its text.
func (s *Suite) isEmptied(path string, others []string) bool {
	if file, err := s.Options.Files.Read(path); err != nil || strings.TrimSpace(file.Text) != "" {
		return false
	}
	names := func(other string) bool {
		file, err := s.Options.Files.Read(other)
		return err == nil && strings.Contains(file.Text, filepath.Base(path)+`"`)
	}
	if slices.ContainsFunc(others, names) {
		return false
	}
	roots, _ := s.Roots(path) // the case fails if they cannot be found
	return !slices.ContainsFunc(roots, func(root string) bool { return source.RealPath(root) != source.RealPath(path) })
}

func (s *Suite) casesOf(path string) ([]string, error) {
	if s.isOrphaned(path) {
		return []string{path}, nil
	}
	file, err := s.Options.Files.Read(path)
	if err != nil {
		return nil, err
	}
	var expectations expect.Set
	if file.HasMarker(expect.Marker) {
		expectations.Read(tdparse.Comments(file))
	}
	stored := s.Options.Files.Exists(snapshotPath(path))
	if expectations.Empty() && !stored && !s.adopted {
		return nil, nil
	}
	if stored || locate.GivesFlags(file) {
		return []string{path}, nil
	}
	roots, err := s.Roots(path)
	if len(roots) == 0 {
		roots = []string{path}
	}
	return roots, err
}

func snapshotPath(path string) string { return strings.TrimSuffix(path, ".td") + ".types" }

// Package suite finds the cases of a regression suite and runs them.
package suite

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/expect"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse"
)

// A Suite runs cases with some options in common.
type Suite struct {
	Options check.Options // Files must be set
	// Roots returns the roots through which a file is checked, if there are any.
	Roots  func(file string) ([]string, error)
	Update bool // write snapshots instead of comparing with them

	adopted bool // the one file that was named gets a snapshot, whatever it carries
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
			if len(roots) == 0 && file == path {
				passedOver = append(passedOver, file)
			}
			for _, root := range roots {
				if real := check.RealPath(root); !seen[real] {
					seen[real], cases = true, append(cases, root)
				}
			}
		}
	}
	return cases, passedOver, nil
}

func tableGenFiles(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, err
	}
	// The separator makes the walk enter a path that is itself a link to a folder.
	top := path + string(filepath.Separator)
	err = filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == top:
			return err
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return filepath.SkipDir
		case !entry.IsDir() && filepath.Ext(file) == ".td" && !strings.HasPrefix(entry.Name(), "."):
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

func (s *Suite) casesOf(path string) ([]string, error) {
	file, err := s.Options.Files.Read(path)
	if err != nil {
		return nil, err
	}
	var expectations expect.Set
	if strings.Contains(file.Text, expect.Marker) {
		expectations.Read(tdparse.Comments(file))
	}
	stored := s.Options.Files.Exists(snapshotPath(path))
	if expectations.Empty() && !stored && !s.adopted {
		return nil, nil
	}
	if flags, problems := expect.ReadFlags(file); stored || len(flags.Defines)+len(flags.IncludeDirs)+len(problems) > 0 {
		return []string{path}, nil
	}
	roots, err := s.Roots(path)
	if len(roots) == 0 {
		roots = []string{path}
	}
	return roots, err
}

func snapshotPath(path string) string { return strings.TrimSuffix(path, ".td") + ".types" }

package main

import (
	"fmt"
	"os"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check/locate"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// roots returns the roots through which the files and folders are checked, each once. A file without a root
// stands for itself, so that its check fails for want of a target.
func (s *session) roots(files ...string) ([]string, error) {
	var all []string
	seen := map[string]bool{}
	for _, file := range files {
		roots, err := s.rootsOf(file)
		if err != nil {
			return nil, readError(err)
		}
		if len(roots) == 0 {
			warn("found no root that includes %s, and it defines no target; name its root with --root", file)
			roots = []string{file}
		}
		for _, root := range roots {
			if real := source.RealPath(root); !seen[real] {
				seen[real], all = true, append(all, root)
			}
		}
	}
	return all, nil
}

// root is like roots, for a command that works on one backend.
func (s *session) root(file string) (string, error) {
	roots, err := s.roots(file)
	if err != nil {
		return "", err
	}
	if len(roots) > 1 && isFolder(file) {
		return "", fmt.Errorf("%s holds %d backends, such as %s and %s; name one", file, len(roots), roots[0], roots[1])
	}
	return firstRoot(file, roots), nil
}

func firstRoot(file string, roots []string) string {
	if len(roots) > 1 {
		warn("%d roots include %s; using %s, and --root names another", len(roots), file, roots[0])
	}
	return roots[0]
}

func (s *session) rootsOf(file string) ([]string, error) {
	if isFolder(file) {
		return s.backendsIn(file)
	}
	if s.Root == "" {
		return locate.Roots(file, s.options())
	}
	included, err := locate.Includes(s.Root, file, s.options())
	if err == nil && !included {
		err = fmt.Errorf("the root %s does not include %s", s.Root, file)
	}
	return []string{s.Root}, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (s *session) backendsIn(folder string) ([]string, error) {
	if s.Root != "" {
		return nil, fmt.Errorf("--root goes with files, but %s is a folder", folder)
	}
	roots, err := locate.Backends(folder, s.options())
	if err == nil && len(roots) == 0 {
		err = fmt.Errorf("found no backend in %s: no .td file there defines a target; name a file or another folder", source.RealPath(folder))
	}
	return roots, err
}

// warn tells the user something that is no result.
func warn(format string, args ...any) {
	fmt.Fprintln(guarded(os.Stderr), "tdinfer:", render.Escape(fmt.Sprintf(format, args...)))
}

package locate

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/check/internal/searchpath"
	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Backends returns the root of each backend in a folder or below it, in the order of their paths.
//
// Hidden folders are passed over, and of an LLVM tree all but lib/Target. So is a file that only wraps
// a backend of the folder, unless it sets macros or flags, and a wrapper that is a test case. A file that
// is nearly a backend, but lacks headers, a target or registers, counts unless another includes it.
func Backends(dir string, opts check.Options) ([]string, error) {
	opts.Files = cmp.Or(opts.Files, new(source.Store))
	search := folderSearch{opts: opts, seen: map[string]bool{}, included: map[string]bool{}}
	if err := search.walk(dir); err != nil {
		return nil, err
	}
	whole := map[string]bool{}
	for _, c := range search.found {
		whole[c.real] = c.whole
	}
	var roots []string
	for _, c := range search.found {
		switch {
		case c.whole:
			if c.variant || !slices.ContainsFunc(c.includes, func(path string) bool { return whole[path] }) {
				roots = append(roots, c.path)
			}
		case !search.included[c.real]:
			above, err := Roots(c.path, opts)
			if err != nil {
				return nil, err
			}
			if len(above) == 0 {
				above = []string{c.path}
			}
			roots = append(roots, above...)
		}
	}
	return roots, nil
}

// A folderSearch keeps only the paths of what it finds, so that it never holds more than one folder's text.
type folderSearch struct {
	opts     check.Options
	seen     map[string]bool // folders and files, by real path
	included map[string]bool // by some file of found
	found    []candidate
}

// A candidate is a file that defines a target or includes LLVM's main header.
type candidate struct {
	path, real string
	whole      bool     // it has both, and registers
	variant    bool     // it is checked even if it wraps another
	includes   []string // the real paths of the files that it includes and that may be candidates
}

func (s *folderSearch) walk(dir string) error {
	files := s.opts.Files
	real := source.RealPath(dir)
	if s.seen[real] {
		return nil
	}
	s.seen[real] = true
	targets := filepath.Join(dir, "lib", "Target")
	if files.Exists(filepath.Join(dir, "include", searchpath.MainHeader)) && len(files.List(targets, "")) > 0 {
		return s.walk(targets)
	}
	paths := files.List(dir, "")
	if len(paths) == 0 { // a folder that cannot be listed may hold a backend
		_, err := os.ReadDir(dir)
		return err
	}

	scratch := s.opts
	scratch.Files, scratch.Cache = new(source.Store), new(tdparse.Cache)
	var folders []string
	for _, path := range paths {
		if strings.HasPrefix(filepath.Base(path), ".") {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			folders = append(folders, path)
		} else if filepath.Ext(path) == ".td" {
			_, _ = files.Stat(path) // whoever watches the caller's store must hear of the file
			if err := s.consider(path, scratch); err != nil {
				return err
			}
		}
	}
	for _, folder := range folders {
		if err := s.walk(folder); err != nil {
			return err
		}
	}
	return nil
}

func (s *folderSearch) consider(path string, opts check.Options) error {
	file, err := opts.Files.Read(path)
	if err != nil {
		return err
	}
	real := source.RealPath(path)
	if s.seen[real] || !anyInclude(file) && !derivesFromTarget(file) {
		return nil
	}
	s.seen[real] = true
	c, err := closureOf(path, opts)
	if err != nil || !c.definesTarget() && !namesMainHeader(file) {
		return err
	}
	if !derivesFromTarget(file) && expectation.MatchString(file.Text) {
		return nil
	}
	found := candidate{path: path, real: real, whole: c.isBackend() && slices.ContainsFunc(c.files, derivesFromRegisterClass), variant: derivesFromTarget(file) || GivesFlags(file) || setsMacro.MatchString(file.Text)}
	for _, inner := range c.files[1:] {
		if !prelude.Has(inner) && (anyInclude(inner) || derivesFromTarget(inner)) {
			real := source.RealPath(inner.Path)
			found.includes, s.included[real] = append(found.includes, real), true
		}
	}
	s.found = append(s.found, found)
	return nil
}

var (
	setsMacro   = regexp.MustCompile(`#define\s`)
	expectation = regexp.MustCompile(`expected-(?:error|warning|no-diagnostics)`)
)

func namesMainHeader(f *source.File) bool {
	return strings.Contains(f.Text, `"`+searchpath.MainHeader+`"`)
}

// Package locate finds root files: those through which a file is checked, those in a folder, and all that
// may read a file.
package locate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/check/internal/rootflags"
	"github.com/tdinfer/tdinfer/infer/check/internal/searchpath"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// rootLevels is how many folders are searched for a file's roots: its own and those above it.
const rootLevels = 4

// Roots returns the root files through which file is checked, the likeliest first.
//
// A file that holds a whole backend is its own root. Otherwise the roots are the files that include
// it, define a target and bring the headers or, if none does, the outermost files that include it. They are looked for in
// the compilation databases and the folders above the file, and then among the backends of the LLVM
// tree around it. The list is empty if nothing includes the file and it defines no target.
func Roots(file string, opts check.Options) ([]string, error) {
	opts.Files, opts.Cache = cmp.Or(opts.Files, new(source.Store)), cmp.Or(opts.Cache, new(tdparse.Cache))
	own, err := opts.Files.Read(file)
	if err != nil || namesMainHeader(own) && derivesFromTarget(own) {
		return []string{file}, nil // checking an unreadable file tells what is wrong with it
	}
	self, err := closureOf(file, opts)
	if err != nil {
		return nil, err
	}
	if self.isBackend() {
		return []string{file}, nil
	}

	search := rootSearch{file: file, opts: opts, tried: map[string]bool{source.RealPath(file): true}}
	if err := search.run(); err != nil {
		return nil, err
	}
	switch {
	case len(search.backends) > 0:
		return rank(file, search.backends, func(root, other closure) bool { return root.has(other.root) }), nil
	case self.definesTarget() && len(search.others) == 0:
		return []string{file}, nil
	case slices.ContainsFunc(search.others, closure.definesTarget):
		search.others = slices.DeleteFunc(search.others, func(c closure) bool { return !c.definesTarget() })
	}
	return rank(file, search.others, func(root, other closure) bool { return other.has(root.root) }), nil
}

// Includes reports whether file is root, or is included by it directly or through others.
func Includes(root, file string, opts check.Options) (bool, error) {
	c, err := closureOf(root, opts)
	return err == nil && c.has(file), err
}

// GivesFlags reports whether a file has a `// tdinfer:` comment that says something.
func GivesFlags(file *source.File) bool {
	flags := rootflags.Read(file)
	return len(flags.Defines)+len(flags.IncludeDirs)+len(flags.Faults) > 0
}

// A closure is a file with all that it includes.
type closure struct {
	root  string
	files []*source.File
}

// closureOf runs only the preprocessor, whose work a later check takes from the cache.
func closureOf(root string, opts check.Options) (closure, error) {
	program, err := check.Preprocess(root, opts)
	if err != nil {
		return closure{}, err
	}
	return closure{root, program.Files()}, nil
}

func (c closure) has(path string) bool {
	return slices.ContainsFunc(c.files, func(f *source.File) bool {
		return filepath.Base(f.Path) == filepath.Base(path) && source.SameFile(f.Path, path)
	})
}

func (c closure) definesTarget() bool { return slices.ContainsFunc(c.files, derivesFromTarget) }

// isBackend reports whether the files define a target and also bring the headers that it needs.
func (c closure) isBackend() bool {
	return c.definesTarget() && slices.ContainsFunc(c.files, declaresTarget)
}

// derivesFromTarget and declaresTarget go by the text, as parsing and expanding each candidate
// would cost more than the check. A wrong guess picks another root, which is then checked in full.
func derivesFromTarget(f *source.File) bool { return hasClassAfter(f.Text, "Target", ":", ",") }
func declaresTarget(f *source.File) bool    { return hasClassAfter(f.Text, "Target", "class") }

func derivesFromRegisterClass(f *source.File) bool {
	return hasClassAfter(f.Text, "RegisterClass", ":", ",")
}

// hasClassAfter reports whether a name stands as that of a class after one of the given tokens.
func hasClassAfter(text, name string, tokens ...string) bool {
	const blanks = " \t\r\n"
	for end := 0; ; {
		found := strings.Index(text[end:], name)
		if found < 0 {
			return false
		}
		before := text[:end+found]
		end += found + len(name)
		after := strings.TrimLeft(text[end:], blanks)
		if after == "" || !strings.ContainsRune("{;,</", rune(after[0])) {
			continue
		}
		follows := func(token string) bool { return strings.HasSuffix(strings.TrimRight(before, blanks), token) }
		if slices.ContainsFunc(tokens, follows) && !inLineComment(before) {
			return true
		}
	}
}

// inLineComment reports whether text ends inside a // comment. It looks back a bounded way.
func inLineComment(text string) bool {
	text = text[max(0, len(text)-1000):]
	return strings.Contains(text[strings.LastIndexAny(text, "\r\n")+1:], "//")
}

// A rootSearch collects the files that include one file.
type rootSearch struct {
	file             string
	opts             check.Options
	tried            map[string]bool
	backends, others []closure // whole backends, and the rest
}

func (s *rootSearch) run() error {
	abs, err := filepath.Abs(s.file)
	if err != nil {
		return err
	}
	above := searchpath.Ancestors(filepath.Dir(abs))
	for level := 0; level < min(rootLevels, len(above)) && len(s.backends) == 0; level++ {
		s.try(s.opts.Files.List(above[level], ".td"), anyInclude)
	}
	listed, err := searchpath.DatabaseRoots(s.opts.Files, abs)
	if err != nil {
		return err
	}
	s.try(listed, anyInclude)
	if len(s.backends) == 0 {
		for _, folder := range searchpath.BackendFolders(s.opts.Files, above[0]) {
			s.try(s.opts.Files.List(folder, ".td"), derivesFromTarget)
		}
	}
	return nil
}

func anyInclude(f *source.File) bool { return strings.Contains(f.Text, "include") }

// try preprocesses each candidate that looks promising. One that cannot be read is no root.
func (s *rootSearch) try(candidates []string, promising func(*source.File) bool) {
	for _, path := range candidates {
		if !filepath.IsAbs(s.file) {
			path = relativeLike(s.file, path)
		}
		if text, err := s.opts.Files.Read(path); err != nil || !promising(text) || s.tried[source.RealPath(path)] {
			continue
		}
		s.tried[source.RealPath(path)] = true
		switch c, err := closureOf(path, s.opts); {
		case err != nil || !c.has(s.file):
		case c.isBackend():
			s.backends = append(s.backends, c)
		default:
			s.others = append(s.others, c)
		}
	}
}

// relativeLike spells an absolute path the way that the user spelled a file near it.
func relativeLike(file, path string) string {
	dir, _ := filepath.Abs(filepath.Dir(file))
	if rel, err := filepath.Rel(dir, path); err == nil {
		if near := filepath.Join(filepath.Dir(file), rel); source.SameFile(near, path) {
			return near
		}
	}
	return searchpath.Shorten(path)
}

// rank drops each candidate that another makes needless, and puts first those named most like file.
func rank(file string, candidates []closure, needless func(root, other closure) bool) []string {
	var roots []string
	for i, c := range candidates {
		// Of files that include one another, the first stays.
		byEarlier := func(other closure) bool { return needless(c, other) }
		byLater := func(other closure) bool { return needless(c, other) && !needless(other, c) }
		if !slices.ContainsFunc(candidates[:i], byEarlier) && !slices.ContainsFunc(candidates[i+1:], byLater) {
			roots = append(roots, c.root)
		}
	}
	likeness := func(root string) int {
		a, b, n := filepath.Base(file), filepath.Base(root), 0
		for n < min(len(a), len(b)) && a[n] == b[n] {
			n++
		}
		return n
	}
	slices.SortStableFunc(roots, func(a, b string) int { return cmp.Compare(likeness(b), likeness(a)) })
	return roots
}

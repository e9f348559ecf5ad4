package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Options adjusts a check. The zero value suits a backend in an LLVM tree or one that needs only the prelude.
type Options struct {
	IncludeDirs []string       // searched before the directories that are found from the root
	Defines     []string       // macros that are defined from the start
	Files       *source.Store  // nil reads the disk
	Cache       *tdparse.Cache // keeps syntax trees between checks that share Files

	lazy bool // only the list of files is wanted
}

// A Setup is how a root was read.
type Setup struct {
	Root        string
	IncludeDirs []string // all that were searched, in order
	Prelude     bool     // the built-in prelude stands in for LLVM's headers
	Headers     string   // the folder from which LLVM's headers were read, or "" if none were
}

// Load is like [File], but stops at the syntax.
func Load(root string, opts Options) (*Backend, error) {
	files := opts.Files
	if files == nil {
		files = new(source.Store)
	}
	dirs, err := searchPath(files, root, opts.IncludeDirs)
	if err != nil {
		return nil, err
	}
	b := &Backend{Setup: Setup{Root: root, IncludeDirs: dirs}}
	if !hasHeaders(files, dirs) {
		if err := mountPrelude(files); err != nil {
			return nil, err
		}
		b.IncludeDirs = append(dirs, preludeDir)
	}
	b.Program, err = tdparse.Load(root, tdparse.Config{IncludeDirs: b.IncludeDirs, Defines: opts.Defines, Files: files, Cache: opts.Cache, Lazy: opts.lazy})
	if err != nil {
		return nil, err
	}
	b.Prelude = slices.ContainsFunc(b.Program.Files(), InPrelude)
	if !b.Prelude {
		b.Headers = headersRead(b.Program)
	}
	return b, nil
}

// headersRead returns the folder from which a program read LLVM's main header, or "".
func headersRead(program *tdparse.Program) string {
	for _, file := range program.Files() {
		if dir, ok := strings.CutSuffix(file.Path, filepath.FromSlash(mainHeader)); ok {
			return filepath.Clean(dir)
		}
	}
	return ""
}

// Release returns the release by whose rules the backend is checked, unless nothing tells which.
func (b *Backend) Release() (release target.Release, known bool) {
	if b.Records == nil || b.Records.Class("PatFrag") == nil {
		return target.Release{}, false
	}
	return target.ReleaseOf(b.Records), true
}

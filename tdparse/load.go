package tdparse

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Past any of these, or [source.MaxFileSize], the input gets a `limit` error.
const (
	MaxIncludeDepth = 64       // files open at once, counting the root
	MaxInclusions   = 10_000   // includes followed in one load
	MaxTotalSize    = 96 << 20 // bytes in one load, counting a file each time that it is included
	MaxNesting      = 1000     // brackets, blocks, suffixes and pastes within one another
	MaxSyntaxErrors = 1000     // in one file
)

// Config says how to read a program.
type Config struct {
	IncludeDirs []string      // searched in order, and then the working directory
	Defines     []string      // macros that are defined from the start
	Files       *source.Store // nil reads the disk
	Cache       *Cache        // optional; useful only if Files is also kept between loads
	Lazy        bool          // parse no file until its tree is asked for
}

// Load starts to read root and the files that it includes. It fails only if root cannot be read:
// faults in the text are the program's diagnostics.
func Load(root string, cfg Config) (*Program, error) {
	l := &loader{
		dirs:    cfg.IncludeDirs,
		files:   cmp.Or(cfg.Files, new(source.Store)),
		cache:   cmp.Or(cfg.Cache, new(Cache)),
		macros:  map[string]bool{},
		found:   map[string]*source.File{},
		program: new(Program),
	}
	for _, name := range cfg.Defines {
		l.macros[name] = true
	}
	file, err := l.files.Read(root)
	if errors.Is(err, source.ErrTooLarge) {
		file = source.NewFile(root, "")
		l.report(diag.New(diag.Limit, source.Span{File: file}, "%v", source.ErrTooLarge))
	} else if err != nil {
		return nil, err
	}
	l.program.Root, l.program.Store = l.add(file), l.files
	if !cfg.Lazy {
		parseAhead(l.program.units)
	}
	return l.program, nil
}

// parseAhead parses units in the background, in order, and leaves one processor to the caller.
// Nobody waits for it: a parser's panic comes again to whoever asks for that tree.
func parseAhead(units []*Unit) {
	new(parallel.Group).Share(runtime.GOMAXPROCS(0)-1, len(units), 1, func(indices iter.Seq[int]) {
		for i := range indices {
			units[i].Tree()
		}
	})
}

// A loader finds the units of one program.
type loader struct {
	dirs    []string
	files   *source.Store
	cache   *Cache
	program *Program

	macros map[string]bool
	found  map[string]*source.File // by the name in the include
	stack  []openFile
	size   int
}

// An openFile is a file being preprocessed. Macros are never undefined, so entering it again with
// as many of them would repeat for ever, while with more an include guard may end the cycle.
type openFile struct {
	file   *source.File
	macros int
}

func (l *loader) report(d *diag.Diagnostic) {
	if l.program.overLimit {
		return
	}
	if len(l.program.diags) == MaxSyntaxErrors {
		d, l.program.overLimit = tooManyErrors(d.Span), true
	}
	l.program.diags = append(l.program.diags, d)
}

func tooManyErrors(span source.Span) *diag.Diagnostic {
	return diag.New(diag.Limit, span, "reading stops here, after %d syntax errors", MaxSyntaxErrors)
}

func (l *loader) add(file *source.File) *Unit {
	unit := &Unit{File: file, version: l.cache.version(file), cache: l.cache}
	unit.tree = sync.OnceValue(func() *Tree { return unit.version.tree(unit.skipped, func() *Tree { return parse(unit) }) })
	l.program.units = append(l.program.units, unit)
	l.size += len(file.Text)
	l.stack = append(l.stack, openFile{file, len(l.macros)})
	l.preprocess(unit)
	l.stack = l.stack[:len(l.stack)-1]
	return unit
}

// enter returns the unit for an include of name, or reports why there is none.
func (l *loader) enter(name string, span source.Span) *Unit {
	file := l.find(name, span)
	switch {
	case file == nil:
		return nil
	case slices.Contains(l.stack, openFile{file, len(l.macros)}):
		l.report(diag.New(diag.Limit, span, "%q includes itself, and no #ifndef guard ends the cycle", name))
		return nil
	case len(l.stack) >= MaxIncludeDepth:
		l.report(diag.New(diag.Limit, span, "includes are nested more than %d deep", MaxIncludeDepth))
	case len(l.program.units) > MaxInclusions:
		l.report(diag.New(diag.Limit, span, "more than %d files are included, counting repeats", MaxInclusions))
	case l.size+len(file.Text) > MaxTotalSize:
		l.report(diag.New(diag.Limit, span, "more than %d MiB of text is included, counting repeats", MaxTotalSize>>20))
	default:
		return l.add(file)
	}
	l.program.overLimit = true
	return nil
}

func (l *loader) find(name string, span source.Span) *source.File {
	if file := l.found[name]; file != nil {
		return file
	}
	dirs := []string{""}
	if !filepath.IsAbs(name) {
		dirs = slices.Concat(l.dirs, dirs)
	}
	var refusal *fs.PathError
	for _, dir := range dirs {
		file, err := l.files.Read(source.Join(dir, name))
		if err == nil {
			l.found[name] = file
			return file
		}
		if errors.Is(err, source.ErrTooLarge) {
			l.report(diag.New(diag.Limit, span, "cannot include %q: %v", name, source.ErrTooLarge))
			return nil
		}
		if refusal == nil && !errors.Is(err, fs.ErrNotExist) {
			errors.As(err, &refusal)
		}
	}
	if refusal != nil {
		l.report(diag.New(diag.Syntax, span, "cannot include %q: %v", refusal.Path, refusal.Err))
		return nil
	}
	d := diag.New(diag.Syntax, span, "cannot find the included file %q", name)
	d.Missing, d.Help = name, "name its directory with -I"
	if len(dirs) > 1 {
		d.Help += "; it is not in " + strings.Join(l.dirs, ", ")
	}
	l.report(d)
	return nil
}

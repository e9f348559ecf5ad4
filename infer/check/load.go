package check

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check/internal/rootflags"
	"github.com/tdinfer/tdinfer/infer/check/internal/searchpath"
	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/infer/generators/cmake"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Options adjusts a check. The zero value suits a backend in an LLVM tree or a standalone one.
type Options struct {
	IncludeDirs  []string       // searched before the directories that are found from the root
	FallbackDirs []string       // searched after those
	Defines      []string       // macros that are defined from the start
	Warnings     lint.Flags     // what follows each -W, such as "all" or "no-dropped-pattern"
	TypesOnly    bool           // look for no faults in the patterns that type
	Undefine     string         // a macro of the root's comment to leave out
	Files        *source.Store  // nil reads the disk
	Cache        *tdparse.Cache // keeps syntax trees between checks that share Files
	Previews     bool           // a Session keeps what [Session.Preview] needs

	// Build adds the verdicts of the generators that the CMakeLists.txt beside the root runs.
	Build bool
	// Generators names them instead, as --gen does. It counts before the root's comment, and only with Build.
	Generators []string
	// Bases are the records of roots that this one may start by including. [records.Extend] tells what becomes of them.
	Bases []*records.Set

	run       *cmake.Run // reads the root with the flags of this run
	earlier   build      // of another load, which may have read the same script
	lazy      bool       // only the list of files is wanted
	imports   bool       // what GlobalISel imports is wanted
	installed string     // the last resort for LLVM's headers; "" is the prelude
}

// Preprocess is like [Load], but parses no file until its tree is asked for. It tells cheaply which files a root reads.
func Preprocess(root string, opts Options) (*tdparse.Program, error) {
	opts.lazy = true
	b, err := Load(root, opts)
	if err != nil {
		return nil, err
	}
	return b.Program, nil
}

// Load is like [File], but stops at the syntax. So it cannot tell whether the prelude will serve.
func Load(root string, opts Options) (*Backend, error) {
	if err := opts.Warnings.Validate(); err != nil {
		return nil, err
	}
	files := cmp.Or(opts.Files, new(source.Store))
	var flags rootflags.Flags
	if file, err := files.Read(root); err == nil { // tdparse tells what is wrong with it otherwise
		flags = rootflags.Read(file)
		flags.Defines = slices.DeleteFunc(flags.Defines, func(macro string) bool { return macro == opts.Undefine })
	}
	if opts.Generators != nil {
		flags.Generators = opts.Generators
	}
	build := readBuild(files, root, flags.Generators, opts.earlier)
	run := cmp.Or(opts.run, &build.own)
	dirs, err := searchpath.For(files, root, slices.Concat(flags.IncludeDirs, opts.IncludeDirs, run.IncludeDirs))
	if err != nil {
		return nil, err
	}
	dirs = lists.Distinct(append(dirs, opts.FallbackDirs...))
	b := &Backend{Root: root, IncludeDirs: dirs, Defines: slices.Concat(flags.Defines, opts.Defines, run.Defines), build: build, badFlags: flags.Faults}
	b.Warnings, b.typesOnly = slices.Concat(flags.Warnings, opts.Warnings), opts.TypesOnly
	b.wantsSkips = b.Warnings.On(diag.GISelSkipped)
	if b.wantsSkips && build.hasOtherGlobalISel(*run) {
		b.Warnings = append(b.Warnings, "no-"+string(diag.GISelSkipped)) // the check of that run gives them
	}
	if !searchpath.HasHeaders(files, dirs) {
		b.IncludeDirs, b.installed = append(dirs, cmp.Or(opts.installed, target.PreludeDir)), opts.installed
		if err := prelude.Mount(files); err != nil {
			return nil, err
		}
	}
	b.Program, err = tdparse.Load(root, tdparse.Config{IncludeDirs: b.IncludeDirs, Defines: b.Defines, Files: files, Cache: opts.Cache, Lazy: opts.lazy})
	if err != nil {
		return nil, err
	}
	b.Prelude = slices.ContainsFunc(b.Program.Files(), prelude.Has)
	if !b.Prelude {
		b.Headers = headersRead(b.Program)
	}
	if opts.lazy || !b.lacksHeaders() {
		return b, nil
	}

	// A folder that was meant to hold the headers must not give way to others in silence.
	for _, dir := range opts.IncludeDirs {
		if err := b.checkIncludeDir(files, dir); err != nil {
			return nil, err
		}
	}
	for i, dir := range flags.IncludeDirs {
		if err := b.checkIncludeDir(files, dir); err != nil && b.wrongDir == nil {
			b.wrongDir = diag.New(diag.Syntax, flags.Places[i], "%v", err)
		}
	}
	return b, nil
}

// lacksHeaders reports whether the backend includes some of LLVM's headers, and its own folders have none.
func (b *Backend) lacksHeaders() bool {
	return b.Prelude || slices.Contains(b.IncludeDirs, target.PreludeDir) && slices.ContainsFunc(b.Program.Diagnostics(), prelude.IsMissingHeader)
}

// checkIncludeDir returns an error for a folder of -I that does not exist, or is next to one with LLVM's headers.
func (b *Backend) checkIncludeDir(files *source.Store, dir string) error {
	unsaved := func(f *source.File) bool {
		return strings.HasPrefix(f.Path, filepath.Clean(dir)+string(filepath.Separator))
	}
	if info, err := files.Stat(dir); err != nil && !slices.ContainsFunc(b.Program.Files(), unsaved) || err == nil && !info.IsDir() {
		return fmt.Errorf("-I names %q, which is no folder, and no other folder has LLVM's headers", dir)
	}
	for _, step := range []string{"include", "llvm/include", "..", "../.."} {
		if near := filepath.Join(dir, step); files.Exists(filepath.Join(near, searchpath.MainHeader)) {
			return fmt.Errorf("-I names %q, but LLVM's headers are in %q", dir, near)
		}
	}
	return nil
}

// headersRead returns the folder from which a program read LLVM's main header, or "".
func headersRead(program *tdparse.Program) string {
	for _, file := range program.Files() {
		if dir, ok := strings.CutSuffix(file.Path, filepath.FromSlash(searchpath.MainHeader)); ok {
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

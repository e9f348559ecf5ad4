package check

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/generators"
	"github.com/tdinfer/tdinfer/infer/generators/cmake"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A build is how llvm-tblgen is run on a root and its neighbours.
type build struct {
	script *source.File // the CMakeLists.txt beside the root, or nil
	fault  *diag.Diagnostic
	runs   []cmake.Run // of the script
	own    cmake.Run   // the one that decides how the root itself is read
	lost   bool        // the script's first root does not exist
	named  []string    // the generators of --gen
}

func readBuild(files *source.Store, root string, named []string, earlier build) build {
	b := build{own: cmake.Run{Root: root}, named: named}
	if slices.Contains(named, generators.Every) {
		b.named = generators.Names()
	}
	path := filepath.Join(filepath.Dir(root), cmake.FileName)
	script, err := files.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return b
	case err != nil: // to pass over it would leave its generators unchecked, in silence
		b.script = source.NewFile(path, "")
		b.fault = cmake.Unread(b.script, cmp.Or(errors.Unwrap(err), err))
	case script == earlier.script:
		b.script, b.runs, b.fault = script, earlier.runs, earlier.fault
	default:
		b.script = script
		b.runs, b.fault = cmake.Read(script)
	}
	b.lost = len(b.runs) > 0 && !b.runs[0].Unknown && !files.Exists(b.runs[0].Root)
	own := lists.Filter(b.runs, func(r cmake.Run) bool { return source.SameFile(r.Root, root) })
	if len(own) > 0 {
		b.own = own[max(0, slices.IndexFunc(own, func(r cmake.Run) bool { return r.Generator == generators.DAGISel }))]
	}
	return b
}

func (b build) sameAs(other build) bool {
	return slices.Equal(b.named, other.named) && b.lost == other.lost && (b.fault == nil) == (other.fault == nil) &&
		(b.script == nil) == (other.script == nil) && (b.script == nil || b.script.Text == other.script.Text)
}

// readingOf is equal for runs that read the same records.
func readingOf(r cmake.Run) string {
	return strings.Join(slices.Concat([]string{source.RealPath(r.Root)}, r.IncludeDirs, []string{""}, slices.Sorted(slices.Values(r.Defines))), "\x00")
}

// plan returns the runs that the check of b answers for, and the roots of the script that it leaves to their own check.
// The script's first root answers for all. Another answers for itself, and for the roots that include it.
// Every root answers for a first one that is gone, since no other check would.
func (b *Backend) plan(opts Options) (runs []cmake.Run, left []string) {
	mine := map[string]bool{}
	for _, r := range b.build.runs {
		if _, seen := mine[r.Root]; !seen {
			mine[r.Root] = b.build.lost && r.Root == b.build.runs[0].Root || source.SameFile(r.Root, b.Root) || source.SameFile(b.build.runs[0].Root, b.Root) || b.isIncludedBy(r.Root, opts)
		}
		if !mine[r.Root] && !r.Unknown {
			left = append(left, filepath.Base(r.Root))
		} else if b.build.named == nil || slices.Contains(b.build.named, r.Generator) || b.wantsSkips && isGlobalISel(r) {
			runs = append(runs, r)
		}
	}
	named := b.build.named
	if named != nil {
		left = nil
	}
	if named == nil && runs == nil {
		named = []string{generators.DAGISel}
	}
	for _, name := range named {
		if !slices.ContainsFunc(runs, func(r cmake.Run) bool { return r.Generator == name && !r.Unknown }) {
			runs = slices.DeleteFunc(runs, func(r cmake.Run) bool { return r.Generator == name })
			runs = append(runs, cmake.Run{Generator: name, Root: b.Root, Defines: b.build.own.Defines, IncludeDirs: b.build.own.IncludeDirs})
		}
	}
	return runs, left
}

func (b *Backend) isIncludedBy(root string, opts Options) bool {
	program, err := Preprocess(root, opts)
	return err == nil && slices.ContainsFunc(program.Files(), func(f *source.File) bool {
		return filepath.Base(f.Path) == filepath.Base(b.Root) && source.SameFile(f.Path, b.Root)
	})
}

// A checker checks a root by itself, as one run reads it.
type checker func(ctx context.Context, root string, opts Options) (*Backend, error)

// WithBuild returns what [File] would have with [Options.Build], without checking b's own root again.
// The options are those that gave b, which nothing else may use meanwhile.
func (b *Backend) WithBuild(ctx context.Context, opts Options) (*Backend, error) {
	opts.Bases = []*records.Set{b.Records}
	return b.withBuild(ctx, opts, File)
}

// withBuild returns a copy of b that has the verdict of its build.
func (b *Backend) withBuild(ctx context.Context, opts Options, check checker) (*Backend, error) {
	runs, left := b.plan(opts)
	whole := *b
	whole.explained = b.faultsFor(runs)
	whole.verdict = generators.Verdict{Unchecked: left}
	if b.build.fault != nil && b.build.named == nil {
		whole.verdict.Diagnostics = []*diag.Diagnostic{b.build.fault}
	}
	for len(runs) > 0 {
		reading := readingOf(runs[0])
		var group, rest []cmake.Run
		for _, r := range runs {
			if readingOf(r) == reading {
				group = append(group, r)
			} else {
				rest = append(rest, r)
			}
		}
		runs = rest
		var verdict generators.Verdict
		var err error
		if reading == readingOf(b.build.own) {
			verdict, err = b.generate(ctx, group)
		} else {
			verdict, err = whole.checkOther(ctx, group, opts, check)
		}
		if err != nil {
			return nil, err
		}
		whole.verdict.Add(verdict)
	}
	return &whole, nil
}

// faultsFor returns the faults that typing found, without those that matter to none of the generators that --gen names.
func (b *Backend) faultsFor(runs []cmake.Run) []*diag.Diagnostic {
	if b.build.named == nil {
		return b.explained
	}
	return lists.Filter(b.explained, func(d *diag.Diagnostic) bool {
		return slices.ContainsFunc(runs, func(r cmake.Run) bool { return generators.Lookup(r.Generator).Minds(d) })
	})
}

// declarationsPass reports whether the records and declarations have no errors, whose effects runs would only repeat.
func (b *Backend) declarationsPass(runs []cmake.Run) bool {
	return b.Types != nil && cmp.Or(b.Types.Target(), b.Types.Classless()) != nil && b.wrongDir == nil && b.needsHeaders == nil &&
		!slices.ContainsFunc(b.faultsFor(runs), func(d *diag.Diagnostic) bool { return d.Code == diag.Target })
}

func (b *Backend) generate(ctx context.Context, runs []cmake.Run) (generators.Verdict, error) {
	if b.declarationsPass(runs) {
		return generators.Check(ctx, b.Types, runs)
	}
	var verdict generators.Verdict
	for _, r := range runs {
		if r.Generator == generators.DAGISel && b.Typed() {
			verdict.Covered = append(verdict.Covered, r.Generator)
		} else {
			verdict.Unchecked = append(verdict.Unchecked, r.Generator)
		}
	}
	return verdict, nil
}

// checkOther gives the verdict of runs that read another root than b's, or read it with other flags.
func (b *Backend) checkOther(ctx context.Context, runs []cmake.Run, opts Options, check checker) (generators.Verdict, error) {
	covered := func(r cmake.Run) bool { return !r.Unknown && generators.Lookup(r.Generator) != nil }
	if !b.declarationsPass(runs) || !slices.ContainsFunc(runs, covered) {
		return generators.Check(ctx, nil, runs)
	}
	opts.Build, opts.Previews, opts.TypesOnly, opts.Generators, opts.run = false, false, true, b.build.named, &runs[0]
	if b.wantsSkips && slices.ContainsFunc(runs, isGlobalISel) {
		opts.TypesOnly, opts.Warnings = false, lint.Flags{string(diag.GISelSkipped)}
	}
	defer b.Records.Retract()
	other, err := check(ctx, runs[0].Root, opts)
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		verdict, err := generators.Check(ctx, nil, runs)
		verdict.Diagnostics = []*diag.Diagnostic{diag.New(diag.Syntax, runs[0].Span, "cannot read %s, the root of this call: %v", unread.Path, unread.Err)}
		return verdict, err
	}
	if err != nil {
		return generators.Verdict{}, err
	}
	verdict, err := other.generate(ctx, runs)
	reported := map[diag.Key]bool{}
	for _, d := range b.explained {
		reported[d.Key()] = true
	}
	view := *other
	view.explained = other.faultsFor(runs)
	for _, d := range view.Diagnostics() {
		if !reported[d.Key()] && (d.Severity() == diag.Error || d.Code == diag.GISelSkipped) { // a root's other warnings are for its own check
			verdict.Diagnostics = append(verdict.Diagnostics, d)
		}
	}
	return verdict, err
}

// Generators returns the generators whose verdict [Backend.Diagnostics] holds, and what else the build runs:
// generators, and roots that need a check of their own. Both are empty without [Options.Build].
func (b *Backend) Generators() (covered, unchecked []string) {
	return b.verdict.Covered, b.verdict.Unchecked
}

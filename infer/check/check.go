// Package check checks a backend in one call: it finds the headers, reads the files, expands the
// records, types the patterns and explains their faults.
package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/generators"
	"github.com/tdinfer/tdinfer/infer/lint"
	"github.com/tdinfer/tdinfer/infer/port"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Backend is a root file and what the stages that have run made of it.
type Backend struct {
	Root        string
	IncludeDirs []string   // all that were searched, in order
	Prelude     bool       // the built-in prelude stands in for LLVM's headers
	Headers     string     // the folder from which LLVM's headers were read, or "" if none were
	Defines     []string   // the macros of the root's comment, the options and the build
	Warnings    lint.Flags // the -W flags of the root's comment, then those of the options

	Program *tdparse.Program
	Records *records.Set  // nil after Load
	Types   *infer.Result // nil after Load or Expand, and if the records have errors
	// PartialTypes is Types, or after errors in the records, the types of those that did expand.
	// It serves questions about half-typed text. Nothing that stores or edits may take it for the whole.
	PartialTypes *infer.Result

	guide     *port.Guide        // may be nil
	faults    []*diag.Diagnostic // of Records
	explained []*diag.Diagnostic // of PartialTypes

	previewed []*diag.Diagnostic // all there are, if it comes from [Session.Preview]

	typesOnly  bool
	wantsSkips bool // gisel-skipped was asked for
	build      build
	verdict    generators.Verdict // of the build

	installed    string             // the last of IncludeDirs, if it came from llvm-config
	badFlags     []*diag.Diagnostic // of the root's comment
	wrongDir     *diag.Diagnostic   // of an -I in that comment, where no folder has the headers
	needsHeaders *diag.Diagnostic   // why the prelude cannot serve, where no headers are installed
	older        *Backend           // on installed headers that lack an error, but are older than the prelude
}

// File runs every stage on root. Its error means that the check could not run: root or its
// compilation database is unreadable, or ctx ended. Faults in the backend are in [Backend.Err].
func File(ctx context.Context, root string, opts Options) (*Backend, error) {
	// The other roots of a build include most of the same files.
	opts.Files, opts.Cache = cmp.Or(opts.Files, new(source.Store)), cmp.Or(opts.Cache, new(tdparse.Cache))
	b, err := expand(ctx, root, opts)
	if err != nil {
		return nil, err
	}
	if err := b.typeWith(ctx, infer.CheckShowing, explain.Diagnostics); err != nil {
		return nil, err
	}
	if opts.Build {
		return b.WithBuild(ctx, opts)
	}
	return b, nil
}

type (
	typer     func(context.Context, *records.Set, infer.Viewer) (*infer.Result, error)
	explainer func(context.Context, *infer.Result) ([]*diag.Diagnostic, error)
)

// typeWith runs the stages after expansion. [File] and a [Session] share it.
func (b *Backend) typeWith(ctx context.Context, check typer, diagnose explainer) (err error) {
	var linter *lint.Linter
	var viewer infer.Viewer
	if len(b.faults) == 0 && !b.typesOnly && b.wrongDir == nil && b.needsHeaders == nil {
		linter = lint.New(b.Program, b.Records, b.Warnings)
		viewer = linter.Viewer()
	}
	b.PartialTypes, err = check(ctx, b.Records, viewer)
	if err != nil {
		return err
	}
	if len(b.faults) == 0 {
		b.Types = b.PartialTypes
	} else if !b.headersIntact() {
		return nil
	}
	b.explained, err = diagnose(ctx, b.PartialTypes)
	if err != nil {
		return err
	}
	b.explained = b.guide.Explain(b.explained)
	if b.Types == nil {
		for _, d := range b.explained {
			d.Fixes = nil // they are not proven on the patterns that were lost
		}
	}
	if linter == nil {
		b.explained = lint.Filter(b.Program, b.PartialTypes, b.explained, b.Warnings)
		return nil
	}
	b.explained, err = linter.Run(ctx, b.Types, b.explained)
	return err
}

// headersIntact reports whether there is a target, and the headers that all typing rests on came through whole.
func (b *Backend) headersIntact() bool {
	if b.PartialTypes == nil || b.PartialTypes.Target() == nil {
		return false
	}
	return !slices.ContainsFunc([]string{"ValueType", "Instruction", "SDNode", "PatFrag", "Intrinsic"}, func(name string) bool {
		class := b.Records.Class(name)
		return class == nil || b.Records.FailedIn(class.Span().File)
	})
}

// Expand is like [File], but stops at the records, so root need not be a backend.
func Expand(root string, opts Options) (*Backend, error) {
	return expand(context.Background(), root, opts)
}

func expand(ctx context.Context, root string, opts Options) (*Backend, error) {
	opts.Files = cmp.Or(opts.Files, new(source.Store))
	b, err := Load(root, opts)
	if err != nil {
		return nil, err
	}
	return b.withRecords(opts, func(b *Backend) (*records.Set, error) {
		return records.Extend(ctx, b.Program, target.DialectOf, opts.Bases...)
	})
}

type expander func(*Backend) (*records.Set, error)

// withRecords expands b on the headers that serve it best.
func (b *Backend) withRecords(opts Options, expand expander) (*Backend, error) {
	b, err := b.withBestHeaders(opts, expand)
	if err == nil {
		b.explainRecords(opts.Files)
	}
	return b, err
}

// explainRecords gives each cause of the errors in the records one diagnostic.
func (b *Backend) explainRecords(files *source.Store) {
	b.guide = b.newGuide()
	b.faults = b.guide.Explain(b.blameRelease(b.explainUnknowns(files)))
}

// Diagnostics returns the errors and warnings of all stages that ran, sorted by place.
func (b *Backend) Diagnostics() []*diag.Diagnostic {
	var list []*diag.Diagnostic
	switch {
	case b.previewed != nil:
		list = b.previewed
	case b.Types != nil || len(b.faults) > 0:
		list = slices.Concat(b.faults, b.explained)
	case b.Records != nil:
		list = target.CheckLanguage(b.Records)
	default:
		list = b.Program.Diagnostics()
	}
	list = slices.Concat(b.badFlags, b.verdict.Diagnostics, list)
	if cause := cmp.Or(b.wrongDir, b.needsHeaders); cause != nil {
		// Without the headers that a backend needs, the errors in its records and patterns mean nothing.
		list = append(slices.DeleteFunc(list, func(d *diag.Diagnostic) bool { return d.Code != diag.Syntax || prelude.IsMissingHeader(d) }), cause)
	}
	diag.Sort(list)
	if b.older != nil {
		return b.older.suggestHeaders(list)
	}
	return list
}

// PatternsChecked returns the number of records whose patterns got a verdict. Unless the backend is
// [Backend.Typed], errors may have kept others from it.
func (b *Backend) PatternsChecked() int {
	if b.Types == nil && !b.headersIntact() {
		return 0
	}
	return b.PartialTypes.PatternCount()
}

// Typed reports whether all records expanded and Types has a target.
func (b *Backend) Typed() bool { return b.Types != nil && b.Types.Target() != nil }

// Err returns all errors as one, or nil if the backend passed. errors.As finds the first
// *diag.Diagnostic in it, and [diag.Split] returns them all.
func (b *Backend) Err() error { return diag.Join(b.Diagnostics()) }

// PlaceOf returns where another program is to show a diagnostic: at its own span if that can be opened,
// else at the first note that can, else at the start of the root.
func (b *Backend) PlaceOf(d *diag.Diagnostic) source.Span {
	if prelude.CanOpen(d.Span) {
		return d.Span
	}
	for _, note := range d.Notes {
		if prelude.CanOpen(note.Span) {
			return note.Span
		}
	}
	return source.Span{File: b.Program.Root.File}
}

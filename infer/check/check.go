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
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Backend is a root file and what the stages that have run made of it.
type Backend struct {
	Setup

	Program *tdparse.Program
	Records *records.Set  // nil after Load
	Types   *infer.Result // nil after Load or Expand, and if the records have errors
	// PartialTypes is Types, or after errors in the records, the types of those that did expand.
	// It serves questions about half-typed text. Nothing that stores or edits may take it for the whole.
	PartialTypes *infer.Result

	faults    []*diag.Diagnostic // of Records
	explained []*diag.Diagnostic // of PartialTypes
}

// File runs every stage on root. Its error means that the check could not run: root or its
// compilation database is unreadable, or ctx ended. Faults in the backend are in [Backend.Err].
func File(ctx context.Context, root string, opts Options) (*Backend, error) {
	b, err := expand(ctx, root, opts)
	if err != nil {
		return nil, err
	}
	if err := b.typeWith(ctx, infer.Check); err != nil {
		return nil, err
	}
	return b, nil
}

// typeWith runs the stages after expansion. [File] and a [Session] share it.
func (b *Backend) typeWith(ctx context.Context, check func(context.Context, *records.Set) (*infer.Result, error)) (err error) {
	b.PartialTypes, err = check(ctx, b.Records)
	if err != nil {
		return err
	}
	if len(b.faults) == 0 {
		b.Types = b.PartialTypes
	} else if !b.headersIntact() {
		return nil
	}
	b.explained, err = explain.Diagnostics(ctx, b.PartialTypes)
	if b.Types == nil {
		for _, d := range b.explained {
			d.Fixes = nil // they are not proven on the patterns that were lost
		}
	}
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

type expander func(context.Context, *tdparse.Program) (*records.Set, error)

func expand(ctx context.Context, root string, opts Options) (*Backend, error) {
	opts.Files = cmp.Or(opts.Files, new(source.Store))
	b, err := Load(root, opts)
	if err != nil {
		return nil, err
	}
	return b.withBestHeaders(opts, func(b *Backend) error { return b.expandWith(ctx, opts.Files, expandRecords) })
}

func expandRecords(ctx context.Context, program *tdparse.Program) (*records.Set, error) {
	return records.ExpandAs(ctx, program, target.DialectOf)
}

// expandWith makes the records, and gives each cause of their errors one diagnostic.
func (b *Backend) expandWith(ctx context.Context, files *source.Store, expand expander) (err error) {
	b.Records, err = expand(ctx, b.Program)
	if err == nil {
		b.faults = b.blameRelease(b.explainUnknowns(files))
	}
	return err
}

// Diagnostics returns the errors and warnings of all stages that ran, sorted by place.
func (b *Backend) Diagnostics() []*diag.Diagnostic {
	var list []*diag.Diagnostic
	switch {
	case b.Types != nil || len(b.faults) > 0:
		list = slices.Concat(b.faults, b.explained)
	case b.Records != nil:
		list = target.CheckLanguage(b.Records)
	default:
		list = b.Program.Diagnostics()
	}
	return b.complete(list)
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

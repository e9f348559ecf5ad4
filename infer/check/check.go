// Package check checks a backend in one call: it finds the headers, reads the files, expands the
// records, types the patterns and explains their faults.
package check

import (
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// A Backend is a root file and what the stages that have run made of it.
type Backend struct {
	Setup

	Program *tdparse.Program
	Records *records.Set  // nil after Load
	Types   *infer.Result // nil after Load or Expand, and if the records have errors

	explained []*diag.Diagnostic // of Types
}

// File runs every stage on root. Its error means that the check could not run: root or its
// compilation database is unreadable, or ctx ended. Faults in the backend are in [Backend.Err].
func File(ctx context.Context, root string, opts Options) (*Backend, error) {
	b, err := Expand(root, opts)
	if err != nil {
		return nil, err
	}
	if err := b.typeWith(ctx, infer.Check); err != nil {
		return nil, err
	}
	return b, nil
}

// typeWith runs the stages after expansion, unless the records have errors. [File] and a [Session] share it.
func (b *Backend) typeWith(ctx context.Context, check func(context.Context, *records.Set) (*infer.Result, error)) (err error) {
	if b.Records.Err() != nil {
		return nil
	}
	if b.Types, err = check(ctx, b.Records); err == nil {
		b.explained, err = explain.Diagnostics(ctx, b.Types)
	}
	return err
}

// Expand is like [File], but stops at the records, so root need not be a backend.
func Expand(root string, opts Options) (*Backend, error) {
	b, err := Load(root, opts)
	if err != nil {
		return nil, err
	}
	b.Records = records.Expand(b.Program)
	return b, nil
}

// Diagnostics returns the errors and warnings of the last stage that ran, sorted by place.
func (b *Backend) Diagnostics() []*diag.Diagnostic {
	var list []*diag.Diagnostic
	switch {
	case b.Types != nil:
		list = slices.Clone(b.explained)
	case b.Records != nil:
		if list = b.Records.Diagnostics(); len(list) == 0 {
			list = target.CheckLanguage(b.Records)
		}
	default:
		list = b.Program.Diagnostics()
	}
	if b.Prelude {
		return adviseHeaders(list)
	}
	return list
}

// Typed reports whether the check got as far as the patterns, so that Types has a target.
func (b *Backend) Typed() bool { return b.Types != nil && b.Types.Target() != nil }

// Err returns all errors as one, or nil if the backend passed. errors.As reaches each *diag.Diagnostic.
func (b *Backend) Err() error { return diag.Join(b.Diagnostics()) }

package suite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/atomicfile"
	"github.com/tdinfer/tdinfer/cmd/internal/expect"
	"github.com/tdinfer/tdinfer/cmd/internal/snapshot"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An Outcome is what came of one case.
type Outcome struct {
	Problems []expect.Problem
	Changes  []snapshot.Change // from the snapshot; they fail the case unless Written
	Snapshot string            // its path
	Written  bool
}

// Passed reports whether the case met its expectations and its snapshot.
func (o *Outcome) Passed() bool { return len(o.Problems) == 0 && (len(o.Changes) == 0 || o.Written) }

// Run runs one case. Its error means that a file could not be read or written.
func (s *Suite) Run(ctx context.Context, path string) (*Outcome, error) {
	root, err := s.Options.Files.Read(path)
	if err != nil {
		return nil, err
	}
	flags, problems := expect.ReadFlags(root)
	opts := s.Options
	opts.Defines, opts.IncludeDirs = slices.Concat(flags.Defines, opts.Defines), slices.Concat(flags.IncludeDirs, opts.IncludeDirs)
	backend, err := check.File(ctx, path, opts)
	if err != nil {
		return nil, err
	}

	var expectations expect.Set
	for _, file := range backend.Program.Files() {
		if strings.Contains(file.Text, expect.Marker) {
			expectations.Read(backend.Program.Comments(file))
		}
	}
	o := &Outcome{Problems: append(problems, expectations.Verify(backend.Diagnostics())...), Snapshot: snapshotPath(path)}
	if expectations.Empty() && !s.adopted && !s.Options.Files.Exists(o.Snapshot) {
		o.Problems = append(o.Problems, expect.Problem{Span: root.Line(1), Message: "this case checks nothing: it has no snapshot, and no expectation in text that its macros turn on"})
	}
	if len(o.Problems) > 0 {
		return o, nil // the types of a case that went wrong are neither news nor worth keeping
	}
	return o, s.holdToSnapshot(o, backend)
}

func (s *Suite) holdToSnapshot(o *Outcome, backend *check.Backend) error {
	// A snapshot can be far larger than a source file may be.
	text, err := os.ReadFile(o.Snapshot)
	exists := !errors.Is(err, fs.ErrNotExist)
	if exists && err != nil {
		return err
	}
	var stored, current []snapshot.Entry
	if exists {
		file := source.NewFile(o.Snapshot, string(text))
		if stored, err = snapshot.Decode(file); err != nil {
			o.Problems = append(o.Problems, expect.Problem{Span: file.Line(1), Message: err.Error()})
			return nil
		}
	} else if !s.Update || !backend.Typed() {
		return nil
	}
	if backend.Typed() {
		current = snapshot.Take(backend.Types.Patterns())
	}
	if exists {
		o.Changes = snapshot.Compare(stored, current)
	}
	if o.Written = s.Update && (!exists || len(o.Changes) > 0); !o.Written {
		return nil
	}
	return atomicfile.Write(o.Snapshot, string(snapshot.Encode(current)))
}

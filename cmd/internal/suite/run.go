package suite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/expect"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/snapshot"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/tdparse/source/atomicfile"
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
	if s.isOrphaned(path) {
		o := &Outcome{Snapshot: snapshotPath(path)}
		o.faultSnapshot("this snapshot has no case: restore %s, or delete the snapshot", path)
		return o, nil
	}
	root, err := s.Options.Files.Read(path)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(root.Text) == "" {
		return &Outcome{Problems: []expect.Problem{{Span: root.Line(1), Message: "this case is empty: restore its text, or delete it"}}}, nil
	}
	backend, err := check.File(ctx, path, s.Options)
	if err != nil {
		return nil, err
	}

	var expectations expect.Set
	for _, file := range backend.Program.Files() {
		if strings.Contains(file.Text, expect.Marker) {
			expectations.Read(backend.Program.Comments(file))
		}
	}
	o := &Outcome{Problems: expectations.Verify(backend.Diagnostics()), Snapshot: snapshotPath(path)}
	if expectations.Empty() && !s.adopted && !s.Options.Files.Exists(o.Snapshot) {
		o.Problems = append(o.Problems, expect.Problem{Span: root.Line(1), Message: "this case checks nothing: it has no snapshot, and no expectation in text that its macros turn on"})
	}
	if len(o.Problems) > 0 {
		return o, nil // the types of a case that went wrong are neither news nor worth keeping
	}
	return o, s.holdToSnapshot(o, backend, expectations.Empty())
}

func (o *Outcome) faultSnapshot(format string, args ...any) {
	o.Problems = append(o.Problems, expect.Problem{Span: source.NewFile(o.Snapshot, "").Line(1), Message: fmt.Sprintf(format, args...)})
}

// holdToSnapshot compares or updates the snapshot, which is required if the case checks nothing else.
func (s *Suite) holdToSnapshot(o *Outcome, backend *check.Backend, required bool) error {
	// A snapshot can be far larger than a source file may be.
	text, err := os.ReadFile(o.Snapshot)
	exists := !errors.Is(err, fs.ErrNotExist)
	if exists && err != nil {
		return err
	}
	exists = exists && !(s.Update && len(text) == 0) // there is nothing in it to lose
	if !exists && !s.Update {
		return nil
	}
	var stored, current []snapshot.Entry
	if backend.Typed() && backend.Records.Err() == nil {
		current = snapshot.Take(backend.Types.Patterns())
	}
	if exists {
		stored, err = snapshot.Decode(source.NewFile(o.Snapshot, string(text)))
		if err != nil {
			o.faultSnapshot("%v", err)
			return nil
		}
		o.Changes = snapshot.Compare(stored, current)
	}
	switch {
	case !s.Update || exists && len(o.Changes) == 0:
	case len(current) > 0:
		o.Written = true
		return atomicfile.Write(o.Snapshot, string(snapshot.Encode(current)))
	case exists:
		o.Changes = nil
		o.faultSnapshot("the case has no typed pattern left; if that is intended, delete this snapshot")
	case required:
		o.faultSnapshot("the case has no typed pattern, so this snapshot would be empty")
	}
	return nil
}

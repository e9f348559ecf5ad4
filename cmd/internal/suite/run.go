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
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/tdparse/source/atomicfile"
)

// An Outcome is what came of one case.
type Outcome struct {
	Problems []expect.Problem
	Causes   []*snapshot.Cause // of its differences from the snapshot
	Snapshot string            // its path
	Version  int               // that the snapshot had, or 0 if there was none
	Written  bool
	Warnings int // that do not fail it, as it has no expectation
}

// Passed reports whether the case met its expectations and its snapshot.
func (o *Outcome) Passed() bool {
	return len(o.Problems) == 0 && (o.Written || !snapshot.Alters(o.Causes))
}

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
	if s.session == nil {
		s.session = check.NewSession(path, s.Options)
	}
	s.session.MoveTo(path)
	backend, err := s.session.Check(ctx)
	if err != nil {
		return nil, err
	}

	var expectations expect.Set
	for _, file := range backend.Program.Files() {
		if file.HasMarker(expect.Marker) {
			expectations.Read(backend.Program.Comments(file))
		}
	}
	held := backend.Diagnostics()
	if expectations.Empty() { // a real backend has warnings, but its snapshot cannot show a pattern that was never in it
		held = lists.Filter(held, func(d *diag.Diagnostic) bool { return d.Severity() == diag.Error || d.Code == diag.DroppedPattern })
	}
	o := &Outcome{Problems: expectations.Verify(held), Snapshot: snapshotPath(path), Warnings: len(backend.Diagnostics()) - len(held)}
	if expectations.Empty() && !s.adopted && !s.Options.Files.Exists(o.Snapshot) {
		o.Problems = append(o.Problems, expect.Problem{Span: root.Line(1), Message: "this case checks nothing: it has no snapshot, and no expectation in text that its macros turn on"})
	}
	if len(o.Problems) > 0 && backend.Err() != nil {
		return o, nil // the patterns that an error costs are no news
	}
	return o, s.holdToSnapshot(o, backend, expectations.Empty())
}

func (o *Outcome) faultSnapshot(format string, args ...any) {
	o.Problems = append(o.Problems, expect.Problem{Span: source.NewFile(o.Snapshot, "").Line(1), Message: fmt.Sprintf(format, args...)})
}

// readSnapshot returns nil if there is none, or after a problem.
func (s *Suite) readSnapshot(o *Outcome) (*snapshot.Snapshot, error) {
	// A snapshot can be far larger than a source file may be.
	info, err := os.Stat(o.Snapshot)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > snapshot.MaxFileSize:
		o.faultSnapshot("a snapshot must be a regular file of at most %d MiB", snapshot.MaxFileSize>>20)
		return nil, nil
	case s.Update && info.Size() == 0: // there is nothing in it to lose
		return nil, nil
	}
	text, err := os.ReadFile(o.Snapshot)
	if err != nil {
		return nil, err
	}
	stored, fault := snapshot.Decode(source.NewFile(o.Snapshot, string(text)))
	if fault != nil {
		o.Problems = append(o.Problems, expect.Problem{Span: fault.Span, Message: fault.Message})
		return nil, nil
	}
	return stored, nil
}

// holdToSnapshot compares or updates the snapshot, which is required if the case checks nothing else.
// A case that has problems is only compared.
func (s *Suite) holdToSnapshot(o *Outcome, backend *check.Backend, required bool) error {
	stored, err := s.readSnapshot(o)
	update := s.Update && len(o.Problems) == 0
	if err != nil || stored == nil && !update {
		return err
	}
	take := func(version int) *snapshot.Snapshot {
		switch {
		case !backend.Typed() || backend.Records.Err() != nil:
			return &snapshot.Snapshot{Version: version}
		case version == 1:
			return snapshot.TakeVersion1(backend.Types)
		}
		return snapshot.Take(backend.Types)
	}
	var current *snapshot.Snapshot
	if stored != nil {
		current = take(stored.Version)
		o.Version, o.Causes = stored.Version, snapshot.Compare(stored, current)
	}
	if !update {
		return nil
	}
	if o.Version != snapshot.Version {
		current = take(snapshot.Version)
	}
	switch text := current.Encode(); {
	case o.Version == snapshot.Version && text == stored.Encode():
	case current.Count(snapshot.Pattern) > 0:
		o.Written = true
		return atomicfile.Write(o.Snapshot, text)
	case stored != nil:
		o.Causes = nil
		o.faultSnapshot("the case has no typed pattern left; if that is intended, delete this snapshot")
	case required:
		o.faultSnapshot("the case has no typed pattern, so this snapshot would be empty")
	}
	return nil
}

package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/snapshot"
)

type diffCommand struct {
	Rev   string   `placeholder:"REV" help:"Compare the one FILE with itself at this git revision."`
	Files []string `arg:"" name:"file" help:"The backend before a change and the one after it, or with --rev only the latter."`
}

// Validate is called by kong.
func (c *diffCommand) Validate() error {
	if c.Rev == "" && len(c.Files) != 2 || c.Rev != "" && len(c.Files) != 1 {
		return errors.New("give OLD.td and NEW.td, or --rev REV and one file")
	}
	return nil
}

// backends checks the backend before the change and the one after it.
func (c *diffCommand) backends(s *session) (before, after *check.Backend, err error) {
	after, err = s.checkOne(c.Files[len(c.Files)-1])
	if err != nil {
		return nil, nil, err
	}
	if c.Rev != "" {
		before, err = check.AtRevision(context.Background(), c.Rev, after.Root, s.options())
		return before, after, readError(err)
	}
	before, err = s.checkOne(c.Files[0])
	return before, after, err
}

func (c *diffCommand) Run(s *session) error {
	before, after, err := c.backends(s)
	if err != nil {
		return err
	}
	var sides [2][]snapshot.Entry
	var faults error
	bothTyped := true
	for i, backend := range [...]*check.Backend{before, after} {
		if err := s.reportDiagnostics(backend); errors.Is(err, errFaults) {
			faults = err
		} else if err != nil {
			return err
		}
		bothTyped = bothTyped && backend.Typed()
		if bothTyped {
			sides[i] = snapshot.Take(backend.Types.Patterns())
		}
	}
	if !bothTyped {
		return errFaults
	}

	changes := snapshot.Compare(sides[0], sides[1])
	summary := fmt.Sprintf("no differences in %d typed patterns", len(sides[1]))
	if len(changes) > 0 {
		summary, faults = render.CountChanges(changes), errFaults
	}
	fmt.Fprintln(s.out, render.Changes(changes, 0)+summary)
	return faults
}

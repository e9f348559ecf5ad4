package main

import (
	"errors"
	"fmt"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/snapshot"
)

type diffCommand struct {
	Old string `arg:"" help:"The backend before a change."`
	New string `arg:"" help:"The backend after it."`
}

func (c *diffCommand) Run(s *session) error {
	var sides [2][]snapshot.Entry
	var faults error
	bothTyped := true
	for i, path := range [...]string{c.Old, c.New} {
		backend, err := s.checkOne(path)
		if err != nil {
			return err
		}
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

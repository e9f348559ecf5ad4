package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/cmd/internal/suite"
)

type testCommand struct {
	Paths  []string `arg:"" name:"path" help:"A case, or a folder to search for cases."`
	Update bool     `help:"Write the snapshot beside each case. For one file alone, write its first snapshot."`
}

func (c *testCommand) Run(s *session) error {
	cases := suite.Suite{Options: s.options(), Roots: s.rootsOf, Update: c.Update}
	paths, passedOver, err := cases.Find(c.Paths)
	if err != nil {
		return readError(err)
	}
	if len(paths) == 0 {
		warn("no case in %s; a case has a snapshot, or a comment such as // expected-no-diagnostics; %s", strings.Join(c.Paths, ", "), adopt(s, c.Paths[0]))
		return errFaults
	}
	for _, path := range passedOver {
		warn("%s was not run: it has no expectation and no snapshot; %s", path, adopt(s, path))
	}
	failed := 0
	for _, path := range paths {
		outcome, err := cases.Run(context.Background(), path)
		if err != nil {
			return err
		}
		if !outcome.Passed() {
			failed++
		}
		fmt.Fprint(s.out, render.Outcome(path, outcome, int(s.MaxErrors)))
		if err := s.out.Flush(); err != nil {
			return err
		}
	}
	fmt.Fprintf(s.out, "%d passed, %d failed\n", len(paths)-failed, failed)
	return faultsIf(failed > 0)
}

// adopt says how the backend at a path gets its first snapshot.
func adopt(s *session, path string) string {
	roots, err := s.rootsOf(path)
	if err != nil || len(roots) == 0 {
		roots = []string{"FILE.td"}
	}
	return "to start a snapshot, run tdinfer test --update on " + roots[0] + " alone"
}

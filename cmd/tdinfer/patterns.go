package main

import (
	"context"
	"errors"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
)

type patternsCommand struct {
	Files  []string `arg:"" name:"file" help:"Any .td file of each backend."`
	Format string   `enum:"text,json,tblgen" default:"text" help:"Output format: ${enum}."`
}

// Run lists the patterns that could be typed, even if others could not.
func (c *patternsCommand) Run(s *session) error {
	roots, err := s.roots(c.Files...)
	if err != nil {
		return err
	}
	var results []*infer.Result
	var verdict error
	for _, root := range roots {
		backend, err := check.File(context.Background(), root, s.options())
		if err != nil {
			return unreadable(err)
		}
		verdict = errors.Join(verdict, s.complain(backend))
		if backend.Types != nil {
			results = append(results, backend.Types)
		}
	}
	patterns := func(yield func(*infer.Pattern) bool) {
		for _, result := range results {
			for p := range result.Patterns() {
				if !yield(p) {
					return
				}
			}
		}
	}

	write := render.PatternsText
	switch c.Format {
	case "json":
		write = render.PatternsJSON
	case "tblgen":
		write = render.PatternsTblgen
	}
	if err := write(s.out, patterns); err != nil {
		return err
	}
	return verdict
}

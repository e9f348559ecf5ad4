package main

import (
	"fmt"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

type recordsCommand struct {
	File   string   `arg:"" help:"A .td file, which need not be a backend."`
	Names  []string `arg:"" optional:"" name:"name" help:"Print only these records. The name of a class stands for its instances."`
	Format string   `enum:"text,json" default:"text" help:"Output format: ${enum}. JSON is that of llvm-tblgen --dump-json."`
}

func (c *recordsCommand) Run(s *session) error {
	backend, err := c.expand(s)
	if err != nil {
		return readError(err)
	}
	if err := s.reportDiagnostics(backend); err != nil {
		return err
	}
	only, err := c.chosen(backend.Records)
	if err != nil {
		return err
	}
	if c.Format == "json" {
		return backend.Records.WriteJSON(s.out, only)
	}
	return backend.Records.WriteText(&render.Escaper{W: s.out}, only)
}

// expand reads the file on its own, as it need not be part of a backend, or if that fails through its root.
func (c *recordsCommand) expand(s *session) (*check.Backend, error) {
	if isFolder(c.File) {
		root, err := s.root(c.File)
		if err != nil {
			return nil, err
		}
		return check.Expand(root, s.options())
	}
	var alone *check.Backend
	var err error
	if s.Root == "" {
		alone, err = check.Expand(c.File, s.options())
		if err != nil || alone.Records.Err() == nil {
			return alone, err
		}
	}
	roots, err := s.rootsOf(c.File)
	if err != nil || alone != nil && (len(roots) == 0 || roots[0] == c.File) {
		return alone, err
	}
	return check.Expand(firstRoot(c.File, roots), s.options())
}

// chosen returns the records that were asked for, each once, or nil for all.
func (c *recordsCommand) chosen(set *records.Set) ([]*records.Record, error) {
	if len(c.Names) == 0 {
		return nil, nil
	}
	var only []*records.Record
	for _, name := range c.Names {
		if r := set.Def(name); r != nil {
			only = append(only, r)
		} else if class := set.Class(name); class != nil {
			only = append(only, set.Instances(class)...)
		} else {
			return nil, fmt.Errorf("%s has no record or class named %q", c.File, name)
		}
	}
	return append([]*records.Record{}, lists.Distinct(only)...), nil
}

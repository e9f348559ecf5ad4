package infer

import (
	"strings"

	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/slab"
)

// A store holds exported nodes and patterns.
type store struct {
	patterns   slab.Slab[Pattern]
	lists      slab.Slab[*Pattern]
	nodes      slab.Slab[Node]
	operands   slab.Slab[*Node]
	predicates slab.Slab[*records.Record]
	uses       slab.Slab[Use]
	domains    slab.Slab[types.Domain]
	names      slab.Slab[string]
}

func (s *store) reset() {
	s.patterns.Reset()
	s.lists.Reset()
	s.nodes.Reset()
	s.operands.Reset()
	s.predicates.Reset()
	s.uses.Reset()
	s.domains.Reset()
	s.names.Reset()
}

// patterns exports the accepted sources of the record that was solved last.
func (w *worker) patterns(s *store) []*Pattern {
	if !w.ok() {
		return nil
	}
	count := 0
	for _, each := range w.validator.accepted {
		for range each.modes.All() {
			count++
		}
	}
	list := s.lists.Take(count)[:0]
	for _, each := range w.validator.accepted {
		for mode := range each.modes.All() {
			p := s.patterns.New()
			*p = Pattern{
				Record: w.record, Alternative: each.alternative, Mode: w.t.ModeName(mode), Modes: each.listed, own: w.own,
				Source: w.project(s, w.source.trees[each.alternative], mode), Result: w.project(s, w.result.trees[0], mode),
			}
			list = append(list, p)
		}
	}
	return list
}

// project copies a tree out of the arena, with the types that it has in one mode.
func (w *worker) project(s *store, n *node, mode types.Mode) *Node {
	out := s.describe(w.t, n)
	if n.forced != types.Unknown {
		out.Forced = w.algebra.Project(n.forced, mode)
	}
	out.Operands = s.operands.Take(len(n.operands))
	for i, operand := range n.operands {
		out.Operands[i] = w.project(s, operand, mode)
	}
	switch len(n.types) {
	case 0:
	case 1:
		plain := w.plainIn(n.types[0], mode)
		out.Domains, out.Types = plain.domain[:], plain.name[:]
	default:
		out.Domains, out.Types = s.domains.Take(len(n.types)), s.names.Take(len(n.types))
		for i, d := range n.types {
			plain := w.plainIn(d, mode)
			out.Domains[i], out.Types[i] = plain.domain[0], plain.name[0]
		}
	}
	return out
}

// A plainType is the Domains and Types of all nodes with one result of one type.
type plainType struct {
	domain [1]types.Domain
	name   [1]string
}

func (w *worker) plainIn(d types.Domain, mode types.Mode) *plainType {
	d = w.algebra.Project(d, mode)
	for d.Index() >= len(w.plain) {
		w.plain = append(w.plain, nil)
	}
	plain := &w.plain[d.Index()]
	if *plain == nil {
		*plain = &plainType{[1]types.Domain{d}, [1]string{strings.Join(w.t.Types.Candidates(d), " ")}}
	}
	return *plain
}

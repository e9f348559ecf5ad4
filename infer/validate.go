package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// An acceptedSource is a source alternative that becomes a pattern in some modes.
type acceptedSource struct {
	alternative int
	modes       types.Modes
	effects     target.Properties
}

// validate decides which typed alternatives become patterns, and checks those that do.
func (s *solver) validate() {
	if !s.ok() {
		return
	}
	if len(s.source.trees) == 0 {
		s.drop(NoAlternative, nil, wholeRecord)
	}
	result := s.result.trees[0]
	emitted := summary{live: types.AllModes}
	s.summarize(result, &emitted)
	if emitted.impossible != nil {
		s.dropImpossible(emitted.impossible, wholeRecord)
		return
	}
	for i, source := range s.source.trees {
		both := summary{listed: emitted.listed, live: emitted.live}
		s.summarize(source, &both)
		if both.impossible != nil {
			s.dropImpossible(both.impossible, i)
			continue
		}
		if both.misplaced != nil {
			s.drop(NeverMatches, both.misplaced, i)
			continue
		}
		if source.is(target.IsComplex) && !source.sym.Selectable {
			s.fail(Malformed, source, "the ComplexPattern %s is the root of a source, so it must list its RootNodes", source.label()).declaredBy(source.sym.Record)
		}
		s.checkNames(source, result)
		s.requireModes(both.listed, source, result)
		if modes := both.listed & both.live; modes != 0 || both.listed == 0 {
			s.accepted = append(s.accepted, acceptedSource{i, max(modes, 1), both.effects})
			s.checkMatchable(source, max(modes, 1))
		} else {
			s.drop(NoMode, source, i)
			if !s.t.Release.SplitsModes {
				s.checkMatchable(source, 0)
				s.checkEmittable(result)
			}
		}
	}
	if len(s.accepted) > 0 {
		s.checkEmittable(result)
		s.checkPredicates()
		if o := s.badDefault; o != nil {
			s.fail(Malformed, nil, "a default value of %s is %s, and cannot be emitted", o.Record.Name(), o.BadDefault).span = target.FieldPlace(o.Record, "DefaultOps")
		}
	}
}

const wholeRecord = -1

func (s *solver) drop(kind FailureKind, at *node, alternative int) {
	s.drops = append(s.drops, &fault{kind: kind, node: at, alternative: alternative})
}

func (s *solver) dropImpossible(n *node, alternative int) {
	if slices.Contains(n.types, types.Unknown) {
		s.drop(Untyped, n, alternative)
	} else {
		s.drop(DeadType, n, alternative)
	}
}

// A summary is what one pass over a typed tree finds.
type summary struct {
	listed, live types.Modes
	effects      target.Properties
	impossible   *node // the first node without a type
	misplaced    *node // a constant on the wrong side of a commutative node
}

func (s *solver) summarize(n *node, sum *summary) {
	for _, operand := range n.operands {
		s.summarize(operand, sum)
	}
	for _, d := range n.types {
		if d.Modal() {
			listed, live := s.t.Types.Modes(d)
			sum.listed, sum.live = sum.listed|listed, sum.live&live
		} else {
			sum.listed |= 1 << types.DefaultMode
		}
		if !d.Possible() && sum.impossible == nil {
			sum.impossible = n
		}
	}
	if n.kind != Operation && n.kind != Intrinsic && n.kind != Leaf {
		return
	}
	if n.kind == Intrinsic { // its number is an operand, of the type iPTR
		sum.listed |= 1 << types.DefaultMode
	}
	sum.effects |= n.sym.Properties & target.Effects
	if last := len(n.operands) - 1; n.sym.Properties&target.Commutative != 0 && last > 0 && !isConstant(n.operands[last]) {
		if i := slices.IndexFunc(n.operands, isConstant); i >= 0 {
			sum.misplaced = n.operands[i]
		}
	}
}

func isConstant(n *node) bool {
	return n.kind == Literal || n.kind == Operation && n.sym.Role == target.Immediate || n.kind == Leaf && n.sym.Role == target.ConstantVector
}

// nameUse is how one alternative and the result use one name.
type nameUse struct {
	source, result *node
	repeated       bool
}

// checkNames checks that the result and one alternative of the source agree on their names.
func (s *solver) checkNames(source, result *node) {
	s.uses = slices.Grow(s.uses[:0], s.names.Len())[:s.names.Len()]
	clear(s.uses)
	s.noteNames(source, false)
	s.noteNames(result, true)
	for _, use := range s.uses {
		if use.source == nil && use.result != nil {
			s.fail(UnboundName, use.result, "the result uses $%s, which one alternative of the source does not name", use.result.name).other = source
		} else if use.source != nil && use.result == nil && !use.repeated {
			s.fail(UnboundName, use.source, "the source names $%s, but the result does not use it", use.source.name).other = result
		}
	}
}

func (s *solver) noteNames(n *node, inResult bool) {
	if n.name != "" {
		use := &s.uses[n.group]
		first := &use.source
		if inResult {
			first = &use.result
		}
		if *first == nil {
			*first = n
		} else {
			use.repeated = use.repeated || !inResult
			s.requireSameTypes(n, *first)
		}
	}
	for _, operand := range n.operands {
		s.noteNames(operand, inResult)
	}
}

func (s *solver) checkPredicates() {
	for _, item := range s.record.List("Predicates") {
		if predicate, ok := item.(*records.Record); ok {
			if _, set := predicate.Get("CondString").(*records.String); !set {
				s.fail(Malformed, nil, "the predicate %s has no CondString", predicate.Name()).span = predicate.Head()
			}
		}
	}
}

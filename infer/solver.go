package infer

import (
	"fmt"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/slab"
)

// A solver types one record at a time. Each goroutine has its own.
//
// The first fault ends the work on a record: every later step checks ok, or is harmless.
type solver struct {
	t        *target.Target
	algebra  *types.Algebra
	library  library
	arena    arena
	exporter *exporter          // for patterns
	kept     slab.Slab[flagged] // for outcomes; never reset

	fingerprints *records.FingerprintReader // for a Memo

	tracing bool
	steps   []step
	stages  []stage
	casts   []Cast // to apply as if they were written

	record      *records.Record
	fault       *fault
	drops       []*fault
	strict      bool // a dead domain is a fault
	reinferring bool // leaves that stand for registers say nothing, as in the second inference
	changed     bool
	// rearranges says that the source being validated has a node with mixed types.
	rearranges bool
	// relatedPointer says that a relation saw iPTR in the second inference. To a relation iPTR is no
	// wildcard, so it leaves no room for the integer that may take its place.
	relatedPointer bool
	// nonTerminating is from the last sweep.
	nonTerminating nonTerminating
	// badDefault is an operand whose default the result relies on, though it cannot be emitted.
	badDefault *target.Operand

	size, depth, visits int
	uncounted           int64 // work not yet added to the total

	stack           []*node // alternatives under construction
	bounds          []int
	complexOperands complexOperands
	scan            scan
	names           nameTable
	source, result  side
	scratch         side
	accepted        []acceptedSource
	uses            []nameUse
	matched         []bool
}

// begin forgets the last record's outcome. Its trees stay valid until the arena is reset.
func (s *solver) begin(r *records.Record) {
	s.record, s.fault, s.drops, s.badDefault = r, nil, nil, nil
	if s.tracing {
		s.stages = append(s.stages, stage{len(s.steps), r})
	}
	s.strict, s.reinferring = s.t.Release.DeadIsError, false
	s.size, s.depth, s.visits = 0, 0, 0
	s.stack, s.bounds, s.accepted = s.stack[:0], s.bounds[:0], s.accepted[:0]
	s.source.trees, s.result.trees = s.source.trees[:0], s.result.trees[:0]
}

func (s *solver) ok() bool { return s.fault == nil }

// fail records a fault at a node, unless there is one already, and returns it for more detail.
func (s *solver) fail(kind FailureKind, at *node, format string, args ...any) *fault {
	if !s.ok() {
		return &fault{}
	}
	s.fault = &fault{kind: kind, node: at, message: fmt.Sprintf(format, args...)}
	return s.fault
}

// malformed records a fault in the text at a site, for which there is no node.
func (s *solver) malformed(at site, format string, args ...any) *fault {
	f := s.fail(Malformed, nil, format, args...)
	f.span = at.span()
	return f
}

// usable reports whether a symbol's declaration is sound. If not, its faults stand for the record's.
func (s *solver) usable(sym *target.Symbol) bool {
	if len(sym.Faults) > 0 {
		s.blockOn(sym.Record).causes = sym.Faults
	}
	return len(sym.Faults) == 0
}

func (s *solver) blockOn(declaration *records.Record) *fault {
	return s.fail(Blocked, nil, "%s cannot be used until its own error is mended", declaration.Name()).declaredBy(declaration)
}

// grow counts the parts of a new node against the limit.
func (s *solver) grow(parts int) {
	s.size += max(1, parts/2)
	if s.size > MaxTreeNodes && s.ok() {
		s.fail(OverLimit, nil, "the pattern grows past the limit of %d nodes", MaxTreeNodes)
	}
}

// descend reports whether work may go one level deeper. If so, the caller must lower depth again.
func (s *solver) descend() bool {
	if s.depth >= MaxDepth {
		s.fail(OverLimit, nil, "dags and fragments nest deeper than the limit of %d; does a fragment use itself?", MaxDepth)
	}
	if s.ok() {
		s.depth++
	}
	return s.ok()
}

// A cause says why a variable narrows.
type cause struct {
	reason Reason
	at     *node           // the node whose rule applies
	record *records.Record // the constraint, type, class or operand behind the rule
	from   variable        // the other variable, if the rule has two
}

// A step is one change of one variable.
type step struct {
	variable
	before, after types.Domain
	cause
}

// narrowsNothing reports whether narrowing one domain by another is sure to do nothing. The hot rules ask
// this first, so that they seldom build a cause.
func narrowsNothing(d, by types.Domain) bool { return (d == by || by == types.Unknown) && !d.Dead() }

// narrow makes a variable agree with a domain.
func (s *solver) narrow(v variable, by types.Domain, why cause) {
	s.assign(v, s.algebra.Narrow(v.domain(), by), by, why)
}

// assign gives a variable the outcome of a rule that wanted it to agree with a domain.
func (s *solver) assign(v variable, d, wanted types.Domain, why cause) {
	before := v.domain()
	if d == before && !d.Dead() || !s.ok() {
		return
	}
	if d != before {
		v.node.types[v.result], s.changed = d, true
		if s.tracing {
			s.steps = append(s.steps, step{v, before, d, why})
		}
	}
	if d.Dead() && s.strict {
		s.contradict(step{v, before, d, why}, wanted)
	}
}

// unify narrows each of two variables by the other.
func (s *solver) unify(a, b variable, why cause) {
	if d := a.domain(); d == b.domain() && !d.Dead() {
		return
	}
	why.from = b
	s.narrow(a, b.domain(), why)
	why.from = a
	s.narrow(b, a.domain(), why)
}

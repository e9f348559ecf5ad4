package infer

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// A solver narrows the types of trees by their rules. What its pass is never changes.
type solver struct {
	*workspace
	pass  pass
	names nameTable

	// These tell what the sweeps found.
	changed        bool
	nonTerminating nonTerminating  // in the last sweep
	badDefault     *target.Operand // its default is relied on, though it cannot be emitted
	relatedPointer bool            // a relation saw iPTR
}

// A pass is one of the occasions on which llvm-tblgen infers types.
type pass uint8

const (
	patternPass  pass = iota // a pattern as it is written
	fragmentPass             // a fragment on its own, where a dead domain is no fault
	matcherPass              // the second inference, where leaves that stand for registers say nothing
)

// rejectsDead reports whether a dead domain is a fault.
func (s *solver) rejectsDead() bool { return s.t.Release.DeadIsError && s.pass != fragmentPass }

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
			s.trace = append(s.trace, tracedStep{step{v, before, d, why}, s.record})
		}
	}
	if d.Dead() && s.rejectsDead() {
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

func (s *solver) restrict(v variable, class types.Class, why cause) {
	if d := s.algebra.Restrict(v.domain(), class); d != v.domain() || d.Dead() {
		s.assign(v, d, s.algebra.Restrict(types.Unknown, class), why)
	}
}

// contradict fails because a step leaves a variable without a type.
func (s *solver) contradict(st step, wanted types.Domain) {
	f := s.failTyping(Contradiction, st.node)
	f.step, f.Wanted = &st, wanted
	f.other = st.from.node
	if st.reason != WrittenCast {
		f.Declaration = st.record
	}
}

// clash fails because a relation cannot compare the two sides at all.
func (s *solver) clash(clash types.Clash, n *node, c *target.Constraint, st step, other types.Domain) {
	f := s.failTyping(Contradiction, n)
	f.step, f.Wanted, f.Declaration, f.Clash = &st, other, c.Record, clash
}

package infer

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// solve types the pattern of an instruction or a Pat, and reports whether the record has one.
// The outcome is in the solver's fault, drops and accepted sources.
func (s *solver) solve(j job) bool {
	s.begin(j.record)
	if !j.instruction {
		return s.solvePat()
	}
	sym := s.t.Symbol(j.record)
	if !s.usable(sym) || sym.Instruction == nil || sym.Instruction.Pattern == nil {
		return false
	}
	s.solveInstruction(sym)
	return true
}

func (s *solver) solvePat() bool {
	matched := s.record.Get("PatternToMatch")
	if dag, ok := matched.(*records.Dag); ok && s.t.Disabled(dag) {
		return false
	}
	source := s.readTrees(s.arena.operands.Take(1)[:0], []records.Value{matched}, "PatternToMatch", inSource)
	emitted := s.record.List("ResultInstrs")
	if len(emitted) == 0 {
		s.requireFields("ResultInstrs")
		return !s.ok()
	}
	result := s.readTrees(s.arena.operands.Take(len(emitted))[:0], emitted, "ResultInstrs", inResult)
	if len(result) > 1 {
		s.fail(Malformed, result[1], "a pattern can have only one result tree")
	}
	s.scanTrees(source)
	if s.ok() {
		s.solvePair(source[0], result[0])
	}
	return true
}

// solvePair types all alternatives of a source and the one result as a single problem.
func (s *solver) solvePair(source, result *node) {
	if !s.ok() {
		return
	}
	s.source.trees = s.inlineAll(s.source.trees, []*node{source}, true)
	s.result.trees = s.inlineAll(s.result.trees, []*node{result}, true)
	if len(s.result.trees) != 1 {
		s.fail(Malformed, result, "a result must stand for one tree, but its fragments give it %d", len(s.result.trees))
		return
	}
	s.collect(&s.source, tieAsSource)
	s.propagate(&s.source)
	s.collect(&s.result, tieToSource)
	s.propagate(&s.result)
	s.exchangeUntilStable()
	if !s.ok() {
		return
	}
	s.changed = false
	s.result.trees[0] = s.promote(s.result.trees[0])
	if s.changed {
		// The new nodes are typed by their parents alone; the source is no longer consulted.
		for i := range s.result.named {
			s.result.named[i].origin = nil
		}
		s.propagate(&s.result)
	}
	s.requireFields("Predicates", "AddedComplexity", "GISelShouldIgnore")
	s.validate()
}

// exchangeUntilStable passes types between the roots, the only way from the result to the source.
// A side that has not changed is not swept again.
func (s *solver) exchangeUntilStable() {
	for s.ok() {
		sourceChanged, resultChanged := s.exchange()
		if sourceChanged {
			s.propagate(&s.source)
		} else if !resultChanged {
			if s.reportOpen(s.source.trees) {
				return
			}
			if !s.force(s.result.trees[0]) {
				s.reportOpen(s.result.trees)
				return
			}
		}
		s.propagate(&s.result)
	}
}

func (s *solver) exchange() (sourceChanged, resultChanged bool) {
	result := s.result.trees[0]
	for _, source := range s.source.trees {
		for i := range min(len(source.types), len(result.types)) {
			a, b := variable{source, i}, variable{result, i}
			oldA, oldB := a.domain(), b.domain()
			s.unify(a, b, cause{reason: RootExchange, at: result})
			sourceChanged = sourceChanged || a.domain() != oldA
			resultChanged = resultChanged || b.domain() != oldB
		}
	}
	return sourceChanged, resultChanged
}

// solveDefaults checks that each value of an operand's DefaultOps has a type without any context.
func (s *solver) solveDefaults(operand *records.Record) {
	s.begin(operand)
	s.requireFields("DefaultOps")
	defaults := operand.Dag("DefaultOps")
	if defaults == nil {
		return
	}
	s.readTrees(nil, nil, "", inDefault)
	for i := range defaults.Args {
		value := s.read(site{defaults, i}, inDefault)
		if !s.ok() {
			return
		}
		s.result.trees = append(s.result.trees[:0], value)
		s.result.named, s.result.bitconverts = nil, false
		s.propagate(&s.result)
		if s.ok() {
			s.reportOpen(s.result.trees)
		}
	}
}

// A job is a record to solve. A record may be both an instruction and a Pat, and is then two jobs.
type job struct {
	record      *records.Record
	instruction bool
}

func jobsOf(t *target.Target, r *records.Record) []job {
	var jobs []job
	if t.Traits(r).Any(target.IsInstruction) {
		jobs = append(jobs, job{r, true})
	}
	if t.Traits(r).Any(target.IsPattern) {
		jobs = append(jobs, job{r, false})
	}
	return jobs
}

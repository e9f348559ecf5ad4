package lint

import (
	"cmp"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// lostPredicates runs two checks that weigh the same evidence.
func lostPredicates() Check {
	var surveys gathering[*survey]
	return Check{
		Codes: []diag.Code{diag.MissingPredicate, diag.OverriddenPredicate},
		Sieve: func(pass *Pass) sieve {
			return surveys.add(&survey{missing: newMissingFinder(pass), usages: map[usage]bool{}}).add
		},
		Run: func(pass *Pass) { findLostPredicates(pass, surveys.all) },
	}
}

// A survey is what one sieve learns. It holds nothing back: most lacks are explained once all the evidence is in.
type survey struct {
	missing *missingFinder
	usages  map[usage]bool
	doubts  []doubt
	scratch []ingredient
}

// A doubt is what it takes to judge a lack without its trees.
type doubt struct {
	record      *records.Record
	missing     []*records.Record
	ingredients []ingredient
}

func (s *survey) add(_ int, patterns []*infer.Pattern) concern {
	for _, p := range patterns {
		s.missing.lacks = s.missing.lacks[:0]
		needed := s.missing.inspect(p)
		if needed == nil { // a cast that costs nothing shows nothing
			continue
		}
		s.scratch = appendIngredients(s.scratch[:0], p.Source)
		for _, each := range s.scratch {
			s.usages[usage{each, needed}] = true
		}
		for _, l := range s.missing.lacks {
			s.doubts = append(s.doubts, doubt{p.Record, l.missing, slices.Clone(s.scratch)})
		}
	}
	return cleared
}

func findLostPredicates(pass *Pass, surveys []*survey) {
	signs := newEvidence(pass.Target, surveys)
	missing, overridden := newMissingFinder(pass), newOverrideFinder(pass, signs)
	for _, s := range surveys {
		for _, d := range s.doubts {
			if signs.unexplained(d.missing, d.record, d.ingredients) != nil {
				pass.hold(d.record, suspect)
			}
		}
	}
	if pass.On(diag.OverriddenPredicate) {
		for r := range pass.Result.Accepted() {
			overridden.inspect(r)
		}
	}
	first := map[*records.Record]*infer.Pattern{}
	for p := range pass.Patterns() {
		first[p.Record] = cmp.Or(first[p.Record], p)
		missing.inspect(p)
	}
	missing.report(signs)
	if pass.stopped() == nil {
		overridden.report(first)
	}
}

// A statementPath stands for a def and the defms that lead to it. Only the records of a loop share one.
type statementPath struct {
	def   source.Span
	defms uint64 // a hash
}

func pathOf(r *records.Record) statementPath {
	path := statementPath{def: r.Head()}
	for _, e := range r.Expansions() {
		path.defms = (path.defms*31+uint64(len(e.Span.File.Text)))*0x100000001b3 + uint64(e.Span.Start)
	}
	return path
}

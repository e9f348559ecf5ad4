package lint

import (
	"cmp"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// lostPredicates runs two checks that weigh the same evidence.
func lostPredicates() Check {
	var gathered gathering[*evidence]
	return Check{
		Codes: []diag.Code{diag.MissingPredicate, diag.OverriddenPredicate},
		Sieve: func(pass *Pass) sieve {
			signs, missing := gathered.add(newEvidence(pass.Target)), missingFinder{Pass: pass}
			return func(_ int, patterns []*infer.Pattern) concern {
				asked := signs.model.Of(patterns[0].Predicates()...)
				for _, p := range patterns {
					signs.observe(p, missing.inspect(p, asked))
				}
				if missing.lacks == nil {
					return cleared
				}
				missing.lacks = nil
				return suspect
			}
		},
		Run: func(pass *Pass) { findLostPredicates(pass, newEvidence(pass.Target, gathered.all...)) },
	}
}

func findLostPredicates(pass *Pass, signs *evidence) {
	missing := missingFinder{Pass: pass}
	overridden := overrideFinder{Pass: pass, plain: map[statementPath]bool{}, harmless: map[override]bool{}}
	if pass.On(diag.OverriddenPredicate) {
		for r := range pass.Result.Accepted() {
			overridden.inspect(r)
		}
	}
	first := map[*records.Record]*infer.Pattern{}
	for p := range pass.Patterns() {
		first[p.Record] = cmp.Or(first[p.Record], p)
		missing.inspect(p, signs.model.Of(p.Predicates()...))
	}
	missing.report(signs)
	if pass.stopped() == nil {
		overridden.report(signs, first)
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

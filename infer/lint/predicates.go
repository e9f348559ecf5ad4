package lint

import (
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// lostPredicates runs two checks that weigh the same evidence.
func lostPredicates() Check {
	return Check{Codes: []diag.Code{diag.MissingPredicate, diag.OverriddenPredicate}, Run: func(pass *Pass) {
		signs, missing := newEvidence(pass.Target), missingFinder{Pass: pass}
		overridden := overrideFinder{Pass: pass, plain: map[statementPath]bool{}, harmless: map[override]bool{}}
		for patterns := range pass.Records() {
			asked := signs.model.Of(patterns[0].Predicates()...)
			for _, p := range patterns {
				signs.observe(p, missing.inspect(p, asked))
			}
			if pass.On(diag.OverriddenPredicate) {
				overridden.inspect(patterns[0], asked)
			}
		}
		missing.report(signs)
		overridden.report(signs)
	}}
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

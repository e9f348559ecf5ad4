package lint

import (
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/rivals"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func shadowedPattern() Check {
	return Check{Codes: []diag.Code{diag.ShadowedPattern, diag.DuplicatePattern}, Run: findShadowed}
}

// A loss is a record that is never chosen.
type loss struct {
	rivals.Shadow // of the pattern that shows it best
	// added is the AddedComplexity that puts all its patterns before their winners.
	added int
}

// A lossCause is the statement that makes some losers, with the code that they get.
type lossCause struct {
	code diag.Code
	span source.Span
}

func findShadowed(p *Pass) {
	finder := rivals.NewFinder(p.Result)
	for pattern := range p.Patterns() {
		finder.Add(pattern)
	}
	var causes []lossCause
	losses := map[lossCause][]loss{}
	for _, shadows := range finder.Shadows() {
		l := lossOf(shadows)
		cause := lossCause{diag.ShadowedPattern, placeApart(l.Loser.Record, l.Winner.Record)}
		if l.Duplicate {
			cause.code = diag.DuplicatePattern
		}
		if !p.On(cause.code) {
			continue
		}
		if losses[cause] == nil {
			causes = append(causes, cause)
		}
		losses[cause] = append(losses[cause], l)
	}
	for _, cause := range causes {
		d := describeLosses(p, cause, losses[cause])
		for _, l := range losses[cause] {
			p.Report(l.Loser.Record, d)
		}
	}
}

// lossOf sums up the shadows of one record. It is a duplicate only if it is one as written, in every alternative and mode.
func lossOf(shadows []rivals.Shadow) loss {
	var l loss
	for _, s := range shadows {
		if s.Winner.Record == s.Loser.Record {
			continue
		}
		if l.Loser == nil || l.Duplicate && !s.Duplicate && s.Loser.Variant == 0 {
			l.Shadow = s
		}
		l.added = max(l.added, s.Winner.Complexity()-s.Loser.Complexity()+1)
	}
	l.added += l.Loser.AddedComplexity()
	return l
}

// placeApart returns the outermost statement that makes r but not the other record.
func placeApart(r, other *records.Record) source.Span {
	theirs := other.Expansions()
	for _, e := range slices.Backward(r.Expansions()) {
		if !slices.ContainsFunc(theirs, func(o *records.Expansion) bool { return o.Span == e.Span }) {
			return e.Keyword
		}
	}
	return r.Head()
}

func describeLosses(p *Pass, cause lossCause, losses []loss) *diag.Diagnostic {
	l := losses[0]
	loser, winner, winnerPlace := emitted(l.Loser), emitted(l.Winner), placeApart(l.Winner.Record, l.Loser.Record)
	if l.Duplicate {
		d := diag.New(cause.code, cause.span, "the pattern for %s is never chosen, since another does the same", loser)
		d.Notef(winnerPlace, "this one matches %s, and is tried first", l.Winner.Source.Brief())
		noteErased(p, d, l.Shadow)
		d.Help = "delete it, unless it was meant to differ"
		return d
	}
	if winner == loser {
		winner = "other operands"
	}
	d := diag.New(cause.code, cause.span, "the pattern for %s is never chosen, since one for %s always wins", loser, winner)
	d.Notef(winnerPlace, "the winner %s, and is tried first: %s", rivals.Covers(l.Winner, l.Loser), rivals.Why(l.Winner, l.Loser))
	if len(l.Winner.Predicates()) > 0 && !slices.Equal(l.Winner.Predicates(), l.Loser.Predicates()) {
		d.Notef(winnerPlace, "it needs %s, which holds wherever the loser applies", predicateNames(l.Winner.Predicates()))
	}
	added := slices.MaxFunc(losses, func(a, b loss) int { return a.added - b.added }).added
	switch {
	case noteErased(p, d, l.Shadow):
		d.Help = "pass the predicates as an argument and join them with !listconcat, so that no let replaces them"
	case l.Mutual:
		d.Help = fmt.Sprintf("correct the source or the predicates of one of the two, or delete one; AddedComplexity = %d here would only hide the other", added)
	default:
		d.Help = fmt.Sprintf("AddedComplexity = %d would put it first; if the winner is as good, delete it", added)
	}
	return d
}

// emitted names what a pattern selects.
func emitted(p *infer.Pattern) string {
	instructions := p.Instructions()
	own := slices.IndexFunc(instructions, func(r *records.Record) bool { return r.Text("Namespace") != "TargetOpcode" })
	if len(instructions) == 0 {
		return "a result without instructions"
	}
	return explain.Title(instructions[max(own, 0)])
}

func predicateNames(predicates []*records.Record) string {
	return prose.Series(lists.Map(predicates, explain.Title), len(predicates), 4, "and")
}

// noteErased points at the let that took from the winner a predicate that would have kept the two apart.
func noteErased(p *Pass, d *diag.Diagnostic, s rivals.Shadow) bool {
	model := p.Target.Features()
	for _, a := range p.Target.Records.Assignments(s.Winner.Record, "Predicates") {
		list, isList := a.Origin.Value().(*records.List)
		if a.OverriddenBy == nil || !isList {
			continue
		}
		var erased []*records.Record
		for predicate := range records.Within[*records.Record](list.Items...) {
			if !s.Loser.Condition().Implies(model.Of(predicate)) {
				erased = append(erased, predicate)
			}
		}
		if len(erased) > 0 {
			d.Notef(a.OverriddenBy.Span, "this let erases the winner's %s", predicateNames(erased))
			d.Notef(a.Span, "which is given here")
			return true
		}
	}
	return false
}

package lint

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/rivals"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func shadowedPattern() Check {
	finder := new(rivals.Finder)
	return Check{
		Codes: []diag.Code{diag.ShadowedPattern, diag.DuplicatePattern},
		Sieve: func(pass *Pass) sieve { // the finder has its own way to choose what to solve again
			view := finder.NewView(pass.Target)
			return func(number int, patterns []*infer.Pattern) concern {
				view(number, patterns)
				return cleared
			}
		},
		Run: func(pass *Pass) { reportShadows(pass, finder.Shadows(pass.Result)) },
	}
}

// A loss is a record that is never chosen.
type loss struct {
	rivals.Shadow // of the pattern that shows it best
	place         source.Span
	// added is the AddedComplexity that puts all its patterns before their winners.
	added int
}

func reportShadows(p *Pass, all [][]rivals.Shadow) {
	var shadowed, duplicates []loss
	for _, shadows := range all {
		switch l := lossOf(shadows); {
		case !l.Duplicate:
			shadowed = append(shadowed, l)
		case pathOf(l.Loser.Record) != pathOf(l.Winner.Record): // two rounds of a loop leave no text to remove
			duplicates = append(duplicates, l)
		}
	}
	reportLosses(p, diag.ShadowedPattern, shadowed)
	reportLosses(p, diag.DuplicatePattern, duplicates)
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
	l.place, l.added = placeApart(l.Loser.Record, l.Winner.Record), l.added+l.Loser.AddedComplexity()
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

func reportLosses(p *Pass, code diag.Code, losses []loss) {
	if !p.On(code) {
		return
	}
	// A comment is asked about each loss before they are grouped, or one at the first would hide them all.
	losses = lists.Filter(losses, func(l loss) bool {
		return !p.ignores.silence(&diag.Diagnostic{Code: code, Span: l.place}, l.Loser.Record)
	})
	for _, group := range byCause(losses) {
		d := describeLosses(p, code, group)
		for _, l := range group {
			p.Report(l.Loser.Record, d)
		}
	}
}

// A lossCause is what some losses share: a statement, a winner, the innermost statements that tell the two apart, or the two lists of predicates.
type lossCause struct {
	statement, loserDef, winnerDef source.Span
	winner                         *records.Record
	loserNeeds, winnerNeeds        string
}

// sharedCauses returns the causes that a loss may share with those of other statements.
func (l loss) sharedCauses() []lossCause {
	causes := []lossCause{{winner: l.Winner.Record}}
	loserDefs, winnerDefs := statementsFromDef(l.Loser.Record), statementsFromDef(l.Winner.Record)
	for i := range min(len(loserDefs), len(winnerDefs)) {
		if loserDefs[i] != winnerDefs[i] {
			causes = append(causes, lossCause{loserDef: loserDefs[i], winnerDef: winnerDefs[i]})
			break
		}
	}
	own, theirs := l.Loser.Predicates(), l.Winner.Predicates()
	if !slices.Equal(own, theirs) {
		causes = append(causes, lossCause{loserNeeds: rivals.Needs(own), winnerNeeds: rivals.Needs(theirs)})
	}
	return causes
}

// statementsFromDef returns a record's def, and then the defms that lead to it.
func statementsFromDef(r *records.Record) []source.Span {
	return append([]source.Span{r.Head()}, lists.Map(r.Expansions(), func(e *records.Expansion) source.Span { return e.Keyword })...)
}

// minShared is the number of statements from which what they share is taken for their one cause.
const minShared = 3

// byCause groups losses by their statements, and those by the cause that most of them share.
func byCause(losses []loss) [][]loss {
	first, statements := map[source.Span]loss{}, map[lossCause]int{}
	for _, l := range losses {
		if first[l.place].Loser == nil {
			first[l.place] = l
			for _, cause := range l.sharedCauses() {
				statements[cause]++
			}
		}
	}
	var groups [][]loss
	numbers := map[lossCause]int{}
	for _, l := range losses {
		cause := slices.MaxFunc(first[l.place].sharedCauses(), func(a, b lossCause) int { return statements[a] - statements[b] })
		if statements[cause] < minShared {
			cause = lossCause{statement: l.place}
		}
		if _, known := numbers[cause]; !known {
			numbers[cause], groups = len(groups), append(groups, nil)
		}
		groups[numbers[cause]] = append(groups[numbers[cause]], l)
	}
	return groups
}

func describeLosses(p *Pass, code diag.Code, losses []loss) *diag.Diagnostic {
	l := losses[0]
	loser, winner := rivals.Emitted(l.Loser), "one for "+rivals.Emitted(l.Winner)
	if rivals.MainInstruction(l.Loser) == rivals.MainInstruction(l.Winner) {
		winner = "one with a different result"
	}
	d := diag.New(code, l.place, "the pattern for %s is never chosen, since %s always wins", loser, winner)
	if l.Duplicate {
		d.Message = fmt.Sprintf("the pattern for %s is never chosen, since another does the same", loser)
	}
	noteWinner(d, l)
	erased := !l.Duplicate && noteErased(p, d, l.Shadow)
	added := slices.MaxFunc(losses, func(a, b loss) int { return a.added - b.added }).added
	switch {
	case erased:
		d.Help = "pass the predicates as an argument and join them with !listconcat, so that no let replaces them"
	case l.Duplicate:
		d.Help = "remove it, unless it was meant to differ"
	case l.Mutual:
		d.Help = fmt.Sprintf("correct the source or the predicates of one of the two, or remove one; AddedComplexity = %d here would only hide the other", added)
	default:
		d.Help = fmt.Sprintf("AddedComplexity = %d would put it first; if the winner is as good, remove it", added)
	}
	others := len(lists.Distinct(lists.Map(losses, func(l loss) source.Span { return l.place }))) - 1
	if others > 0 {
		d.Help += fmt.Sprintf("\nthe same holds for %d more statements; --format json lists their records", others)
	}
	return d
}

func noteWinner(d *diag.Diagnostic, l loss) {
	winner := l.Winner.Record
	place := placeApart(winner, l.Loser.Record)
	d.Notef(place, "the winner %s", l.Overlap()).Notef(place, "it is tried first: %s", rivals.Why(l.Winner, l.Loser))
	if winner.Head() != place && winner.Head() != l.Loser.Record.Head() {
		d.Notef(winner.Head(), "it is written here")
	}
	if needs := l.Winner.Predicates(); len(needs) > 0 && !slices.Equal(needs, l.Loser.Predicates()) {
		d.Notef(place, "it needs only what the loser's predicates imply: %s", rivals.Needs(needs))
	}
}

// noteErased points at the let that took from the winner a predicate that would have kept the two apart.
func noteErased(p *Pass, d *diag.Diagnostic, s rivals.Shadow) bool {
	model, meant := p.Target.Features(), s.Loser.Condition()
	for _, predicates := range erasedPredicates(p, s.Loser) {
		meant = meant.And(model.Of(predicates...))
	}
	for a, predicates := range erasedPredicates(p, s.Winner) {
		missed := lists.Filter(predicates, func(r *records.Record) bool { return !meant.Implies(model.Of(r)) })
		if len(missed) > 0 && !p.Target.InHeader(a.OverriddenBy.Span) { // that is a Requires, and no let
			d.Notef(a.OverriddenBy.Span, "this let erases the winner's %s", rivals.Needs(missed)).Notef(a.Span, "which is given here")
			return true
		}
	}
	return false
}

// erasedPredicates yields each assignment to a pattern's Predicates that a later one overrides, with its value.
func erasedPredicates(p *Pass, pattern *infer.Pattern) iter.Seq2[*records.Assignment, []*records.Record] {
	return func(yield func(*records.Assignment, []*records.Record) bool) {
		for _, a := range p.Target.Records.Assignments(pattern.Record, "Predicates") {
			list, isList := a.Origin.Value().(*records.List)
			if a.OverriddenBy != nil && isList && !yield(a, slices.Collect(records.Within[*records.Record](list.Items...))) {
				return
			}
		}
	}
}

package records

import (
	"slices"

	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// blameSecondInclude replaces the failures of a statement, from an index on, if it defines a name again
// because its file is included twice. The rest of that inclusion is skipped: it would fail in the same way.
func (r *reader) blameSecondInclude(failures int) {
	i := slices.IndexFunc(r.failures[failures:], func(f *failure) bool { return f.redefinition })
	if i < 0 {
		return
	}
	w, redefinition := r.files, r.failures[failures+i].diagnostic
	first, second := r.repeatedVisit()
	if second == 0 {
		return
	}
	for at := w.current; at != w.visits[second].parent; at = w.visits[at].parent {
		overwriteEntry(r.registry, r.skippedVisits, at, true)
	}
	include := w.visits[second].include
	if w.visits[first].tree != w.visits[second].tree { // with other macros, the rest may define new names
		r.poison(everything, include.Span)
	}
	d := diag.New(diag.Record, include.Span, "%s is included twice", include.Path).
		Notef(w.visits[first].include.Span, "it is first included here").
		Notef(redefinition.Span, "the second time, %s", redefinition.Message)
	d.Help = "remove one of the two includes"
	r.failures = append(r.failures[:failures], &failure{diagnostic: d})
}

// repeatedVisit returns the outermost of the visits being read that repeats an earlier one, or 0.
// It compares texts, since one file can have many paths.
func (r *reader) repeatedVisit() (first, second int) {
	w := r.files
	for at := w.current; at > 0; at = w.visits[at].parent {
		r.spend(at)
		for earlier := 1; earlier < at; earlier++ {
			if unit := w.units[earlier]; unit != nil && unit.File.Text == w.units[at].File.Text {
				first, second = earlier, at
				break
			}
		}
	}
	return first, second
}

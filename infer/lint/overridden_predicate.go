package lint

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An overrideFinder looks for overridden-predicate. Origins are slow to work out, so it remembers where it found nothing.
type overrideFinder struct {
	*Pass
	signs    *evidence
	erasures []erasure
	// harmless says of each history that was looked at whether none of its records can have an erasure.
	harmless map[history]bool
	seed     maphash.Seed
}

func newOverrideFinder(pass *Pass, signs *evidence) *overrideFinder {
	return &overrideFinder{Pass: pass, signs: signs, harmless: map[history]bool{}, seed: maphash.MakeSeed()}
}

// A history is the text that gives a record its predicates, with what is left of them.
type history struct {
	setters   uint64 // a hash
	last      source.Span
	remaining *features.Condition // nil stands for any
}

// An erasure is a list of predicates, some of which a record has lost.
type erasure struct {
	record *records.Record
	list   source.Span
	erased []*records.Record
}

func (f *overrideFinder) inspect(r *records.Record) {
	anyList := history{last: r.Head()}
	for span := range r.DefmSetters("Predicates") {
		anyList = history{setters: maphash.Comparable(f.seed, anyList), last: span}
	}
	if f.harmless[anyList] {
		return
	}
	key := anyList
	key.remaining = f.Target.Features().Of(r.Defs("Predicates")...)
	harmless, known := f.harmless[key]
	if harmless {
		return
	}
	plain, harmless := true, !known
	for _, a := range f.Target.Records.Assignments(r, "Predicates") {
		if a.OverriddenBy != nil && !isEmptyList(a.Origin.Syntax()) {
			plain = false
			harmless = !f.noteErasure(r, a, key.remaining) && harmless && isFixedList(r, a.Origin)
		}
	}
	if plain {
		key = anyList
	}
	f.harmless[key] = harmless
}

// isFixedList reports whether a value is a list of plain names, which no loop or defm around r can change.
func isFixedList(r *records.Record, o records.Origin) bool {
	chain := o.Chain()
	for _, step := range chain[1:] {
		if step.Kind != records.Argument && step.Kind != records.Default || !r.Span().Contains(step.Span()) && !inClassOf(r, step.Span()) {
			return false
		}
	}
	list, isList := chain[len(chain)-1].Syntax().(*tdparse.List)
	return isList && slices.EqualFunc(list.Elems, slices.Collect(records.Within[*records.Record](o.Value())), func(e tdparse.Expr, r *records.Record) bool {
		return e.Where().Text() == r.Name()
	})
}

func inClassOf(r *records.Record, span source.Span) bool {
	return slices.ContainsFunc(r.Classes(), func(c *records.Class) bool { return c.Span().Contains(span) })
}

func isEmptyList(e tdparse.Expr) bool {
	list, isList := e.(*tdparse.List)
	return e == nil || isList && len(list.Elems) == 0
}

// noteErasure leaves out the predicates that the remaining ones imply, and those that they plainly mean to undo.
// It also leaves out the default of a class, which its heirs and their defs may change.
func (f *overrideFinder) noteErasure(record *records.Record, a *records.Assignment, remaining *features.Condition) (found bool) {
	model := f.Target.Features()
	erased := lists.Filter(slices.Collect(records.Within[*records.Record](a.Origin.Value())), func(r *records.Record) bool {
		return !remaining.Provides(model.Of(r)) && !remaining.Excludes(model.Of(r))
	})
	erased = f.signs.unexplained(erased, record, nil)
	if erased == nil {
		return false
	}
	list, later := f.Places.Source(a.Origin), a.OverriddenBy.Span
	if !list.IsValid() || inClassOf(record, list) && (inClassOf(record, later) || record.Span().Contains(later)) {
		return false
	}
	f.erasures = append(f.erasures, erasure{record, list, erased})
	f.hold(record, suspect)
	return true
}

// report needs the first pattern of each record with an erasure.
func (f *overrideFinder) report(first map[*records.Record]*infer.Pattern) {
	places := map[statementPath]source.Span{}
	for _, e := range f.erasures {
		erased := f.signs.unexplained(e.erased, e.record, appendIngredients(nil, first[e.record].Source))
		if erased == nil {
			continue
		}
		r, path := e.record, pathOf(e.record)
		if !places[path].IsValid() {
			places[path] = cmp.Or(f.predicatesAt(r), f.field(r, "Predicates"))
		}
		d := diag.New(diag.OverriddenPredicate, places[path], "this list replaces an earlier one, so %s no longer asks for %s", explain.Title(r), titles(erased))
		d.Notef(f.Places.Underline(e.list), "the earlier list is given here")
		d.Help = "repeat " + titles(erased) + " here, or delete it there"
		if r.Span().Contains(e.list) {
			d.Help += "; if other records share this let, give that one its own"
		}
		f.Report(r, d)
	}
}

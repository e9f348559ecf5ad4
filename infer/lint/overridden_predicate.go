package lint

import (
	"cmp"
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
	erasures []erasure
	plain    map[statementPath]bool // no list replaces another
	harmless map[override]bool
}

// An override is an assignment that gave way to a condition in the records of one statement.
type override struct {
	assignment, statement source.Span
	remaining             *features.Condition
}

// An erasure is a list of predicates, some of which a record has lost.
type erasure struct {
	record *records.Record
	list   source.Span
	erased []*records.Record
}

func (f *overrideFinder) inspect(r *records.Record) {
	path := pathOf(r)
	if f.plain[path] {
		return
	}
	plain, remaining := true, f.Target.Features().Of(r.Defs("Predicates")...)
	for _, a := range f.Target.Records.Assignments(r, "Predicates") {
		if a.OverriddenBy == nil || isEmptyList(a.Origin.Syntax()) {
			continue
		}
		plain = false
		if key := (override{a.Span, explain.Statement(r), remaining}); !f.harmless[key] {
			f.harmless[key] = !f.noteErasure(r, a, remaining)
		}
	}
	f.plain[path] = plain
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
	if erased == nil {
		return false
	}
	inClass := func(span source.Span) bool {
		return slices.ContainsFunc(record.Classes(), func(c *records.Class) bool { return c.Span().Contains(span) })
	}
	list, later := f.Places.Source(a.Origin), a.OverriddenBy.Span
	if !list.IsValid() || inClass(list) && (inClass(later) || record.Span().Contains(later)) {
		return false
	}
	f.erasures = append(f.erasures, erasure{record, list, erased})
	f.hold(record, suspect)
	return true
}

// report needs the first pattern of each record with an erasure.
func (f *overrideFinder) report(signs *evidence, first map[*records.Record]*infer.Pattern) {
	places := map[statementPath]source.Span{}
	for _, e := range f.erasures {
		erased := lists.Filter(e.erased, func(r *records.Record) bool { return !signs.suggests(r, first[e.record]) })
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

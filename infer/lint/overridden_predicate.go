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

// An erasure is a list of predicates, some of which a pattern has lost.
type erasure struct {
	pattern *infer.Pattern
	list    source.Span
	erased  []*records.Record
}

func (f *overrideFinder) inspect(p *infer.Pattern, remaining *features.Condition) {
	path := pathOf(p.Record)
	if f.plain[path] {
		return
	}
	plain := true
	for _, a := range f.Target.Records.Assignments(p.Record, "Predicates") {
		if a.OverriddenBy == nil || isEmptyList(a.Origin.Syntax()) {
			continue
		}
		plain = false
		if key := (override{a.Span, explain.Statement(p.Record), remaining}); !f.harmless[key] {
			f.harmless[key] = !f.noteErasure(p, a, remaining)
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
func (f *overrideFinder) noteErasure(p *infer.Pattern, a *records.Assignment, remaining *features.Condition) (found bool) {
	model := f.Target.Features()
	erased := lists.Filter(slices.Collect(records.Within[*records.Record](a.Origin.Value())), func(r *records.Record) bool {
		return !remaining.Provides(model.Of(r)) && !remaining.Excludes(model.Of(r))
	})
	if erased == nil {
		return false
	}
	inClass := func(span source.Span) bool {
		return slices.ContainsFunc(p.Record.Classes(), func(c *records.Class) bool { return c.Span().Contains(span) })
	}
	list, later := f.Places.Source(a.Origin), a.OverriddenBy.Span
	if !list.IsValid() || inClass(list) && (inClass(later) || p.Record.Span().Contains(later)) {
		return false
	}
	f.erasures = append(f.erasures, erasure{p, list, erased})
	return true
}

func (f *overrideFinder) report(signs *evidence) {
	places := map[statementPath]source.Span{}
	for _, e := range f.erasures {
		erased := lists.Filter(e.erased, func(r *records.Record) bool { return !signs.suggests(r, e.pattern) })
		if erased == nil {
			continue
		}
		r, path := e.pattern.Record, pathOf(e.pattern.Record)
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

package lint

import (
	"cmp"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

var overriddenPredicate = Check{Codes: []diag.Code{diag.OverriddenPredicate}, Run: func(pass *Pass) {
	signs := newEvidence(pass.Target)
	var erasures []erasure
	// Which assignments a record has depends only on the statements that make it, and most have no two.
	plain := map[statementPath]bool{}
	for patterns := range pass.Records() {
		for _, p := range patterns {
			signs.observe(p)
		}
		r := patterns[0].Record
		if path := pathOf(r); !plain[path] {
			overridden := overriddenLists(pass, r)
			plain[path] = overridden == nil
			erasures = append(erasures, erasuresOf(pass, patterns[0], overridden)...)
		}
	}
	for _, e := range erasures {
		erased := lists.Filter(e.erased, func(r *records.Record) bool { return !signs.suggests(r, e.pattern) })
		if erased == nil {
			continue
		}
		r := e.pattern.Record
		d := diag.New(diag.OverriddenPredicate, cmp.Or(pass.predicatesAt(r), pass.field(r, "Predicates")), "this list replaces an earlier one, so %s no longer asks for %s", explain.Title(r), titles(erased))
		d.Notef(pass.Places.Underline(e.list), "the earlier list is given here")
		d.Help = "repeat " + titles(erased) + " here, or delete it there"
		pass.Report(r, d)
	}
}}

// A statementPath stands for a def and the defms that lead to it.
type statementPath struct {
	def   source.Span
	defms uint64
}

func pathOf(r *records.Record) statementPath {
	path := statementPath{def: r.Head()}
	for _, e := range r.Expansions() {
		path.defms = (path.defms*31+uint64(len(e.Span.File.Text)))*0x100000001b3 + uint64(e.Span.Start)
	}
	return path
}

// overriddenLists returns the assignments of a record's Predicates that a later one replaces, unless that is by design:
// a class gives a default, which its heirs and their defs may change.
func overriddenLists(pass *Pass, r *records.Record) []*records.Assignment {
	inClass := func(span source.Span) bool {
		return slices.ContainsFunc(r.Classes(), func(c *records.Class) bool { return c.Span().Contains(span) })
	}
	return lists.Filter(pass.Target.Records.Assignments(r, "Predicates"), func(a *records.Assignment) bool {
		if a.OverriddenBy == nil {
			return false
		}
		given, later := pass.Places.Source(a.Origin), a.OverriddenBy.Span
		return given.IsValid() && !(inClass(given) && (inClass(later) || r.Span().Contains(later)))
	})
}

// An erasure is a list of predicates, some of which a pattern has lost.
type erasure struct {
	pattern *infer.Pattern
	list    source.Span
	erased  []*records.Record
}

// erasuresOf leaves out the predicates that the remaining ones imply, and those that they plainly mean to undo.
func erasuresOf(pass *Pass, p *infer.Pattern, overridden []*records.Assignment) (found []erasure) {
	model := pass.Target.Features()
	for _, a := range overridden {
		remaining := model.Of(p.Predicates()...)
		erased := lists.Filter(slices.Collect(records.Within[*records.Record](a.Origin.Value())), func(r *records.Record) bool {
			return !remaining.Provides(model.Of(r)) && !remaining.Excludes(model.Of(r))
		})
		if erased != nil {
			found = append(found, erasure{p, pass.Places.Source(a.Origin), erased})
		}
	}
	return found
}

package lint

import (
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A report is a finding in one record.
type report struct {
	*diag.Diagnostic
	record *records.Record
	likely bool // it needs -Wall
	// node is what the diagnostic is about, if set. Where all reports of a cause have it from one argument, they point at that.
	node *infer.Node
	// habit names the kind of slip, if set. Where a file makes it in more than maxRepeats places, those count as one cause.
	habit string
}

const (
	maxRepeats    = 8
	maxStatements = 3 // with one fault, that get a note each
)

// Report notes a fault of a record. The reports with one code and span have one cause, and so become one
// diagnostic: the first, with the names of all their records.
func (p *Pass) Report(r *records.Record, d *diag.Diagnostic) { p.add(report{Diagnostic: d, record: r}) }

// WantsLikely reports whether it is worth looking for faults that are likely but not certain, which need -Wall.
func (p *Pass) WantsLikely(code diag.Code) bool { return p.flags.all() || p.ignores.name(code) }

func (p *Pass) add(r report) {
	// Comments come first, since one that only -Wall needs is not unused.
	if p.On(r.Code) && !p.ignores.silence(r.Diagnostic, r.record) && (!r.likely || p.flags.all()) {
		p.found = append(p.found, r)
	}
}

// A cause is what the reports of one diagnostic share: a span, or a habit and a whole file.
type cause struct {
	code  diag.Code
	span  source.Span
	habit string
	rank  int
}

func (r report) habitOfFile() cause {
	if r.Code == diag.ForcedType { // the choice comes from a register class, which all files share
		return cause{code: r.Code, habit: r.habit}
	}
	return cause{r.Code, source.Span{File: r.Span.File}, r.habit, r.Rank}
}

// merged returns one diagnostic for each cause.
func (p *Pass) merged() []*diag.Diagnostic {
	repeats, seen := map[cause]int{}, map[cause]bool{}
	for _, each := range p.found {
		if key := (cause{each.Code, each.Span, each.habit, each.Rank}); each.habit != "" && !seen[key] {
			seen[key] = true
			repeats[each.habitOfFile()]++
		}
	}
	var causes []cause
	reports := map[cause][]report{}
	for _, each := range p.found {
		key := cause{code: each.Code, span: each.Span, rank: each.Rank}
		if repeats[each.habitOfFile()] > maxRepeats {
			key = each.habitOfFile()
		}
		if reports[key] == nil {
			causes = append(causes, key)
		}
		reports[key] = append(reports[key], each)
	}
	return lists.Map(causes, func(key cause) *diag.Diagnostic {
		d := p.join(reports[key])
		if key.habit != "" {
			d.Help += fmt.Sprintf("\nthe same holds in %d more places; --format json lists their records", repeats[key]-1)
		}
		return d
	})
}

func (p *Pass) join(reports []report) *diag.Diagnostic {
	d := reports[0].Diagnostic
	if first := reports[0]; first.node != nil {
		given := p.given(first.record, first.node)
		if given != d.Span && !slices.ContainsFunc(reports, func(r report) bool { return r.node == nil || p.given(r.record, r.node) != given }) {
			d.Notef(d.Span, "it is used here").Span = given
		}
	}
	notes := len(d.Notes)
	for _, each := range reports {
		d.Records = append(d.Records, each.record.Name())
		if len(d.Notes) < notes+maxStatements {
			noteStatement(d, each.record)
		}
	}
	slices.Sort(d.Records)
	d.Records = slices.Compact(d.Records)
	return d
}

// noteStatement points at the statement that makes a record, unless something else does.
func noteStatement(d *diag.Diagnostic, r *records.Record) {
	statement := explain.Statement(r)
	shows := func(span source.Span) bool {
		return span.File == statement.File && (span.Position().Line == statement.Position().Line || statement == r.Head() && r.Span().Contains(span))
	}
	if !shows(d.Span) && !slices.ContainsFunc(d.Notes, func(n diag.Note) bool { return shows(n.Span) }) {
		d.Notef(statement, "in %s", explain.Title(r))
	}
}

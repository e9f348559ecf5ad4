package lint

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A report is a finding in one record.
type report struct {
	*diag.Diagnostic
	record *records.Record
}

// Report notes a fault of a record. The reports with one code and span have one cause, and so become one
// diagnostic: the first, with the names of all their records.
func (p *Pass) Report(r *records.Record, d *diag.Diagnostic) {
	if p.On(d.Code) && !p.ignores.silence(d, r) {
		p.found = append(p.found, report{d, r})
	}
}

// WantsLikely reports whether it is worth looking for what [Pass.ReportLikely] takes.
func (p *Pass) WantsLikely(code diag.Code) bool { return p.flags.all() || p.ignores.name(code) }

// ReportLikely is for a fault that is likely but not certain. It needs -Wall.
func (p *Pass) ReportLikely(r *records.Record, d *diag.Diagnostic) {
	if p.flags.all() {
		p.Report(r, d)
	} else {
		p.ignores.silence(d, r) // a comment that -Wall needs is not unused
	}
}

// merged returns one diagnostic for each cause.
func (p *Pass) merged() []*diag.Diagnostic {
	type cause struct {
		code diag.Code
		span source.Span
	}
	var list []*diag.Diagnostic
	first := map[cause]*diag.Diagnostic{}
	for _, each := range p.found {
		key := cause{each.Code, each.Span}
		if first[key] == nil {
			first[key] = each.Diagnostic
			list = append(list, each.Diagnostic)
			noteStatement(each)
		}
		first[key].Records = append(first[key].Records, each.record.Name())
	}
	for _, d := range list {
		slices.Sort(d.Records)
		d.Records = slices.Compact(d.Records)
	}
	return list
}

// noteStatement points at the statement that makes the record, unless something else does.
func noteStatement(r report) {
	statement := explain.Statement(r.record)
	shows := func(span source.Span) bool {
		return span.File == statement.File && (span.Position().Line == statement.Position().Line || statement == r.record.Head() && r.record.Span().Contains(span))
	}
	if !shows(r.Span) && !slices.ContainsFunc(r.Notes, func(n diag.Note) bool { return shows(n.Span) }) {
		r.Notef(statement, "in %s", explain.Title(r.record))
	}
}

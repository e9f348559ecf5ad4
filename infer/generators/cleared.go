package generators

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Some faults go away when a field is set, such as isCodeGenOnly. A `let` that gives such a field the nothing that
// it has anyway was likely meant to set it. If many of the instructions under it fail, it is their one cause.

// A clearing is such a `let`, with the faults that it may explain.
type clearing struct {
	field   string
	faults  []*diag.Diagnostic
	failing map[*records.Record]bool
}

// mendedBy notes that setting one of some fields of an instruction would mend a fault.
func (p *Pass) mendedBy(d *diag.Diagnostic, r *records.Record, fields ...string) *diag.Diagnostic {
	for _, field := range fields {
		list := p.Records.Assignments(r, field)
		if len(list) < 2 || !isNothing(r.Get(field)) {
			continue
		}
		last := list[len(list)-1]
		if !isNothing(list[len(list)-2].Origin.Value()) || len(last.Origin.Chain()) > 1 || len(last.Origin.Operands()) > 0 {
			continue
		}
		if p.clearings[last.Span] == nil {
			p.clearings[last.Span] = &clearing{field: field, failing: map[*records.Record]bool{}}
		}
		c := p.clearings[last.Span]
		c.faults, c.failing[r] = append(c.faults, d), true
	}
	return d
}

func isNothing(v records.Value) bool {
	text, isText := v.(*records.String)
	n, isNumber := records.AsInt(v)
	return isText && text.Text == "" || isNumber && n == 0
}

// blameClearings moves the faults of each clearing that fails a quarter of its instructions there, as one.
func (p *Pass) blameClearings() {
	users, counted, moved := map[source.Span]int{}, map[string]bool{}, map[*diag.Diagnostic]*diag.Diagnostic{}
	for _, at := range slices.SortedFunc(maps.Keys(p.clearings), source.Compare) {
		c := p.clearings[at]
		if !counted[c.field] {
			counted[c.field] = true
			for _, r := range p.Target.Instances("Instruction") {
				users[r.FieldSpan(c.field)]++
			}
		}
		list := lists.Filter(lists.Distinct(c.faults), func(d *diag.Diagnostic) bool { return moved[d] == nil })
		if len(list) == 0 || 4*len(c.failing) < users[at] {
			continue
		}
		first := list[0]
		first.Notes = slices.Insert(first.Notes, 0, diag.Note{Span: first.Span, Message: "it shows here"})
		first.Span, first.Message = at, fmt.Sprintf("without %s, %s", c.field, first.Message)
		for _, d := range list {
			first.Records, moved[d] = append(first.Records, d.Records...), first
		}
		first.Records = lists.Distinct(first.Records)
	}
	p.List = slices.DeleteFunc(p.List, func(d *diag.Diagnostic) bool { return moved[d] != nil && moved[d] != d })
}

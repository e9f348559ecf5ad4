package generators

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// unquoted returns a value as a column of an InstrMapping names it.
func unquoted(v records.Value) string {
	if s, ok := v.(*records.String); ok {
		return s.Text
	}
	return records.Format(v)
}

// checkMapping checks an InstrMapping: a table whose rows and columns are values of fields, with one instruction to a cell.
func (p *Pass) checkMapping(m *records.Record) {
	before := len(p.List)
	p.Require(m, "FilterClass", "RowFields", "ColFields", "KeyCol", "ValueCols")
	if len(p.List) > before {
		return
	}
	width := len(m.List("ColFields"))
	if len(m.List("ValueCols")) == 0 {
		p.Add(m, p.placeOfValue(m, "ValueCols"), "an InstrMapping needs at least one column in ValueCols")
	}
	var columns []string
	for i, item := range m.List("ValueCols") {
		if column, _ := item.(*records.List); column != nil && len(column.Items) == width {
			columns = append(columns, cellKey(column.Items, unquoted))
		} else {
			p.Add(m, p.placeOfValue(m, "ValueCols", i), "a column needs %s, one for each of ColFields", prose.Count(width, "value")).
				Notef(p.placeOfValue(m, "ColFields"), "ColFields is given here")
			return
		}
	}
	class := p.Records.Class(m.Text("FilterClass"))
	if class == nil {
		p.Add(m, p.placeOfValue(m, "FilterClass"), "no class is named %s", m.Text("FilterClass"))
		return
	}
	members := p.Records.Instances(class)
	if len(members) > 0 && len(m.List("KeyCol")) < width {
		p.Add(m, p.placeOfValue(m, "KeyCol"), "KeyCol needs %s, one for each of ColFields", prose.Count(width, "value"))
	}
	p.requireFields(m, "RowFields", members)
	p.requireFields(m, "ColFields", members)
	if len(p.List) == before && len(members) > 0 {
		p.checkCells(m, members, columns)
	}
}

func cellKey(values []records.Value, format func(records.Value) string) string {
	return strings.Join(lists.Map(values, format), ", ")
}

// requireFields reports a field that a list of a mapping names, and that some of its instructions lack.
func (p *Pass) requireFields(m *records.Record, list string, members []*records.Record) {
	for i, name := range lists.Map(m.List(list), unquoted) {
		switch lacking := lists.Filter(members, func(r *records.Record) bool { return r.Get(name) == nil }); {
		case len(lacking) == 0:
		case 2*len(lacking) >= len(members):
			p.Add(m, p.placeOfValue(m, list, i), "%s has no field %s", lacking[0].Name(), name).Notef(lacking[0].Head(), "it is defined here")
		default:
			p.Add(lacking[0], lacking[0].Head(), "%s is a %s, so it needs the field %s", lacking[0].Name(), m.Text("FilterClass"), name).
				Notef(p.placeOfValue(m, list, i), "%s asks for it here", m.Name())
		}
	}
}

// checkCells reports two instructions in a cell that the mapping leads to.
func (p *Pass) checkCells(m *records.Record, members []*records.Record, columns []string) {
	rowFields, columnFields := lists.Map(m.List("RowFields"), unquoted), lists.Map(m.List("ColFields"), unquoted)
	key := cellKey(m.List("KeyCol")[:len(columnFields)], unquoted)
	type cell struct{ row, column string }
	cells, keyed := map[cell]*records.Record{}, map[string]bool{}
	var clashes [][2]*records.Record
	rowOf := func(r *records.Record) string { return cellKey(lists.Map(rowFields, r.Get), records.Format) }
	for _, r := range members {
		column := cellKey(lists.Map(columnFields, r.Get), unquoted)
		isValue := slices.Contains(columns, column)
		if column != key && !isValue {
			continue
		}
		at := cell{rowOf(r), column}
		keyed[at.row] = keyed[at.row] || column == key
		if earlier := cells[at]; earlier == nil {
			cells[at] = r
		} else if isValue {
			clashes = append(clashes, [2]*records.Record{earlier, r})
		}
	}
	clashes = lists.Filter(clashes, func(pair [2]*records.Record) bool { return keyed[rowOf(pair[0])] })
	if len(clashes) == 0 {
		return
	}
	first, second := clashes[0][0], clashes[0][1]
	at := p.placeOfValue(m, "RowFields") // where most rows clash, the fields do not tell them apart
	if 2*len(clashes) < len(cells) && len(rowFields) > 0 {
		at = p.placeOfValue(second, rowFields[0])
	}
	d := p.Add(second, at, "%s cannot choose between %s and %s: both are in the row [%s] and the column [%s]",
		m.Name(), first.Name(), second.Name(), rowOf(first), cellKey(lists.Map(columnFields, first.Get), unquoted))
	for _, field := range slices.Concat(rowFields, columnFields) {
		for _, r := range clashes[0] {
			if place := p.placeOfValue(r, field); place != at {
				d.Notef(place, "%s gets its %s here", r.Name(), field)
			}
		}
	}
	d.Notef(m.Head(), "%s is defined here", m.Name())
	d.Records = lists.Distinct(lists.Map(clashes, func(pair [2]*records.Record) string { return pair[1].Name() }))
}

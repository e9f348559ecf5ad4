// Package faults collects the errors in a backend's declarations, each at the line that wrote the value.
package faults

import (
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A List collects the errors of a backend's declarations.
type List []*diag.Diagnostic

// Add reports a fault of r at a span, or at the record if that is no place.
func (f *List) Add(r *records.Record, span source.Span, format string, args ...any) *diag.Diagnostic {
	if !span.IsValid() {
		span = r.Head()
	}
	d := &diag.Diagnostic{Code: diag.Target, Span: span, Message: fmt.Sprintf(format, args...), Records: []string{r.Name()}}
	if !r.Span().Contains(span) {
		d.Notef(r.Head(), "in %s", r.Name())
	}
	*f = append(*f, d)
	return d
}

// InField reports a fault of r at the place that last set a field.
func (f *List) InField(r *records.Record, field, format string, args ...any) *diag.Diagnostic {
	return f.Add(r, FieldPlace(r, field), format, args...)
}

// FieldPlace returns where a backend gave a value to one of LLVM's fields. A value that came as a
// template argument is set in LLVM's own header, so the record stands in for that place.
func FieldPlace(r *records.Record, field string) source.Span {
	if dag := r.Dag(field); dag != nil && r.Span().Contains(dag.Span()) {
		return dag.Span()
	}
	span, classes := r.FieldSpan(field), r.Classes()
	i := slices.IndexFunc(classes, func(c *records.Class) bool { return c.HasField(field) })
	if !span.IsValid() || i >= 0 && classes[i].Span().File == span.File {
		return r.Head()
	}
	return span
}

// Require reports each field that r has but leaves unset. An older tree may lack the field altogether.
func (f *List) Require(r *records.Record, fields ...string) {
	for _, field := range fields {
		switch v := r.Get(field).(type) {
		case records.Unset:
			f.InField(r, field, "%s must have a value", field)
		case *records.List:
			if slices.Contains(v.Items, records.Value(records.Unset{})) {
				f.InField(r, field, "each item of %s must have a value", field)
			}
		}
	}
}

// Defs returns the records in a list field, and reports a list that is unset or holds anything else.
func (f *List) Defs(r *records.Record, field string) []*records.Record {
	value := r.Get(field)
	list, ok := value.(*records.List)
	if !ok {
		if value != nil {
			f.InField(r, field, "%s must be a list of records", field)
		}
		return nil
	}
	defs := make([]*records.Record, 0, len(list.Items))
	for _, item := range list.Items {
		if def, ok := item.(*records.Record); ok {
			defs = append(defs, def)
		} else {
			f.InField(r, field, "%s must be a list of records, but holds %s", field, records.Format(item))
		}
	}
	return defs
}

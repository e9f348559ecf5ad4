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
	span := r.FieldSpan(field)
	if !span.IsValid() || span.File == declaringFile(r, field) {
		return r.Head()
	}
	return span
}

func declaringFile(r *records.Record, field string) *source.File {
	for _, class := range r.Classes() {
		if class.HasField(field) {
			return class.Span().File
		}
	}
	return nil
}

// ValuePlace is like [FieldPlace], but follows the value through arguments and loops to the text that spells it.
// With indices, it is the place of that item of a list.
func ValuePlace(set *records.Set, r *records.Record, field string, indices ...int) source.Span {
	origin := set.Origin(r, field)
	for _, i := range indices {
		origin = origin.Item(i)
	}
	for _, o := range slices.Backward(origin.Chain()) {
		if o.Span().IsValid() && (o.Span().File != declaringFile(r, field) || r.Span().Contains(o.Span())) {
			return o.Span()
		}
	}
	return FieldPlace(r, field)
}

// Unique reports each record that has the same text in a field as an earlier one. what names the text, as in "processor".
func (f *List) Unique(set *records.Set, list []*records.Record, field, what string) {
	first := map[string]*records.Record{}
	for _, r := range list {
		name := r.Text(field)
		if earlier := first[name]; earlier != nil {
			f.Add(r, ValuePlace(set, r, field), "an earlier %s is named %q too", what, name).
				Notef(ValuePlace(set, earlier, field), "the earlier one is here")
		} else {
			first[name] = r
		}
	}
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

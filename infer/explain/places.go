package explain

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Places finds the text to change, for the diagnostics of other packages.
type Places struct{ b *backend }

// PlacesIn returns the places of a backend.
func PlacesIn(t *target.Target) Places { return Places{&backend{t: t}} }

// Underline cuts the span of a dag down to its operator, and any other to its first line.
func (p Places) Underline(span source.Span) source.Span { return operatorOf(span) }

// Given returns where the backend gives the value, or the dag's operator, that a record has at a place in its text.
func (p Places) Given(owner *records.Record, use source.Span) source.Span {
	return p.b.givenAt(p.b.usedAt(owner, use))
}

// Field returns where the backend gives a field its value, or else where the record is defined.
func (p Places) Field(r *records.Record, field string) source.Span { return p.b.fieldPlace(r, field) }

// Source returns the last text outside LLVM's headers that passes a value on, or no place.
func (p Places) Source(o records.Origin) source.Span { return p.b.givenAt(o) }

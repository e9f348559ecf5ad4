package check

import (
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// CanOpen reports whether span is a place in a file that other programs can open.
func CanOpen(span source.Span) bool { return span.IsValid() && !InPrelude(span.File) }

// PlaceOf returns where another program is to show a diagnostic: at its own span if that can be opened,
// else at the first note that can, else at the start of the root.
func (b *Backend) PlaceOf(d *diag.Diagnostic) source.Span {
	if CanOpen(d.Span) {
		return d.Span
	}
	for _, note := range d.Notes {
		if CanOpen(note.Span) {
			return note.Span
		}
	}
	return source.Span{File: b.Program.Root.File}
}

package diag

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Apply returns a file's text after some edits of it, which it sorts.
func Apply(old string, edits []Edit) string {
	slices.SortStableFunc(edits, func(a, b Edit) int { return source.Compare(a.Span, b.Span) })
	var text strings.Builder
	var done uint32
	for _, e := range edits {
		text.WriteString(old[done:e.Span.Start])
		text.WriteString(e.Text)
		done = e.Span.End
	}
	return text.String() + old[done:]
}

// Guess adds to Guesses the change of a word at a place into each of some others. It adds nothing unless
// the word is written there exactly once, as a computed name is not.
func (d *Diagnostic) Guess(within source.Span, word string, others ...string) {
	if !within.IsValid() {
		return
	}
	found := regexp.MustCompile(`(?:^|[^\w$])(`+regexp.QuoteMeta(strings.ToValidUTF8(word, "?"))+`)\b`).FindAllStringSubmatchIndex(within.Text(), 2)
	if len(found) != 1 {
		return
	}
	at := source.Span{File: within.File, Start: within.Start + uint32(found[0][2]), End: within.Start + uint32(found[0][3])}
	for _, other := range others {
		d.Guesses = append(d.Guesses, Fix{Title: "write " + other, Edits: []Edit{{Span: at, Text: other}}})
	}
}

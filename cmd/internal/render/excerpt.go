package render

import (
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

const (
	tabStop = 8

	// Of a long line, this many bytes are shown on each side of the span's start.
	contextBytes = 120
	ellipsis     = "..."
)

// excerpt returns the first line of span as it is to be shown, with the number of screen columns
// before the span and within it. The latter is at least 1.
func excerpt(span source.Span) (line string, indent, width int) {
	text, whole := span.File.Text, span.File.Line(span.Position().Line)
	start := int(min(span.Start, whole.End))
	from, to := max(int(whole.Start), start-contextBytes), min(int(whole.End), start+contextBytes)
	for from > int(whole.Start) && from < start && !utf8.RuneStart(text[from]) {
		from++
	}
	for to < int(whole.End) && to > start && !utf8.RuneStart(text[to]) {
		to--
	}
	end := max(start, min(int(span.End), to))

	var s screenLine
	if from > int(whole.Start) {
		s.add(ellipsis)
	}
	s.add(text[from:start])
	indent = s.width
	s.add(text[start:end])
	width = max(1, s.width-indent)
	s.add(text[end:to])
	if to < int(whole.End) {
		s.add(ellipsis)
	}
	return strings.TrimRight(s.text.String(), " "), indent, width
}

// A screenLine is text made safe to show, with the columns that it takes.
type screenLine struct {
	text  strings.Builder
	width int
}

func (s *screenLine) add(text string) {
	// A fixed condition keeps the output independent of the locale.
	widths := runewidth.Condition{StrictEmojiNeutral: true}
	for i, run := range strings.Split(text, "\t") {
		run = Escape(run)
		if i > 0 {
			run = strings.Repeat(" ", tabStop-s.width%tabStop) + run
		}
		s.text.WriteString(run)
		s.width += widths.StringWidth(run)
	}
}

package tdparse

import (
	"iter"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Comments yields every comment of a file, whatever the preprocessor would turn off.
func Comments(file *source.File) iter.Seq[source.Span] { return comments(file, nil) }

// Comments yields the comments of a file that the preprocessor left on in some inclusion of it, each once.
func (p *Program) Comments(file *source.File) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		seen := map[source.Span]bool{}
		for _, unit := range p.units {
			if unit.File != file {
				continue
			}
			for comment := range comments(file, unit.skipped) {
				if !seen[comment] && !yield(comment) {
					return
				}
				seen[comment] = true
			}
		}
	}
}

// comments looks between the tokens, so that the text of a string or code block is no comment.
func comments(file *source.File, skipped []skippedText) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		text := file.Text
		s := scanner{text: text, skipped: skipped}
		for i := 0; i < len(text); i = s.end {
			for s.scan(); i < s.start; {
				end := i + 1
				switch {
				case len(skipped) > 0 && skipped[0].start <= i:
					// A comment may end the last directive of skipped text, after which the text is on again.
					end, skipped = skipped[0].end, skipped[1:]
					line := i + strings.LastIndexAny(text[i:end], "\r\n") + 1
					if slashes := strings.Index(text[line:end], "//"); slashes >= 0 {
						end = line + slashes
					}
				case strings.HasPrefix(text[i:], "//"):
					end = lineEnd(text, i)
				case strings.HasPrefix(text[i:], "/*"):
					end = max(end, commentEnd(text, i))
				}
				if text[i] == '/' && !yield(source.Span{File: file, Start: uint32(i), End: uint32(end)}) {
					return
				}
				i = end
			}
		}
	}
}

// Package render presents diagnostics and typed patterns, to people and to programs.
package render

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape returns text with every byte that a terminal might obey, or that is not UTF-8, spelled out.
func Escape(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var b strings.Builder
	for text != "" {
		shown, size := escapeFirst(text)
		b.WriteString(shown)
		text = text[size:]
	}
	return b.String()
}

// escapeFirst returns how to show the first character of text, and its length in bytes.
func escapeFirst(text string) (string, int) {
	switch r, size := utf8.DecodeRuneInString(text); {
	case !isUnsafe(r):
		return text[:size], size
	case size == 1:
		return fmt.Sprintf(`\x%02x`, text[0]), size
	default:
		return fmt.Sprintf(`\u%04x`, r), size
	}
}

func isUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\t' || r == 0x7f
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// An Escaper applies [Escape] to each line written through it. It holds back an unfinished line.
type Escaper struct {
	W       io.Writer
	pending []byte
}

func (e *Escaper) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		if line, complete := bytes.CutSuffix(part, []byte("\n")); complete && len(e.pending) == 0 && isPlainASCII(line) {
			if _, err := e.W.Write(part); err != nil {
				return 0, err
			}
			continue
		}
		e.pending = append(e.pending, part...)
		line, complete := bytes.CutSuffix(e.pending, []byte("\n"))
		if !complete {
			break
		}
		if _, err := fmt.Fprintln(e.W, Escape(strings.TrimSuffix(string(line), "\r"))); err != nil {
			return 0, err
		}
		e.pending = e.pending[:0]
	}
	return len(p), nil
}

// isPlainASCII spares nearly every line of a large listing a copy and the decoding of its characters.
func isPlainASCII(line []byte) bool {
	for _, c := range line {
		if c < ' ' || c > '~' {
			return false
		}
	}
	return true
}

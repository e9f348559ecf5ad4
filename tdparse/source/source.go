// Package source holds the text of input files and the places in it.
package source

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A File is one version of a file's text. It never changes: an edit makes a new File.
type File struct {
	Path string
	Text string // the bytes as saved, which need not be UTF-8

	indexOnce  sync.Once
	lineStarts []uint32

	checkpointsOnce sync.Once
	checkpoints     []length // up to each multiple of checkpointSpacing

	markers sync.Map // whether the text has each string that was asked for
}

// NewFile returns the file at path with the given text.
func NewFile(path, text string) *File { return &File{Path: path, Text: text} }

// HasMarker reports whether the text has a constant string. It searches once, since many roots may share a long header.
func (f *File) HasMarker(marker string) bool {
	has, known := f.markers.Load(marker)
	if !known {
		has = strings.Contains(f.Text, marker)
		f.markers.Store(marker, has)
	}
	return has.(bool)
}

// A Position is a line and a byte column, both counted from 1.
type Position struct{ Line, Column int }

// lines is built on first use, because most files never get a diagnostic.
func (f *File) lines() []uint32 {
	f.indexOnce.Do(func() {
		f.lineStarts = append(make([]uint32, 0, strings.Count(f.Text, "\n")+1), 0)
		for _, end := range []byte("\n\r") {
			for i := 0; ; {
				skipped := strings.IndexByte(f.Text[i:], end)
				if skipped < 0 {
					break
				}
				i += skipped + 1
				if end == '\n' || !strings.HasPrefix(f.Text[i:], "\n") {
					f.lineStarts = append(f.lineStarts, uint32(i))
				}
			}
		}
		slices.Sort(f.lineStarts)
	})
	return f.lineStarts
}

// LineCount returns the number of lines, counting the empty one after a final line end.
func (f *File) LineCount() int { return len(f.lines()) }

// Position returns the line and column of a byte offset.
func (f *File) Position(offset uint32) Position {
	starts := f.lines()
	line, exact := slices.BinarySearch(starts, offset)
	if !exact {
		line--
	}
	return Position{Line: line + 1, Column: int(offset-starts[line]) + 1}
}

// Line returns the span of a line without its line end. A line outside the file is empty, at its end.
func (f *File) Line(line int) Span {
	starts, end := f.lines(), uint32(len(f.Text))
	if line < 1 || line > len(starts) {
		return Span{File: f, Start: end, End: end}
	}
	if line < len(starts) {
		end = starts[line]
	}
	start := starts[line-1]
	return Span{File: f, Start: start, End: start + uint32(len(strings.TrimRight(f.Text[start:end], "\r\n")))}
}

// A Span is the bytes of a file from Start up to End. The zero Span is no place.
type Span struct {
	File       *File
	Start, End uint32
}

// Where returns the span itself, so that a syntax node gets the method by embedding its span.
func (s Span) Where() Span { return s }

// IsValid reports whether the span is a place in a file.
func (s Span) IsValid() bool { return s.File != nil }

// Text returns the bytes that the span covers.
func (s Span) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Path returns the path of the span's file, or "" for no place.
func (s Span) Path() string {
	if s.File == nil {
		return ""
	}
	return s.File.Path
}

// Position returns where the span starts.
func (s Span) Position() Position {
	if s.File == nil {
		return Position{}
	}
	return s.File.Position(s.Start)
}

// EndPosition returns the position just after the span.
func (s Span) EndPosition() Position {
	if s.File == nil {
		return Position{}
	}
	return s.File.Position(s.End)
}

// To returns the span from the start of s to the end of last, or s if last is in another file.
func (s Span) To(last Span) Span {
	if last.File == s.File && last.End > s.End {
		s.End = last.End
	}
	return s
}

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool {
	return s.File == inner.File && s.Start <= inner.Start && inner.End <= s.End
}

// Location returns "path:line:column".
func (s Span) Location() string {
	at := s.Position()
	return fmt.Sprintf("%s:%d:%d", s.Path(), at.Line, at.Column)
}

// Brief returns "name:line", without the file's folder, for running text.
func (s Span) Brief() string { return fmt.Sprintf("%s:%d", filepath.Base(s.Path()), s.Position().Line) }

// Compare orders spans by path, then by place in the file.
func Compare(a, b Span) int {
	return cmp.Or(cmp.Compare(a.Path(), b.Path()), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

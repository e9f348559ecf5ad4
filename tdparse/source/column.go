package source

import (
	"sort"
	"unicode/utf16"
	"unicode/utf8"
)

// A Unit is what a column counts. In each, a byte that is not UTF-8 counts as one.
type Unit uint8

// The units.
const (
	Bytes Unit = iota
	UTF16
	CodePoints
)

// A length is that of a file's first characters, in each unit.
type length [CodePoints + 1]uint32

// checkpointSpacing bounds the text that is decoded for one column, however long its line is.
const checkpointSpacing = 128

// Column returns how many units of its line come before a byte offset.
func (f *File) Column(offset uint32, unit Unit) uint32 {
	lineStart := offset - uint32(f.Position(offset).Column-1)
	if offset-lineStart <= 4*checkpointSpacing { // the checkpoints cost a pass over the whole file
		return f.extend(length{lineStart, lineStart, lineStart}, offset)[unit] - lineStart
	}
	return f.lengthTo(offset)[unit] - f.lengthTo(lineStart)[unit]
}

// Offset is the inverse of Column, on a line counted from 1. It stays within the line and the file.
func (f *File) Offset(line int, column uint32, unit Unit) uint32 {
	whole := f.Line(line)
	within := sort.Search(int(whole.End-whole.Start), func(i int) bool { return f.Column(whole.Start+uint32(i), unit) >= column })
	return whole.Start + uint32(within)
}

func (f *File) lengthTo(offset uint32) length {
	f.checkpointsOnce.Do(func() {
		var l length
		for end := 0; end <= len(f.Text); end += checkpointSpacing {
			l = f.extend(l, uint32(end))
			f.checkpoints = append(f.checkpoints, l)
		}
	})
	return f.extend(f.checkpoints[offset/checkpointSpacing], offset)
}

// extend adds the characters after l that end by the offset.
func (f *File) extend(l length, offset uint32) length {
	for l[Bytes] < offset {
		r, size := utf8.DecodeRuneInString(f.Text[l[Bytes]:])
		if l[Bytes]+uint32(size) > offset {
			break
		}
		l = length{l[Bytes] + uint32(size), l[UTF16] + uint32(utf16.RuneLen(r)), l[CodePoints] + 1}
	}
	return l
}

package source_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

func TestColumnsCountTheLineSoFar(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", strings.Repeat("b", 61), "é", "型", "😀", "\xff", "\n", "\r\n"})
	rapid.Check(t, func(t *rapid.T) {
		before := strings.Join(rapid.SliceOfN(pieces, 0, 60).Draw(t, "before"), "")
		file := source.NewFile("a.td", before+strings.Join(rapid.SliceOf(pieces).Draw(t, "after"), ""))
		offset, line := uint32(len(before)), before[strings.LastIndexByte(before, '\n')+1:]
		for unit, want := range []int{source.Bytes: len(line), source.UTF16: len(utf16.Encode([]rune(line))), source.CodePoints: len([]rune(line))} {
			if got := file.Column(offset, source.Unit(unit)); int(got) != want {
				t.Fatalf("unit %d: column %d, want %d", unit, got, want)
			}
			if got := file.Offset(file.Position(offset).Line, uint32(want), source.Unit(unit)); got != offset {
				t.Fatalf("unit %d: offset %d, want %d", unit, got, offset)
			}
		}
	})
}

// Package snapshot stores the inferred types of a backend as text, and compares two such lists.
package snapshot

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Version is that of the stored format. Users keep these files: any change to the text
// of an entry needs a new version, and a way to read every earlier one.
const Version = 1

const header = "# tdinfer types, version "

// An Entry is one typed pattern, as `NAME[ in MODE]: SOURCE => RESULT`. It holds no line,
// anonymous number or intrinsic ID, so that other patterns have no bearing on it.
type Entry struct {
	Text string
	Span source.Span // where the pattern is written, or stored
}

// Take returns the sorted entries of some patterns.
func Take(patterns iter.Seq[*infer.Pattern]) []Entry {
	var entries []Entry
	var line []byte
	for p := range patterns {
		line = line[:0]
		if p.Record.Anonymous() {
			line = append(line, "Pat"...)
		} else {
			line = append(line, spell(p.Record.Name())...)
		}
		if p.Mode != "" {
			line = append(append(line, " in "...), spell(p.Mode)...)
		}
		line = p.Source.AppendBrief(append(line, ": "...), spell)
		line = p.Result.AppendBrief(append(line, " => "...), spell)
		entries = append(entries, Entry{string(line), p.Record.Head()})
	}
	slices.SortStableFunc(entries, byText)
	return entries
}

func byText(a, b Entry) int { return strings.Compare(a.Text, b.Text) }

var anonymousNumber = regexp.MustCompile(`anonymous_\d+`)

// spell quotes a name that could break a line or the notation, as a def named by a string can.
func spell(name string) string {
	if strings.Contains(name, "anonymous_") {
		name = anonymousNumber.ReplaceAllLiteralString(name, "anonymous")
	}
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"#(),:<>`, r) }) {
		return strconv.QuoteToASCII(name)
	}
	return name
}

// Encode returns the stored form of sorted entries.
func Encode(entries []Entry) []byte {
	text := fmt.Appendf(nil, "%s%d\n", header, Version)
	for _, entry := range entries {
		text = append(append(text, entry.Text...), '\n')
	}
	return text
}

// Is reports whether a file starts as a snapshot does, of whichever version. Other tools write .types files too.
func Is(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(2*len(header)))) // with room for a byte order mark
	return strings.Contains(string(start), header)
}

// Decode returns the sorted entries of a stored file. It passes over blank lines and those that start with `#`.
func Decode(file *source.File) ([]Entry, error) {
	digits, ours := strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(file.Line(1).Text(), "\ufeff")), header)
	version, err := strconv.Atoi(digits)
	if !ours || err != nil {
		return nil, errors.New("this is no snapshot: its first line is not " + strconv.Quote(header+"N"))
	}
	if version != Version {
		return nil, fmt.Errorf("this snapshot is of version %d, and this tdinfer reads only version %d", version, Version)
	}
	var entries []Entry
	for line := 2; line <= file.LineCount(); line++ {
		span := file.Line(line)
		if text := strings.TrimSpace(span.Text()); text != "" && text[0] != '#' {
			entries = append(entries, Entry{text, span})
		}
	}
	slices.SortStableFunc(entries, byText)
	return entries, nil
}

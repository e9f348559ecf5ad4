// Package snapshot stores as text all that decides a backend's selection, and tells what changed between two such texts.
//
// [Take] makes an entry of each pattern, and of each instruction and shared definition. An entry names others, but holds
// no line, number or ID that an unrelated edit could change. [Compare] pairs the entries of two snapshots, takes renames
// out (renames.go), looks for rivals that changed places (rivals.go), and groups what is left by cause (causes.go).
package snapshot

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Version is that of the stored format. Users keep these files: any change to the text of an
// entry needs a new version, and a way to read every earlier one. Only the rivals may change freely.
const Version = 2

const header = "# tdinfer types, version "

// A Snapshot is the entries of one backend, sorted by their text.
type Snapshot struct {
	Version int
	Entries []*Entry

	// These are unset in one that was stored.
	target  *target.Target
	taker   *taker
	effects func(instruction *records.Record) (effects, unsure target.Properties)
	failing int // the number of records that fail or yield no pattern
}

// A Kind is the first word of an entry.
type Kind string

// The kinds that stand for themselves. An entry of any other is there only because one of these leads to it.
const (
	Pattern     Kind = "pattern"
	Instruction Kind = "instruction"
)

// An Entry is one typed pattern or one definition.
type Entry struct {
	Kind Kind
	Head string // the name, or for a pattern `NAME[ in MODE]: SOURCE => RESULT`

	facts  string          // a line for each, as it is stored
	rivals []string        // the patterns that tie with this one and are tried next, as [Entry.reference] gives them
	record *records.Record // nil in a stored entry
	stored source.Span
	forms  []*form // of a pattern that was not stored
}

// Span returns where the entry is written in the backend, or stored.
func (e *Entry) Span() source.Span {
	if e.record != nil {
		return e.record.Head()
	}
	return e.stored
}

// String returns the entry's first line.
func (e *Entry) String() string { return string(e.Kind) + " " + e.Head }

// The keys of the facts that a comparison treats apart.
const (
	predicatesKey = "Predicates"
	complexityKey = "complexity"
	exceptKey     = "except"
	rivalKey      = "before"
)

const indent = "  "

// A factList collects the lines of facts.
type factList []byte

// add leaves out a fact without a value.
func (l *factList) add(key, value string) {
	if value != "" {
		*l = append(append(append(append(append(*l, indent...), key...), ": "...), value...), '\n')
	}
}

// Facts yields the key and value of each fact.
func (e *Entry) Facts() iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for line := range strings.Lines(e.facts) {
			if key, value, _ := strings.Cut(line[len(indent):len(line)-1], ": "); !yield(key, value) {
				return
			}
		}
	}
}

func (e *Entry) fact(wanted string) string {
	for key, value := range e.Facts() {
		if key == wanted {
			return value
		}
	}
	return ""
}

func byText(a, b *Entry) int {
	if order := cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Head, b.Head)); order != 0 {
		return order
	}
	return strings.Compare(a.facts, b.facts)
}

func (s *Snapshot) sort() {
	slices.SortFunc(s.Entries, func(a, b *Entry) int {
		if order := byText(a, b); order != 0 {
			return order
		}
		return cmp.Or(slices.Compare(a.rivals, b.rivals), cmp.Compare(a.Span().Start, b.Span().Start))
	})
}

// Count returns the number of entries of a kind.
func (s *Snapshot) Count(kind Kind) (n int) {
	for _, e := range s.Entries {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

// Encode returns the stored form of a snapshot of the current version.
func (s *Snapshot) Encode() string {
	text := factList(fmt.Appendf(nil, "%s%d\n", header, s.Version))
	for _, e := range s.Entries {
		text = append(append(append(text, e.String()...), '\n'), e.facts...)
		for _, rival := range e.rivals {
			text.add(rivalKey, rival)
		}
	}
	return string(text)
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

// MaxFileSize is the most bytes that a stored snapshot may hold.
const MaxFileSize = 1 << 30

// Decode reads a stored file of any version, or says where it cannot. It passes over blank lines and those that start with `#`.
func Decode(file *source.File) (*Snapshot, *diag.Diagnostic) {
	digits, ours := strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(file.Line(1).Text(), "\ufeff")), header)
	version, err := strconv.Atoi(digits)
	if !ours || err != nil {
		return nil, diag.New(diag.Syntax, file.Line(1), "this is no snapshot: its first line is not %q", header+"N")
	}
	if version < 1 || version > Version {
		return nil, diag.New(diag.Syntax, file.Line(1), "this snapshot is of version %d, and this tdinfer reads versions 1 to %d", version, Version)
	}
	s := &Snapshot{Version: version}
	last, facts := new(Entry), factList(nil)
	for line := 2; line <= file.LineCount(); line++ {
		span := file.Line(line)
		text := strings.TrimSpace(span.Text())
		word, rest, _ := strings.Cut(text, " ")
		key, value, isFact := strings.Cut(text, ": ")
		indented := !strings.HasPrefix(span.Text(), text)
		switch {
		case text == "" || text[0] == '#':
		case version == 1:
			s.Entries = append(s.Entries, &Entry{Kind: Pattern, Head: text, stored: span})
		case !indented && isKind(Kind(word)) && rest != "":
			last.facts, facts = string(facts), facts[:0]
			last = &Entry{Kind: Kind(word), Head: rest, stored: span}
			s.Entries = append(s.Entries, last)
		case !indented || !isFact || len(s.Entries) == 0:
			return nil, diag.New(diag.Syntax, span, "this line is neither an entry nor a fact of one; restore the snapshot, or delete it and run tdinfer test --update")
		case key == rivalKey:
			last.rivals = append(last.rivals, value)
		default:
			facts.add(key, value)
		}
	}
	last.facts = string(facts)
	s.sort()
	return s, nil
}

package snapshot

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
)

// Version 1 has one line for each pattern, with the head that it has now but for the first word, and nothing else.

var anonymousNumber = regexp.MustCompile(`anonymous_\d+`)

// spellVersion1 drops the number of an anonymous record, and quotes a name that could break the notation.
func spellVersion1(name string) string {
	if strings.Contains(name, "anonymous_") {
		name = anonymousNumber.ReplaceAllLiteralString(name, "anonymous")
	}
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"#(),:<>`, r) }) {
		return strconv.QuoteToASCII(name)
	}
	return name
}

// TakeVersion1 returns what a file of version 1 holds of a backend, to be compared with one.
func TakeVersion1(r *infer.Result) *Snapshot {
	s := &Snapshot{Version: 1}
	for p := range r.Stream() {
		name := unnamed
		if !p.Record.Anonymous() {
			name = spellVersion1(p.Record.Name())
		}
		s.Entries = append(s.Entries, &Entry{Kind: Pattern, Head: string(appendHead(nil, name, p, spellVersion1)), record: p.Record})
	}
	s.sort()
	return s
}

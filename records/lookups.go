package records

import (
	"strings"
	"sync"
)

// A lookup is one way of finding records other than through the fields of another.
type lookup struct {
	kind lookupKind
	name string
}

type lookupKind uint8

const (
	defLookup lookupKind = iota
	variableLookup
	classLookup
	instancesLookup
	allRecordsLookup
	allClassesLookup
)

// Recording returns a view of the set that notes each lookup, whether or not it finds anything.
// What was worked out from the view holds for a later set in which the [Lookups] find the same.
func (s *Set) Recording() *Set {
	view := *s
	view.lookups = new(sync.Map)
	return &view
}

// Unrecorded returns a view of the set that notes nothing, for work whose result is not kept across edits.
func (s *Set) Unrecorded() *Set {
	view := *s
	view.lookups = nil
	return &view
}

func (s *Set) note(kind lookupKind, name string) {
	if s.lookups != nil {
		s.lookups.LoadOrStore(lookup{kind, name}, nil)
	}
}

// Lookups holds the fingerprint of what each of some lookups found. It keeps no record alive.
// It serves the Sets of one Expander, and one goroutine at a time.
type Lookups map[lookup]Fingerprint

// Add adds the lookups that a view from [Set.Recording] has noted so far.
func (l Lookups) Add(view *Set) {
	reader := view.Fingerprints().Reader()
	for key := range view.lookups.Range {
		asked := key.(lookup)
		if l[asked] == 0 {
			asked.name = strings.Clone(asked.name) // it may be part of a whole file's text
			l[asked] = reader.answer(view.Unrecorded(), asked)
		}
	}
}

// Hold reports whether each lookup finds in s what it found before.
func (l Lookups) Hold(s *Set) bool {
	s = s.Unrecorded()
	reader := s.Fingerprints().Reader()
	for asked, found := range l {
		if found == NoFingerprint || reader.answer(s, asked) != found {
			return false
		}
	}
	return true
}

func (f *FingerprintReader) answer(s *Set, asked lookup) Fingerprint {
	sum := f.text("")
	var records []*Record
	var classes []*Class
	switch asked.kind {
	case defLookup:
		records = []*Record{s.Def(asked.name)}
	case variableLookup:
		sum = sum.fold(uint64(boolToInt(s.HasVariable(asked.name))))
	case classLookup:
		classes = []*Class{s.Class(asked.name)}
	case instancesLookup:
		records = s.Instances(s.Class(asked.name))
	case allRecordsLookup:
		records = s.Records()
	case allClassesLookup:
		classes = s.Classes()
	}
	for _, r := range records {
		if r != nil {
			sum = sum.With(f.Of(r))
		}
	}
	for _, c := range classes {
		if c != nil {
			sum = sum.With(f.text(c.name)).With(f.names(c.ancestry, c.template.layout))
		}
	}
	return sum
}

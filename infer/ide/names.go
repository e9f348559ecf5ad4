package ide

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/resolve"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Names finds where the names of a program are declared and used, those of computed records included.
type Names struct {
	*resolve.Index
	set *records.Set
}

// NewNames indexes a program and its records, which may be partial.
func NewNames(program *tdparse.Program, set *records.Set) *Names {
	x := &Names{resolve.New(program), set}
	x.Definers = x.definers
	return x
}

func (x *Names) definers(name string) (defms []*tdparse.Defm, def *tdparse.Def) {
	r := x.set.Def(name)
	if r == nil {
		return nil, nil
	}
	for _, e := range slices.Backward(r.Expansions()) {
		if i := slices.IndexFunc(x.Defms, func(d *tdparse.Defm) bool { return d.Contains(e.Span) }); i >= 0 {
			defms = append(defms, x.Defms[i])
		}
	}
	return defms, x.Defs[r.Span()]
}

// Definition returns the name at a place and where it is declared. An include leads to its file.
func (x *Names) Definition(at source.Span) (name source.Span, declared []source.Span) {
	for include, file := range x.Includes {
		if include.Contains(at) {
			return include.Span, []source.Span{{File: file}}
		}
	}
	found := x.NameAt(at)
	if !found.IsValid() {
		return source.Span{}, nil
	}
	return found.Span, x.Declarations(found)
}

// References returns the uses of the name at a place in order, with or without its declarations.
// The uses of a def or defm are those of all the records that it makes.
func (x *Names) References(at source.Span, withDeclarations bool) []source.Span {
	found := x.NameAt(at)
	if !found.IsValid() {
		return nil
	}
	declared, spellings := x.Declarations(found), map[string]bool{found.Text(): true}
	if found.Role == resolve.Declaration {
		x.addRecordNames(found.Span, spellings)
	}
	overlaps := func(span source.Span) bool { return slices.ContainsFunc(declared, span.Contains) }
	var uses []source.Span
	x.Names(func(name resolve.Name) {
		if name.Role != resolve.Declaration && spellings[name.Text()] && slices.ContainsFunc(x.Declarations(name), overlaps) {
			uses = append(uses, name.Span)
		}
	})
	if withDeclarations {
		uses = append(uses, declared...)
	}
	slices.SortFunc(uses, source.Compare)
	return slices.Compact(uses)
}

// addRecordNames adds the names of the records that the def or defm with a part of a name makes.
func (x *Names) addRecordNames(part source.Span, names map[string]bool) {
	var statement source.Span
	for _, defm := range x.Defms {
		if defm.Name != nil && defm.Name.Where().Contains(part) {
			statement = defm.Span
		}
	}
	for _, r := range x.set.Records() {
		if r.Anonymous() {
			continue
		}
		if r.Head().Contains(part) || statement.IsValid() &&
			slices.ContainsFunc(r.Expansions(), func(e *records.Expansion) bool { return statement.Contains(e.Span) }) {
			names[r.Name()] = true
		}
	}
}

// Excerpt returns the lines from a declared name to the end of its statement, or to the start of its body.
func Excerpt(name source.Span) string {
	const mostLines, mostBytes = 6, 400
	first := name.Position().Line
	span := name.File.Line(first)
	for line := first + 1; line < first+mostLines && !strings.ContainsAny(span.Text(), "{;"); line++ {
		span = span.To(name.File.Line(line))
	}
	span.End = min(span.End, span.Start+mostBytes)
	return strings.TrimSpace(span.Text())
}

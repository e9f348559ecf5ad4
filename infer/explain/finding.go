package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A diagnostic points at no more than maxLines lines of one file, and has at most maxNotes notes.
// Beyond that, nobody would read on.
const (
	maxLines = 8
	maxNotes = 16
	// maxPlaces is the number of failing defs that get a note each.
	maxPlaces = 4
)

// A finding is a diagnostic in the making.
type finding struct {
	diag.Diagnostic
	failures     []*infer.Failure
	blocked      []*infer.Failure // of the records that use a failing fragment
	notes        []rankedNote
	sharedCauses []sharedCause

	needsInteger bool              // some rule behind the contradiction demands an integer
	unrepairable bool              // no cast is worth trying
	casts        []*infer.Step     // the written casts behind a contradiction
	listsUses    bool              // each failing use has to be changed
	declared     []*records.Record // whose types the notes have given
}

// A rank says which notes to keep when there are too many.
type rank uint8

const (
	rankPattern  rank = iota // the first record that fails
	rankCause                // a rule or declaration behind the fault
	rankArgument             // where a name was passed to a class
	rankUses                 // the way from the pattern to the text at fault
	rankOthers               // further records that fail
	rankExtra
)

// A rankedNote is a note that may be left out.
type rankedNote struct {
	diag.Note
	rank rank
	// minor marks a note that is worth showing only on a line that no other note points at.
	minor bool
}

func (f *finding) note(r rank, span source.Span, message string) { f.add(r, span, message, false) }

func (f *finding) minorNote(r rank, span source.Span, message string) { f.add(r, span, message, true) }

func (f *finding) add(r rank, span source.Span, message string, minor bool) {
	if span.IsValid() {
		f.notes = append(f.notes, rankedNote{diag.Note{Message: message, Span: firstLine(span)}, r, minor})
	}
}

func (f *finding) advise(advice string) { f.Help = strings.TrimPrefix(f.Help+"\n"+advice, "\n") }

// A line is one line of one file.
type line struct {
	file   *source.File
	number int
}

func lineOf(span source.Span) line { return line{span.File, span.Position().Line} }

// finish names the records that fail, and chooses the notes.
func (b *backend) finish(f *finding) {
	f.Records = lists.Map(recordsOf(f.failures), (*records.Record).Name)
	slices.Sort(f.Records)
	places := b.notePatterns(f)
	var shown []line
	f.Notes, shown = chooseNotes(f.notes, f.Span)
	var hidden []*records.Record
	for _, p := range places {
		if !slices.Contains(shown, lineOf(p.span)) {
			hidden = append(hidden, p.records...)
		}
	}
	if len(hidden) > 0 {
		most := 4
		if f.listsUses {
			most = 50
		}
		f.advise("it also fails in " + titles(hidden, most))
		if len(hidden) > most+1 {
			f.Help += "; --format json lists them all"
		}
	}
}

// A patternPlace is a line that makes failing records.
type patternPlace struct {
	span    source.Span
	records []*records.Record
}

// notePatterns points at the failing records, and returns the lines that make them.
func (b *backend) notePatterns(f *finding) []patternPlace {
	most, place := maxPlaces, func(each *infer.Failure) source.Span { return Statement(each.Record) }
	if f.listsUses {
		most, place = maxNotes, b.primary
	}
	places := placesOf(f.failures, place)
	verb := "fails in "
	if f.Code == diag.DroppedPattern {
		verb = "drops "
	}
	for i, p := range places[:min(len(places), most)] {
		r, message := p.records[0], verb+titles(p.records, 2)
		level := rankOthers
		if i == 0 {
			level = rankPattern
		} else if f.listsUses {
			level, message = rankArgument, "also to change: "+titles(p.records, 2)
		}
		said := p.span == f.Span || slices.ContainsFunc(f.Notes, func(n diag.Note) bool { return n.Span == p.span })
		f.add(level, p.span, message, (said || r.Anonymous()) && len(p.records) == 1 || f.listsUses)
		f.minorNote(level, r.Head(), "in this def")
	}
	for _, e := range f.failures[0].Record.Expansions() {
		f.minorNote(rankUses, e.Span, "in this instance of "+e.Multiclass)
	}
	for i, each := range f.failures[:min(len(f.failures), maxPlaces)] {
		if i > 0 && each.Kind != infer.Flags && each.Span != f.failures[i-1].Span {
			f.minorNote(rankExtra, b.primary(each), "it has the same effect here")
		}
	}
	if users := recordsOf(f.blocked); len(users) > 0 {
		f.note(rankOthers, users[0].Head(), fmt.Sprintf("%s cannot be checked until this is mended", titles(users, 3)))
	}
	return places
}

func placesOf(failures []*infer.Failure, place func(*infer.Failure) source.Span) []patternPlace {
	var places []patternPlace
	index, seen := map[source.Span]int{}, map[*records.Record]bool{}
	for _, f := range failures {
		if seen[f.Record] {
			continue
		}
		seen[f.Record] = true
		span := place(f)
		i, known := index[span]
		if !known {
			i, index[span], places = len(places), len(places), append(places, patternPlace{span: span})
		}
		places[i].records = append(places[i].records, f.Record)
	}
	return places
}

// chooseNotes returns the notes that fit, in their given order, and the lines that are pointed at.
func chooseNotes(notes []rankedNote, primary source.Span) (chosen []diag.Note, shown []line) {
	order := make([]int, len(notes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(notes[i].rank, notes[j].rank) })
	shown = []line{lineOf(primary)}
	linesIn := map[*source.File]int{primary.File: 1}
	var kept []int
	for _, i := range order {
		c, at := notes[i], lineOf(notes[i].Span)
		known := slices.Contains(shown, at)
		switch {
		case len(kept) == maxNotes:
		case known && (c.minor || slices.ContainsFunc(kept, func(k int) bool { return notes[k].Message == c.Message })):
		case !known && linesIn[at.file] == maxLines:
		default:
			kept = append(kept, i)
			if !known {
				shown = append(shown, at)
				linesIn[at.file]++
			}
		}
	}
	slices.Sort(kept)
	return lists.Map(kept, func(i int) diag.Note { return notes[i].Note }), shown
}

// firstLine cuts a span at its first line end.
func firstLine(span source.Span) source.Span {
	if i := strings.IndexAny(span.Text(), "\r\n"); i >= 0 {
		span.End = span.Start + uint32(i)
	}
	return span
}

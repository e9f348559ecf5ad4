package fix

import (
	"maps"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/tdparse/source/atomicfile"
)

// changes holds new texts by path.
type changes map[string]atomicfile.Change

// with returns the changes after some more fixes, whose edits are of the new texts and do not overlap.
func (c changes) with(fixes []diag.Fix) changes {
	edits := map[*source.File][]diag.Edit{}
	for _, fix := range fixes {
		for _, e := range fix.Edits {
			edits[e.Span.File] = append(edits[e.Span.File], e)
		}
	}
	all := changes{}
	maps.Copy(all, c)
	for file, list := range edits {
		change, known := all[file.Path]
		if !known {
			change = atomicfile.Change{Path: file.Path, Old: file.Text}
		}
		change.New = edited(file.Text, list)
		all[file.Path] = change
	}
	return all
}

func edited(old string, edits []diag.Edit) string {
	slices.SortStableFunc(edits, func(a, b diag.Edit) int { return source.Compare(a.Span, b.Span) })
	var text strings.Builder
	var done uint32
	for _, e := range edits {
		text.WriteString(old[done:e.Span.Start])
		text.WriteString(e.Text)
		done = e.Span.End
	}
	return text.String() + old[done:]
}

// A fixKey tells a fix again after other edits, since no edit adds or removes a line.
type fixKey struct {
	path, title string
	line        int
}

func keyOf(fix diag.Fix) fixKey {
	at := fix.Edits[0].Span
	return fixKey{at.Path(), fix.Title, at.Position().Line}
}

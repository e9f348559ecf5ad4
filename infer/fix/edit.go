package fix

import (
	"maps"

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
		change.New = diag.Apply(file.Text, list)
		all[file.Path] = change
	}
	return all
}

// A fixKey tells a fix again after other edits, since no cast adds or removes a line. A port that has moved is only tried again.
type fixKey struct {
	path, title string
	line        int
}

func keyOf(fix diag.Fix) fixKey {
	at := fix.Edits[0].Span
	return fixKey{at.Path(), fix.Title, at.Position().Line}
}

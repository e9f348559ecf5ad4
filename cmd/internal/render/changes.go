package render

import (
	"fmt"
	"strings"

	"github.com/tdinfer/tdinfer/infer/snapshot"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// Changes shows each change under the place of its pattern, at most limit of them unless that is 0.
func Changes(changes []snapshot.Change, limit int) string {
	var out strings.Builder
	for i, change := range changes {
		if i == limit && limit > 0 {
			fmt.Fprintf(&out, "%d of %d changes shown; use --max-errors 0 to see all\n", limit, len(changes))
			break
		}
		fmt.Fprintf(&out, "%s%s\n", place(change.Entry().Span), change.Kind())
		if change.Old != nil {
			fmt.Fprintf(&out, "- %s\n", Escape(change.Old.Text))
		}
		if change.New != nil {
			fmt.Fprintf(&out, "+ %s\n", Escape(change.New.Text))
		}
	}
	return out.String()
}

// CountChanges sums changes up, as in "1 pattern appeared, 2 changed type".
func CountChanges(changes []snapshot.Change) string {
	counts := map[string]int{}
	for _, change := range changes {
		counts[change.Kind()]++
	}
	var parts []string
	for _, phrase := range [...]string{"appeared", "vanished", "changed type"} {
		if n := counts[strings.TrimSuffix(phrase, " type")]; n > 0 && parts == nil {
			parts = append(parts, prose.Count(n, "pattern")+" "+phrase)
		} else if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", phrase))
		}
	}
	return strings.Join(parts, ", ")
}

package lookup

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tdinfer/tdinfer/records"
)

func placeOf(r *records.Record) string {
	return fmt.Sprintf("%s:%d", filepath.Base(r.Span().Path()), r.Span().Position().Line)
}

// list joins items as a sentence does, and counts those that would make it too long.
func list(items []string, conjunction string) string {
	const most = 8
	if len(items) > most {
		items = append(items[:most-1:most-1], fmt.Sprintf("%d more", len(items)-most+1))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// distinct returns the first of each value, in order.
func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	var kept []T
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}

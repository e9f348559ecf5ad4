package selection

import "github.com/tdinfer/tdinfer/tdparse/prose"

// list joins items as a sentence does, and counts those that would make it too long.
func list(items []string, conjunction string) string {
	return prose.Series(items, len(items), 7, conjunction)
}

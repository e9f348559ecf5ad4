package diag

import (
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Similar returns up to three of the candidates nearest to a mistyped name, in order.
func Similar(name string, candidates iter.Seq[string]) []string {
	const longestName = 200
	if len(name) > longestName {
		return nil
	}
	var nearest []string
	lower, best := strings.ToLower(name), min(3, (len(name)+2)/4)
	for candidate := range candidates {
		if gap := len(candidate) - len(name); gap > best || -gap > best || candidate == name {
			continue
		}
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		if distance < best {
			best, nearest = distance, nil
		}
		if distance == best {
			nearest = append(nearest, candidate)
		}
	}
	slices.Sort(nearest)
	nearest = slices.Compact(nearest)
	return nearest[:min(3, len(nearest))]
}

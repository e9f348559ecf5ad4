package diag

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tdinfer/tdinfer/tdparse/prose"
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
		if max(len(candidate)-len(name), len(name)-len(candidate)) > best || candidate == name {
			continue
		}
		other := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(lower, other)
		if distance == 2 && swapped(lower, other) {
			distance = 1
		}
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

// NoSuch returns the error for a name that a user gave and that nothing of its kind has.
func NoSuch(kind, name string, similar []string) error {
	if len(similar) == 0 {
		return fmt.Errorf("no %s is named %q", kind, name)
	}
	return fmt.Errorf("no %s is named %q; did you mean %s?", kind, name, prose.Series(similar, len(similar), len(similar), "or"))
}

// swapped reports whether two names differ only in the order of two neighbouring letters.
func swapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

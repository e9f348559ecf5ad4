// Package prose has the turns of phrase that messages share.
package prose

import (
	"fmt"
	"strings"
)

// Count returns "1 error" or "2 errors".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Series joins the first of total words in running text, and counts those past the most.
func Series(words []string, total, most int, conjunction string) string {
	switch {
	case total == 0:
		return ""
	case total == 1:
		return words[0]
	case total > most+1:
		return fmt.Sprintf("%s %s %d more", strings.Join(words[:most], ", "), conjunction, total-most)
	}
	return strings.Join(words[:total-1], ", ") + " " + conjunction + " " + words[total-1]
}

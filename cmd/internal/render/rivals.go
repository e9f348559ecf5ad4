package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/rivals"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// maxRivals is the most rivals on each side of a pattern that are shown while there is a limit.
const maxRivals = 5

// Standings gives the complexity of each pattern of a record, and its nearest rivals.
func (t Text) Standings(standings []*rivals.Standing) string {
	var b strings.Builder
	for _, s := range standings {
		p, which := s.Pattern, ""
		if slices.ContainsFunc(standings, func(other *rivals.Standing) bool { return other.Pattern.Alternative != p.Alternative }) {
			which = fmt.Sprintf(" of alternative %d", p.Alternative+1)
		}
		if p.Mode != "" {
			which += " in mode " + Escape(p.Mode)
		}
		fmt.Fprintf(&b, "complexity%s: %d", which, p.Complexity())
		if added := p.AddedComplexity(); added != 0 {
			fmt.Fprintf(&b, ", with AddedComplexity = %d", added)
		}
		b.WriteByte('\n')
		shown := s.Rivals
		if t.Limit > 0 {
			earlier := len(lists.Filter(shown, func(r rivals.Rival) bool { return r.Earlier }))
			shown = shown[max(0, earlier-maxRivals):min(len(shown), earlier+maxRivals)]
		}
		for _, rival := range shown {
			fmt.Fprintf(&b, "%s%s\n", place(explain.Statement(rival.Record)), Escape(rival.Describe(p)))
		}
		if len(shown) < len(s.Rivals) {
			fmt.Fprintf(&b, "%d of %d rivals shown; --max-errors 0 shows all\n", len(shown), len(s.Rivals))
		}
	}
	return b.String()
}

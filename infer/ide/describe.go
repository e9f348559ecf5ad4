package ide

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// Hint returns the types to show beside a site, as in "i32 | i64". It is empty for a site whose text gives
// its type, for one that some record leaves open, as a fragment may, and for one that is no value, such as a basic block.
func (s *Site) Hint() string {
	if s.Explicit || slices.ContainsFunc(s.Groups, func(g *Group) bool { return !g.Concrete || g.Types == "Other" }) {
		return ""
	}
	return s.Types()
}

// Types returns the first few types that a site has in its records.
func (s *Site) Types() string {
	const mostTypes = 3
	var names []string
	for _, group := range s.Groups {
		names = append(names, group.Types)
	}
	if len(names) > mostTypes {
		names = append(names[:mostTypes], "…")
	}
	return strings.Join(names, " | ")
}

// Why returns the types of a group in full, and the reasons for them in one of its records.
func (g *Group) Why(result *infer.Result) (types string, reasons []diag.Note) {
	if g.Example != nil {
		if answer := explain.Why(result, g.Example, g.Anchor.File, g.Anchor.Start); answer != nil {
			return answer.Types, answer.Reasons
		}
	}
	return g.Types, nil
}

package render

import (
	"fmt"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/suite"
)

// Outcome shows what came of a case: its problems and changes, at most limit of each unless that is 0, then its verdict.
func Outcome(path string, o *suite.Outcome, limit int) string {
	var out strings.Builder
	for i, problem := range o.Problems {
		if i == limit && limit > 0 {
			fmt.Fprintf(&out, "%d of %d problems shown; use --max-errors 0 to see all\n", limit, len(o.Problems))
			break
		}
		fmt.Fprintf(&out, "%serror: %s\n", place(problem.Span), Escape(problem.Message))
	}
	verdict := "ok   " + path
	switch {
	case o.Written && len(o.Changes) > 0:
		verdict += ": updated " + o.Snapshot + "; " + CountChanges(o.Changes)
	case o.Written:
		verdict += ": wrote " + o.Snapshot
	case len(o.Changes) > 0:
		out.WriteString(Changes(o.Changes, limit))
		verdict = "FAIL " + path + ": " + CountChanges(o.Changes) + "; if that is intended, run tdinfer test --update"
	case !o.Passed():
		verdict = "FAIL " + path
	}
	return out.String() + Escape(verdict) + "\n"
}

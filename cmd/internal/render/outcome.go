package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/suite"
)

// Outcome writes what came of a case: its problems and changes, at most limit of each unless that is 0, then its verdict.
func Outcome(w io.Writer, path string, o *suite.Outcome, limit int) error {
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
		if err := Changes(&out, o.Changes, limit); err != nil {
			return err
		}
		verdict = "FAIL " + path + ": " + CountChanges(o.Changes) + "; if that is intended, run tdinfer test --update"
	case !o.Passed():
		verdict = "FAIL " + path
	}
	_, err := fmt.Fprintln(w, out.String()+Escape(verdict))
	return err
}

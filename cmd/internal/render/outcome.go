package render

import (
	"fmt"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/suite"
	"github.com/tdinfer/tdinfer/infer/snapshot"
	"github.com/tdinfer/tdinfer/tdparse/prose"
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
	isOld := o.Version > 0 && o.Version < snapshot.Version
	switch {
	case o.Written && isOld:
		verdict += fmt.Sprintf(": migrated %s to version %d", o.Snapshot, snapshot.Version)
	case o.Written && o.Version > 0:
		verdict += ": updated " + o.Snapshot
	case o.Written:
		verdict += ": wrote " + o.Snapshot
	case snapshot.Alters(o.Causes):
		out.WriteString(showCauses(o.Causes, limit, limit == 0))
		verdict = "FAIL " + path + ": " + countCauses(o.Causes)
		if len(o.Problems) == 0 {
			verdict += "; if that is intended, run tdinfer test --update"
		}
	case !o.Passed():
		verdict = "FAIL " + path
	case len(o.Causes) > 0:
		verdict += ": " + countCauses(o.Causes) + ", which tdinfer test --update records"
	}
	if o.Written && len(o.Causes) > 0 {
		verdict += "; " + countCauses(o.Causes)
	}
	if o.Warnings > 0 && o.Passed() {
		verdict += "; tdinfer check shows " + prose.Count(o.Warnings, "warning")
	}
	if isOld && !o.Written {
		fmt.Fprintf(&out, "%s:1:1: note: a snapshot of version %d sees types, but no predicate, priority, code, flag or encoding; tdinfer test --update migrates it\n",
			Escape(o.Snapshot), o.Version)
	}
	return out.String() + Escape(verdict) + "\n"
}

package render

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"github.com/tdinfer/tdinfer/infer/fix"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// advice words a fix, with the command that applies it.
func advice(fix diag.Fix) string {
	switch {
	case fix.Certain:
		return fix.Title + ", or try tdinfer fix"
	case fix.Type != "":
		return fix.Title + ", or try tdinfer fix --type " + fix.Type
	}
	return fix.Title
}

// Applied lists the fixes that were made, or as many as the limit allows.
func (t Text) Applied(fixes []diag.Fix) string {
	var b strings.Builder
	for i, fix := range fixes {
		if i > 0 && i == t.Limit {
			fmt.Fprintf(&b, "%d of %d fixes shown; --max-errors 0 shows all\n", i, len(fixes))
			break
		}
		fmt.Fprintf(&b, "%s%s %s\n", place(fix.Edits[0].Span), t.paint("fixed:", color.Bold, color.FgGreen), Escape(strings.TrimPrefix(fix.Title, "write ")))
	}
	return b.String()
}

// FixVerdict is like [Verdict], for a backend to which some fixes have just been applied, and whose
// other generators may still have errors.
func FixVerdict(outcome *fix.Outcome) string {
	applied, buildErrors := len(outcome.Applied), len(outcome.BuildErrors)
	pass, done, left := "ok", "; nothing changed", ""
	if applied == 1 {
		done = " after 1 fix"
	} else if applied > 1 {
		done = fmt.Sprintf(" after %d fixes", applied)
	}
	if buildErrors > 0 {
		pass, left = "the patterns pass", "; the build still fails, with "+prose.Count(buildErrors, "error")+" to mend by hand"
	}
	return verdict(outcome.Backend, outcome.Diagnostics, pass, false) + done + left
}

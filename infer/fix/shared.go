package fix

import (
	"fmt"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/check/locate"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// WithCaveats returns a backend's diagnostics. Where a fix edits a file that another backend reads too, so that
// [Backend] may refuse it, the help says so and the fix is no longer certain. A proof would cost several checks
// of that backend; this expands nothing.
func WithCaveats(b *check.Backend, opts check.Options) []*diag.Diagnostic {
	sharers := map[*source.File][]string{}
	return lists.Map(b.Diagnostics(), func(original *diag.Diagnostic) *diag.Diagnostic {
		if len(original.Fixes) == 0 {
			return original
		}
		first := original.Fixes[0]
		at := first.Edits[0].Span
		if !first.Certain && first.Type == "" || b.IsHeader(at) {
			return original
		}
		if _, known := sharers[at.File]; !known {
			sharers[at.File] = otherBackends(b.Root, at.Path(), opts)
		}
		if len(sharers[at.File]) == 0 {
			return original
		}
		command := "tdinfer fix --diff"
		if !first.Certain {
			command += " --type " + first.Type
		}
		d := *original
		d.Fixes = lists.Map(d.Fixes, func(fix diag.Fix) diag.Fix { return diag.Fix{Title: fix.Title, Edits: fix.Edits} })
		d.Help = strings.TrimSpace(fmt.Sprintf("%s\n%s reads this file too, and the edit may not suit it; to find out, run %s %s", d.Help, sharers[at.File][0], command, b.Root))
		return &d
	})
}

// otherBackends returns the roots of a file besides root. One that merely wraps another is the same backend.
func otherBackends(root, file string, opts check.Options) []string {
	roots, _ := locate.Roots(file, opts) // a search that fails costs only the caveat
	if len(roots) < 2 {
		return nil
	}
	return lists.Filter(roots, func(other string) bool { return !source.SameFile(other, root) })
}

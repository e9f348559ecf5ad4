package snapshot

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// movingNumber matches the numbers in a message that an edit elsewhere changes.
var movingNumber = regexp.MustCompile(`(anonymous_|\.td:|line )\d+(:\d+)?`)

// NewDiagnostics returns those of current that the old backend did not have, wherever their lines have moved. One that
// stands for more records than it did is new.
func NewDiagnostics(old, current []*diag.Diagnostic) []*diag.Diagnostic {
	message := func(d *diag.Diagnostic) string { return movingNumber.ReplaceAllString(d.Message, "$1") }
	line := func(d *diag.Diagnostic) string {
		if !d.Span.IsValid() {
			return ""
		}
		return filepath.Base(d.Span.Path()) + strings.Join(strings.Fields(d.Span.File.Line(d.Span.Position().Line).Text()), "")
	}
	both := func(d *diag.Diagnostic) string { return message(d) + "\n" + line(d) }
	current, matched := slices.Clone(current), map[*diag.Diagnostic]bool{}
	for _, identity := range []func(*diag.Diagnostic) string{both, message, line} {
		waiting := map[string][]*diag.Diagnostic{}
		for _, d := range old {
			if key := string(d.Code) + identity(d); !matched[d] {
				waiting[key] = append(waiting[key], d)
			}
		}
		current = slices.DeleteFunc(current, func(d *diag.Diagnostic) bool {
			key := string(d.Code) + identity(d)
			if len(waiting[key]) == 0 || len(waiting[key][0].Records) < len(d.Records) || waiting[key][0].Severity() != d.Severity() {
				return false
			}
			matched[waiting[key][0]], waiting[key] = true, waiting[key][1:]
			return true
		})
	}
	return current
}

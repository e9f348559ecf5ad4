package lint

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Silence returns the fix that puts a tdinfer-ignore comment above the statement of a warning, if one would silence it.
func Silence(program *tdparse.Program, d *diag.Diagnostic) (fix diag.Fix, can bool) {
	if d.Severity() != diag.Warning || d.Code == diag.UnusedIgnore || validateCode(string(d.Code)) != nil {
		return fix, false
	}
	statements := statementsOf(program)[d.Span.File]
	for _, statement := range slices.Backward(statements) {
		if !statement.Contains(d.Span) {
			continue
		}
		line := statement.File.Line(statement.Position().Line)
		indent := line.Text()[:len(line.Text())-len(strings.TrimLeft(line.Text(), " \t"))]
		lineEnd := "\n"
		if strings.Contains(line.File.Text, "\r\n") {
			lineEnd = "\r\n"
		}
		edit := diag.Edit{Span: source.Span{File: line.File, Start: line.Start, End: line.Start}, Text: indent + "// " + ignoreMarker + " " + string(d.Code) + lineEnd}
		return diag.Fix{Title: "ignore " + string(d.Code) + " in this statement", Edits: []diag.Edit{edit}}, statementOn(line, statements).Contains(d.Span)
	}
	return fix, false
}

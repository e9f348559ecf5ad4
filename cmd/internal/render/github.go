package render

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub writes each diagnostic as an annotation of GitHub Actions, and then the verdicts as plain lines.
// Annotations are workflow commands, so w must not be a [Guard].
func GitHub(w io.Writer, list []Placed, verdicts []string) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	var out strings.Builder
	for _, d := range list {
		properties, message := githubPlace(checkout(here), d.At), githubMessage(d)
		if properties == "" {
			message = place(d.At) + message
		}
		fmt.Fprintf(&out, "::%s %stitle=%s::%s\n", d.Severity(), properties, d.Code, githubData.Replace(escapeCommands(message)))
	}
	for _, verdict := range verdicts {
		out.WriteString(escapeCommands("tdinfer: " + verdict + "\n"))
	}
	_, err = io.WriteString(w, out.String())
	return err
}

// githubPlace returns the properties that place an annotation, or none if the path is unsafe to print as it is.
func githubPlace(c checkout, span source.Span) string {
	path, _ := c.path(span.File)
	path = githubProperty.Replace(path)
	if escapeCommands(Escape(path)) != path {
		return ""
	}
	at := toRange(span)
	properties := fmt.Sprintf("file=%s,line=%d,endLine=%d,", path, at.Line, at.EndLine)
	if at.Line == at.EndLine { // GitHub takes columns only within one line
		properties += fmt.Sprintf("col=%d,endColumn=%d,", at.Column, max(at.Column, at.EndColumn-1))
	}
	return properties
}

func githubMessage(d Placed) string {
	lines := []string{d.headline()}
	for _, note := range d.Notes {
		line := "note: " + note.Message + inPrelude(note.Span)
		if prelude.CanOpen(note.Span) {
			line = note.Span.Location() + ": " + line
		}
		lines = append(lines, line)
	}
	lines = append(lines, d.advice()...)
	for _, fix := range d.Fixes {
		lines = append(lines, "fix: "+fix.Title)
	}
	return strings.Join(lists.Map(lines, Escape), "\n")
}

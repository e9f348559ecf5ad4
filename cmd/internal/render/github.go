package render

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/diag"
)

var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	// The runner obeys its older form of command anywhere in a line that is not one of the newer.
	githubPlain = strings.NewReplacer("##[", `##\x5b`)
)

// GitHub writes each diagnostic as an annotation of GitHub Actions, and then the verdicts as plain lines.
func GitHub(w io.Writer, list []*diag.Diagnostic, verdicts []string) error {
	var out strings.Builder
	for _, d := range list {
		at := toRange(d.Span)
		fmt.Fprintf(&out, "::%s file=%s,line=%d,endLine=%d", d.Severity(), githubProperty.Replace(Escape(portablePath(at.File))), at.Line, at.EndLine)
		if at.Line == at.EndLine { // GitHub takes columns only within one line
			fmt.Fprintf(&out, ",col=%d,endColumn=%d", at.Column, max(at.Column, at.EndColumn-1))
		}
		lines := []string{Escape(d.Message)}
		for _, note := range d.Notes {
			lines = append(lines, place(note.Span)+"note: "+Escape(note.Message))
		}
		if d.Help != "" {
			lines = append(lines, "help: "+Escape(d.Help))
		}
		for _, fix := range d.Fixes {
			lines = append(lines, "fix: "+Escape(fix.Title))
		}
		fmt.Fprintf(&out, ",title=%s::%s\n", d.Code, githubData.Replace(strings.Join(lines, "\n")))
	}
	for _, verdict := range verdicts {
		fmt.Fprintf(&out, "tdinfer: %s\n", githubPlain.Replace(verdict))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// portablePath is relative to the working directory where it lies below it, since CI knows files by such paths.
func portablePath(path string) string {
	if here, err := os.Getwd(); err == nil {
		if below, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(below) {
			path = below
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}

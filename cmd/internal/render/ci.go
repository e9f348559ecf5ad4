package render

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Placed is a diagnostic with the place at which CI shows it, which is in a file that exists.
type Placed struct {
	*diag.Diagnostic
	At source.Span
}

// headline returns the message, which names the diagnostic's own place if it is shown at another.
func (p Placed) headline() string {
	if p.At != p.Span {
		return p.Message + inPrelude(p.Span)
	}
	return p.Message
}

// inPrelude words a place in the prelude, and is empty for any other.
func inPrelude(span source.Span) string {
	if !prelude.Has(span.File) {
		return ""
	}
	return fmt.Sprintf(" (at %s of the built-in prelude)", span.Brief())
}

// advice returns the lines of the help.
func (p Placed) advice() (lines []string) {
	for line := range strings.Lines(p.Help) {
		lines = append(lines, "help: "+strings.TrimSuffix(line, "\n"))
	}
	return lines
}

// A checkout is the absolute path of the working directory, by which CI knows the files below it.
type checkout string

// path returns a file's path with slashes: relative if it lies below the checkout, and otherwise absolute.
func (c checkout) path(file *source.File) (path string, below bool) {
	path = filepath.Clean(file.Path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(string(c), path)
	}
	if relative, err := filepath.Rel(string(c), path); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative), true
	}
	return filepath.ToSlash(path), false
}

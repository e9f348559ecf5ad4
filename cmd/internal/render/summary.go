package render

import (
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/generators"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// A Summary is the totals of a check.
type Summary struct {
	Patterns int `json:"patterns"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Basis
	Backends []RootBasis `json:"backends,omitempty"`
}

// Count returns a summary of list, without the number of patterns.
func Count(list []*diag.Diagnostic) Summary {
	var s Summary
	for _, d := range list {
		if d.Severity() == diag.Error {
			s.Errors++
		} else {
			s.Warnings++
		}
	}
	return s
}

// Verdict returns the one line that sums up a backend, and says by which rules and headers it was checked.
func Verdict(b *check.Backend, strict bool) string { return verdict(b, b.Diagnostics(), "ok", strict) }

func verdict(b *check.Backend, list []*diag.Diagnostic, pass string, strict bool) string {
	var basis []string
	outcome, count := []string{pass}, Count(list)
	if count.Errors > 0 {
		outcome[0] = prose.Count(count.Errors, "error")
	} else if strict && count.Warnings > 0 {
		outcome[0] = "fails under --strict"
	}
	if count.Warnings > 0 {
		outcome = append(outcome, prose.Count(count.Warnings, "warning"))
	}
	if b.Typed() || b.PatternsChecked() > 0 {
		outcome = append(outcome, prose.Count(b.PatternsChecked(), "pattern")+" checked")
	}
	covered, unchecked := b.Generators()
	if len(covered) > 1 || len(covered) == 1 && covered[0] != generators.DAGISel {
		outcome = append(outcome, prose.Count(len(covered), "generator"))
	}
	if release, known := b.Release(); known {
		basis = append(basis, release.String())
	}
	if b.Prelude {
		basis = append(basis, "built-in prelude")
	} else if b.Headers != "" {
		basis = append(basis, "headers in "+b.Headers)
	}
	line := b.Root + ": " + strings.Join(outcome, ", ")
	if basis != nil {
		line += " (" + strings.Join(basis, ", ") + ")"
	}
	// Where errors keep all generators from running, nobody takes them for checked.
	if len(unchecked) > 0 && (count.Errors == 0 || len(covered) > 1) {
		line += "; unchecked: " + strings.Join(unchecked, ", ")
	}
	return Escape(line)
}

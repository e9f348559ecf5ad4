// Package diag defines the one form in which every stage reports a fault.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-multierror"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Severity says whether a diagnostic fails the check.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A Diagnostic is one cause of failure, placed at the text to change.
type Diagnostic struct {
	Code       Code
	Message    string
	Span       source.Span
	Records    []string // every record that fails for this cause
	Candidates []string // the types left open, for an ambiguity
	Missing    string   // the name or file that was not found, if that is the fault
	Notes      []Note
	Help       string // advice that is not an edit
	Fixes      []Fix
	// Guesses are the edits that Help suggests, as in "did you mean". No check proves them, so only an editor offers them.
	Guesses []Fix
	// Release is the release of LLVM whose change is behind the fault, or 0. A certain fix or guess then follows that change.
	Release int
	// Tolerated makes a warning of what its code calls an error, where llvm-tblgen lets it pass.
	Tolerated bool
	// Rank is the place, from 1, of a finding that is listed by its size. Those come after all others.
	Rank int
}

// A Note is a second place that bears on a diagnostic.
type Note struct {
	Message string
	Span    source.Span
}

// A Fix is a set of edits that together repair a fault.
type Fix struct {
	Title string
	Edits []Edit // they do not overlap; an empty span inserts
	// Certain says that no other choice is sound, so the fix may be applied without asking.
	Certain bool
	// Type names the value type that decides the whole fix, if one does.
	Type string
}

// An Edit replaces a span with new text.
type Edit struct {
	Span source.Span
	Text string
}

// New returns a diagnostic with a formatted message.
func New(code Code, span source.Span, format string, args ...any) *Diagnostic {
	return &Diagnostic{Code: code, Span: span, Message: fmt.Sprintf(format, args...)}
}

// ChangedIn sets Release, and adds a line to Help: "LLVM", the release, and what that did.
func (d *Diagnostic) ChangedIn(release int, did string) {
	d.Release, d.Help = release, strings.TrimPrefix(fmt.Sprintf("%s\nLLVM %d %s", d.Help, release, did), "\n")
}

// Notef adds a note, unless its span is no place, and returns d.
func (d *Diagnostic) Notef(span source.Span, format string, args ...any) *Diagnostic {
	if span.IsValid() {
		d.Notes = append(d.Notes, Note{Span: span, Message: fmt.Sprintf(format, args...)})
	}
	return d
}

// Severity returns the severity of the diagnostic's code, unless it is tolerated.
func (d *Diagnostic) Severity() Severity {
	if d.Tolerated {
		return Warning
	}
	return d.Code.Severity()
}

// Error returns the diagnostic's first line.
func (d *Diagnostic) Error() string {
	return fmt.Sprintf("%s: %s: %s [%s]", d.Span.Location(), d.Severity(), d.Message, d.Code)
}

// Sort orders diagnostics by rank and then by place, so that every run prints the same.
func Sort(list []*Diagnostic) {
	slices.SortStableFunc(list, func(a, b *Diagnostic) int {
		return cmp.Or(a.Rank-b.Rank, source.Compare(a.Span, b.Span), cmp.Compare(a.Message, b.Message))
	})
}

// Join returns the errors of list as one error, or nil if it holds only warnings.
func Join(list []*Diagnostic) error {
	var all *multierror.Error
	for _, d := range list {
		if d.Severity() == Error {
			all = multierror.Append(all, d)
		}
	}
	return all.ErrorOrNil()
}

// Split returns the diagnostics inside an error, in order.
func Split(err error) []*Diagnostic {
	var all *multierror.Error
	if errors.As(err, &all) {
		var list []*Diagnostic
		for _, each := range all.Errors {
			list = append(list, Split(each)...)
		}
		return list
	}
	var one *Diagnostic
	if errors.As(err, &one) {
		return []*Diagnostic{one}
	}
	return nil
}

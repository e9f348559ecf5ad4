package expect

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A finding is a diagnostic or a note that the check gave.
type finding struct {
	kind  string
	span  source.Span
	text  string
	taken *expectation
}

type lineKey struct {
	kind string
	line int
}

// Verify returns the expectations that are malformed or unmet, and the errors and warnings that none expects.
func (s *Set) Verify(diagnostics []*diag.Diagnostic) []Problem {
	problems := slices.Clone(s.malformed)
	if s.silence.IsValid() && len(s.list) > 0 {
		problems = append(problems, Problem{s.silence, "expected-no-diagnostics cannot stand with other expectations"})
	}

	var findings []*finding
	m := matcher{}
	add := func(kind string, span source.Span, text string) {
		f := &finding{kind: kind, span: span, text: text}
		findings = append(findings, f)
		for _, key := range [...]lineKey{{kind, span.Position().Line}, {kind, anyLine}} {
			m[key] = append(m[key], f)
		}
	}
	for _, d := range diagnostics {
		add(string(d.Severity()), d.Span, fmt.Sprintf("%s [%s]", d.Message, d.Code))
		for _, note := range d.Notes {
			add("note", note.Span, note.Message)
		}
	}

	// Every expectation gets its least before any takes more.
	counts := make([]int, len(s.list))
	for _, greedy := range [...]bool{false, true} {
		for i := range s.list {
			e := &s.list[i]
			for (counts[i] < e.least || greedy && counts[i] < e.most) && m.take(e, map[*finding]bool{}) {
				counts[i]++
			}
		}
	}
	for i, e := range s.list {
		if counts[i] < e.least {
			problems = append(problems, Problem{e.span, e.unmet(counts[i])})
		}
	}
	for _, f := range findings {
		if f.taken == nil && f.kind != "note" {
			problems = append(problems, Problem{f.span, "unexpected " + f.kind + ": " + f.text})
		}
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return source.Compare(a.Span, b.Span) })
	return problems
}

type matcher map[lineKey][]*finding

// take gives e one more finding. If all that fit are taken, it has an owner move to another,
// so that the order of expectations on a line does not matter.
func (m matcher) take(e *expectation, tried map[*finding]bool) bool {
	candidates := m[lineKey{e.kind, e.line}]
	free := slices.IndexFunc(candidates, func(f *finding) bool { return f.taken == nil && e.fits(f) })
	if free >= 0 {
		candidates[free].taken = e
		return true
	}
	for _, f := range candidates {
		if f.taken == e || tried[f] || !e.fits(f) {
			continue
		}
		tried[f] = true
		if m.take(f.taken, tried) {
			f.taken = e
			return true
		}
	}
	return false
}

func (e *expectation) fits(f *finding) bool {
	if path := f.span.Path(); e.file != "*" && e.file != path && !strings.HasSuffix(filepath.ToSlash(path), "/"+e.file) {
		return false
	}
	if e.pattern != nil {
		return e.pattern.MatchString(f.text)
	}
	return strings.Contains(f.text, e.text)
}

func (e *expectation) unmet(seen int) string {
	where := ""
	if e.line != anyLine {
		where = fmt.Sprintf(" on line %d", e.line)
	}
	if e.least > 1 {
		return fmt.Sprintf("expected %d of this %s%s, but saw %d: %s", e.least, e.kind, where, seen, e.text)
	}
	return fmt.Sprintf("expected %s not seen%s: %s", e.kind, where, e.text)
}

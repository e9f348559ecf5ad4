package check

import (
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A baseline is what a preview needs of the last check that finished.
type baseline struct {
	loaded   Backend // without records
	warnings []*diag.Diagnostic
}

// newBaseline returns nil if b has errors that a preview could not find again, or was not read as it was loaded.
func newBaseline(b *Backend) *baseline {
	if b.installed != "" || b.older != nil || b.wrongDir != nil || b.needsHeaders != nil || b.build.named != nil ||
		diag.Join(b.verdict.Diagnostics) != nil || b.Records.Garbled() || hasFlagFailure(b.PartialTypes) ||
		len(target.CheckLanguage(b.Records)) > 0 { // only the first use of a construct is known, and it may be edited away
		return nil
	}
	return &baseline{
		loaded:   Backend{Root: b.Root, IncludeDirs: b.IncludeDirs, Program: b.Program, build: b.build},
		warnings: lists.Filter(b.Diagnostics(), func(d *diag.Diagnostic) bool { return d.Severity() == diag.Warning }),
	}
}

// hasFlagFailure reports a fault that may depend on the numbers of anonymous patterns, which a preview changes.
func hasFlagFailure(r *infer.Result) bool {
	return slices.ContainsFunc(r.Failures(), func(f *infer.Failure) bool { return f.Kind == infer.Flags })
}

// Preview gives an early answer to an edit of one file since the last check that finished, or nil if there is no
// quick and sound one. Its errors are those that [Session.Check] will find in syntax, records and types, without
// their fixes. Its warnings are the last check's, moved with their text. The Backend has no records or types.
// It needs [Options.Previews].
func (s *Session) Preview(ctx context.Context) (early *Backend) {
	if s.baseline == nil {
		return nil
	}
	loaded, err := Load(s.root, s.opts)
	if err != nil || !loaded.differsInOneFile(&s.baseline.loaded) {
		return nil
	}
	s.expanders[""].Preview(ctx, loaded.Program, func(set *records.Set, moves *records.Moves) {
		b := *loaded
		b.Records, b.typesOnly = set, true
		if !s.memo.Serves(set) || b.mayNeedOtherHeaders(s.opts.Files) { // either bears on every pattern
			return
		}
		b.explainRecords(s.opts.Files)
		if b.typeWith(ctx, s.checkChanged, explain.Faults) != nil || hasFlagFailure(b.PartialTypes) {
			return
		}
		errors := lists.Filter(b.Diagnostics(), func(d *diag.Diagnostic) bool { return d.Severity() == diag.Error })
		early = loaded
		early.badFlags, early.previewed = nil, moved(slices.Concat(errors, s.baseline.warnings), moves)
	})
	return early
}

// differsInOneFile reports whether two loads read the same files under the same macros, but for the text of one.
func (b *Backend) differsInOneFile(other *Backend) bool {
	files, others := b.Program.Files(), other.Program.Files()
	sameDirective := func(a, b tdparse.Directive) bool {
		return a.Keyword.Text() == b.Keyword.Text() && a.Macro == b.Macro && a.Defined == b.Defined
	}
	if len(files) != len(others) || !slices.Equal(b.IncludeDirs, other.IncludeDirs) || !b.build.sameAs(other.build) ||
		!slices.EqualFunc(b.Program.Directives, other.Program.Directives, sameDirective) {
		return false
	}
	differing := 0
	for i, file := range files {
		if file.Path != others[i].Path {
			return false
		}
		if file != others[i] {
			differing++
		}
	}
	return differing == 1
}

// moved returns the diagnostics that still have a place, in the edited file's new text. It is never nil.
func moved(list []*diag.Diagnostic, moves *records.Moves) []*diag.Diagnostic {
	kept := []*diag.Diagnostic{}
	for _, old := range list {
		d := *old
		d.Span, d.Fixes, d.Guesses = moves.Span(d.Span), nil, nil
		d.Notes = lists.Map(d.Notes, func(n diag.Note) diag.Note { n.Span = moves.Span(n.Span); return n })
		if d.Span.IsValid() {
			kept = append(kept, &d)
		}
	}
	diag.Sort(kept)
	return kept
}

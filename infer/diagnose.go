package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Code returns the code of the diagnostic for a failure of this kind.
func (k FailureKind) Code() diag.Code {
	switch {
	case k.IsDrop():
		return diag.DroppedPattern
	case k == Ambiguous:
		return diag.AmbiguousType
	case k == Contradiction || k == OutOfRange:
		return diag.TypeContradiction
	case k == OverLimit:
		return diag.Limit
	}
	return diag.MalformedPattern
}

// Diagnostic describes the failure on its own, without looking for its cause.
func (f *Failure) Diagnostic() *diag.Diagnostic {
	d := diag.New(f.Kind.Code(), f.Span, "%s", f.Message)
	d.Records, d.Candidates = []string{f.Record.Name()}, f.Candidates
	if f.Kind.IsDrop() {
		d.Message = "the pattern is dropped: " + f.Message
	}
	if f.SecondInference {
		d.Help = "the matcher infers each source again without its casts, names and register classes, and then allows only legal types"
	}
	if f.Node != nil {
		noteUses(d, f.Node)
	}
	if f.OtherSpan != f.Span {
		d.Notef(f.OtherSpan, "it disagrees with this")
	}
	if r := f.Declaration; r != nil && r != f.Record {
		d.Notef(r.Head(), "%s is declared here", title(r))
	}
	if f.Span.Path() != f.Record.Head().Path() || f.Span.Position().Line != f.Record.Head().Position().Line {
		d.Notef(f.Record.Head(), "in %s", title(f.Record))
	}
	for _, expansion := range f.Record.Expansions() {
		d.Notef(expansion.Span, "in this instance of %s", expansion.Multiclass)
	}
	return d
}

// noteUses leads from where a node was written to the pattern, leaving out LLVM's inner fragments.
func noteUses(d *diag.Diagnostic, n *Node) {
	if len(n.Uses) > 0 && n.Span() != d.Span {
		d.Notef(n.Span(), "%s comes from the fragment %s", n.Label(), n.Uses[0].Fragment.Name())
	}
	for _, use := range n.Uses {
		if use.Span != d.Span && use.Span.File != n.t.FragmentHeader {
			d.Notef(use.Span, "%s is used here", use.Fragment.Name())
		}
	}
}

// title names a record for people: an anonymous one by its class.
func title(r *records.Record) string {
	if classes := r.Classes(); r.Anonymous() && len(classes) > 0 {
		return "this " + classes[len(classes)-1].Name()
	}
	return r.Name()
}

// merge returns the diagnostics sorted, with one for all that say the same of the same place.
// It leaves its arguments unchanged, since symbols share theirs.
func merge(list []*diag.Diagnostic) []*diag.Diagnostic {
	type key struct {
		span    source.Span
		message string
	}
	merged := map[key]*diag.Diagnostic{}
	var all []*diag.Diagnostic
	for _, d := range list {
		if first := merged[key{d.Span, d.Message}]; first != nil {
			first.Records = append(first.Records, d.Records...)
			continue
		}
		first := *d
		first.Records = slices.Clone(d.Records)
		merged[key{d.Span, d.Message}] = &first
		all = append(all, &first)
	}
	for _, d := range all {
		slices.Sort(d.Records)
		d.Records = slices.Compact(d.Records)
	}
	diag.Sort(all)
	return all
}

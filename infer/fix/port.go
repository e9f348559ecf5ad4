package fix

import (
	"cmp"
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// port follows the changes in LLVM that the diagnostics of a backend's whole build name, and makes the certain
// fixes of its other generators, in rounds.
// From then on, opts.Files has the new text.
func port(ctx context.Context, before *check.Backend, opts check.Options) (*repairer, error) {
	p := newProver(ctx, before, opts, Choices{})
	r := p.newRepairer(p.own, before)
	if len(before.Program.Diagnostics()) > 0 { // a name that the unread text declares could be taken for LLVM's
		return r, nil
	}
	p.porting = true
	var err error
	r.Backend, err = before.WithBuild(ctx, opts)
	for progress := true; progress && err == nil; {
		start := r.Backend
		progress, err = r.round(r.choose(portsOf(start)), func(after *check.Backend, fresh, all []diag.Fix) string {
			return cmp.Or(objectionToPorts(start, after, fresh, all), p.sideEffect(start, after))
		})
	}
	if err != nil {
		return nil, err
	}
	r.BuildErrors, r.Backend = r.Backend.Diagnostics(), before
	if len(r.changes) > 0 {
		p.overlay(p.opts.Files, p.own, r.changes)
		r.Backend, err = check.File(ctx, before.Root, opts)
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

func portsOf(b *check.Backend) (ports []explain.Repair) {
	for _, d := range b.Diagnostics() {
		needsNoTypes := d.Release != 0 || d.Code == diag.Assembly || d.Code == diag.Encoding
		if fixes := slices.Concat(d.Fixes, d.Guesses); needsNoTypes && len(fixes) > 0 && fixes[0].Certain {
			ports = append(ports, explain.Repair{Fixes: fixes[:1]})
		}
	}
	return ports
}

// objectionToPorts returns "" if their faults are gone and no error points at their text.
// One error hides others, so the number of errors proves nothing.
func objectionToPorts(before, after *check.Backend, fresh, all []diag.Fix) string {
	if len(after.Program.Diagnostics()) > 0 || isWhole(before) && !isWhole(after) {
		return "it would break the records"
	}
	for _, left := range portsOf(after) {
		if slices.ContainsFunc(fresh, func(fix diag.Fix) bool { return keyOf(fix) == keyOf(left.Fixes[0]) }) {
			return "the fault would stay"
		}
	}
	written := writtenBy(fresh, all)
	for _, d := range after.Diagnostics() {
		points := written(d.Span) || slices.ContainsFunc(d.Notes, func(n diag.Note) bool { return written(n.Span) })
		if points && d.Severity() == diag.Error && d.Code != diag.AmbiguousType && d.Release == 0 { // later rounds may mend those
			return "then " + d.Message
		}
	}
	return ""
}

// sideEffect objects to ports that change a pattern for which they were not meant, through text that it shares.
func (p *prover) sideEffect(before, after *check.Backend) string {
	if !isWhole(before) {
		return ""
	}
	meant := map[string]bool{}
	for _, d := range before.Diagnostics() {
		for _, name := range d.Records {
			meant[name] = meant[name] || d.Release != 0
		}
	}
	isOther := func(r *records.Record) bool { return !meant[r.Name()] }
	return p.summarizeWhere(before, isOther).regression(p.summarizeWhere(after, isOther), func(string, state) bool { return true })
}

// writtenBy returns a test of whether a place, once all fixes are made, overlaps text that some of them wrote.
func writtenBy(some, all []diag.Fix) func(source.Span) bool {
	editsOf := func(fixes []diag.Fix) []diag.Edit {
		return slices.Concat(lists.Map(fixes, func(fix diag.Fix) []diag.Edit { return fix.Edits })...)
	}
	edits, own := editsOf(all), editsOf(some)
	slices.SortStableFunc(edits, func(a, b diag.Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	growth, written := map[string]uint32{}, map[string][]source.Span{}
	for _, e := range edits {
		path, size := e.Span.Path(), uint32(len(e.Text))
		if start := e.Span.Start + growth[path]; size > 0 && slices.Contains(own, e) {
			written[path] = append(written[path], source.Span{Start: start, End: start + size})
		}
		growth[path] += size - (e.Span.End - e.Span.Start) // it may wrap around, and back
	}
	return func(at source.Span) bool {
		return slices.ContainsFunc(written[at.Path()], func(w source.Span) bool { return w.Start < at.End && at.Start < w.End })
	}
}

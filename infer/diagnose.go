package infer

import (
	"slices"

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

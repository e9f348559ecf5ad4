package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check/prelude"
	"github.com/tdinfer/tdinfer/infer/port"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// blameRelease explains the errors of language inside LLVM's own headers, if those are of a release
// that tdinfer does not know. One error then stands for all in the headers.
func (b *Backend) blameRelease(list []*diag.Diagnostic) []*diag.Diagnostic {
	inHeaders := func(d *diag.Diagnostic) bool { return b.IsHeader(d.Span) }
	first := slices.IndexFunc(list, func(d *diag.Diagnostic) bool {
		return inHeaders(d) && d.Missing == "" && (d.Code == diag.Syntax || records.IsUnknownOperator(d.Span))
	})
	release := target.ReleaseOf(b.Records)
	older := release.Older && b.Records.Class("RegisterClass") != nil // or an error has hidden the release
	if first < 0 {
		if older && len(list) > 0 {
			return withHelp(list, 0, fmt.Sprintf("this tree may be too old: its headers are from before LLVM %d, and the language has changed", target.Oldest))
		}
		return list
	}
	d := *list[first]
	switch {
	case older:
		d.Message += fmt.Sprintf("; this tree is too old: its headers are from before LLVM %d", target.Oldest)
	case release.Newer:
		d.Message += fmt.Sprintf("; these headers are newer than LLVM %d, the last release that tdinfer knows", target.Newest)
	case release.Major == target.Newest:
		return withHelp(list, first, fmt.Sprintf("if this is LLVM's own text, these headers are newer than LLVM %d, the last release that tdinfer knows", target.Newest))
	default:
		return list
	}
	d.Help = fmt.Sprintf("tdinfer reads LLVM %d to %d", target.Oldest, target.Newest)
	return append(slices.DeleteFunc(slices.Clone(list), inHeaders), &d)
}

// newGuide returns the guide to the headers' release, or nil if that is unknown, or if the backend may be meant
// for other installed headers.
func (b *Backend) newGuide() *port.Guide {
	release, known := b.Release()
	if !known || release.Older || b.older != nil {
		return nil
	}
	return port.New(b.Program, release.Major, b.IsHeader)
}

// IsHeader reports whether a place is in LLVM's headers or the prelude.
func (b *Backend) IsHeader(at source.Span) bool {
	return prelude.Has(at.File) || b.Headers != "" && strings.HasPrefix(at.Path(), filepath.Join(b.Headers, "llvm")+string(filepath.Separator))
}

// withHelp returns a copy of list in which one diagnostic has another line of help.
func withHelp(list []*diag.Diagnostic, i int, help string) []*diag.Diagnostic {
	d := *list[i]
	d.Help = strings.TrimPrefix(d.Help+"\n"+help, "\n")
	return slices.Concat(list[:i], []*diag.Diagnostic{&d}, list[i+1:])
}

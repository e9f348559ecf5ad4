// Package repair applies a backend's fixes to copies of its files, and keeps those that a check of the
// whole backend bears out. It writes nothing.
package repair

import (
	"context"
	"hash/maphash"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/cmd/internal/atomicfile"
	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// maxChecks bounds the checks of the whole backend. One or two are usual.
const maxChecks = 32

// An Outcome is a backend with its repairs made.
type Outcome struct {
	Backend *check.Backend // as it is with the changes
	Applied []diag.Fix
	Changes []atomicfile.Change // sorted by path
}

// Backend applies every fix that is certain, and where there is a choice, the one of the named type if
// that is not "". The changed texts stay in opts.Files as overlays.
func Backend(ctx context.Context, before *check.Backend, opts check.Options, typeName string) (*Outcome, error) {
	r := repairer{ctx: ctx, opts: opts, changes: map[string]atomicfile.Change{}, seed: maphash.MakeSeed()}
	r.Backend = before
	for progress := before.Typed(); progress; {
		repairs, err := explain.Repairs(ctx, r.Backend.Types, typeName)
		if err != nil {
			return nil, err
		}
		if progress, err = r.applySome(r.choose(repairs, typeName)); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(r.Applied, func(a, b diag.Fix) int { return source.Compare(a.Edits[0].Span, b.Edits[0].Span) })
	for _, path := range slices.Sorted(maps.Keys(r.changes)) {
		r.Changes = append(r.Changes, r.changes[path])
	}
	return &r.Outcome, nil
}

type repairer struct {
	Outcome
	ctx     context.Context
	opts    check.Options
	changes map[string]atomicfile.Change // by path
	checks  int
	seed    maphash.Seed
}

// choose returns the fixes that may be applied and do not touch the same text. The rest wait for a later round.
func (r *repairer) choose(repairs []explain.Repair, typeName string) []diag.Fix {
	var chosen []diag.Fix
	edited, editable := map[*source.File][]source.Span{}, map[*source.File]bool{}
	blocked := func(e diag.Edit) bool {
		file := e.Span.File
		if _, known := editable[file]; !known {
			editable[file] = r.mayEdit(file)
		}
		return !editable[file] || slices.ContainsFunc(edited[file], func(other source.Span) bool {
			return other.Start <= e.Span.End && e.Span.Start <= other.End
		})
	}
	for _, repair := range repairs {
		i := slices.IndexFunc(repair.Fixes, func(fix diag.Fix) bool { return fix.Certain || typeName != "" && fix.Type == typeName })
		if i < 0 || slices.ContainsFunc(repair.Fixes[i].Edits, blocked) {
			continue
		}
		chosen = append(chosen, repair.Fixes[i])
		for _, e := range repair.Fixes[i].Edits {
			edited[e.Span.File] = append(edited[e.Span.File], e.Span)
		}
	}
	return chosen
}

// mayEdit rules out a link into LLVM's headers, and a file that was also read under another name,
// whose second copy no overlay would change.
func (r *repairer) mayEdit(file *source.File) bool {
	real, err := filepath.EvalSymlinks(file.Path)
	if err != nil {
		return false
	}
	if folder := explain.HeaderFolder(r.Backend.Types.Target()); folder != "" {
		headers, _ := filepath.EvalSymlinks(folder)
		headers, _ = filepath.Abs(headers)
		if real, _ = filepath.Abs(real); !strings.HasPrefix(folder, "<") && strings.HasPrefix(real, headers+string(filepath.Separator)) {
			return false
		}
	}
	return !slices.ContainsFunc(r.Backend.Program.Files(), func(other *source.File) bool {
		return other != file && check.SameFile(other.Path, file.Path)
	})
}

// applySome applies all fixes, or if together they do harm, the first part of them that does not.
func (r *repairer) applySome(fixes []diag.Fix) (bool, error) {
	if len(fixes) == 0 || r.checks == maxChecks {
		return false, nil
	}
	if ok, err := r.apply(fixes); ok || err != nil || len(fixes) == 1 {
		return ok, err
	}
	if ok, err := r.applySome(fixes[:len(fixes)/2]); ok || err != nil {
		return ok, err
	}
	return r.applySome(fixes[len(fixes)/2:])
}

func (r *repairer) apply(fixes []diag.Fix) (bool, error) {
	texts := Edit(fixes)
	for file, text := range texts {
		r.opts.Files.SetOverlay(file.Path, text)
	}
	r.checks++
	after, err := check.File(r.ctx, r.Backend.Root, r.opts)
	if err != nil {
		return false, err
	}
	if !after.Typed() || !r.improves(r.Backend.Types, after.Types) {
		for file := range texts {
			r.opts.Files.SetOverlay(file.Path, file.Text)
		}
		return false, nil
	}
	for file, text := range texts {
		change, known := r.changes[file.Path]
		if !known {
			change = atomicfile.Change{Path: file.Path, Old: file.Text}
		}
		change.New = text
		r.changes[file.Path] = change
	}
	r.Backend, r.Applied = after, append(r.Applied, fixes...)
	return true, nil
}

// Edit returns the new text of each file that some fixes touch. Their edits must not overlap.
func Edit(fixes []diag.Fix) map[*source.File]string {
	edits := map[*source.File][]diag.Edit{}
	for _, fix := range fixes {
		for _, e := range fix.Edits {
			edits[e.Span.File] = append(edits[e.Span.File], e)
		}
	}
	texts := map[*source.File]string{}
	for file, list := range edits {
		slices.SortStableFunc(list, func(a, b diag.Edit) int { return source.Compare(a.Span, b.Span) })
		var text strings.Builder
		var done uint32
		for _, e := range list {
			text.WriteString(file.Text[done:e.Span.Start])
			text.WriteString(e.Text)
			done = e.Span.End
		}
		texts[file] = text.String() + file.Text[done:]
	}
	return texts
}

// improves reports whether fewer records fail, none fails that did not, no drop has become an error,
// and every record that had patterns has the same.
func (r *repairer) improves(before, after *infer.Result) bool {
	was, is := failing(before), failing(after)
	for name, isError := range is {
		if wasError, failed := was[name]; !failed || isError && !wasError {
			return false
		}
	}
	if errorCount(is) == errorCount(was) && len(is) == len(was) || len(after.TargetDiagnostics()) > len(before.TargetDiagnostics()) {
		return false
	}
	now := r.fingerprints(after)
	for name, old := range r.fingerprints(before) {
		if now[name] != old {
			return false
		}
	}
	return true
}

// failing returns the names of the records that fail, with true for an error and false for a drop.
func failing(result *infer.Result) map[string]bool {
	names := map[string]bool{}
	for _, f := range result.Failures() {
		names[f.Record.Name()] = names[f.Record.Name()] || !f.Kind.IsDrop()
	}
	return names
}

func errorCount(failing map[string]bool) int {
	n := 0
	for _, isError := range failing {
		if isError {
			n++
		}
	}
	return n
}

// fingerprints returns a hash of the typed patterns of each record that has some.
func (r *repairer) fingerprints(result *infer.Result) map[string]uint64 {
	sums := map[string]uint64{}
	var text []byte
	for p := range result.Patterns() {
		text = p.Result.Append(p.Source.Append(append(text[:0], p.Mode...)))
		sums[p.Record.Name()] += maphash.Bytes(r.seed, text)
	}
	return sums
}

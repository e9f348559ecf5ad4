// Package fix applies a backend's fixes to copies of its files, and keeps those that are borne out by
// a check of the whole backend, and of every other root and choice of macros that reads those files.
// It writes nothing.
package fix

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/tdparse/source/atomicfile"
)

// maxAttempts bounds the sets of fixes that are tried on one backend. One or two are usual.
const maxAttempts = 64

// An Outcome is a backend with its repairs made.
type Outcome struct {
	Backend *check.Backend // as it is with the changes
	Applied []diag.Fix
	Changes []atomicfile.Change // sorted by path
	// Diagnostics are those of Backend. They say why a fix was refused, in place of offering it.
	Diagnostics []*diag.Diagnostic
}

// Choices decide between the types that an open operand may have. Either may be "".
type Choices struct {
	Like string // a git revision: the operand gets the type that it had there
	Type string // for an operand of which Like tells nothing
}

// Backend applies every fix that is certain, or that the choices make so. It leaves a backend with
// syntax or record errors alone.
//
// It leaves overlays in opts.Files, which no longer follows the disk.
func Backend(ctx context.Context, before *check.Backend, opts check.Options, choices Choices) (*Outcome, error) {
	if !isWhole(before) {
		list := withRefusals(before.Diagnostics(), func(diag.Fix) string { return "the other errors must be mended first" })
		blocks := func(d *diag.Diagnostic) bool {
			return d.Code == diag.Syntax || d.Code == diag.Record || d.Code == diag.Limit
		}
		if i := slices.IndexFunc(list, blocks); i >= 0 {
			list[i].Help = strings.TrimSpace(list[i].Help + "\nfix repairs only types, and changes nothing until this error is mended")
		}
		return &Outcome{Backend: before, Diagnostics: list}, nil
	}
	p := newProver(ctx, before, opts, choices)
	r, err := p.repair(p.own, before)
	if err != nil {
		return nil, err
	}
	r.Diagnostics = withRefusals(r.Backend.Diagnostics(), func(fix diag.Fix) string { return r.refused[keyOf(fix)] })
	return &r.Outcome, nil
}

// withRefusals returns copies of some diagnostics, in which each fix that has a reason against it gives way to that.
func withRefusals(list []*diag.Diagnostic, reason func(diag.Fix) string) (copies []*diag.Diagnostic) {
	for _, original := range list {
		d := *original
		d.Fixes = nil
		for _, fix := range original.Fixes {
			if why := reason(fix); why != "" {
				d.Help = strings.TrimSpace(fmt.Sprintf("%s\nfix did not %s: %s", d.Help, fix.Title, why))
			} else {
				d.Fixes = append(d.Fixes, fix)
			}
		}
		copies = append(copies, &d)
	}
	return copies
}

// A repairer repairs one configuration, in rounds: a fix can bring out the next fault.
type repairer struct {
	*prover
	Outcome
	configuration *configuration
	changes       changes           // of the finished rounds
	refused       map[fixKey]string // the reasons
	attempts      int
}

// repair proves the fixes of the prover's own configuration on all others, and those of another on itself alone.
func (p *prover) repair(of *configuration, before *check.Backend) (*repairer, error) {
	r := &repairer{prover: p, Outcome: Outcome{Backend: before}, refused: map[fixKey]string{}, configuration: of}
	past, err := p.pastOf(of)
	if err != nil && of == p.own { // another may be new
		return nil, err
	}
	for progress := true; progress; {
		repairs, err := explain.Repairs(p.ctx, r.Backend.Types, p.Type, past)
		if err != nil {
			return nil, err
		}
		for _, d := range r.Backend.Diagnostics() {
			if d.Code == diag.NeverMatches {
				repairs = append(repairs, explain.Repair{Fixes: d.Fixes})
			}
		}
		progress, err = r.round(r.choose(repairs))
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(r.Applied, func(a, b diag.Fix) int { return source.Compare(a.Edits[0].Span, b.Edits[0].Span) })
	r.Changes = slices.SortedFunc(maps.Values(r.changes), func(a, b atomicfile.Change) int { return strings.Compare(a.Path, b.Path) })
	return r, nil
}

// choose returns the fixes that may be applied and do not touch the same text. The rest wait for a later round.
func (r *repairer) choose(repairs []explain.Repair) []diag.Fix {
	var chosen []diag.Fix
	edited := map[*source.File][]source.Span{}
	touches := func(e diag.Edit) bool {
		return slices.ContainsFunc(edited[e.Span.File], func(other source.Span) bool {
			return other.Start <= e.Span.End && e.Span.Start <= other.End
		})
	}
	for _, repair := range repairs {
		i := slices.IndexFunc(repair.Fixes, func(fix diag.Fix) bool { return fix.Certain || r.Type != "" && fix.Type == r.Type })
		if i < 0 || r.refused[keyOf(repair.Fixes[i])] != "" || slices.ContainsFunc(repair.Fixes[i].Edits, touches) {
			continue
		}
		chosen = append(chosen, repair.Fixes[i])
		for _, e := range repair.Fixes[i].Edits {
			edited[e.Span.File] = append(edited[e.Span.File], e.Span)
		}
	}
	return chosen
}

// round applies those of some fixes that can be proven, and reports whether there were any.
func (r *repairer) round(fixes []diag.Fix) (bool, error) {
	if len(fixes) == 0 {
		return false, nil
	}
	start := r.summarize(r.Backend)
	var kept []diag.Fix
	err := r.bisect(fixes, func(part []diag.Fix) (string, error) {
		after, objection, err := r.try(start, part, r.changes.with(slices.Concat(kept, part)))
		if objection == "" && err == nil {
			r.Backend, kept = after, append(kept, part...)
		}
		return objection, err
	})
	r.changes, r.Applied = r.changes.with(kept), append(r.Applied, kept...)
	return len(kept) > 0, err
}

// bisect tries all fixes together, and then the halves of any part that meets an objection.
// It refuses those that meet one alone.
func (r *repairer) bisect(fixes []diag.Fix, try func([]diag.Fix) (objection string, err error)) error {
	objection, err := try(fixes)
	switch {
	case objection == "" || err != nil:
		return err
	case len(fixes) == 1:
		r.refused[keyOf(fixes[0])] = objection
		return nil
	}
	if err := r.bisect(fixes[:len(fixes)/2], try); err != nil {
		return err
	}
	return r.bisect(fixes[len(fixes)/2:], try)
}

// try returns the backend with all changes, of which some fixes are new, or an objection to those.
func (r *repairer) try(start *summary, fixes []diag.Fix, all changes) (after *check.Backend, objection string, err error) {
	if r.configuration == r.own {
		objection, err = r.obstacle(fixes)
		if objection != "" || err != nil {
			return nil, objection, err
		}
	}
	r.attempts++
	if r.attempts > maxAttempts {
		return nil, fmt.Sprintf("one run makes at most %d attempts", maxAttempts), nil
	}
	after, err = r.check(r.configuration, all)
	if err != nil {
		return nil, "", err
	}
	objection = start.objectionTo(r.summarize(after))
	if objection == "" && r.configuration == r.own {
		objection, err = r.regressionElsewhere(all)
	}
	return after, objection, err
}

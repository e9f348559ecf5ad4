// Package fix applies a backend's fixes to copies of its files, and keeps those that are borne out by
// a check of the whole backend, and of every other root and choice of macros that reads those files.
// It writes nothing.
package fix

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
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
	// BuildErrors holds the errors that the build's other generators still have.
	BuildErrors []*diag.Diagnostic
}

// Choices decide between the types that an open operand may have. Either may be "".
type Choices struct {
	Like string // a git revision: the operand gets the type that it had there
	Type string // for an operand of which Like tells nothing
}

// Backend ports a backend to the release of its headers, and then applies every cast that is certain, or that the
// choices make so. It makes no cast while there are syntax or record errors.
//
// It leaves overlays in opts.Files, which no longer follows the disk.
func Backend(ctx context.Context, before *check.Backend, opts check.Options, choices Choices) (*Outcome, error) {
	opts.Files, opts.Cache = cmp.Or(opts.Files, new(source.Store)), cmp.Or(opts.Cache, new(tdparse.Cache))
	r, err := port(ctx, before, opts)
	if err != nil {
		return nil, err
	}
	porter, ports := r.prover, len(r.Applied)
	if isWhole(r.Backend) {
		r.prover = newProver(ctx, r.Backend, opts, choices)
		r.configuration, r.attempts = r.own, 0
		if err := r.repair(); err != nil {
			return nil, err
		}
	}
	if len(r.Applied) > ports { // a cast moves the text after it, and may let a generator see a pattern
		built, err := porter.check(porter.own, r.changes)
		if err != nil {
			return nil, err
		}
		r.BuildErrors = built.Diagnostics()
	}
	shown := lists.Map(r.Backend.Diagnostics(), (*diag.Diagnostic).Key)
	r.BuildErrors = lists.Filter(r.BuildErrors, func(d *diag.Diagnostic) bool { return d.Severity() == diag.Error && !slices.Contains(shown, d.Key()) })
	slices.SortStableFunc(r.Applied, func(a, b diag.Fix) int { return source.Compare(a.Edits[0].Span, b.Edits[0].Span) })
	r.Changes = slices.SortedFunc(maps.Values(r.changes), func(a, b atomicfile.Change) int { return strings.Compare(a.Path, b.Path) })
	r.Diagnostics, r.BuildErrors = r.withRefusals(r.Backend.Diagnostics()), r.withRefusals(r.BuildErrors)
	if r.past != nil {
		r.Diagnostics = append(r.Diagnostics, explain.LostResults(r.Backend.Types.Target(), r.past)...)
	}
	blocks := func(d *diag.Diagnostic) bool {
		return d.Code == diag.Syntax || d.Code == diag.Record || d.Code == diag.Limit
	}
	if i := slices.IndexFunc(r.Diagnostics, blocks); i >= 0 && !isWhole(r.Backend) {
		r.Diagnostics[i].Help = strings.TrimSpace(r.Diagnostics[i].Help + "\nfix makes no cast until this error is mended")
	}
	return &r.Outcome, nil
}

// withRefusals returns copies of some diagnostics, in which each fix that has a reason against it gives way to that.
func (r *repairer) withRefusals(list []*diag.Diagnostic) (copies []*diag.Diagnostic) {
	for _, original := range list {
		d := *original
		d.Fixes = nil
		for i, fix := range slices.Concat(original.Fixes, original.Guesses) {
			why, offered := r.refused[keyOf(fix)], i < len(original.Fixes)
			if offered && !isWhole(r.Backend) {
				why = "the other errors must be mended first"
			}
			if why != "" {
				d.Help = strings.TrimSpace(fmt.Sprintf("%s\nfix did not %s: %s", d.Help, fix.Title, why))
			} else if offered {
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
	past          *explain.Past // nil without a revision
}

func (p *prover) newRepairer(of *configuration, before *check.Backend) *repairer {
	return &repairer{prover: p, Outcome: Outcome{Backend: before}, refused: map[fixKey]string{}, configuration: of}
}

// repair proves the casts of the prover's own configuration on all others, and those of another on itself alone.
func (r *repairer) repair() error {
	past, err := r.pastOf(r.configuration)
	if err != nil && r.configuration == r.own { // another may be new
		return err
	}
	r.past = past
	for progress := true; progress; {
		repairs, err := explain.Repairs(r.ctx, r.Backend.Types, r.Type, past)
		if err != nil {
			return err
		}
		for _, d := range r.Backend.Diagnostics() {
			if d.Code == diag.NeverMatches {
				repairs = append(repairs, explain.Repair{Fixes: d.Fixes})
			}
		}
		if len(repairs) == 0 {
			break
		}
		start := r.summarize(r.Backend)
		progress, err = r.round(r.choose(repairs), func(after *check.Backend, _, _ []diag.Fix) string { return start.objectionTo(r.summarize(after)) })
		if err != nil {
			return err
		}
	}
	return r.restorePassing(past)
}

// restorePassing gives back their former types to the patterns that pass with others.
func (r *repairer) restorePassing(past *explain.Past) error {
	for progress := past != nil && r.configuration == r.own; progress; {
		repairs, err := explain.Retyped(r.ctx, r.Backend.Types, past)
		if err != nil || len(repairs) == 0 {
			return err
		}
		start := r.summarize(r.Backend)
		progress, err = r.round(r.choose(repairs), func(b *check.Backend, _, _ []diag.Fix) string {
			after, wanted := r.summarize(b), *start
			wanted.records = maps.Clone(start.records)
			for _, repair := range repairs {
				for _, record := range repair.Records {
					if after != nil && after.records[record.Name()].verdict == passes {
						wanted.records[record.Name()] = after.records[record.Name()]
					}
				}
			}
			return wanted.regression(after, func(string, state) bool { return false })
		})
		if err != nil {
			return err
		}
	}
	return nil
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

// A judge returns "" or an objection to the fresh ones among all the fixes of a round, given the backend with them.
type judge func(after *check.Backend, fresh, all []diag.Fix) string

// round applies those of some fixes that can be proven, and reports whether there were any.
func (r *repairer) round(fixes []diag.Fix, objects judge) (bool, error) {
	if len(fixes) == 0 {
		return false, nil
	}
	var kept []diag.Fix
	err := r.bisect(fixes, func(part []diag.Fix) (string, error) {
		after, objection, err := r.try(part, slices.Concat(kept, part), objects)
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

// try returns the backend with all the fixes of a round, or an objection to the fresh ones.
func (r *repairer) try(fresh, all []diag.Fix, objects judge) (after *check.Backend, objection string, err error) {
	if r.configuration == r.own {
		objection, err = r.obstacle(fresh)
		if objection != "" || err != nil {
			return nil, objection, err
		}
	}
	r.attempts++
	if r.attempts > maxAttempts {
		return nil, fmt.Sprintf("one run makes at most %d attempts", maxAttempts), nil
	}
	changed := r.changes.with(all)
	after, err = r.check(r.configuration, changed)
	if err != nil {
		return nil, "", err
	}
	objection = objects(after, fresh, all)
	if objection == "" && r.configuration == r.own {
		objection, err = r.regressionElsewhere(changed)
	}
	return after, objection, err
}

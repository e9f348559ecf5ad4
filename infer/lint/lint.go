// Package lint finds the patterns that type but are wrong.
//
// A check is a value in a file of its own. What its code means, and when it is on, stands in [diag.Kinds].
// A check that is unsure stays quiet.
package lint

import (
	"context"
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
)

// A Check looks for one kind of fault, or for a few that share their work.
type Check struct {
	Codes []diag.Code
	Run   func(*Pass)
}

// checks lists all checks.
func checks() []Check {
	return []Check{neverMatches(), operandMismatch(), swappedAtomicStore(), lostPredicates(), memoryFlags(), forcedType(), shadowedPattern(), giselSkipped()}
}

// Run returns found, the diagnostics of typing, with those of the checks, less the warnings that flags or comments
// turn off. The checks run only on a backend without errors. The error is only ever that of the context.
func Run(ctx context.Context, program *tdparse.Program, r *infer.Result, found []*diag.Diagnostic, flags Flags) ([]*diag.Diagnostic, error) {
	if r.Target() == nil || diag.Join(found) != nil {
		return Filter(program, r, found, flags), nil
	}
	t := r.Target().Unrecorded()
	comments := readIgnores(program, t.Records)
	var passes []*Pass
	for _, check := range checks() {
		if slices.ContainsFunc(check.Codes, flags.On) {
			passes = append(passes, &Pass{Result: r, Target: t, Places: explain.PlacesIn(t), intrinsics: map[*records.Record]*target.Declaration{}, check: check, flags: flags, ignores: comments})
		}
	}
	runTogether(ctx, r, passes)

	var warnings []*diag.Diagnostic
	for _, pass := range passes {
		warnings = append(warnings, pass.merged()...)
	}
	list := slices.Concat(comments.filter(found, flags), warnings)
	if flags.On(diag.UnusedIgnore) {
		list = append(list, comments.unused(flags)...)
	}
	diag.Sort(list)
	return list, ctx.Err()
}

// Filter is like [Run], but runs no check.
func Filter(program *tdparse.Program, r *infer.Result, found []*diag.Diagnostic, flags Flags) []*diag.Diagnostic {
	if r.Target() == nil || len(found) == 0 {
		return found
	}
	return readIgnores(program, r.Target().Records.Unrecorded()).filter(found, flags)
}

// runTogether runs the checks as coroutines, which stop whenever they need more patterns. So patterns are
// solved once for all checks, or never if none asks, and only those that a check keeps stay in memory.
func runTogether(ctx context.Context, r *infer.Result, passes []*Pass) {
	resumes := make([]func() (struct{}, bool), len(passes))
	for i, pass := range passes {
		resume, stop := iter.Pull(func(pause func(struct{}) bool) {
			pass.pause = pause
			pass.check.Run(pass)
		})
		defer stop()
		resumes[i] = resume
	}
	give := func(batch [][]*infer.Pattern) (wantsMore bool) {
		waiting := make([]bool, len(passes))
		parallel.Each(len(passes), 1, func(indices iter.Seq[int]) {
			for i := range indices {
				passes[i].batch = batch
				_, waiting[i] = resumes[i]()
			}
		})
		return slices.Contains(waiting, true) && ctx.Err() == nil
	}
	if !give(nil) {
		return
	}
	for batch := range r.PatternBatches() {
		if !give(batch) {
			return
		}
	}
	give(nil)
}

// A Pass is one check's view of one backend. It belongs to the goroutine of that check.
type Pass struct {
	Result *infer.Result
	Target *target.Target
	Places explain.Places

	check   Check
	flags   Flags
	ignores *ignores
	found   []report

	intrinsics map[*records.Record]*target.Declaration

	batch [][]*infer.Pattern // nil after the last
	pause func(struct{}) bool
}

// On reports whether a code is turned on.
func (p *Pass) On(code diag.Code) bool { return p.flags.On(code) }

// Records yields the patterns of one record after another, in the order of [infer.Result.Patterns].
// A check may range over it, or over [Pass.Patterns], once. All checks share the patterns, and none may change them.
func (p *Pass) Records() iter.Seq[[]*infer.Pattern] {
	return func(yield func([]*infer.Pattern) bool) {
		for p.pause(struct{}{}) && p.batch != nil {
			for _, patterns := range p.batch {
				if !yield(patterns) {
					return
				}
			}
		}
	}
}

// Patterns is like [Pass.Records], but yields one pattern at a time.
func (p *Pass) Patterns() iter.Seq[*infer.Pattern] {
	return func(yield func(*infer.Pattern) bool) {
		for patterns := range p.Records() {
			for _, pattern := range patterns {
				if !yield(pattern) {
					return
				}
			}
		}
	}
}

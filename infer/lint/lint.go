// Package lint finds the patterns that type but are wrong.
//
// A check is a value in a file of its own. What its code means, and when it is on, stands in [diag.Kinds].
// A check that is unsure stays quiet.
package lint

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
)

// A Check looks for one kind of fault, or for a few that share their work.
type Check struct {
	Codes []diag.Code
	// Sieve returns a quick test for one goroutine of the solver, which lends it the patterns of each record.
	// Only the records that it holds back are solved again for Run. A check without one gets them all.
	Sieve func(*Pass) sieve
	Run   func(*Pass)
}

// A sieve is an [infer.View] that says what a record is to a check.
type sieve func(number int, patterns []*infer.Pattern) concern

type concern uint8

const (
	cleared concern = iota
	witness         // Run needs it to judge a suspect
	suspect         // it may have a fault
)

// A gathering collects what each sieve has for Run, in no fixed order.
type gathering[T any] struct {
	mu  sync.Mutex
	all []T
}

func (g *gathering[T]) add(part T) T {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.all = append(g.all, part)
	return part
}

// eachPattern makes a check of a function that judges a pattern by itself. Its sieve is a dry run.
func eachPattern(code diag.Code, inspect func(*Pass, *infer.Pattern)) Check {
	return Check{
		Codes: []diag.Code{code},
		Sieve: func(dry *Pass) sieve {
			return func(_ int, patterns []*infer.Pattern) concern {
				for _, p := range patterns {
					inspect(dry, p)
				}
				if dry.takeFindings() {
					return suspect
				}
				return cleared
			}
		},
		Run: func(pass *Pass) {
			for p := range pass.Patterns() {
				inspect(pass, p)
			}
		},
	}
}

// checks lists all checks.
func checks() []Check {
	return []Check{
		neverMatches(), operandMismatch(), swappedAtomicStore(), lostPredicates(), memoryFlags(), forcedType(), shadowedPattern(), giselSkipped(),
	}
}

// A Linter runs the checks on one backend, once. It saves time if its Viewer is shown the patterns as they are typed.
type Linter struct {
	flags   Flags
	ignores *ignores
	checks  []Check            // those that are on
	sieves  gathering[[]*Pass] // of each view, one for each check
}

// New returns a Linter for the records of a program.
func New(program *tdparse.Program, set *records.Set, flags Flags) *Linter {
	on := lists.Filter(checks(), func(c Check) bool { return slices.ContainsFunc(c.Codes, flags.On) })
	return &Linter{flags: flags, ignores: readIgnores(program, set.Unrecorded()), checks: on}
}

func (l *Linter) newPasses(t *target.Target) []*Pass {
	return lists.Map(l.checks, func(Check) *Pass {
		return &Pass{
			Target: t, Places: explain.PlacesIn(t), flags: l.flags, ignores: l.ignores,
			seen: map[*records.Record]bool{}, held: map[*records.Record]concern{},
		}
	})
}

// Viewer returns what puts each record through the sieves, or nil if there are none.
func (l *Linter) Viewer() infer.Viewer {
	if !slices.ContainsFunc(l.checks, func(c Check) bool { return c.Sieve != nil }) {
		return nil
	}
	return l.newView
}

func (l *Linter) newView(t *target.Target) infer.View {
	passes, sieves := l.sieves.add(l.newPasses(t)), make([]sieve, len(l.checks))
	for i, check := range l.checks {
		if check.Sieve != nil {
			sieves[i] = check.Sieve(passes[i])
		}
	}
	return func(number int, patterns []*infer.Pattern) {
		for i, sift := range sieves {
			if sift == nil {
				continue
			}
			if c := sift(number, patterns); c != cleared {
				passes[i].hold(patterns[0].Record, c)
			}
		}
	}
}

// Run returns found, the diagnostics of typing, with those of the checks, less the warnings that flags or comments
// turn off. The checks run only on a backend without errors. The error is only ever that of the context.
func (l *Linter) Run(ctx context.Context, r *infer.Result, found []*diag.Diagnostic) ([]*diag.Diagnostic, error) {
	list := l.ignores.filter(found, l.flags)
	if r.Target() == nil || diag.Join(found) != nil {
		return list, nil
	}
	if v := l.Viewer(); v != nil && l.sieves.all == nil {
		r.Show(ctx, v)
	}
	passes := l.newPasses(r.Target().Unrecorded())
	warnings := make([][]*diag.Diagnostic, len(passes))
	parallel.Each(len(passes), 1, func(indices iter.Seq[int]) {
		for i := range indices {
			pass := passes[i]
			pass.Result, pass.stopped, pass.sieved = r, ctx.Err, l.checks[i].Sieve != nil
			for _, view := range l.sieves.all {
				for record, c := range view[i].held {
					pass.hold(record, c)
				}
			}
			if ctx.Err() == nil {
				l.checks[i].Run(pass)
			}
			warnings[i] = pass.merged()
		}
	})
	list = append(list, slices.Concat(warnings...)...)
	if l.flags.On(diag.UnusedIgnore) {
		list = append(list, l.ignores.unused(l.flags)...)
	}
	diag.Sort(list)
	return list, ctx.Err()
}

// Filter is like [Linter.Run], but runs no check.
func Filter(program *tdparse.Program, r *infer.Result, found []*diag.Diagnostic, flags Flags) []*diag.Diagnostic {
	if r.Target() == nil || len(found) == 0 {
		return found
	}
	return readIgnores(program, r.Target().Records.Unrecorded()).filter(found, flags)
}

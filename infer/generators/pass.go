package generators

import (
	"cmp"
	"context"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/generators/cmake"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Pass is one run of a generator over a backend whose records and declarations are sound.
// Its patterns may have errors.
type Pass struct {
	Context context.Context
	Target  *target.Target
	Records *records.Set
	Types   *infer.Result
	// List collects the findings. Those with the code "target" get the generator's code, and equal ones are merged.
	faults.List
	// Unchecked is set by a generator that cannot give its verdict on this backend.
	Unchecked bool

	clearings map[source.Span]*clearing
	flags     []string
	models    *sync.Map // by type, each a func that returns it
}

// Flag returns the value of a flag of this run, named without dashes, and whether it was given.
func (p *Pass) Flag(name string) (value string, given bool) {
	for _, flag := range slices.Backward(p.flags) {
		if key, value, _ := strings.Cut(flag, "="); key == name {
			return value, true
		}
	}
	return "", false
}

// Switch returns the value of a boolean flag.
func (p *Pass) Switch(name string, byDefault bool) bool {
	value, given := p.Flag(name)
	if !given {
		return byDefault
	}
	return value != "0" && !strings.EqualFold(value, "false")
}

// Shared returns the one model of type T that all passes over these records use. The first to ask builds it.
func Shared[T any](p *Pass, build func(*target.Target) T) T {
	once, _ := p.models.LoadOrStore(reflect.TypeFor[T](), sync.OnceValue(func() T { return build(p.Target) }))
	return once.(func() T)()
}

// A Verdict is the outcome of some runs.
type Verdict struct {
	Diagnostics []*diag.Diagnostic
	Covered     []string // the generators that gave their verdict, by name
	Unchecked   []string // the rest
}

// Add adds the outcome of other runs. A generator is covered only if all its runs are.
func (v *Verdict) Add(other Verdict) {
	sorted := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	v.Diagnostics = diag.Merge(slices.Concat(v.Diagnostics, other.Diagnostics))
	v.Unchecked = sorted(v.Unchecked, other.Unchecked)
	v.Covered = slices.DeleteFunc(sorted(v.Covered, other.Covered), func(name string) bool { return slices.Contains(v.Unchecked, name) })
}

// Check gives the verdict of some runs that read the same records. Without types, none is covered.
func Check(ctx context.Context, types *infer.Result, runs []cmake.Run) (Verdict, error) {
	verdicts, models := make([]Verdict, len(runs)), new(sync.Map)
	parallel.Each(len(runs), 1, func(indices iter.Seq[int]) {
		for i := range indices {
			verdicts[i] = checkOne(ctx, types, runs[i], models)
		}
	})
	var all Verdict
	for _, v := range verdicts {
		all.Add(v)
	}
	return all, ctx.Err()
}

func checkOne(ctx context.Context, types *infer.Result, run cmake.Run, models *sync.Map) Verdict {
	g, name := Lookup(run.Generator), []string{run.Generator}
	if g == nil || run.Unknown || types == nil || ctx.Err() != nil {
		return Verdict{Unchecked: name}
	}
	t := cmp.Or(types.Target(), types.Classless()).Unrecorded()
	p := &Pass{Context: ctx, Target: t, Records: t.Records, Types: types, flags: run.Flags, models: models, clearings: map[source.Span]*clearing{}}
	g.Run(p)
	p.blameClearings()
	for _, d := range p.List {
		if d.Code == diag.Target {
			d.Code = g.Code
		}
	}
	p.List = mergeRounds(p.List)
	if p.Unchecked {
		return Verdict{Diagnostics: p.List, Unchecked: name}
	}
	return Verdict{Diagnostics: p.List, Covered: name}
}

// mergeRounds makes one finding of those that a loop or a class causes at one place in different records.
func mergeRounds(list []*diag.Diagnostic) (merged []*diag.Diagnostic) {
	first := map[source.Span]*diag.Diagnostic{}
	for _, d := range list {
		earlier := first[d.Span]
		if earlier == nil || earlier.Tolerated != d.Tolerated || len(d.Records) == 0 || len(earlier.Records) == 0 || earlier.Records[0] == d.Records[0] {
			first[d.Span], merged = cmp.Or(earlier, d), append(merged, d)
		} else {
			earlier.Records = append(earlier.Records, d.Records...)
		}
	}
	return merged
}

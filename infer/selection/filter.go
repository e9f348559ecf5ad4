package selection

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// A Filter chooses patterns. Each part that is set must hold.
type Filter struct {
	Operation   *Query // stands anywhere in the source
	Instruction string // stands anywhere in the result
}

// Patterns yields the patterns that pass a filter. It fails if the backend does not know a name in it.
func (x *Index) Patterns(filter Filter) (iter.Seq[*infer.Pattern], error) {
	var keepRecord []func(*records.Record) bool
	var keepPattern []func(*infer.Pattern) bool
	if q := filter.Operation; q != nil {
		s, err := x.resolveFilter(*q)
		if err != nil {
			return nil, err
		}
		keepRecord = append(keepRecord, x.usersOf(s.operations))
		keepPattern = append(keepPattern, func(p *infer.Pattern) bool { return x.firstUse(s, p) != nil })
	}
	if name := filter.Instruction; name != "" {
		instruction := x.t.Records.Def(name)
		if !x.t.Traits(instruction).Any(target.IsInstruction) {
			return nil, diag.NoSuch("instruction", name, diag.Similar(name, slices.Values(recordNames(x.t.Instances("Instruction")))))
		}
		keepRecord = append(keepRecord, func(r *records.Record) bool { return r == instruction || x.mayEmit(r, instruction) })
		keepPattern = append(keepPattern, func(p *infer.Pattern) bool { return slices.Contains(p.Instructions(), instruction) })
	}
	return func(yield func(*infer.Pattern) bool) {
		for p := range x.backend.Types.PatternsWhere(func(r *records.Record) bool { return passes(r, keepRecord) }) {
			if passes(p, keepPattern) && !yield(p) {
				return
			}
		}
	}, nil
}

func passes[T any](item T, tests []func(T) bool) bool {
	return !slices.ContainsFunc(tests, func(test func(T) bool) bool { return !test(item) })
}

func (x *Index) resolveFilter(q Query) (*resolvedQuery, error) {
	s := x.resolve(q)
	if s == nil {
		return nil, diag.NoSuch("node or intrinsic", q.Name, x.Similar(q.Name))
	}
	problem, asked := x.completeTypes(s)
	if problem != "" {
		return nil, fmt.Errorf("%s does not fit the declaration of %s: %s", q.Text, s.label, problem)
	}
	if s.intrinsic != nil && len(x.users[s.operations[0]]) == 0 {
		if node := x.asNode(s, asked); node != nil {
			return node, nil
		}
	}
	return s, nil
}

// mayEmit reports whether a Pat's result names the instruction, or a fragment that could hold it.
func (x *Index) mayEmit(pat, instruction *records.Record) bool {
	for r := range records.Within[*records.Record](x.t.Trees(pat, target.ResultTrees)...) {
		if r == instruction || x.t.Traits(r).Any(target.IsOutFragment) ||
			x.t.Traits(r).Any(target.IsFragment) && slices.Contains(x.backend.Types.Mentions(r), instruction) {
			return true
		}
	}
	return false
}

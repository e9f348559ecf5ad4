package selection

import (
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// MaxSteps bounds the work of answering several queries, and so the size of the answers. A step is about
// that of comparing a short query with one pattern.
const MaxSteps = 500_000

// How much of each other kind of work makes a step.
const (
	queryBytesPerStep = 256 // for each pattern
	namesPerStep      = 16  // compared with a misspelt one
)

// stepsPerType is the work of explaining one type of a query.
const stepsPerType = 16

// AskAll answers the queries in order, an incidental one only if it is close to certain to fail.
// It fails if they take more than [MaxSteps] before the last.
func (x *Index) AskAll(queries []Query) ([]*Answer, error) {
	var answers []*Answer
	said := map[[2]string]bool{} // calls that differ only in their constants mostly get one answer
	x.steps = 0
	for i, q := range x.withoutSoundCalls(queries) {
		if x.steps > MaxSteps {
			return nil, fmt.Errorf("the first %d of the %d operations pass the limit of %d steps", i, len(queries), MaxSteps)
		}
		if q.Incidental && !x.isForgotten(q) {
			continue
		}
		x.steps += stepsPerType * (len(q.Results) + len(q.Operands) + len(q.Types))
		a := x.Ask(q)
		if key := [2]string{a.Query, a.Message}; q.Origin != Declared || !said[key] {
			answers, said[key] = append(answers, a), true
		}
	}
	return answers, nil
}

// withoutSoundCalls leaves out those calls of an intrinsic that cannot be the one that a log names, because they match
// a pattern and another call does not.
func (x *Index) withoutSoundCalls(queries []Query) []Query {
	calls := map[*records.Record][]int{}
	for i, q := range queries {
		if intrinsic, _ := x.findIntrinsic(q.Name); intrinsic != nil && q.Origin == Declared && q.Failure == Selection {
			calls[intrinsic] = append(calls[intrinsic], i)
		}
	}
	sound := map[int]bool{}
	for _, places := range calls {
		matched := lists.Filter(places, func(i int) bool {
			if x.steps > MaxSteps {
				return false
			}
			_, v, _ := x.search(x.resolve(queries[i]))
			return slices.ContainsFunc(v.matching, func(use Use) bool { return use.Applies != features.False })
		})
		for _, i := range matched {
			sound[i] = len(matched) < len(places)
		}
	}
	var kept []Query
	for i, q := range queries {
		if !sound[i] {
			kept = append(kept, q)
		}
	}
	return kept
}

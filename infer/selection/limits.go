package selection

import "fmt"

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

// AskAll answers the queries in order. It fails if they take more than [MaxSteps] before the last.
func (x *Index) AskAll(queries []Query) ([]*Answer, error) {
	var answers []*Answer
	x.steps = 0
	for _, q := range queries {
		if x.steps > MaxSteps {
			return nil, fmt.Errorf("the first %d of the %d operations pass the limit of %d steps", len(answers), len(queries), MaxSteps)
		}
		x.steps += stepsPerType * (len(q.Results) + len(q.Operands) + len(q.Types))
		answers = append(answers, x.Ask(q))
	}
	return answers, nil
}

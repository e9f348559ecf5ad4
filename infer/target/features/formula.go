package features

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tdinfer/tdinfer/records"
)

// A fact is a feature, or else a piece of C++. There is one value for each.
type fact struct {
	feature *records.Record
	implied func() map[*records.Record]bool
	bound
}

// A bound says that the value of some C++ is at least a number or, without one, that it is true.
type bound struct {
	code    string
	numeric bool
	least   uint64
}

func (b bound) String() string {
	if b.numeric {
		return fmt.Sprintf("%s >= %d", b.code, b.least)
	}
	return b.code
}

func (f *fact) implies(other *fact) bool {
	if f.feature != nil {
		return f.implied()[other.feature]
	}
	return f == other || f.numeric && other.numeric && f.code == other.code && f.least >= other.least
}

// A formula is a fact, its negation, or all or any of some parts. Only facts are negated.
type formula struct {
	fact    *fact
	negated bool
	any     bool
	parts   []*formula
}

func constant(value bool) *formula { return &formula{any: !value} }

func allOf(parts ...*formula) *formula { return &formula{parts: parts} }

func anyOf(parts ...*formula) *formula { return &formula{any: true, parts: parts} }

func (f *formula) not() *formula {
	if f.fact != nil {
		return &formula{fact: f.fact, negated: !f.negated}
	}
	opposite := &formula{any: !f.any}
	for _, part := range f.parts {
		opposite.parts = append(opposite.parts, part.not())
	}
	return opposite
}

// literals yields the parts of a formula that are facts or their negations.
func (f *formula) literals() iter.Seq[*formula] {
	return func(yield func(*formula) bool) { f.walk(yield) }
}

func (f *formula) walk(yield func(*formula) bool) bool {
	if f.fact != nil {
		return yield(f)
	}
	return !slices.ContainsFunc(f.parts, func(part *formula) bool { return !part.walk(yield) })
}

func (f *formula) isOpaque() bool {
	return !f.walk(func(literal *formula) bool { return literal.fact.feature != nil })
}

// holdsWithAll reports whether the formula is true if every fact is.
func (f *formula) holdsWithAll() bool {
	if f.fact != nil {
		return !f.negated
	}
	return f.any == slices.ContainsFunc(f.parts, func(part *formula) bool { return part.holdsWithAll() == f.any })
}

// maxSteps bounds the search for a way to satisfy formulas. Past it, they are taken to be satisfiable.
const maxSteps = 20_000

// satisfiable reports whether the formulas may hold together. Implication between facts is transitive, so literals
// agree if each pair of them does.
func satisfiable(formulas ...*formula) bool {
	steps := 0
	var search func(pending, choices, chosen []*formula) bool
	search = func(pending, choices, chosen []*formula) bool {
		for ; len(pending) > 0; pending = pending[1:] {
			steps++
			switch f := pending[0]; {
			case steps > maxSteps:
				return true
			case f.fact == nil && !f.any:
				pending = append(slices.Clip(pending), f.parts...)
			case f.fact == nil && len(f.parts) > 0:
				choices = append(slices.Clip(choices), f)
			case f.fact == nil || slices.ContainsFunc(chosen, f.contradicts):
				return false
			default:
				chosen = append(slices.Clip(chosen), f)
			}
		}
		return len(choices) == 0 || slices.ContainsFunc(choices[0].parts, func(part *formula) bool {
			return search([]*formula{part}, choices[1:], chosen)
		})
	}
	return search(formulas, nil, nil)
}

func (f *formula) contradicts(other *formula) bool {
	if f.negated {
		f, other = other, f
	}
	return !f.negated && other.negated && f.fact.implies(other.fact)
}

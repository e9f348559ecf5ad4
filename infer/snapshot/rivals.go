package snapshot

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unique"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
)

// Two patterns are rivals if both may match one dag and only their places decide which is tried first. A pattern's entry
// names the rivals that come next. A comparison asks of each stored pair only whether it is now the other way round. So a
// better proof that two patterns exclude each other may drop pairs without a new version of the format.

// MaxTies is the number of later patterns, of those with its priority, root and types, among which a pattern's rivals are sought.
const MaxTies = 4096

// A form is a source as it is written, or one of its variants.
type form struct {
	entry     *Entry
	head      unique.Handle[string] // of the entry, without its name
	shape     shape
	priority  infer.Priority
	condition *features.Condition
	mode      types.Mode
	modes     types.Modes
}

// A tie is what all rivals have in common.
type tie struct {
	complexity, cost, codeSize int
	operation, vt              string
	vector                     string // the greatest vector type among the root's operands
}

type rivalry struct {
	*shaper
	ties       map[tie][]*form
	conditions map[string]*features.Condition // by the names of the predicates
}

func newRivalry(t *target.Target) *rivalry {
	return &rivalry{newShaper(t), map[tie][]*form{}, map[string]*features.Condition{}}
}

// reference is how other entries name a pattern: by all that tells it from its rivals.
func (e *Entry) reference() string {
	text := e.unnamed()
	if predicates := e.fact(predicatesKey); predicates != "" {
		text += " if " + predicates
	}
	return strings.TrimLeft(text, ": ")
}

func (r *rivalry) add(e *Entry, p *infer.Pattern, mode types.Mode) {
	predicates := e.fact(predicatesKey)
	if r.conditions[predicates] == nil {
		r.conditions[predicates] = r.t.Features().Of(p.Predicates()...)
	}
	for _, p := range append(p.Variants(), p) {
		f := &form{e, unique.Make(e.unnamed()), r.shapeOf(p.Source), p.Priority(), r.conditions[predicates], mode, p.Modes}
		e.forms = append(e.forms, f)
		key := tie{f.priority.Complexity, f.priority.Cost, f.priority.CodeSize, f.shape.operation, vectorType(f.shape), ""}
		roots := []string{key.operation}
		if r.t.Traits(p.Source.Record).Any(target.IsComplex) {
			roots = lists.Map(p.Source.Record.Defs("RootNodes"), r.operationOf)
		}
		for _, operand := range f.shape.operands {
			key.vector = max(key.vector, vectorType(operand))
		}
		for _, key.operation = range roots {
			r.ties[key] = append(r.ties[key], f)
		}
	}
}

// vectorType leaves out the scalars, since iPTR may be any of several.
func vectorType(s shape) string {
	if strings.HasPrefix(s.vt, "v") || strings.HasPrefix(s.vt, "nxv") {
		return s.vt
	}
	return ""
}

// precedes reports whether f and other are rivals, and f is tried first.
func (f *form) precedes(other *form) bool {
	if f.mode != other.mode && (f.mode != 0 || f.modes.Has(other.mode)) && (other.mode != 0 || other.modes.Has(f.mode)) {
		return false
	}
	if !f.shape.overlaps(&other.shape) {
		return false
	}
	order, by := f.priority.Decide(&other.priority)
	return order < 0 && by >= infer.BySplit && by != infer.ByVariant &&
		f.head != other.head && !f.condition.Excludes(other.condition)
}

// rank gives each pattern its next rivals. It leaves out one that follows from the others.
func (r *rivalry) rank() {
	var ties [][]*form
	for key, forms := range r.ties {
		if key.vector != "" { // a ComplexPattern at the root may match whatever operands
			key.vector = ""
			forms = append(lists.Filter(r.ties[key], func(f *form) bool { return f.shape.operation == "" }), forms...)
		}
		if len(forms) > 1 {
			ties = append(ties, forms)
		}
	}
	found := make([][][2]*Entry, len(ties))
	parallel.Each(len(ties), 16, func(indices iter.Seq[int]) {
		for i := range indices {
			found[i] = rivalsAmong(ties[i])
		}
	})
	for _, pair := range slices.Concat(found...) {
		first, reference := pair[0], pair[1].reference()
		if i, listed := slices.BinarySearch(first.rivals, reference); !listed {
			first.rivals = slices.Insert(first.rivals, i, reference)
		}
	}
}

func rivalsAmong(forms []*form) (pairs [][2]*Entry) {
	slices.SortFunc(forms, func(a, b *form) int { return a.priority.Compare(&b.priority) })
	// A repeated pattern is never reached, and its entry could not be told from the first.
	type identity struct {
		head      unique.Handle[string]
		condition *features.Condition
	}
	first := map[identity]*Entry{}
	forms = slices.DeleteFunc(forms, func(f *form) bool {
		id := identity{f.head, f.condition}
		if first[id] == nil {
			first[id] = f.entry
		}
		return first[id] != f.entry
	})
	var next []*form
	constants := tellingConstants(forms)
	for i, f := range forms {
		next = next[:0]
		for j := i + 1; j < min(i+1+MaxTies, len(forms)); j++ {
			if differ(constants[i], constants[j]) {
				continue
			}
			if later := forms[j]; f.precedes(later) && !slices.ContainsFunc(next, func(between *form) bool { return between.precedes(later) }) {
				next, pairs = append(next, later), append(pairs, [2]*Entry{f.entry, later.entry})
			}
		}
	}
	return pairs
}

// tellingConstants finds the place at which the forms require most different constants, and numbers these from 1.
// A table of thousands of constants would otherwise have each pair of its trees compared.
func tellingConstants(forms []*form) []int32 {
	numbers, best := map[string]map[int64]int32{}, ""
	for _, f := range forms {
		f.shape.eachConstant("", func(place string, value int64) {
			if numbers[place] == nil {
				numbers[place] = map[int64]int32{}
			}
			numbers[place][value] = cmp.Or(numbers[place][value], int32(len(numbers[place])+1))
			if len(numbers[place]) > len(numbers[best]) {
				best = place
			}
		})
	}
	return lists.Map(forms, func(f *form) (number int32) {
		f.shape.eachConstant("", func(place string, value int64) {
			if place == best {
				number = numbers[place][value]
			}
		})
		return number
	})
}

// isBefore reports whether a pattern that was not stored is tried before a rival.
func (e *Entry) isBefore(other *Entry) bool {
	return slices.ContainsFunc(e.forms, func(f *form) bool { return slices.ContainsFunc(other.forms, f.precedes) })
}

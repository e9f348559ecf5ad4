package selection

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/cxx"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A remedy is what a subtarget lacks for a condition to hold.
type remedy struct {
	use       Use
	condition *features.Condition
	// add holds features for -mattr, and triple those that only another triple gives.
	add, triple []string
	// assumptions holds the C++ that must be true too.
	assumptions []string
	notes       []string
	cost        []int
	result      *features.Subtarget
}

func featureNames(list []*records.Record) []string {
	return lists.Map(list, func(r *records.Record) string { return r.Text("Name") })
}

// remedyFor returns the least to add so that a condition holds, or nil if no feature can make it.
func (x *Index) remedyFor(on *features.Subtarget, c *features.Condition) *remedy {
	missing, possible := on.Missing(c)
	if !possible {
		return nil
	}
	r := &remedy{condition: c, result: on.With(missing...), triple: featureNames(lists.Filter(missing, features.OfTriple))}
	if x.modesOf(r.result) > max(1, x.modesOf(on)) {
		return nil
	}
	r.add, r.assumptions = featureNames(slices.DeleteFunc(missing, features.OfTriple)), r.result.Assumptions(c)
	r.cost = []int{len(r.triple), len(r.assumptions), r.result.Count()}
	return r
}

// modesOf counts the hardware modes that a subtarget is in. Features that put it in two exclude each other.
func (x *Index) modesOf(on *features.Subtarget) int {
	return len(lists.Filter(x.typeModes(), func(mode *records.Record) bool { return on.Holds(x.features().OfMode(mode)) == features.True }))
}

// findTypeModes returns the modes that choose types, as opposed to encodings.
func (x *Index) findTypeModes() []*records.Record {
	var modes []*records.Record
	for _, r := range x.t.Instances("ValueTypeByHwMode") {
		modes = append(modes, r.Defs("Modes")...)
	}
	return lists.Filter(lists.Distinct(modes), func(mode *records.Record) bool { return mode.Name() != "DefaultMode" })
}

func cheaper(a, b *remedy) *remedy {
	if a == nil || b != nil && slices.Compare(b.cost, a.cost) < 0 {
		return b
	}
	return a
}

// bestRemedy returns what to add for the most general of some patterns that features can enable, or nil.
func (x *Index) bestRemedy(s *resolvedQuery, uses []Use) *remedy {
	var best *remedy
	type attempt struct {
		*features.Condition
		specificity
	}
	tried := map[attempt]bool{}
	for _, use := range uses {
		for _, c := range use.when {
			if tried[attempt{c, use.specificity}] {
				continue
			}
			tried[attempt{c, use.specificity}] = true
			if r := x.remedyFor(s.on, c); r != nil {
				r = x.withTypes(s, x.withInstructions(s, r, use))
				r.use, r.cost = use, append([]int{int(use.specificity)}, r.cost...)
				best = cheaper(best, r)
			}
		}
	}
	return best
}

// withInstructions adds what the result's instructions need, where the pattern names no feature itself.
func (x *Index) withInstructions(s *resolvedQuery, r *remedy, use Use) *remedy {
	if len(x.features().Of(use.Predicates()...).Features()) > 0 {
		return r
	}
	for _, instruction := range lists.Distinct(use.Instructions()) {
		predicates := instruction.Defs("Predicates")
		if more := x.remedyFor(s.on, r.condition.And(x.features().Of(predicates...))); more != nil && !slices.Equal(more.add, r.add) {
			more.notes = append(r.notes, fmt.Sprintf("the instruction %s needs %s", instruction.Name(), list(predicateLabels(predicates), "and")))
			r = more
		}
	}
	return r
}

// withTypes adds what makes the query's types legal, where the C++ registers them only on some subtargets.
func (x *Index) withTypes(s *resolvedQuery, r *remedy) *remedy {
	if s.Origin == Logged && s.Failure != Legalization && s.isTyped() {
		return r
	}
	// Where types are also registered in loops, the features that there are may be what makes a named one legal.
	trusted := s.Failure == Legalization || x.sources().RegistersByName() || len(r.condition.Features()) == 0
	excluded := 0
	for _, t := range lists.Distinct(s.asked) {
		if !t.IsNumeric() || !x.isLegal(t) {
			continue
		}
		places := x.sources().Registrations(string(t))
		if places == nil {
			places = x.registrationsByClass(t)
		} else if !trusted {
			continue
		}
		if more := x.withType(s, r, t, places); more != nil {
			r = more
		} else if places != nil {
			excluded++
		}
	}
	// A pattern under which a type cannot be legal is as far off as one for another triple.
	r.cost = append([]int{len(r.triple) + excluded}, r.cost[1:]...)
	return r
}

// registrationsByClass returns where C++ registers, for types that it does not name, a class that holds t.
func (x *Index) registrationsByClass(t irtype.Type) []cxx.Registration {
	places, known := x.byClass[t]
	if known {
		return places
	}
	for _, class := range x.t.Instances("RegisterClass") {
		if slices.Contains(recordNames(class.Defs("RegTypes")), string(t)) {
			places = append(places, x.sources().RegistrationsOfClass(class.Name())...)
		}
	}
	x.byClass[t] = places
	return places
}

func (x *Index) allOf(conditions []string) *features.Condition {
	c := x.features().Of()
	for _, code := range conditions {
		c = c.And(x.features().OfCode(code))
	}
	return c
}

// withType returns nil if no feature makes the type legal while the remedy's condition holds.
func (x *Index) withType(s *resolvedQuery, r *remedy, t irtype.Type, places []cxx.Registration) *remedy {
	var best *remedy
	for _, place := range places {
		registered := x.allOf(place.Conditions)
		c := r.condition.And(registered)
		more := x.remedyFor(s.on, c)
		if more == nil {
			continue
		}
		more.assumptions, more.notes = r.assumptions, r.notes
		// A type that is legal already is worth a note only where its legalization failed.
		if r.result.Holds(c) == features.False || s.Failure == Legalization && s.on.Holds(registered) == features.False {
			more.notes = append(slices.Clip(r.notes), fmt.Sprintf("%s is not legal on every subtarget: %s makes it so if %s",
				t, location(place.Mention), strings.Join(place.Conditions, " and ")))
		}
		if r.result.Holds(c) != features.False {
			r.notes = more.notes
			return r
		}
		best = cheaper(best, more)
	}
	return best
}

func mattr(names []string) string { return "-mattr=+" + strings.Join(names, ",+") }

// help says what to do, or nothing if the subtarget will do as it is.
func (r *remedy) help() string {
	var steps []string
	if len(r.triple) > 0 {
		steps = append(steps, "choose a triple that gives "+list(r.triple, "and"))
	}
	if len(r.add) > 0 {
		steps = append(steps, "enable "+mattr(r.add)+", or choose a CPU that has it")
	}
	if len(r.assumptions) > 0 {
		steps = append(steps, "make sure that "+list(r.assumptions, "and")+" is true, which no feature is known to decide")
	}
	return strings.Join(steps, "; and ")
}

// advise puts a remedy into an answer.
func (a *Answer) advise(r *remedy) {
	a.Features, a.Notes, a.Help = r.add, append(a.Notes, r.notes...), r.help()
}

// featureInName returns the feature that an intrinsic is named after, as llvm.x86.avx.* are, or nil.
func (x *Index) featureInName(s *resolvedQuery) *records.Record {
	const position = 2 // after llvm and the target's prefix
	parts := strings.Split(s.label, ".")
	if len(parts) <= position {
		return nil
	}
	return x.namesakes()[parts[position]]
}

// findNamesakes returns the features that -mattr decides, by their normalized names.
func (x *Index) findNamesakes() map[string]*records.Record {
	found := map[string]*records.Record{}
	for _, r := range slices.Backward(x.t.Instances("SubtargetFeature")) {
		if !features.OfTriple(r) {
			found[normalize(r.Text("Name"))] = r
		}
	}
	return found
}

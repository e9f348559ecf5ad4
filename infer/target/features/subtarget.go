package features

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Truth is whether a condition holds. Its order is that of False, Unknown and True.
type Truth uint8

// The truths.
const (
	False Truth = iota
	Unknown
	True
)

// A Subtarget is a CPU with some features added or taken away.
type Subtarget struct {
	model *Model
	// features holds those that are stated or implied. The others are off, unless the triple decides them.
	features map[*records.Record]bool
	truths   memo[*Condition, Truth]
}

// NoCPU stands for a CPU without any feature.
const NoCPU = "(none)"

// Subtarget applies attributes such as "+a,-b" to a CPU, as llc does. Without a CPU it starts from the one named generic, if
// there is one. The error tells of the first name that the backend lacks; the subtarget is then made without such names.
func (m *Model) Subtarget(cpu, attributes string) (*Subtarget, error) {
	s := &Subtarget{model: m, features: map[*records.Record]bool{}}
	var err error
	processors := m.processors()
	if r := processors[cmp.Or(cpu, "generic")]; r != nil {
		s.features = closure(slices.Concat(r.Defs("Features"), r.Defs("TuneFeatures"))...)
	} else if cpu != "" && cpu != "generic" && cpu != NoCPU {
		err = diag.NoSuch("CPU", cpu, diag.Similar(cpu, maps.Keys(processors)))
	}
	for attribute := range strings.FieldsFuncSeq(strings.ToLower(attributes), func(r rune) bool { return r == ',' || r == ' ' }) {
		name, off := strings.CutPrefix(strings.TrimPrefix(attribute, "+"), "-")
		switch r := m.named[name]; {
		case r == nil && err == nil:
			err = diag.NoSuch("feature", name, diag.Similar(name, maps.Keys(m.named)))
		case r == nil:
		case off:
			maps.DeleteFunc(s.features, func(other *records.Record, on bool) bool { return on && closure(other)[r] })
			s.features[r] = false
		default:
			maps.Copy(s.features, closure(r))
		}
	}
	return s, err
}

// ofTriple matches the names of the features that C++ derives from the triple.
var ofTriple = regexp.MustCompile(`^(\d+bit(-mode|regs)?|thumb-mode|ptr64|x32|aix)$`)

// OfTriple reports whether the triple decides a feature, so that -mattr is not the way to get it.
func OfTriple(feature *records.Record) bool { return ofTriple.MatchString(feature.Text("Name")) }

// Has reports whether a feature is on.
func (s *Subtarget) Has(feature *records.Record) Truth {
	switch on, stated := s.features[feature]; {
	case on:
		return True
	case !stated && s.model.ofTriple[feature]:
		return Unknown
	}
	return False
}

// Holds reports whether the subtarget meets a condition.
func (s *Subtarget) Holds(c *Condition) Truth {
	return s.truths.get(c, func() Truth {
		if s.evaluate(c.known) == False || c.Impossible() {
			return False
		}
		return s.evaluate(c.tested)
	})
}

func (s *Subtarget) evaluate(f *formula) Truth {
	if f.fact != nil {
		truth := Unknown
		if f.fact.feature != nil {
			truth = s.Has(f.fact.feature)
		}
		if f.negated {
			return True - truth
		}
		return truth
	}
	least, most := True, False
	for _, part := range f.parts {
		truth := s.evaluate(part)
		least, most = min(least, truth), max(most, truth)
	}
	if f.any {
		return most
	}
	return least
}

// With returns the subtarget with more features.
func (s *Subtarget) With(features ...*records.Record) *Subtarget {
	more := &Subtarget{model: s.model, features: maps.Clone(s.features)}
	maps.Copy(more.features, closure(features...))
	return more
}

// Missing returns a least set of features to add so that c is not false, and has the fewest [Subtarget.Assumptions].
// None of them is on, or implies another. It reports false if adding features cannot help.
func (s *Subtarget) Missing(c *Condition) ([]*records.Record, bool) {
	var best []*records.Record
	var least []int
	for _, way := range s.ways(c.known) {
		more := s.With(way...)
		cost := []int{len(more.Assumptions(c)), len(lists.Filter(way, OfTriple)), more.Count()}
		if more.Holds(c) != False && (least == nil || slices.Compare(cost, least) < 0) {
			best, least = way, cost
		}
	}
	return lists.Filter(best, func(r *records.Record) bool {
		return !slices.ContainsFunc(best, func(other *records.Record) bool { return closure(other)[r] && !closure(r)[other] })
	}), least != nil
}

// Assumptions returns the fewest opaque facts that must be true for c to hold, if all others are false.
func (s *Subtarget) Assumptions(c *Condition) []string {
	return lists.Distinct(s.assumptions(c.tested))
}

func (s *Subtarget) assumptions(f *formula) []string {
	if f.fact != nil && f.fact.feature == nil && !f.negated {
		return []string{f.fact.bound.String()}
	}
	open := lists.Map(lists.Filter(f.parts, func(part *formula) bool { return s.evaluate(part) != False }), s.assumptions)
	if f.any && len(open) > 0 {
		return slices.MinFunc(open, func(a, b []string) int { return len(a) - len(b) })
	}
	return slices.Concat(open...)
}

// Count returns how many features are on.
func (s *Subtarget) Count() int {
	n := 0
	for _, on := range s.features {
		if on {
			n++
		}
	}
	return n
}

// maxWays bounds the sets of features that Missing compares.
const maxWays = 256

// ways lists sets of features that may keep a formula from being false.
func (s *Subtarget) ways(f *formula) [][]*records.Record {
	var all [][]*records.Record
	switch {
	case s.evaluate(f) != False && (f.fact != nil || len(s.assumptions(f)) == 0):
		return append(all, nil)
	case f.fact != nil && !f.negated:
		return append(all, []*records.Record{f.fact.feature})
	case f.fact != nil || f.any:
		for _, part := range f.parts {
			all = append(all, s.ways(part)...)
		}
		return all
	}
	all = append(all, nil)
	for _, part := range f.parts {
		var longer [][]*records.Record
		for _, more := range s.ways(part) {
			for _, way := range all {
				longer = append(longer, lists.Distinct(slices.Concat(way, more)))
			}
		}
		all = longer[:min(len(longer), maxWays)]
	}
	return all
}

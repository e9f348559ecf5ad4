// Package features models what predicates say of the subtarget: what one list of them implies or excludes, what
// holds for a CPU and attributes, and which features would make it hold.
//
// A predicate becomes a formula over facts. A call of a method that is named after what a SubtargetFeature sets is that
// feature, which brings those that it Implies. A comparison with a number is a bound, which brings the lower ones. All
// other C++ is an opaque fact, equal only to itself; a predicate that holds one is also taken to bring its
// AssemblerCondDag, since what is selected must assemble. So "implies" and "excludes" are proofs, and their
// opposites only say that none was found.
package features

import (
	"slices"
	"strings"
	"sync"

	"github.com/tdinfer/tdinfer/records"
)

// A Model holds the features of one backend. It is safe for concurrent use, as is all that it returns.
type Model struct {
	set        *records.Set
	facts      map[*records.Record]*fact
	named      map[string]*records.Record   // by the name that -mattr takes
	byMethod   map[string][]*records.Record // the features of which any one makes a method true, by its folded name
	byField    map[string][]*records.Record
	getters    map[string]string
	ofTriple   map[*records.Record]bool
	processors func() map[string]*records.Record // by the name that -mcpu takes

	opaque     memo[bound, *fact]
	code       memo[string, *Condition]
	predicates memo[*records.Record, *Condition]
	both       memo[[2]*Condition, *Condition]
	negations  memo[*Condition, *Condition]
	possible   memo[[2]*formula, bool]
	always     *Condition
}

// A memo keeps the first value that is computed for each key.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, known := m.values.Load(key)
	if !known {
		value, _ = m.values.LoadOrStore(key, compute())
	}
	return value.(V)
}

// New reads the SubtargetFeature records of a set.
func New(set *records.Set) *Model { return NewWithGetters(set, nil) }

// NewWithGetters also reads through the methods of the backend's C++ subtarget, given the expression that each returns.
func NewWithGetters(set *records.Set, getters map[string]string) *Model {
	m := &Model{set: set, facts: map[*records.Record]*fact{}, named: map[string]*records.Record{}, byMethod: map[string][]*records.Record{}}
	m.getters, m.byField, m.ofTriple = getters, map[string][]*records.Record{}, map[*records.Record]bool{}
	m.always = m.exactly(constant(true))
	m.processors = sync.OnceValue(func() map[string]*records.Record {
		byName := map[string]*records.Record{}
		for _, r := range m.instances("Processor") {
			byName[r.Text("Name")] = r
		}
		return byName
	})
	all := m.instances("SubtargetFeature")
	for _, r := range all {
		m.facts[r] = &fact{feature: r, implied: sync.OnceValue(func() map[*records.Record]bool { return closure(r) })}
		m.named[r.Text("Name")], m.ofTriple[r] = r, OfTriple(r)
		m.byField[fieldOf(r)] = append(m.byField[fieldOf(r)], r)
	}
	// An earlier spelling of a method is surer than a later one.
	for _, spell := range []func(*records.Record) string{flagOf, hasFlag, hasLevel} {
		found := map[string][]*records.Record{}
		for _, r := range all {
			if key := fold(spell(r)); key != "" && m.byMethod[key] == nil && !slices.ContainsFunc(m.byField[fieldOf(r)], clearsField) {
				found[key] = append(found[key], r)
			}
		}
		for key, list := range found {
			m.byMethod[key] = list
		}
	}
	return m
}

func (m *Model) instances(class string) []*records.Record { return m.set.Instances(m.set.Class(class)) }

// Named returns the feature that -mattr knows by a name, or nil.
func (m *Model) Named(name string) *records.Record { return m.named[name] }

// fieldOf returns the member of the C++ subtarget that a feature sets. Releases differ in what they call it.
func fieldOf(feature *records.Record) string {
	return feature.Text("FieldName") + feature.Text("Attribute")
}

// clearsField reports whether a feature sets its field to false, which then no longer tells which features are on.
func clearsField(feature *records.Record) bool { return feature.Text("Value") == "false" }

func flagOf(feature *records.Record) string {
	if feature.Text("Value") != "true" {
		return ""
	}
	return fieldOf(feature)
}

func hasFlag(feature *records.Record) string {
	if flagOf(feature) == "" {
		return ""
	}
	return "has" + flagOf(feature)
}

// hasLevel spells the test of a feature that raises a level, as hasAVX does for the level AVX.
func hasLevel(feature *records.Record) string {
	value := feature.Text("Value")
	if value == "true" || value == "false" || value == "" || value[0] <= '9' {
		return ""
	}
	return "has" + value
}

func fold(name string) string { return strings.ToLower(name) }

// closure returns the features with all that they imply.
func closure(features ...*records.Record) map[*records.Record]bool {
	all := map[*records.Record]bool{}
	for pending := slices.Clone(features); len(pending) > 0; pending = pending[1:] {
		if !all[pending[0]] {
			all[pending[0]] = true
			pending = append(pending, pending[0].Defs("Implies")...)
		}
	}
	return all
}

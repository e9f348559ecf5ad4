package features

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/cond"
	"github.com/tdinfer/tdinfer/records"
)

// A Condition is what some predicates ask of the subtarget. Asking twice for the same one gives the same pointer.
type Condition struct {
	model *Model
	// tested is what the selector tests, and known all that follows when the test passes.
	tested, known *formula
	// modest says that known is met by a subtarget of which every fact is true. No two such exclude each other.
	modest bool
	// assembled is the AssemblerCondDag of one predicate, or nil.
	assembled *Condition
	// halves is set if the condition joins two.
	halves []*Condition
}

func (m *Model) exactly(f *formula) *Condition {
	return &Condition{model: m, tested: f, known: f, modest: f.holdsWithAll()}
}

// Of returns the condition that all the predicates hold. With none, it always does.
func (m *Model) Of(predicates ...*records.Record) *Condition {
	all := m.always
	for _, p := range predicates {
		all = all.And(m.predicates.get(p, func() *Condition { return m.readPredicate(p) }))
	}
	return all
}

// OfCode returns the condition that a C++ expression is true.
func (m *Model) OfCode(code string) *Condition {
	if strings.TrimSpace(code) == "" {
		return m.always
	}
	return m.code.get(code, func() *Condition { return m.exactly((&codeReader{Model: m}).read(cond.Parse(code))) })
}

// OfMode returns the condition under which a HwMode applies. For nil, which is the default mode, it is that none of the
// others does: those for which a pattern has other types.
func (m *Model) OfMode(mode *records.Record, others ...*records.Record) *Condition {
	all := m.always
	if mode == nil {
		for _, other := range others {
			all = all.And(m.OfMode(other).Not())
		}
		return all
	}
	if predicates := mode.Defs("Predicates"); len(predicates) > 0 {
		return m.Of(predicates...)
	}
	// Older releases give a mode's features as -mattr does.
	return m.predicates.get(mode, func() *Condition { return m.exactly(m.readNames(mode.Text("Features"), "-", m.Named)) })
}

// And returns the condition that both hold.
func (c *Condition) And(other *Condition) *Condition {
	switch {
	case c == c.model.always:
		return other
	case other == c.model.always || other == c:
		return c
	}
	return c.model.both.get([2]*Condition{c, other}, func() *Condition {
		return &Condition{model: c.model, tested: allOf(c.tested, other.tested), known: allOf(c.known, other.known), modest: c.modest && other.modest, halves: []*Condition{c, other}}
	})
}

// Not returns the condition that c fails.
func (c *Condition) Not() *Condition {
	return c.model.negations.get(c, func() *Condition { return c.model.exactly(c.tested.not()) })
}

// Implies reports whether other is sure to hold wherever c does.
func (c *Condition) Implies(other *Condition) bool { return c == other || c.Excludes(other.Not()) }

// Excludes reports whether no subtarget can meet both.
func (c *Condition) Excludes(other *Condition) bool {
	return !(c.modest && other.modest) && !c.model.possible.get([2]*formula{c.known, other.known}, func() bool { return satisfiable(c.known, other.known) })
}

// Impossible reports whether no subtarget can meet c.
func (c *Condition) Impossible() bool { return c.Excludes(c.model.always) }

// Provides is a laxer Implies, for the predicates of an instruction: each may instead be met as far as the assembler asks.
func (c *Condition) Provides(other *Condition) bool {
	if other.halves != nil {
		return c.Provides(other.halves[0]) && c.Provides(other.halves[1])
	}
	return c.Implies(other) || other.assembled != nil && c.Implies(other.assembled)
}

// Opaque reports whether c tests anything but features, so that it may imply more than can be shown.
func (c *Condition) Opaque() bool { return c.tested.isOpaque() }

// Features returns those that c mentions, for or against, in the order of their mention.
func (c *Condition) Features() []*records.Record {
	var all []*records.Record
	for literal := range c.known.literals() {
		if r := literal.fact.feature; r != nil && !slices.Contains(all, r) {
			all = append(all, r)
		}
	}
	return all
}

func (m *Model) readPredicate(p *records.Record) *Condition {
	code := m.OfCode(p.Text("CondString"))
	c := &Condition{model: m, tested: code.tested, known: code.tested}
	if dag := p.Dag("AssemblerCondDag"); dag != nil && len(dag.Args) > 0 {
		c.assembled = m.exactly(m.readDag(dag))
	} else if names := p.Text("AssemblerCondString"); names != "" {
		c.assembled = m.exactly(m.readNames(names, "!", m.set.Def))
	}
	if c.assembled != nil && code.Opaque() {
		c.known = allOf(c.tested, c.assembled.tested)
	}
	c.modest = c.known.holdsWithAll()
	return c
}

func (m *Model) ofFeature(r *records.Record, name string) *formula {
	if f := m.facts[r]; f != nil {
		return &formula{fact: f}
	}
	return m.ofBound(bound{code: name})
}

func (m *Model) ofBound(b bound) *formula {
	return &formula{fact: m.opaque.get(b, func() *fact { return &fact{bound: b} })}
}

// readNames reads features with commas between them.
func (m *Model) readNames(names, negation string, find func(string) *records.Record) *formula {
	all := allOf()
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == ',' || r == ' ' || r == '+' }) {
		name, negated := strings.CutPrefix(name, negation)
		part := m.ofFeature(find(name), name)
		part.negated = negated
		all.parts = append(all.parts, part)
	}
	return all
}

func (m *Model) readDag(value records.Value) *formula {
	dag, isDag := value.(*records.Dag)
	if !isDag {
		r, _ := value.(*records.Record)
		if m.facts[r] != nil && r.Text("Name") == "all" {
			return constant(false) // it lets a disassembler take every instruction, and no compiler has it
		}
		return m.ofFeature(r, records.Format(value))
	}
	var parts []*formula
	for _, arg := range dag.Args {
		parts = append(parts, m.readDag(arg))
	}
	switch records.Format(dag.Operator) {
	case "all_of":
		return allOf(parts...)
	case "any_of":
		return anyOf(parts...)
	case "not":
		return allOf(parts...).not()
	}
	return m.ofBound(bound{code: records.Format(dag)})
}

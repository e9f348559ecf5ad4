package schedule

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A selector evaluates the sets of instructions that InstRWs give.
type selector struct {
	*checker
	index    *nameIndex
	matches  map[string][]*records.Record
	evaluate func(records.Value, *records.Record) []*records.Record
	owner    *records.Record
	// sources holds where each instruction of the owner was first named.
	sources map[*records.Record]source.Span
}

func (s *selector) extension(value records.Value) (found []*records.Record, known bool) {
	if r, ok := value.(*records.Record); ok && s.is(r, "InstRW") && r != s.owner {
		return s.evaluate(r.Get("Instrs"), r), true
	}
	dag, _ := value.(*records.Dag)
	if !target.HasOperator(dag, "instrs", "instregex") {
		return nil, false
	}
	for i, arg := range dag.Args {
		var part []*records.Record
		if target.HasOperator(dag, "instrs") {
			part = s.evaluate(arg, s.owner)
		} else {
			part = s.match(arg, dag.ArgSpan(i))
		}
		found = append(found, part...)
		if s.sources != nil {
			for _, r := range part {
				s.sources[r] = dag.ArgSpan(i)
			}
		}
	}
	if len(dag.Args) > 1 {
		found = lists.Distinct(found)
	}
	return found, true
}

func (s *selector) match(arg records.Value, at source.Span) []*records.Record {
	text, ok := arg.(*records.String)
	if !ok {
		s.Reading.Add(s.owner, at, "instregex takes strings, not %s", records.Format(arg)).Help = "to name an instruction, use instrs"
		return nil
	}
	if found := s.matches[text.Text]; found != nil || s.index.steps > MaxRegexSteps {
		return found
	}
	found, valid := s.index.match(text.Text)
	first := strings.IndexAny(text.Text, `()^$|*+?.[]\{}`)
	switch {
	case s.index.steps > MaxRegexSteps:
		s.Reading.Add(s.owner, at, "matching all instregexes may take %d steps, and this one goes past that", MaxRegexSteps).Code = diag.Limit
	case !valid:
		s.Reading.Add(s.owner, at, "%q is not a POSIX regular expression", text.Text)
	case len(found) == 0:
		s.Reading.Add(s.owner, at, "no instruction's name starts with a match of %q", text.Text)
	case !s.Release.Tables.ShortensPrefix && first > 0 && strings.Contains("*+", text.Text[first:first+1]) && !strings.ContainsAny(text.Text, "|?"):
		s.Reading.Add(s.owner, at, "%s cannot read %q, whose first special character is a repeat", s.Release, text.Text).Help = "start it with ^"
	default:
		s.matches[text.Text] = found
	}
	return found
}

// placeOf returns the argument by which an InstRW names an instruction.
func (s *selector) placeOf(override, instruction *records.Record) source.Span {
	s.owner, s.sources = override, map[*records.Record]source.Span{instruction: written(override)}
	defer func() { s.sources = nil }()
	s.evaluate(override.Get("Instrs"), override)
	return s.sources[instruction]
}

// readOverrides gives each model the InstRW of each instruction.
func (c *checker) readOverrides() {
	overrides := c.byName("InstRW")
	if len(overrides) == 0 {
		return
	}
	s := &selector{checker: c, index: newNameIndex(c.instructions), matches: map[string][]*records.Record{}}
	s.evaluate = c.Registers.Sets(&c.Reading, s.extension)
	classes := c.newPartition()
	for _, r := range overrides {
		if c.ctx.Err() != nil {
			return
		}
		before := len(c.Reading)
		c.Reading.Require(r, "OperandReadWrites")
		s.owner = r
		chosen, m := s.evaluate(r.Get("Instrs"), r), c.modelOf(r)
		if i := slices.IndexFunc(chosen, func(r *records.Record) bool { return !c.Traits(r).Any(target.IsInstruction) }); i >= 0 {
			c.Reading.Add(r, s.placeOf(r, chosen[i]), "%s is no instruction", chosen[i].Name())
		} else if len(chosen) == 0 && len(c.Reading) == before && s.index.steps <= MaxRegexSteps {
			c.Reading.Add(r, c.place(r, "Instrs"), "an InstRW needs at least one instruction")
		}
		if len(c.Reading) > before || m == nil {
			continue
		}
		splits := classes.refine(chosen)
		var again []*records.Record
		for _, instruction := range chosen {
			if claim(m.overrides, instruction, r) != nil && (m.Bool("FullInstRWOverlapCheck") || splits(instruction)) {
				again = append(again, instruction)
			}
		}
		if len(again) > 0 {
			s.reportOverlap(m, r, again)
		}
	}
}

func (s *selector) reportOverlap(m *model, r *records.Record, again []*records.Record) {
	earlier := m.overrides[again[0]]
	if earlier.ID() > r.ID() {
		r, earlier = earlier, r
	}
	s.Reading.Add(r, s.placeOf(r, again[0]), "%s has two InstRWs for %s", m.Name(), names(again)).
		Notef(s.placeOf(earlier, again[0]), "the other names %s here", again[0].Name())
}

func names(list []*records.Record) string {
	const most = 4
	return prose.Series(lists.Map(list[:min(most+1, len(list))], (*records.Record).Name), len(list), most, "and")
}

// A partition groups the instructions that nothing so far has scheduled apart.
// A model without FullInstRWOverlapCheck may name a whole group again, but not a part of one.
type partition struct {
	groups map[*records.Record]*group
}

type group struct {
	size, chosen int
	part         *group // where the chosen members go
	split        bool   // it was made of a part of another
}

func (c *checker) newPartition() *partition {
	if !slices.ContainsFunc(c.models, func(m *model) bool { return !m.Bool("FullInstRWOverlapCheck") }) {
		return nil
	}
	p, byKey := &partition{map[*records.Record]*group{}}, map[string]*group{}
	for _, r := range c.Instances("Instruction") {
		key := records.Format(r.Get("Itinerary")) + " " + listKey(r.Defs("SchedRW"))
		if byKey[key] == nil {
			byKey[key] = new(group)
		}
		byKey[key].size++
		p.groups[r] = byKey[key]
	}
	return p
}

// refine moves some instructions to groups of their own, and returns whether that split the group of one of them.
func (p *partition) refine(chosen []*records.Record) (splits func(*records.Record) bool) {
	if p == nil {
		return nil
	}
	for _, r := range chosen {
		p.groups[r].chosen++
	}
	for _, r := range chosen {
		old := p.groups[r]
		if old.chosen > 0 {
			old.part = &group{size: old.chosen, split: old.chosen < old.size}
			old.size, old.chosen = old.size-old.chosen, 0
		}
		p.groups[r] = old.part
	}
	return func(r *records.Record) bool { return p.groups[r].split }
}

func (c *checker) hasWrite(list []*records.Record) bool {
	return slices.ContainsFunc(list, func(r *records.Record) bool { return c.is(r, "SchedWrite") })
}

// checkCompleteness reports the instructions of which a model that claims to be complete says nothing.
func (c *checker) checkCompleteness() {
	complete := lists.Filter(c.models, func(m *model) bool { return m.Bool("CompleteModel") })
	if len(complete) == 0 {
		return
	}
	unscheduled := lists.Filter(c.instructions, func(r *records.Record) bool {
		return !r.Bool("hasNoSchedulingInfo") && !c.hasWrite(r.Defs("SchedRW")) && !c.isExempt(r)
	})
	var lacking []*records.Record
	lackedBy := map[*records.Record][]*records.Record{}
	for _, m := range complete {
		if c.ctx.Err() != nil {
			return
		}
		unsupported, itineraries := m.Defs("UnsupportedFeatures"), len(m.itineraries()) > 0
		missing := lists.Filter(unscheduled, func(r *records.Record) bool {
			return m.overrides[r] == nil && (!itineraries || !hasItinerary(r)) &&
				!slices.ContainsFunc(r.Defs("Predicates"), func(p *records.Record) bool { return slices.Contains(unsupported, p) })
		})
		// The model is at fault for what other models know, and for more than a few statements' worth.
		known := lists.Filter(missing, c.isOverridden)
		if len(lists.Distinct(lists.Map(missing, (*records.Record).Span))) > maxForgotten {
			known = missing
		}
		if len(known) > 0 {
			c.reportIncomplete(m, known)
		}
		for _, r := range missing {
			if len(known) < len(missing) && !c.isOverridden(r) {
				lacking, lackedBy[r] = append(lacking, r), append(lackedBy[r], m.Record)
			}
		}
	}
	for _, r := range lists.Distinct(lacking) {
		at := r.Head()
		if _, set := r.Get("SchedRW").(*records.List); set {
			at = c.place(r, "SchedRW")
		}
		m := c.byRecord[lackedBy[r][0]]
		d := c.Reading.Add(r, at, "this instruction has no scheduling information, which %s must have for every one", names(lackedBy[r]))
		d.Notef(faults.FieldPlace(m.Record, "CompleteModel"), "%s is a complete model", m.Name())
		m.noteNeighbour(d, r, m.overrides)
		d.Help = "give it a Sched<[...]> or an InstRW, or set hasNoSchedulingInfo if it is never scheduled"
	}
}

// maxForgotten is the most statements of instructions that are blamed for a model's gaps, instead of the model.
const maxForgotten = 5

func hasItinerary(r *records.Record) bool { return r.Def("Itinerary").Name() != "NoItinerary" }

func (c *checker) isOverridden(r *records.Record) bool {
	return slices.ContainsFunc(c.models, func(m *model) bool { return m.overrides[r] != nil })
}

// isExempt reports whether an instruction says with an empty list that it has no scheduling, and nothing says otherwise.
func (c *checker) isExempt(r *records.Record) bool {
	list, set := r.Get("SchedRW").(*records.List)
	return set && len(list.Items) == 0 && !hasItinerary(r) && !c.isOverridden(r)
}

// noteNeighbour shows where the entry for r belongs: beside that of the record which is defined closest to it.
func (m *model) noteNeighbour(d *diag.Diagnostic, r *records.Record, table map[*records.Record]*records.Record) {
	var best *records.Record
	distance := func(other *records.Record) int { return max(2*(r.ID()-other.ID()), 2*(other.ID()-r.ID())+1) }
	for key := range table {
		if best == nil || distance(key) < distance(best) {
			best = key
		}
	}
	if best != nil {
		d.Notef(written(table[best]), "%s has this for %s, which is defined near %s", m.Name(), best.Name(), r.Name())
	}
}

func (c *checker) reportIncomplete(m *model, missing []*records.Record) {
	d := c.Reading.Add(m.Record, faults.FieldPlace(m.Record, "CompleteModel"), "%s is a complete model, but says nothing of %s", m.Name(), names(missing))
	d.Notef(missing[0].Head(), "%s is defined here", missing[0].Name())
	m.noteNeighbour(d, missing[0], m.overrides)
	d.Records = append(d.Records, lists.Map(missing, (*records.Record).Name)...)
	d.Help = "add an InstRW, list the predicate in UnsupportedFeatures, or set CompleteModel = 0"
}

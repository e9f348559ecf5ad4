package schedule

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A mention is an item of a list of writes and reads.
type mention struct {
	operand *records.Record
	in      *records.Record
	field   string
	index   int // -1 if the field is no list
}

func mentionsIn(r *records.Record, field string) (all []mention) {
	for i, item := range r.List(field) {
		if operand, ok := item.(*records.Record); ok {
			all = append(all, mention{operand, r, field, i})
		}
	}
	return all
}

// A follower follows writes and reads to their costs in one model.
type follower struct {
	*checker
	model        *model
	lists        [][]mention // all that apply to the model
	done         map[*records.Record]bool
	doneAsPlain  map[*records.Record]bool // for the variants of other models, where no alias brings them in
	ownResources []*records.Record        // those before any are borrowed
	// unsupported holds what the model says that it lacks. llvm-tblgen looks at no read after such a read,
	// and at no more of a sequence after such a write.
	unsupported map[*records.Record]bool
	chosen      []*records.Record // the predicates that hold on the way here
	refused     []*records.Record // and those that do not
	missing     []mention         // of what has no cost
	borrowed    []loan
	empty       map[*records.Record]*records.Record // the results of emptyBehind
	depth       int
}

// checkUses checks that each model has a cost for every write and read that applies to it.
func (c *checker) checkUses() {
	var common [][]mention // an InstRW does not excuse a model from the lists that instructions have themselves
	var itineraries []*records.Record
	seen := map[string]bool{}
	for _, r := range c.instructions {
		own := r.Defs("SchedRW")
		if key := listKey(own); !seen[key] {
			seen[key], common = true, append(common, mentionsIn(r, "SchedRW"))
		}
		if !c.hasWrite(own) {
			itineraries = append(itineraries, r.Def("Itinerary"))
		}
	}
	itineraries = lists.Distinct(itineraries)

	var followers []*follower
	for _, m := range c.models {
		if c.ctx.Err() != nil {
			return
		}
		f := &follower{checker: c, model: m, done: map[*records.Record]bool{}, doneAsPlain: map[*records.Record]bool{}, unsupported: map[*records.Record]bool{}, empty: map[*records.Record]*records.Record{}}
		var overrides []*records.Record
		for _, r := range m.overrides {
			if !f.done[r] {
				f.done[r], overrides = true, append(overrides, r)
			}
		}
		for _, itinerary := range itineraries {
			if r := m.byItinerary[itinerary]; r != nil {
				overrides = append(overrides, r)
			}
		}
		slices.SortFunc(overrides, func(a, b *records.Record) int { return a.ID() - b.ID() })
		f.ownResources = slices.Clip(m.resources)
		f.lists = slices.Concat(common, lists.Map(overrides, func(r *records.Record) []mention { return mentionsIn(r, "OperandReadWrites") }))
		for _, list := range f.lists {
			f.followAll(list)
			f.checkEmptySequences(list)
			f.checkAliasedSequences(list)
		}
		c.checkResources(m)
		followers = append(followers, f)
	}
	c.checkBorrowed(followers)
	c.reportUnplaced()
	c.reportMissing(lists.Filter(followers, func(f *follower) bool { return f.model.perOperand }))
}

func (f *follower) followAll(list []mention) {
	readsEnded := false
	for _, m := range list {
		r := m.operand
		if readsEnded && f.is(r, "SchedRead") {
			continue
		}
		f.follow(m)
		if f.unsupported[r] && (m.field == "Writes" || m.field == "Selected") {
			return
		}
		readsEnded = readsEnded || f.unsupported[r] && f.is(r, "SchedRead")
	}
}

// leadsToVariant reports whether a list holds a variant in this model, also behind sequences and aliases.
func (f *follower) leadsToVariant(list []mention) bool {
	seen := map[*records.Record]bool{nil: true}
	for open := lists.Map(list, func(m mention) *records.Record { return m.operand }); len(open) > 0; open = open[1:] {
		r := open[0]
		if seen[r] {
			continue
		}
		if len(r.List("Variants")) > 0 {
			return true
		}
		seen[r] = true
		open = append(open, slices.Concat(r.Defs("Writes"), f.aliasesOf(r))...)
		open = append(open, r.Def("AliasRW"))
	}
	return false
}

func (f *follower) aliasesOf(r *records.Record) []*records.Record {
	return lists.Filter(f.aliases[r], func(a *records.Record) bool { return a.Def("SchedModel") == nil || f.modelIfAny(a) == f.model })
}

// listKey is equal for equal lists.
func listKey(list []*records.Record) string {
	var key []byte
	for _, r := range list {
		key = binary.AppendUvarint(key, uint64(r.ID()))
	}
	return string(key)
}

// maxDepth bounds how deep sequences, variants and aliases nest. Only one that holds itself gets there.
const maxDepth = 100

// MaxVariantSteps bounds the variants that are followed in all. Those within others count once for each way to them.
const MaxVariantSteps = 1_000_000

func (f *follower) follow(at mention) {
	r := at.operand
	variants, done := r.Defs("Variants"), f.done
	// An alias brings variants into its own model, whichever they name.
	if len(variants) > 0 && at.field != "AliasRW" && r.Def("SchedModel") != nil && f.modelIfAny(r) != f.model && f.modelIfAny(r) != f.models[0] {
		variants, done = nil, f.doneAsPlain
	}
	if done[r] || f.variantSteps > MaxVariantSteps {
		return
	}
	f.depth++
	if f.depth > maxDepth {
		f.Reading.Add(r, r.Head(), "%s contains itself", f.describe(r))
		done[r] = true
	}
	// Below a predicate, only some variants of r may have been followed.
	defer func() { f.depth, done[r] = f.depth-1, done[r] || len(f.chosen) == 0 || len(variants) == 0 }()

	aliases := f.aliasesOf(r)
	switch {
	case done[r]:
	case r.Get("Variants") != nil && len(r.List("Variants")) == 0:
		f.Reading.Add(r, f.place(r, "Variants"), "%s needs at least one SchedVar", f.describe(r))
	case len(aliases) == 1 && len(variants) == 0 && f.needsModel(aliases[0]):
		f.unplaced = append(f.unplaced, aliases[0])
	case len(aliases) > 0 && len(variants) > 0:
		f.Reading.Add(aliases[0], f.place(aliases[0], "MatchRW"), "%s has variants in %s, so it cannot have an alias there", r.Name(), f.model.Name())
	case len(aliases) > 1 && f.model.perOperand:
		f.reportAliases(r, aliases)
	case len(variants) > 0:
		f.followVariants(r, variants)
	case len(aliases) > 0 && (f.is(r, "SchedWrite") || aliases[0].Def("AliasRW").Get("Variants") != nil):
		f.follow(mention{aliases[0].Def("AliasRW"), aliases[0], "AliasRW", -1})
	case f.is(r, "WriteSequence"):
		f.followAll(writesOf(r))
	default:
		f.findCost(at)
	}
}

// needsModel reports whether an alias lacks a model. Only one to a variant or a sequence may hold in all.
func (c *checker) needsModel(alias *records.Record) bool {
	return alias.Def("SchedModel") == nil && !c.isCompound(alias.Def("AliasRW"))
}

func (c *checker) isCompound(r *records.Record) bool {
	return len(r.List("Variants")) > 0 || c.is(r, "WriteSequence")
}

// followVariants follows each variant of r that the predicates on the way here leave possible.
func (f *follower) followVariants(r *records.Record, variants []*records.Record) {
	predicates := lists.Map(variants, func(v *records.Record) *records.Record { return v.Def("Predicate") })
	decided := slices.ContainsFunc(predicates, func(p *records.Record) bool { return slices.Contains(f.chosen, p) })
	chosen, refused := f.chosen, f.refused
	for i, v := range variants {
		f.variantSteps++
		if f.variantSteps == MaxVariantSteps+1 {
			f.Reading.Add(v, v.Head(), "following all variants may take %d steps, and this one goes past that", MaxVariantSteps).Code = diag.Limit
		}
		f.Reading.Require(v, "Predicate", "Selected")
		f.checkPredicate(predicates[i])
		if decided && !slices.Contains(chosen, predicates[i]) && slices.Contains(refused, predicates[i]) {
			continue
		}
		f.chosen, f.refused = append(slices.Clip(chosen), predicates[i]), slices.Concat(refused, predicates)
		selected := mentionsIn(v, "Selected")
		odd := slices.IndexFunc(selected, func(m mention) bool { return f.is(m.operand, "SchedWrite") != f.is(r, "SchedWrite") })
		if odd >= 0 && f.model.perOperand {
			f.Tables.Add(v, f.placeOfMention(selected[odd]), "%s cannot be a variant of %s: one is a write and the other a read", selected[odd].operand.Name(), f.describe(r))
		} else if len(selected) > 1 && f.is(r, "SchedRead") && !r.Bool("Variadic") && f.model.perOperand {
			f.Tables.Add(v, f.placeOfMention(selected[1]), "a variant of a read selects one read").
				Help = "if these are the reads of several operands, set Variadic in " + f.describe(r)
		} else {
			f.followAll(selected)
		}
	}
	f.chosen, f.refused = chosen, refused
}

func (f *follower) checkPredicate(predicate *records.Record) {
	if predicate == nil || f.done[predicate] {
		return
	}
	f.done[predicate] = true
	f.requireTest(&f.Tables, predicate)
	if f.is(predicate, "SchedPredicateCombiner") && len(predicate.List("Predicates")) == 0 {
		f.Tables.Add(predicate, f.place(predicate, "Predicates"), "a combination of predicates needs at least one")
	}
	for _, part := range predicate.Defs("Predicates") {
		f.checkPredicate(part)
	}
}

func (f *follower) reportAliases(r *records.Record, aliases []*records.Record) {
	aliases = slices.SortedFunc(slices.Values(aliases), func(a, b *records.Record) int { return a.ID() - b.ID() })
	f.Tables.Add(aliases[1], f.place(aliases[1], "MatchRW"), "%s already has an alias in %s", r.Name(), f.model.Name()).
		Notef(f.place(aliases[0], "MatchRW"), "the earlier one is here")
}

// findCost checks the cost of a plain write or read. Here an alias counts by the model of what it leads to.
func (f *follower) findCost(at mention) {
	r := at.operand
	if f.isOwnCost(r) {
		f.checkCost(at, r)
		return
	}
	if !f.model.perOperand {
		return
	}
	aliases := lists.Filter(f.aliases[r], func(a *records.Record) bool {
		to := a.Def("AliasRW")
		if to.Get("SchedModel") == nil {
			f.Tables.Add(a, f.place(a, "AliasRW"), "%s is a plain write or read, so it cannot be the alias of %s", to.Name(), r.Name()).
				Help = "alias it to a SchedWriteRes, a SchedReadAdvance, a sequence or a variant"
		}
		return to.Def("SchedModel") == nil || to.Def("SchedModel") == f.model.Record
	})
	cost := f.model.costs[r]
	if len(aliases) == 0 {
		f.Tables = append(f.Tables, f.model.seconds[r]...)
	}
	switch {
	case len(aliases) > 1:
		f.reportAliases(r, aliases)
		return
	case len(aliases) == 0:
	case f.isOwnCost(aliases[0].Def("AliasRW")):
		cost = aliases[0].Def("AliasRW")
	case cost == nil:
		cost = f.model.costs[aliases[0].Def("AliasRW")]
	}
	if cost != nil {
		f.checkCost(at, cost)
	} else if r.Name() != "ReadDefault" {
		f.missing = append(f.missing, at)
	}
}

func (c *checker) isOwnCost(r *records.Record) bool {
	return c.is(r, "SchedWriteRes") || c.is(r, "SchedReadAdvance")
}

func (f *follower) checkCost(at mention, cost *records.Record) {
	r := at.operand
	f.unsupported[r] = cost.Bool("Unsupported")
	if !f.model.perOperand {
		return
	}
	borrowed := cost.Def("SchedModel") != f.model.Record
	if borrowed {
		f.borrowed = append(f.borrowed, loan{at, cost})
	}
	if f.unsupported[r] {
		return
	}
	f.checkCycles(cost)
	if borrowed { // with its resources
		f.addCost(f.model, cost)
	}
}

// reportMissing blames the write or read that no model knows, and otherwise the model that lacks it.
func (c *checker) reportMissing(followers []*follower) {
	known := func(at mention) bool {
		r := at.operand
		return at.field == "SchedRW" && (len(c.aliases[r]) > 0 || slices.ContainsFunc(c.models, func(m *model) bool { return m.costs[r] != nil }))
	}
	var blamed []mention
	lackedBy := map[mention][]*follower{}
	for _, f := range followers {
		forgotten := lists.Filter(f.missing, known)
		if len(f.missing) > maxForgotten {
			forgotten = f.missing
		}
		for _, at := range f.missing {
			if len(forgotten) < len(f.missing) && !known(at) {
				blamed, lackedBy[at] = append(blamed, at), append(lackedBy[at], f)
			}
		}
		if len(forgotten) > 0 {
			first := forgotten[0].operand
			d := c.Tables.Add(f.model.Record, f.model.Head(), "%s gives no cost to %s", f.model.Name(), names(lists.Map(forgotten, func(m mention) *records.Record { return m.operand })))
			f.adviseCost(d.Notef(c.placeOfMention(forgotten[0]), "%s is used here", first.Name()), first)
		}
	}
	for _, at := range lists.Distinct(blamed) {
		r, models := at.operand, lists.Map(lackedBy[at], func(f *follower) *records.Record { return f.model.Record })
		d := c.Tables.Add(at.in, c.placeOfMention(at), "%s has no cost in %s", r.Name(), names(models))
		lackedBy[at][0].adviseCost(d.Notef(r.Head(), "%s is defined here", r.Name()), r)
	}
}

func (c *checker) placeOfMention(m mention) source.Span {
	if m.index < 0 {
		return c.place(m.in, m.field)
	}
	return c.place(m.in, m.field, m.index)
}

// adviseCost says how to give r a cost. A cost that nothing uses may have been meant for it.
func (f *follower) adviseCost(d *diag.Diagnostic, r *records.Record) {
	if owner := r.Def("SchedModel"); owner != nil && len(r.List("Variants")) > 0 {
		d.Help = "its variants hold only in " + owner.Name() + ", so define others for this model"
		return
	}
	unused := maps.Clone(f.model.costs)
	maps.DeleteFunc(unused, func(operand, _ *records.Record) bool { return f.done[operand] })
	if len(unused) == 0 || len(unused) > maxForgotten {
		f.model.noteNeighbour(d, r, f.model.costs)
	} else {
		for _, operand := range slices.SortedFunc(maps.Keys(unused), records.CompareNames) {
			d.Notef(written(unused[operand]), "%s has a cost, but no instruction uses it", operand.Name())
		}
	}
	d.Help = "add `def : ReadAdvance<" + r.Name() + ", 0>;` to the model"
	if f.is(r, "SchedWrite") {
		d.Help = "add `def : WriteRes<" + r.Name() + ", [...]>;` to the model, with Unsupported set if the processor lacks it"
	}
}

// Package schedule finds the faults of a backend's scheduling models.
//
// llvm-tblgen reads the models for instr-info and subtarget, and makes tables of them for subtarget alone.
// It sorts instructions into classes and derives more classes from variants. Only a verdict is wanted here,
// so each write and read is instead followed once in each model, down to its resources.
package schedule

import (
	"context"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Faults are what is wrong with the models.
type Faults struct {
	Reading faults.List // these stop every generator that reads the models
	Tables  faults.List // these stop only subtarget
}

// A model is a SchedMachineModel that some processor has, with the records that belong to it.
type model struct {
	*records.Record
	resources   []*records.Record                   // units and groups
	costs       map[*records.Record]*records.Record // the WriteRes or ReadAdvance of each write or read
	seconds     map[*records.Record]faults.List     // the fault of a second one, where only a use makes it one
	byItinerary map[*records.Record]*records.Record // the ItinRW of each itinerary class
	overrides   map[*records.Record]*records.Record // the InstRW of each instruction
	used        map[*records.Record]bool            // its costs, and the resources that they take
	// perOperand says that it has a WriteRes or an ItinRW, and so must give a cost to every write and read.
	perOperand bool
}

type checker struct {
	*target.Target
	Faults
	ctx          context.Context
	instructions []*records.Record
	models       []*model
	byRecord     map[*records.Record]*model
	aliases      map[*records.Record][]*records.Record // the SchedAliases of each write or read
	anyEmpty     bool                                  // some sequence has no write
	tests        map[*records.Record]bool              // the predicates, and parts of them, that have been checked
	strays       map[*records.Record]bool              // the models without a processor that have been reported
	unplaced     []*records.Record                     // the records that need a SchedModel and have none
	variantSteps int
}

// Check returns the faults of a target's processors and models. They mean nothing once ctx has ended.
func Check(ctx context.Context, t *target.Target) Faults {
	c := &checker{Target: t, ctx: ctx, byRecord: map[*records.Record]*model{}, aliases: map[*records.Record][]*records.Record{}, strays: map[*records.Record]bool{}, tests: map[*records.Record]bool{}}
	c.instructions = lists.Filter(t.Instances("Instruction"), func(r *records.Record) bool { return !c.is(r, target.OverrideClass) })
	c.readProcessors()
	c.readSequences()
	c.readAliases()
	c.readOverrides()
	if ctx.Err() != nil {
		return Faults{}
	}
	c.readItineraries()
	c.readResources()
	c.readCosts()
	c.checkExtras()
	c.checkPredicates()
	c.reportUnplaced()
	if len(c.Reading) == 0 { // a record that was refused would be missed here
		c.checkCompleteness()
		c.checkUses()
	}
	return c.Faults
}

func (c *checker) is(r *records.Record, class string) bool { return r.Is(c.Records.Class(class)) }

func (c *checker) place(r *records.Record, field string, indices ...int) source.Span {
	return faults.ValuePlace(c.Records, r, field, indices...)
}

// byName returns the instances of a class in the order in which llvm-tblgen meets them.
func (c *checker) byName(class string) []*records.Record {
	return slices.SortedFunc(slices.Values(c.Instances(class)), c.Release.CompareNames)
}

func (c *checker) readProcessors() {
	processors := c.Instances("Processor")
	c.Reading.Unique(c.Records, processors, "Name", "processor")
	c.addModel(c.Records.Def("NoSchedModel"))
	for _, p := range processors {
		c.Reading.Require(p, "Name", "SchedModel", "ProcItin")
		if itineraries := p.Def("ProcItin"); itineraries == nil || len(itineraries.List("IID")) == 0 {
			c.addModel(p.Def("SchedModel"))
		}
	}
}

func (c *checker) addModel(r *records.Record) {
	if r == nil || c.byRecord[r] != nil {
		return
	}
	type table = map[*records.Record]*records.Record
	c.byRecord[r] = &model{Record: r, costs: table{}, seconds: map[*records.Record]faults.List{}, byItinerary: table{}, overrides: table{}, used: map[*records.Record]bool{}}
	c.models = append(c.models, c.byRecord[r])
	c.Reading.Require(r, "Itineraries", "UnsupportedFeatures", "CompleteModel")
	c.Tables.Require(r, "IssueWidth", "MicroOpBufferSize", "LoopMicroOpBufferSize", "LoadLatency", "HighLatency",
		"MispredictPenalty", "PostRAScheduler", "EnableIntervals")
}

// modelOf returns the model that a record must belong to, or nil after a fault.
func (c *checker) modelOf(r *records.Record) *model {
	if r.Def("SchedModel") == nil {
		c.unplaced = append(c.unplaced, r)
	}
	return c.modelIfAny(r)
}

// modelIfAny is like modelOf, for a record that need not name a model.
func (c *checker) modelIfAny(r *records.Record) *model {
	named := r.Def("SchedModel")
	if named != nil && c.byRecord[named] == nil && !c.strays[named] {
		c.strays[named] = true
		c.Reading.Add(named, named.Head(), "no processor has the model %s, but records belong to it", named.Name()).
			Notef(c.place(r, "SchedModel"), "%s is given to it here", c.describe(r)).
			Help = "give the model to a ProcessorModel, or remove the records that name it"
	}
	return c.byRecord[named]
}

// reportUnplaced gives one error for each run of records without a model, since one `let` would serve it.
func (c *checker) reportUnplaced() {
	slices.SortFunc(c.unplaced, func(a, b *records.Record) int { return a.ID() - b.ID() })
	var file *source.File
	for _, r := range slices.Compact(c.unplaced) {
		if at := written(r); at.File != file {
			file = at.File
			c.Reading.Add(r, at, "%s belongs to no scheduling model", c.describe(r)).Help = "put it inside `let SchedModel = ... in { }`"
		} else {
			last := c.Reading[len(c.Reading)-1]
			last.Records = append(last.Records, r.Name())
		}
	}
	c.unplaced = nil
}

// written returns the statement at the top that makes a record.
func written(r *records.Record) source.Span {
	if expansions := r.Expansions(); len(expansions) > 0 {
		return expansions[len(expansions)-1].Span
	}
	return r.Head()
}

// describe names a record, or else its class.
func (c *checker) describe(r *records.Record) string {
	if classes := r.Classes(); r.Numbered() && len(classes) > 0 {
		return "this " + classes[len(classes)-1].Name()
	}
	return r.Name()
}

// claim makes r the one record for a key, and returns the one that came before it, if any.
func claim[K comparable](table map[K]*records.Record, key K, r *records.Record) (earlier *records.Record) {
	if earlier = table[key]; earlier == nil {
		table[key] = r
	}
	return earlier
}

func (c *checker) readAliases() {
	targets := map[*records.Record]*records.Record{}
	for _, alias := range c.byName("SchedAlias") {
		c.Reading.Require(alias, "MatchRW", "AliasRW")
		from, to := alias.Def("MatchRW"), alias.Def("AliasRW")
		if from == nil || to == nil {
			continue
		}
		claim(targets, to, alias)
		switch {
		case c.is(from, "SchedWrite") != c.is(to, "SchedWrite"):
			c.Reading.Add(alias, c.place(alias, "AliasRW"), "%s cannot stand for %s: one is a write and the other a read", to.Name(), from.Name())
		case targets[from] != nil:
			c.Reading.Add(alias, c.place(alias, "MatchRW"), "%s cannot have an alias, because it is one itself", from.Name()).
				Notef(c.place(targets[from], "AliasRW"), "it is made an alias here")
		default:
			c.aliases[from] = append(c.aliases[from], alias)
		}
	}
}

func (c *checker) readItineraries() {
	used := map[*records.Record]bool{}
	for _, r := range c.instructions {
		c.Reading.Require(r, "Itinerary")
		if len(r.List("SchedRW")) > 0 {
			c.Reading.Require(r, "SchedRW")
		}
		used[r.Def("Itinerary")] = true
	}
	for _, r := range c.Instances("ItinRW") {
		c.Reading.Require(r, "MatchedItinClasses", "OperandReadWrites")
		m := c.modelOf(r)
		if m == nil {
			continue
		}
		m.perOperand = true
		for i, class := range r.Defs("MatchedItinClasses") {
			if earlier := claim(m.byItinerary, class, r); earlier != nil && earlier != r && used[class] {
				c.Reading.Add(r, c.place(r, "MatchedItinClasses", i), "%s already has an ItinRW for %s", m.Name(), class.Name()).
					Notef(written(earlier), "the earlier one is here")
			}
		}
	}
	own := lists.Map(c.Instances("Processor"), func(p *records.Record) *records.Record { return p.Def("ProcItin") })
	for _, all := range lists.Distinct(append(own, lists.Map(c.models, func(m *model) *records.Record { return m.Def("Itineraries") })...)) {
		if all != nil {
			c.checkItineraries(all, used)
		}
	}
}

// checkItineraries checks a ProcessorItineraries. Only the itineraries of classes that are used get into the tables.
func (c *checker) checkItineraries(all *records.Record, used map[*records.Record]bool) {
	c.Reading.Require(all, "IID")
	if len(all.List("IID")) > 0 {
		c.Tables.Require(all, "FU", "BP")
	}
	for _, data := range all.Defs("IID") {
		c.Reading.Require(data, "TheClass")
		if used[data.Def("TheClass")] {
			c.Tables.Require(data, "Stages", "OperandCycles", "Bypasses", "NumMicroOps")
			for _, stage := range data.Defs("Stages") {
				c.Tables.Require(stage, "Cycles", "Units", "TimeInc", "Kind")
			}
		}
	}
}

func (m *model) itineraries() []*records.Record {
	if all := m.Def("Itineraries"); all != nil {
		return all.Defs("IID")
	}
	return nil
}

// checkExtras checks the records that describe a processor to llvm-mca.
func (c *checker) checkExtras() {
	for _, r := range c.Instances("RegisterFile") {
		c.modelOf(r)
		c.Reading.Require(r, "NumPhysRegs", "RegClasses", "RegCosts")
		if n, known := r.Int("NumPhysRegs"); known && n == 0 {
			c.Reading.Add(r, c.place(r, "NumPhysRegs"), "a RegisterFile needs at least one physical register")
		}
	}
	for _, class := range []string{"RetireControlUnit", "LoadQueue", "StoreQueue"} {
		first := map[*model]*records.Record{}
		for _, r := range c.Instances(class) {
			c.Tables.Require(r, "ReorderBufferSize", "MaxRetirePerCycle", "QueueDescriptor")
			if m := c.modelOf(r); m != nil && claim(first, m, r) != nil {
				c.Reading.Add(r, written(r), "%s already has a %s", m.Name(), class).Notef(written(first[m]), "the earlier one is here")
			}
		}
	}
}

func (c *checker) checkPredicates() {
	c.Reading.Unique(c.Records, c.Instances("TIIPredicate"), "FunctionName", "TIIPredicate")
	c.Reading.Unique(c.Records, c.Instances("STIPredicateDecl"), "Name", "STIPredicateDecl")
	for _, r := range slices.Concat(c.Instances("TIIPredicate"), c.Instances("STIPredicate")) {
		c.requireTest(&c.Reading, r)
	}
	for _, r := range c.Instances("InstructionEquivalenceClass") {
		if len(r.List("Opcodes")) == 0 {
			c.Reading.Add(r, c.place(r, "Opcodes"), "an InstructionEquivalenceClass needs at least one instruction")
		}
	}
	type use struct{ function, model, instruction *records.Record }
	first := map[use]*records.Record{}
	for _, r := range c.Instances("STIPredicate") {
		c.modelOf(r)
		for _, class := range r.Defs("Classes") {
			for i, instruction := range class.Defs("Opcodes") {
				if earlier := claim(first, use{r.Def("Declaration"), r.Def("SchedModel"), instruction}, class); earlier != nil {
					c.Reading.Add(class, c.place(class, "Opcodes", i), "this predicate already has a class for %s", instruction.Name()).
						Notef(c.place(earlier, "Opcodes", slices.Index(earlier.Defs("Opcodes"), instruction)), "it is listed here too")
				}
			}
		}
	}
}

// testFields are those from which llvm-tblgen writes the C++ of a predicate.
var testFields = []string{"Body", "Cases", "CaseStmt", "Classes", "DefaultCase", "FunctionName", "ImmVal", "OpIndex", "Pred", "Predicate", "Predicates", "Reg"}

// requireTest reports the unset fields of a predicate and of its parts.
func (c *checker) requireTest(found *faults.List, r *records.Record) {
	if c.tests[r] {
		return
	}
	c.tests[r] = true
	found.Require(r, testFields...)
	for _, field := range testFields {
		for part := range records.Within[*records.Record](r.Get(field)) {
			c.requireTest(found, part)
		}
	}
}

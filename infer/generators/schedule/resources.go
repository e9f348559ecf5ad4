package schedule

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

func (c *checker) isGroup(r *records.Record) bool { return c.is(r, "ProcResGroup") }

// readResources gives each model the units and groups that name it.
func (c *checker) readResources() {
	for _, r := range slices.Concat(c.Instances("ProcResourceUnits"), c.Instances("ProcResGroup")) {
		if m := c.modelIfAny(r); m != nil {
			m.resources = append(m.resources, r)
		}
	}
}

// unitsOf returns the units or the group that a kind of resource stands for in a model.
func (c *checker) unitsOf(m *model, kind *records.Record) []*records.Record {
	if c.is(kind, "ProcResourceUnits") {
		return []*records.Record{kind}
	}
	return lists.Filter(m.resources, func(r *records.Record) bool {
		return r.Def("SchedModel") == m.Record && (r == kind || r.Def("Kind") == kind)
	})
}

// use adds to a model the resource that a field of a record names, and those above it.
func (c *checker) use(m *model, kind, r *records.Record, field string, indices ...int) {
	switch units := c.unitsOf(m, kind); {
	case len(units) == 0 && c.isGroup(kind) && kind.Def("SchedModel") == nil:
		c.unplaced = append(c.unplaced, kind)
	case len(units) == 0:
		c.Reading.Add(r, c.place(r, field, indices...), "%s is no resource of %s", kind.Name(), m.Name()).Notef(kind.Head(), "%s is defined here", kind.Name())
	case len(units) > 1:
		c.Reading.Add(units[1], units[1].Head(), "%s already has units of the kind %s", m.Name(), kind.Name()).Notef(units[0].Head(), "the earlier ones are here")
	case !m.used[units[0]]:
		unit := units[0]
		m.used[unit] = true
		if unit.Def("SchedModel") != m.Record {
			m.resources = append(m.resources, unit)
		}
		if super := unit.Def("Super"); super != nil {
			c.use(m, super, unit, "Super")
		}
	}
}

// addCost gives a model a WriteRes, a ReadAdvance, or a write or read that is its own.
func (c *checker) addCost(m *model, cost *records.Record) {
	if m.used[cost] {
		return
	}
	m.used[cost] = true
	c.Reading.Require(cost, "ProcResources", "ValidWrites", "WriteType", "ReadType")
	m.perOperand = m.perOperand || cost.Get("ProcResources") != nil
	for i, kind := range cost.Defs("ProcResources") {
		c.use(m, kind, cost, "ProcResources", i)
	}
	for _, field := range []string{"WriteType", "ReadType"} {
		operand := cost.Def(field)
		if operand == nil || claim(m.costs, operand, cost) == nil {
			continue
		}
		var second faults.List
		second.Add(cost, c.place(cost, field), "%s already gives a cost to %s", m.Name(), operand.Name()).
			Notef(c.place(m.costs[operand], field), "the earlier one is here")
		if c.Release.Tables.UniqueResources {
			c.Reading = append(c.Reading, second...)
		} else if !c.Release.Tables.FirstCostWins {
			m.seconds[operand] = second
		}
	}
}

func (c *checker) readCosts() {
	for _, r := range slices.Concat(c.Instances("WriteRes"), c.Instances("SchedWriteRes"), c.Instances("ReadAdvance")) {
		if m := c.modelOf(r); m != nil {
			c.addCost(m, r)
		}
	}
	for _, r := range c.Instances("SchedReadAdvance") {
		if m := c.modelIfAny(r); m != nil {
			c.addCost(m, r)
		}
	}
	if c.Release.Tables.ChecksValidWrites {
		c.checkValidWrites()
	}
}

// checkValidWrites reports a write that a read waits for, and that nothing performs.
func (c *checker) checkValidWrites() {
	advances := lists.Filter(c.Instances("ProcReadAdvance"), func(r *records.Record) bool {
		return len(r.List("ValidWrites")) > 0 && r.Def("SchedModel") != nil
	})
	if len(advances) == 0 {
		return
	}
	performed := map[*records.Record]bool{}
	var mark func(list ...*records.Record)
	mark = func(list ...*records.Record) {
		for _, r := range list {
			if r != nil && !performed[r] {
				performed[r] = true
				mark(slices.Concat(r.Defs("Writes"), r.Defs("Variants"), r.Defs("Selected"))...)
			}
		}
	}
	for _, r := range c.instructions {
		mark(r.Defs("SchedRW")...)
	}
	for _, r := range slices.Concat(c.Instances("InstRW"), c.Instances("ItinRW")) {
		mark(r.Defs("OperandReadWrites")...)
	}
	for _, r := range c.Instances("SchedAlias") {
		mark(r.Def("AliasRW"))
	}
	for _, r := range advances {
		for i, write := range r.Defs("ValidWrites") {
			if !performed[write] {
				performed[write] = true // one error serves all that wait for it
				c.Reading.Add(r, c.place(r, "ValidWrites", i), "no instruction performs %s, so no read can wait for it", write.Name())
			}
		}
	}
}

// checkResources checks how a model's units and groups lie within each other.
func (c *checker) checkResources(m *model) {
	if !m.perOperand && len(m.resources) > 0 {
		c.Tables.Add(m.Record, m.Head(), "%s has resources, but no WriteRes or SchedWriteRes", m.Name()).
			Notef(m.resources[0].Head(), "%s is one of them", m.resources[0].Name())
	}
	groups := lists.Filter(m.resources, c.isGroup)
	for _, r := range groups {
		c.Reading.Require(r, "Resources")
	}
	c.checkOverlaps(groups)
	if !m.perOperand {
		return
	}
	for _, r := range m.resources {
		c.Tables.Require(r, "BufferSize", "NumUnits")
		for i, member := range r.Defs("Resources") {
			if n, _ := member.Int("NumUnits"); n > 0 && !slices.Contains(m.resources, member) {
				c.Tables.Add(r, c.place(r, "Resources", i), "%s is no resource of %s", member.Name(), m.Name())
			}
		}
		super := r.Def("Super")
		switch {
		case super == nil:
		case c.isGroup(super) && m.used[r]:
			c.Tables.Add(r, c.place(r, "Super"), "Super must name units, but %s is a group", super.Name())
		case !slices.ContainsFunc(c.unitsOf(m, super), func(u *records.Record) bool { return slices.Contains(m.resources, u) }):
			c.Tables.Add(r, c.place(r, "Super"), "%s is no resource of %s", super.Name(), m.Name())
		case super == r && m.used[r]:
			c.Tables.Add(r, c.place(r, "Super"), "%s is its own Super", r.Name())
		}
	}
}

// checkOverlaps reports groups that share a unit while no group holds them both. It blames the one in most such pairs.
func (c *checker) checkOverlaps(groups []*records.Record) {
	members := lists.Map(groups, func(g *records.Record) []*records.Record { return g.Defs("Resources") })
	within := func(inner, outer []*records.Record) bool {
		return !slices.ContainsFunc(inner, func(r *records.Record) bool { return !slices.Contains(outer, r) })
	}
	partners := make([][]int, len(groups))
	for i, a := range members {
		for j, b := range members[:i] {
			if slices.ContainsFunc(a, func(r *records.Record) bool { return slices.Contains(b, r) }) &&
				!slices.ContainsFunc(members, func(outer []*records.Record) bool { return within(a, outer) && within(b, outer) }) {
				partners[i], partners[j] = append(partners[i], j), append(partners[j], i)
			}
		}
	}
	worst := 0
	for i := range partners {
		if len(partners[i]) >= len(partners[worst]) {
			worst = i
		}
	}
	if len(groups) > 0 && len(partners[worst]) > 0 {
		g, other := groups[worst], groups[partners[worst][0]]
		c.Reading.Add(g, c.place(g, "Resources"), "%s shares units with %s, but no group holds the units of both", g.Name(), other.Name()).
			Notef(c.place(other, "Resources"), "%s is defined here", other.Name()).
			Help = "add a group of " + names(lists.Distinct(slices.Concat(members[worst], members[partners[worst][0]])))
	}
}

// checkCycles checks that a write holds each of its resources for some stretch of cycles.
func (c *checker) checkCycles(cost *records.Record) {
	c.Tables.Require(cost, "Latency", "NumMicroOps", "BeginGroup", "EndGroup", "SingleIssue", "RetireOOO", "Cycles")
	count := len(cost.List("ProcResources"))
	// cycles reads the field of either name, as releases differ.
	cycles := func(byDefault int64, fields ...string) (field string, values []int64) {
		values = slices.Repeat([]int64{byDefault}, count)
		i := slices.IndexFunc(fields, func(name string) bool { return cost.Get(name) != nil })
		if i < 0 {
			return "", values
		}
		field = fields[i]
		c.Tables.Require(cost, field)
		if list := cost.List(field); len(list) == count {
			for j, item := range list {
				values[j], _ = records.AsInt(item)
			}
		} else if len(list) > 0 {
			c.Tables.Add(cost, c.place(cost, field), "%s has %s, but the write has %s", field, prose.Count(len(list), "number"), prose.Count(count, "resource")).
				Notef(c.place(cost, "ProcResources"), "the resources are listed here")
			return field, nil
		}
		return field, values
	}
	releaseField, release := cycles(1, "ReleaseAtCycles", "ResourceCycles")
	acquireField, acquire := cycles(0, "AcquireAtCycles", "StartAtCycles")
	for i := range min(len(release), len(acquire)) {
		switch {
		case acquireField == "":
		case acquire[i] < 0:
			c.Tables.Add(cost, c.place(cost, acquireField, i), "a resource cannot be acquired at the negative cycle %d", acquire[i])
		case acquire[i] > release[i] && acquire[i] == 0:
			c.Tables.Add(cost, c.place(cost, releaseField, i), "a resource cannot be released at the negative cycle %d", release[i])
		case acquire[i] > release[i]:
			c.Tables.Add(cost, c.place(cost, acquireField, i), "a resource is acquired at cycle %d, after its release at cycle %d", acquire[i], release[i]).
				Notef(c.place(cost, releaseField), "%s is given here", releaseField)
		}
	}
}

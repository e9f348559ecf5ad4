package schedule

import (
	"slices"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A loan is the use of a cost that belongs to another model.
type loan struct {
	at   mention
	cost *records.Record
}

// A holding is a write, a read or a resource that a model has been given.
type holding struct {
	model *model
	*records.Record
}

// checkBorrowed reports a write of another model whose resources this one lacks.
func (c *checker) checkBorrowed(followers []*follower) {
	if !slices.ContainsFunc(followers, func(f *follower) bool { return len(f.borrowed) > 0 }) {
		return
	}
	held := map[holding]bool{}
	for _, f := range followers {
		for _, list := range f.lists {
			for _, r := range f.gathered(list) {
				c.hold(held, holding{f.model, r})
			}
		}
	}
	for _, f := range followers {
		for _, b := range f.borrowed {
			if b.cost.Bool("Unsupported") { // its resources are looked up only where they are gathered
				if held[holding{f.model, b.cost}] {
					f.addCost(f.model, b.cost)
				}
				continue
			}
			foreign := lists.Filter(b.cost.Defs("ProcResources"), func(r *records.Record) bool {
				return f.is(r, "ProcResourceUnits") && !slices.Contains(f.ownResources, r) && !held[holding{f.model, r}]
			})
			if len(foreign) > 0 {
				f.Tables.Add(b.at.in, f.placeOfMention(b.at), "%s takes %s, which is no resource of %s", f.describe(b.cost), foreign[0].Name(), f.model.Name()).
					Notef(b.cost.Head(), "it is defined here, for another model")
			}
		}
	}
}

// gathered returns the writes whose resources llvm-tblgen gives to the model for the sake of a list. Those are the
// items of an ItinRW and, in a list with a variant, each write that may be the only one of its operand.
func (f *follower) gathered(list []mention) (found []*records.Record) {
	open := lists.Map(list, func(m mention) *records.Record { return m.operand })
	if len(list) > 0 && f.is(list[0].in, "ItinRW") {
		found = slices.Clone(open)
	}
	if !f.leadsToVariant(list) {
		return found
	}
	for seen := map[*records.Record]bool{}; len(open) > 0; open = open[1:] {
		r := open[0]
		if seen[r] {
			continue
		}
		seen[r] = true
		aliases := f.aliasesOf(r)
		switch {
		case reappears(r):
			found = append(found, r) // for its aliases
		case f.is(r, "WriteSequence"):
			if repeat, _ := r.Int("Repeat"); repeat == 1 && len(r.List("Writes")) == 1 {
				open = append(open, r.Defs("Writes")...)
			}
		case len(r.List("Variants")) > 0:
			for _, v := range r.Defs("Variants") {
				if selected := v.Defs("Selected"); len(selected) == 1 || r.Bool("Variadic") {
					open = append(open, selected...)
				}
			}
		case len(aliases) > 0 && f.isCompound(aliases[0].Def("AliasRW")):
			open = append(open, aliases[0].Def("AliasRW"))
		default:
			found = append(found, r)
		}
	}
	return found
}

// hold gives a model a write and its resources, and gives the model of each of its aliases what that leads to.
func (c *checker) hold(held map[holding]bool, h holding) {
	if h.Record == nil || held[h] {
		return
	}
	held[h] = true
	for _, r := range append(h.Defs("ProcResources"), h.Def("Super")) {
		c.hold(held, holding{h.model, r})
	}
	for _, alias := range c.aliases[h.Record] {
		owner := h.model
		if alias.Def("SchedModel") != nil {
			owner = c.modelIfAny(alias)
		}
		seen := map[*records.Record]bool{}
		for open := []*records.Record{alias.Def("AliasRW")}; len(open) > 0; open = open[1:] {
			if r := open[0]; !seen[r] {
				seen[r], open = true, append(open, r.Defs("Writes")...)
				c.hold(held, holding{owner, r})
			}
		}
	}
}

package registers

import (
	"maps"
	"slices"
	"sort"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// CheckWeights reports the classes on which -gen-register-info never ends. It adds weight to the registers of
// allocatable classes that overlap until all are equal. But a part stays lighter than its whole, and an
// artificial register stays at 0. It needs [Bank.Validate] to have passed.
func (b *Bank) CheckWeights(found *faults.List) {
	x := b.indexed.Load()
	if x == nil {
		return
	}
	const endless, remedy = "llvm-tblgen tries forever to give them one weight; ", "split the class, or set isAllocatable = false"
	classes := lists.Filter(b.Classes, func(c *Class) bool { return c.real && c.Allocatable() })
	for _, c := range classes {
		if i := slices.IndexFunc(c.members, x.isWeightless); i >= 0 && b.rules.WeighsArtificial && slices.ContainsFunc(c.members, x.isWeighty) {
			found.Add(c.Record, faults.ValuePlace(b.set, c.Record, "MemberList"), "%s is allocatable, but holds the artificial %s among real registers", c.Record.Name(), b.name(c.members[i])).
				Help = endless + remedy
		}
	}
	groups := x.linked(classes)
	if _, _, unequal := x.wholeWithPart(groups); !unequal {
		return
	}
	// The class that joins a whole to its part is to blame, so those with registers of one weight go first.
	mixed := lists.Filter(classes, x.isMixed)
	suspects := slices.Concat(lists.Filter(classes, func(c *Class) bool { return !slices.Contains(mixed, c) }), mixed)
	count := sort.Search(len(suspects), func(i int) bool {
		_, _, unequal := x.wholeWithPart(x.linked(suspects[:i+1]))
		return unequal
	})
	c := suspects[count]
	whole, part, own := x.wholeWithPart(x.linked([]*Class{c}))
	var reason string
	if own {
		reason = "holds both " + whole.name + " and its part " + part.name
	} else {
		whole, part, _ = x.wholeWithPart(x.linked(suspects[:count+1]))
		reason = x.link(c) + ", so that " + whole.name + " is counted with its part " + part.name
	}
	d := found.Add(c.Record, faults.ValuePlace(b.set, c.Record, "MemberList"), "%s is allocatable, but %s", c.Record.Name(), reason)
	d.Help = endless + remedy
	if x.multiplies(groups) {
		d.Tolerated, d.Help = true, "llvm-tblgen raises their weights until those overflow, which spoils the tracking of register pressure; "+remedy
	}
}

// link says how a class joins registers of different weights.
func (x *indexer) link(c *Class) string {
	if !x.isMixed(c) {
		return "shares registers with allocatable classes"
	}
	byWeight := func(a, b register) int { return x.weight(x.nodeOf(a)) - x.weight(x.nodeOf(b)) }
	return "holds both " + x.bank.name(slices.MaxFunc(c.members, byWeight)) + " and the narrower " + x.bank.name(slices.MinFunc(c.members, byWeight))
}

// multiplies reports whether some register has two parts, neither within the other, that gain weight when it does.
// Its weight then multiplies in each round, so that it soon overflows, which may end the search.
func (x *indexer) multiplies(groups []int) bool {
	raised := x.raisedBy(groups)
	for id, group := range groups {
		if n := &x.nodes[id]; group != 0 && n.aliased && len(n.members) == 0 && x.bank.rules.AliasesShare {
			return true // what it gains, its alias gains too, and that may multiply
		}
		follows := func(m member) bool { return raised[group][groups[m.node]] }
		inside := lists.Filter(x.subRegs[id], follows)
		if len(inside) < 2 {
			continue
		}
		largest := slices.MaxFunc(inside, func(a, b member) int { return len(x.subRegs[a.node]) - len(x.subRegs[b.node]) })
		if len(lists.Filter(x.subRegs[largest.node], follows)) < len(inside)-1 {
			return true
		}
	}
	return false
}

// raisedBy returns for each group those that gain weight with it: itself, the groups of its wholes, and so on.
func (x *indexer) raisedBy(groups []int) map[int]map[int]bool {
	raised := map[int]map[int]bool{}
	for _, group := range groups {
		if group != 0 && raised[group] == nil {
			raised[group] = map[int]bool{group: true}
		}
	}
	for id, group := range groups {
		for _, m := range x.subRegs[id] {
			if group != 0 && groups[m.node] != 0 {
				raised[groups[m.node]][group] = true
			}
		}
	}
	for middle, further := range raised {
		for _, reached := range raised {
			if reached[middle] {
				maps.Copy(reached, further)
			}
		}
	}
	return raised
}

func (x *indexer) isWeightless(r register) bool {
	n := &x.nodes[x.nodeOf(r)]
	return n.artificial && len(n.members) == 0 && !n.aliased
}

func (x *indexer) isWeighty(r register) bool { return x.weight(x.nodeOf(r)) > 0 }

// weight returns the number of real registers without parts that a register is made of, or is.
// One that shares its weight with an alias may add nothing, and is left out.
func (x *indexer) weight(id nodeID) (sum int) {
	if n := &x.nodes[id]; len(n.members) == 0 && !n.artificial && !(n.aliased && x.bank.rules.AliasesShare) {
		return 1
	}
	for _, m := range x.subRegs[id] {
		if len(x.nodes[m.node].members) == 0 {
			sum += x.weight(m.node)
		}
	}
	return sum
}

func (x *indexer) isMixed(c *Class) bool {
	first := max(x.weight(x.nodeOf(c.members[0])), 1)
	return slices.ContainsFunc(c.members, func(r register) bool { return max(x.weight(x.nodeOf(r)), 1) != first })
}

// linked numbers the registers that take weight in some classes from 1, with one number for classes that overlap.
func (x *indexer) linked(classes []*Class) []int {
	groups, parents := make([]int, len(x.nodes)), make([]int, len(classes)+1)
	root := func(group int) int {
		for parents[group] != group {
			parents[group] = parents[parents[group]]
			group = parents[group]
		}
		return group
	}
	for i, c := range classes {
		parents[i+1] = i + 1
		for _, r := range c.members {
			if id := x.nodeOf(r); groups[id] != 0 {
				parents[root(groups[id])] = i + 1
			} else if !x.nodes[id].artificial || x.bank.rules.WeighsArtificial && !x.isWeightless(r) {
				groups[id] = i + 1
			}
		}
	}
	return lists.Map(groups, root)
}

// wholeWithPart finds a register that is in one group with a lighter sub-register.
func (x *indexer) wholeWithPart(groups []int) (whole, part *node, found bool) {
	for id, group := range groups {
		for _, m := range x.subRegs[id] {
			if group != 0 && groups[m.node] == group && x.weight(m.node) < x.weight(nodeID(id)) {
				return &x.nodes[id], &x.nodes[m.node], true
			}
		}
	}
	return nil, nil, false
}

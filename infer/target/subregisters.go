package target

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// auditSubRegisters reports each conflict of the layout once. To see past one, it mends the slip that
// caused it, or else sets the register aside with all that are written like it.
func (t *Target) auditSubRegisters(found *faults) {
	before := len(*found)
	a := layoutAudit{layout: t.readLayout(found), found: found}
	a.setAsideHolders()
	for c := a.try(); c != nil; {
		if s, next, ok := a.mend(c); ok {
			a.reportSlip(c, s)
			c = next
			continue
		}
		a.report(c)
		if c.at == noNode || a.work > MaxLayoutWork {
			return
		}
		for i := range a.nodes {
			if a.alike(nodeID(i), c.at) {
				a.nodes[i].setAside = true
			}
		}
		a.setAsideHolders()
		c = a.try()
	}
	if len(*found) == before && !t.registers.faulty {
		if c := t.auditSubclasses(a.last, found); c != nil {
			a.report(c)
		}
	}
}

type layoutAudit struct {
	*layout
	found *faults
	work  int // of all tries
	last  *indexing
}

func (a *layoutAudit) try() *conflict {
	x, c := a.index()
	a.last = x
	a.work += x.work + storeCost*(len(a.nodes)+len(a.indices))
	return c
}

// alike reports whether two registers list the same indices.
func (l *layout) alike(a, b nodeID) bool {
	return l.nodes[a].tuple == l.nodes[b].tuple &&
		slices.EqualFunc(l.nodes[a].members, l.nodes[b].members, func(x, y member) bool { return x.index == y.index })
}

// setAsideHolders relies on members being defined before their register, as all but a register itself are.
func (l *layout) setAsideHolders() {
	for i := range l.nodes {
		n := &l.nodes[i]
		n.setAside = n.setAside || slices.ContainsFunc(n.members, func(m member) bool { return l.nodes[m.node].setAside })
	}
}

func (a *layoutAudit) report(c *conflict) {
	var d *diag.Diagnostic
	if c.at == noNode {
		d = a.found.inField(a.indices[c.index].def, "CoveringSubRegIndices", "%s", c.message)
	} else {
		d = a.found.add(a.nodes[c.at].def, source.Span{}, "%s", c.message)
	}
	if c.limit {
		d.Code = diag.Limit
	}
	a.noteOthers(d, c.others)
}

func (a *layoutAudit) noteOthers(d *diag.Diagnostic, others []nodeID) {
	for _, id := range others {
		if n := &a.nodes[id]; len(n.members) > 0 && !n.def.Span().Contains(d.Span) {
			d.Notef(n.def.Head(), "%s is made here", n.name)
		}
	}
}

// A slip is a member that breaks the pattern of the registers around it, and the one that would fit.
type slip struct {
	node    nodeID
	column  int
	written nodeID
	meant   nodeID
}

func (a *layoutAudit) reportSlip(c *conflict, s slip) {
	n, written := &a.nodes[s.node], a.nodes[s.written].name
	at := n.def.Span()
	if uses := regexp.MustCompile(`\b`+regexp.QuoteMeta(written)+`\b`).FindAllStringIndex(at.Text(), 2); len(uses) == 1 {
		at.Start, at.End = at.Start+uint32(uses[0][0]), at.Start+uint32(uses[0][1])
	} else {
		at = n.def.Head()
	}
	index := a.indices[n.members[s.column].index].def.Name()
	d := a.found.add(n.def, at, "%s has %s as its %s: %s", n.name, written, index, c.message)
	d.Help = fmt.Sprintf("did you mean %s? That follows the registers around %s, and ends the conflict", a.nodes[s.meant].name, n.name)
	a.noteOthers(d, append([]nodeID{c.at}, c.others...))
}

// mend makes the likeliest change of one member that ends a conflict, and returns the next conflict.
func (a *layoutAudit) mend(c *conflict) (mended slip, next *conflict, ok bool) {
	const tries = 4
	slips := a.slips(a.suspects(c))
	for _, s := range slips[:min(tries, len(slips))] {
		if a.work > MaxLayoutWork {
			break
		}
		changed := &a.nodes[s.node].members[s.column].node
		*changed = s.meant
		next = a.try()
		if next == nil || !next.limit && next.at != c.at && !slices.Contains(a.suspects(next), s.node) {
			return s, next, true
		}
		*changed = s.written
	}
	return slip{}, nil, false
}

// suspects returns the registers of a conflict, with all that they contain.
func (l *layout) suspects(c *conflict) []nodeID {
	if c.at == noNode || c.limit {
		return nil
	}
	var seen marks[nodeID]
	seen.clear()
	list := slices.DeleteFunc(append([]nodeID{c.at}, c.others...), func(id nodeID) bool { return !seen.add(id) })
	for i := 0; i < len(list); i++ {
		for _, m := range l.nodes[list[i]].members {
			if seen.add(m.node) {
				list = append(list, m.node)
			}
		}
	}
	return list
}

// slips returns the members of these registers that their neighbours vote against, the clearest first.
func (l *layout) slips(suspects []nodeID) []slip {
	votes := map[slip]int{}
	for _, id := range suspects {
		if l.nodes[id].tuple {
			continue
		}
		for column, m := range l.nodes[id].members {
			expected := l.expected(id, column)
			for meant, count := range expected {
				if count > expected[m.node] && meant >= 0 && meant < id && !l.nodes[meant].setAside {
					votes[slip{id, column, m.node, meant}] = count - expected[m.node]
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(votes), func(x, y slip) int {
		return cmp.Or(votes[y]-votes[x], cmp.Compare(y.node, x.node), y.column-x.column, cmp.Compare(y.meant, x.meant))
	})
}

// expected counts the ways in which the registers defined around one predict a member of it: by an
// even step from register to register, or by the same distance from its other members.
func (l *layout) expected(id nodeID, column int) map[nodeID]int {
	const reach = 8 // definitions of several kinds may take turns
	var before, after [][]member
	for step := nodeID(1); step <= reach; step++ {
		if id >= step && l.alike(id, id-step) {
			before = append(before, l.nodes[id-step].members)
		}
		if int(id+step) < len(l.nodes) && l.alike(id, id+step) {
			after = append(after, l.nodes[id+step].members)
		}
	}
	votes, own := map[nodeID]int{}, l.nodes[id].members
	for _, side := range [][][]member{before, after} {
		if len(side) > 1 {
			votes[2*side[0][column].node-side[1][column].node]++
		}
		if other := (column + 1) % len(own); len(side) > 0 && other != column {
			votes[own[other].node+side[0][column].node-side[0][other].node]++
		}
	}
	if len(before) > 0 && len(after) > 0 {
		if sum := before[0][column].node + after[0][column].node; sum%2 == 0 {
			votes[sum/2]++
		}
	}
	return votes
}

package registers

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// A typo is a member that breaks the pattern of the registers around it, and the one that would fit.
type typo struct {
	node    nodeID
	column  int
	written nodeID
	meant   nodeID
}

func (v *validator) reportTypo(c *conflict, s typo) {
	n, written := &v.nodes[s.node], v.nodes[s.written].name
	at := n.def.Span()
	if uses := regexp.MustCompile(`\b`+regexp.QuoteMeta(written)+`\b`).FindAllStringIndex(at.Text(), 2); len(uses) == 1 {
		at.Start, at.End = at.Start+uint32(uses[0][0]), at.Start+uint32(uses[0][1])
	} else {
		at = n.def.Head()
	}
	index := v.indices[n.members[s.column].index].def.Name()
	d := v.found.Add(n.def, at, "%s has %s as its %s: %s", n.name, written, index, c.message)
	d.Help = fmt.Sprintf("did you mean %s? That follows the registers around %s, and ends the conflict", v.nodes[s.meant].name, n.name)
	d.Guess(at, written, v.nodes[s.meant].name)
	v.noteOthers(d, append([]nodeID{c.at}, c.others...))
}

// correct makes the likeliest change of one member that ends a conflict, and returns the next conflict.
func (v *validator) correct(c *conflict) (corrected typo, next *conflict, ok bool) {
	const tries = 4
	typos := v.typos(v.involved(c))
	for _, s := range typos[:min(tries, len(typos))] {
		if v.work > MaxIndexWork {
			break
		}
		changed := &v.nodes[s.node].members[s.column].node
		*changed = s.meant
		next = v.try()
		if next == nil || !next.limit && next.at != c.at && !slices.Contains(v.involved(next), s.node) {
			return s, next, true
		}
		*changed = s.written
	}
	return typo{}, nil, false
}

// involved returns the registers of a conflict, with all that they contain.
func (l *hierarchy) involved(c *conflict) []nodeID {
	if c.at == noNode || c.limit {
		return nil
	}
	var seen sparseSet[nodeID]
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

// typos returns the members of these registers that their neighbours vote against, the clearest first.
func (l *hierarchy) typos(involved []nodeID) []typo {
	votes := map[typo]int{}
	for _, id := range involved {
		if l.nodes[id].tuple {
			continue
		}
		for column, m := range l.nodes[id].members {
			expected := l.expected(id, column)
			for meant, count := range expected {
				if count > expected[m.node] && meant >= 0 && meant < id && !l.nodes[meant].excluded {
					votes[typo{id, column, m.node, meant}] = count - expected[m.node]
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(votes), func(x, y typo) int {
		return cmp.Or(votes[y]-votes[x], cmp.Compare(y.node, x.node), y.column-x.column, cmp.Compare(y.meant, x.meant))
	})
}

// expected counts the ways in which the registers defined around one predict a member of it: by an
// even step from register to register, or by the same distance from its other members.
func (l *hierarchy) expected(id nodeID, column int) map[nodeID]int {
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

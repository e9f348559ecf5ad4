package registers

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Validate reports each conflict of the hierarchy once. To see past one, it corrects the typo that
// caused it, or else excludes the register with all that are written like it.
func (b *Bank) Validate(found *faults.List) {
	before := len(*found)
	v := validator{hierarchy: b.readHierarchy(found), found: found}
	v.excludeSuperRegisters()
	for c := v.try(); c != nil; {
		if s, next, ok := v.correct(c); ok {
			v.reportTypo(c, s)
			c = next
			continue
		}
		v.report(c)
		if c.at == noNode || v.work > MaxIndexWork {
			return
		}
		for i := range v.nodes {
			if v.alike(nodeID(i), c.at) {
				v.nodes[i].excluded = true
			}
		}
		v.excludeSuperRegisters()
		c = v.try()
	}
	if len(*found) == before && !b.faulty {
		b.indexed.Store(v.last)
		if c := v.last.checkSubclasses(found); c != nil {
			v.report(c)
		}
	}
}

type validator struct {
	*hierarchy
	found *faults.List
	work  int // of all tries
	last  *indexer
}

func (v *validator) try() *conflict {
	x, c := v.index()
	v.last = x
	v.work += x.work + storeCost*(len(v.nodes)+len(v.indices))
	return c
}

// alike reports whether two registers list the same indices.
func (l *hierarchy) alike(a, b nodeID) bool {
	return l.nodes[a].tuple == l.nodes[b].tuple &&
		slices.EqualFunc(l.nodes[a].members, l.nodes[b].members, func(x, y member) bool { return x.index == y.index })
}

// excludeSuperRegisters relies on members being defined before their register, as all but a register itself are.
func (l *hierarchy) excludeSuperRegisters() {
	for i := range l.nodes {
		n := &l.nodes[i]
		n.excluded = n.excluded || slices.ContainsFunc(n.members, func(m member) bool { return l.nodes[m.node].excluded })
	}
}

func (v *validator) report(c *conflict) {
	var d *diag.Diagnostic
	if c.at == noNode {
		d = v.found.InField(v.indices[c.index].def, "CoveringSubRegIndices", "%s", c.message)
	} else {
		d = v.found.Add(v.nodes[c.at].def, source.Span{}, "%s", c.message)
	}
	if c.limit {
		d.Code = diag.Limit
	}
	v.noteOthers(d, c.others)
}

func (v *validator) noteOthers(d *diag.Diagnostic, others []nodeID) {
	for _, id := range others {
		if n := &v.nodes[id]; len(n.members) > 0 && !n.def.Span().Contains(d.Span) {
			d.Notef(n.def.Head(), "%s is made here", n.name)
		}
	}
}

package target

import (
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// subRegisters checks the graph of sub-registers, which affects no type but can fail a build.
type subRegisters struct {
	bank  *registerBank
	found *faults
	below map[register][]register
	seen  marks
	work  int
}

func (t *Target) auditSubRegisters(found *faults) {
	g := subRegisters{bank: t.registers, found: found, below: map[register][]register{}}
	defs := t.Instances("Register")
	for _, r := range defs {
		subs := found.defs(r, "SubRegs")
		if indices := found.defs(r, "SubRegIndices"); len(subs) != len(indices) {
			found.add(r, r.Head(), "%s has %d SubRegs but %d SubRegIndices", r.Name(), len(subs), len(indices))
			continue
		}
		for _, sub := range subs {
			g.below[register(r.ID())] = append(g.below[register(r.ID())], register(sub.ID()))
		}
	}
	for _, r := range defs {
		if self := register(r.ID()); len(g.below[self]) > 0 {
			g.checkIndices(r)
			g.checkTree(r, self)
		}
	}
	var last, failed *records.Record
	for i, made := range g.bank.tuples {
		if made.def != last {
			last = made.def
			g.checkIndices(last)
		}
		if made.def != failed && !g.checkTree(made.def, register(len(g.bank.all)+i)) {
			failed = made.def
		}
	}
	g.checkDeclaredIndices(t.Instances("SubRegIndex"))
}

func (g *subRegisters) of(r register) []register {
	if i := int(r) - len(g.bank.all); i >= 0 {
		return g.bank.tuples[i].members
	}
	return g.below[r]
}

func (g *subRegisters) checkIndices(r *records.Record) {
	g.seen.clear()
	for _, index := range r.Defs("SubRegIndices") {
		if !g.seen.add(register(index.ID())) {
			g.found.add(r, r.Head(), "%s uses the index %s twice", r.Name(), index.Name())
		}
	}
}

// checkTree reports a sub-register that root reaches in two ways, which would give it two indices.
func (g *subRegisters) checkTree(def *records.Record, root register) bool {
	if g.work > MaxSetWork {
		return true
	}
	g.seen.clear()
	var buffer [128]register
	for pending := append(buffer[:0], g.of(root)...); len(pending) > 0; {
		r := pending[len(pending)-1]
		pending = append(pending[:len(pending)-1], g.of(r)...)
		switch g.work++; {
		case g.work > MaxSetWork:
			g.found.add(def, def.Head(), "registers may have %d sub-registers in all", MaxSetWork).Code = diag.Limit
		case r == root:
			g.found.add(def, def.Head(), "%s is its own sub-register", g.bank.name(root))
		case !g.seen.add(r):
			g.found.add(def, def.Head(), "%s reaches its sub-register %s in two ways", g.bank.name(root), g.bank.name(r))
		default:
			continue
		}
		return false
	}
	return true
}

func (g *subRegisters) checkDeclaredIndices(indices []*records.Record) {
	composed := map[[2]*records.Record]*records.Record{}
	for _, r := range indices {
		g.found.require(r, "Size", "Offset")
		switch pair := g.found.defs(r, "ComposedOf"); len(pair) {
		case 0:
		case 2:
			if other := composed[[2]*records.Record(pair)]; other != nil {
				g.found.add(r, r.Head(), "%s is composed of the same indices as %s", r.Name(), other.Name())
			}
			composed[[2]*records.Record(pair)] = r
		default:
			g.found.inField(r, "ComposedOf", "ComposedOf must have exactly two entries")
		}
		if parts := g.found.defs(r, "CoveringSubRegIndices"); len(parts) == 1 {
			g.found.inField(r, "CoveringSubRegIndices", "CoveringSubRegIndices must have two or more entries")
		}
	}
}

package gisel

import (
	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// predicates judges the fragments that test a matched instruction. equivalent may be nil.
func (j *judge) predicates(n *infer.Node, equivalent *records.Record) {
	for _, fragment := range n.Predicates {
		p := j.t.Symbol(fragment).Predicate
		if p.ImmediateCode != "" {
			continue
		}
		known, sized := j.knowsAccess(p.Memory, equivalent)
		if sized && !p.Memory.Type.Element().IsInteger() && !p.Memory.Type.Element().IsFloat() {
			j.skip(n, NoType, nil, string(p.Memory.Type))
		}
		if n == j.pattern.Source && j.isBareStoreSize(p.Memory) {
			known = false
		} else if sized && p.Memory.Type.IsScalable() {
			j.fail(n, ScalableAccess, fragment, string(p.Memory.Type))
		}
		if !known && !p.NoUse && !p.OneUse && p.GISelCode == "" {
			j.skip(n, NoPredicate, fragment, "")
		}
	}
}

// knowsAccess reports whether GlobalISel has a test of its own for some field of m, and whether that is
// the size in memory. It takes the first such field for the whole predicate.
func (j *judge) knowsAccess(m target.MemoryTest, equivalent *records.Record) (known, sized bool) {
	sized = m.Type != "" && !m.PerElement
	hasOpcode := func(field string) bool { return equivalent != nil && equivalent.Def(field) != nil }
	switch {
	case j.rules.PlacementAlone && isPlaced(m),
		m.Conversion == target.Unchanged, m.Conversion == target.AnyExtend,
		m.Conversion == target.SignExtend && hasOpcode("IfSignExtend"),
		m.Conversion == target.ZeroExtend && hasOpcode("IfZeroExtend"):
		return true, false
	}
	return sized || m.Conversion == target.Truncate || m.Unindexed || len(m.Refused) > 0, sized
}

func isPlaced(m target.MemoryTest) bool { return len(m.AddressSpaces) > 0 || m.MinAlignment > 0 }

// isBareStoreSize reports whether m tests only the size of a store, which some releases refuse at the root.
func (j *judge) isBareStoreSize(m target.MemoryTest) bool {
	return !j.rules.StoreSizes && m.Kinds == target.Store && m.Conversion == "" && !m.Unindexed && !isPlaced(m)
}

func (j *judge) leafPredicates(n *infer.Node) {
	for _, fragment := range n.Predicates {
		if code := fragment.Get("GISelLeafPredicateCode"); code == nil {
			j.skip(n, TestedLeaf, fragment, "")
		} else if code == (records.Unset{}) {
			j.skip(n, NoLeafPredicate, fragment, "")
		}
	}
}

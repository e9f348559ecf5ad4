package explain

import (
	"cmp"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// typeChoices are the value types that a cast might give a variable, the likeliest first.
type typeChoices struct {
	types []*records.Record
	// sound is the number of them, from the first, that the pattern's author can have meant.
	sound int
}

// faultyResult returns the first result of a node that is open or has no type.
func faultyResult(n *infer.Node) variable {
	return variable{n, max(0, slices.IndexFunc(n.Domains, func(d types.Domain) bool { return d.Open() || d == types.Unknown }))}
}

func (a *explainer) typeChoicesFor(f *infer.Failure, v variable) typeChoices {
	if v.domain() == types.Unknown {
		return a.typeChoicesForUntyped(f, v.node)
	}
	d := v.domain()
	set := a.u.Entries(d).Union()
	if scalars := set.Where(func(vt types.Type) bool { return !a.u.Info(vt).Vector }); v.node.IsScalarConstant() && !scalars.Empty() {
		set = scalars
	}
	var used types.Set
	modal := false
	for n := range f.Nodes() {
		for _, own := range n.Domains {
			if own.Possible() && !own.Open() {
				used = used.Or(a.u.Entries(own).Union())
			}
			modal = modal || own.Modal()
		}
	}
	var list []*records.Record
	for _, vt := range a.byMode() {
		own := a.t.Symbol(vt).Named
		same := func(other *records.Record) bool { return a.t.Symbol(other).Named == own }
		if modal && !vt.Anonymous() && a.typesOf(vt).Len() > 1 && a.typesOf(vt).Without(set).Empty() &&
			a.algebra.Narrow(d, own).Concrete() && !slices.ContainsFunc(list, same) {
			list = append(list, vt)
		}
	}
	list = slices.Concat(list, a.typeRecords(set.And(used)), a.typeRecords(set.Without(used)))
	list = slices.DeleteFunc(list, func(vt *records.Record) bool { return a.breaksIntrinsic(f, v, vt) })
	return typeChoices{list, len(list)}
}

// breaksIntrinsic reports whether a type for a variable would break the declaration of an intrinsic that
// yields or takes it.
func (a *explainer) breaksIntrinsic(f *infer.Failure, v variable, vt *records.Record) bool {
	breaks := func(n *infer.Node, slot int) bool {
		if n.Kind != infer.Intrinsic || n.Misfit() != "" {
			return false
		}
		domains := n.Signature()
		domains[slot] = a.t.Symbol(vt).Named
		return a.t.Declaration(n.Record).Misfit(domains) != ""
	}
	parent, i := parentOf(f, v.node)
	return breaks(v.node, v.result) || parent != nil && v.result == 0 && breaks(parent, len(parent.Domains)+i)
}

func (b *backend) typeRecords(set types.Set) []*records.Record {
	return lists.Map(slices.Collect(set.All()), b.t.TypeRecord)
}

// typeChoicesForUntyped goes by hints, since any type would pass: a register class that the node names,
// the size of its sub-register, and the types of its neighbours.
func (a *explainer) typeChoicesForUntyped(f *infer.Failure, n *infer.Node) typeChoices {
	var named, near []*records.Record
	for _, operand := range n.Operands {
		if operand.Kind == infer.Leaf && operand.Name == "" && a.is(operand.Record, target.IsRegisterClass) {
			named = append(named, operand.Record.Defs("RegTypes")...)
		}
	}
	neighbours, bits := n.Operands, a.subRegisterBits(n, 1)
	if n.Label() != "EXTRACT_SUBREG" {
		bits = 0
	}
	parent, i := parentOf(f, n)
	if parent != nil {
		neighbours, bits = slices.Concat(neighbours, parent.Operands, []*infer.Node{parent}), cmp.Or(bits, a.subRegisterBits(parent, i+1))
		if parent.Label() == "EXTRACT_SUBREG" && n.Label() != parent.Label() {
			bits = 0 // the index is that of a part of the node
		}
	}
	for _, other := range neighbours {
		isValue := other.Name != "" || !other.IsLeaf()
		if isValue && len(other.Domains) > 0 && other.Domains[0].Concrete() {
			near = append(near, a.typeRecords(a.u.Entries(other.Domains[0]).Union())...)
		}
	}
	all := lists.Distinct(slices.Concat(named, near, a.typeRecords(a.u.Legal())))
	sound := lists.Distinct(named)
	if len(sound) == 0 {
		sound = lists.Filter(all, func(vt *records.Record) bool { return bits == 0 || a.algebra.Width(a.t.Symbol(vt).Named) == bits })
	}
	if len(sound) == 0 {
		return typeChoices{all, len(all)}
	}
	return typeChoices{lists.Distinct(slices.Concat(sound, all)), len(sound)}
}

// subRegisterBits returns the size of the sub-register that an operand names, or 0.
func (a *explainer) subRegisterBits(n *infer.Node, operand int) int {
	if operand >= len(n.Operands) || !a.is(n.Operands[operand].Record, target.IsSubRegIndex) {
		return 0
	}
	size, _ := n.Operands[operand].Record.Int("Size")
	return max(0, int(size))
}

package infer

import (
	"hash/maphash"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// MaxVariants is the number of variants of one source beyond which the rest are not listed.
const MaxVariants = 1024

// Order returns the patterns and their variants in the order in which LLVM tries them. Like llvm-tblgen,
// it leaves out a variant whose source another pattern has already, under the same list of predicates.
// So the patterns should be all those with some operation at their root.
func Order(patterns []*Pattern) []*Pattern {
	type ranked struct {
		*Pattern
		priority Priority
	}
	list, seed, bySource := make([]*ranked, len(patterns)), maphash.MakeSeed(), map[uint64][]*Pattern{}
	for i, p := range patterns {
		list[i] = &ranked{p, p.Priority()}
		key := p.hash(seed)
		bySource[key] = append(bySource[key], p)
	}
	slices.SortStableFunc(list, func(a, b *ranked) int {
		order, _ := a.priority.decideByList(&b.priority)
		return order
	})
	for _, p := range list {
		for _, variant := range p.Variants() {
			key := variant.hash(seed)
			if !slices.ContainsFunc(bySource[key], variant.repeats) {
				bySource[key] = append(bySource[key], variant)
				list = append(list, &ranked{variant, variant.Priority()})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b *ranked) int { return a.priority.Compare(&b.priority) })
	ordered := make([]*Pattern, len(list))
	for i, each := range list {
		ordered[i] = each.Pattern
	}
	return ordered
}

// hash is the same for a variant and any pattern that it repeats.
func (p *Pattern) hash(seed maphash.Seed) uint64 {
	type part struct {
		before uint64
		record *records.Record
		value  int64
	}
	var sum uint64
	add := func(r *records.Record, value int64) { sum = maphash.Comparable(seed, part{sum, r, value}) }
	for _, predicate := range p.Predicates() {
		add(predicate, 0)
	}
	for n := range p.Source.All() {
		add(n.Record, n.Value)
		for _, predicate := range n.Predicates {
			add(predicate, 0)
		}
		for _, d := range n.Domains {
			add(nil, int64(d))
		}
	}
	return sum
}

// repeats reports whether llvm-tblgen takes a variant to be the other pattern.
func (p *Pattern) repeats(other *Pattern) bool {
	if p.Mode != other.Mode || p.Modes != other.Modes || !slices.Equal(p.Predicates(), other.Predicates()) {
		return false
	}
	for n := range p.Source.All() {
		if p.Record != other.Record && n.ReadsOperands() { // each use of such a predicate is one of its own
			return false
		}
	}
	return (&arranger{root: p.Source}).same(p.Source, other.Source)
}

// ReadsOperands reports whether one of the node's predicates is given the operands of its fragment.
func (n *Node) ReadsOperands() bool {
	return slices.ContainsFunc(n.Predicates, func(r *records.Record) bool { return n.t.Symbol(r).Predicate.UsesOperands })
}

// Variants returns the commuted and reassociated forms of a pattern that differ from it, up to
// MaxVariants. They share nodes with it.
func (p *Pattern) Variants() []*Pattern {
	a := arranger{root: p.Source}
	var variants []*Pattern
	for _, source := range a.forms(p.Source) {
		if !a.same(source, p.Source) {
			variant := *p
			variant.Source, variant.Variant = source, len(variants)+1
			variants = append(variants, &variant)
		}
	}
	return variants
}

// An arranger lists the forms of one source.
type arranger struct {
	root  *Node
	names []string // of its leaves, once they are needed
}

// forms returns the different trees that the laws of n's operators allow, or nil if none has a law.
func (a *arranger) forms(n *Node) []*Node {
	if n.Kind != Operation && n.Kind != Intrinsic {
		return nil
	}
	laws := n.t.Symbol(n.Record).Properties
	if laws&target.Associative != 0 {
		if terms := n.terms(n.Record, nil); len(terms) == 3 {
			return a.regroup(n, a.formsOrSelf(terms[0]), a.formsOrSelf(terms[1]), a.formsOrSelf(terms[2]))
		}
	}
	commutes := laws&target.Commutative != 0 && len(n.Operands) >= 2 && !slices.ContainsFunc(n.Operands[:2], (*Node).isRegister)
	var choices [][]*Node
	for i, operand := range n.Operands {
		forms := a.forms(operand)
		if choices == nil && (forms != nil || commutes) {
			choices = slices.AppendSeq(make([][]*Node, 0, len(n.Operands)), slices.Chunk(n.Operands, 1))
		}
		if forms != nil {
			choices[i] = forms
		}
	}
	if choices == nil {
		return nil
	}
	forms := a.combine(nil, n, choices...)
	if commutes {
		choices[0], choices[1] = choices[1], choices[0]
		forms = a.combine(forms, n, choices...)
	}
	return forms
}

func (a *arranger) formsOrSelf(n *Node) []*Node {
	if forms := a.forms(n); forms != nil {
		return forms
	}
	return []*Node{n}
}

// regroup returns all ways to join three terms with the operator of n.
func (a *arranger) regroup(n *Node, x, y, z []*Node) []*Node {
	var pairs, thirds [][]*Node
	for _, order := range [][3][]*Node{{x, y, z}, {y, x, z}, {x, z, y}, {z, x, y}, {y, z, x}, {z, y, x}} {
		pairs, thirds = append(pairs, a.combine(nil, n, order[0], order[1])), append(thirds, order[2])
	}
	var forms []*Node
	for i, pair := range pairs {
		forms = a.combine(forms, n, pair, thirds[i])
	}
	for i, pair := range pairs {
		forms = a.combine(forms, n, thirds[i], pair)
	}
	return forms
}

// combine appends a copy of n for each choice of operands that is new and can match.
func (a *arranger) combine(forms []*Node, n *Node, choices ...[]*Node) []*Node {
	count := 1
	for _, each := range choices {
		count = min(count*len(each), MaxVariants+1)
	}
	trial := *n
	trial.Operands = make([]*Node, len(choices))
	for k := 0; k < count && len(forms) <= MaxVariants; k++ {
		for i, rest := len(choices)-1, k; i >= 0; i-- { // the leftmost operand varies slowest
			trial.Operands[i], rest = choices[i][rest%len(choices[i])], rest/len(choices[i])
		}
		if trial.misplacesConstant() || slices.ContainsFunc(forms, func(form *Node) bool { return a.same(&trial, form) }) {
			continue
		}
		form := n
		if !slices.Equal(trial.Operands, n.Operands) {
			form = new(trial)
			form.Operands = slices.Clone(trial.Operands)
		}
		forms = append(forms, form)
	}
	return forms
}

// same reports whether two trees differ at most in names that the source does not repeat.
func (a *arranger) same(x, y *Node) bool {
	return x == y || x.Record == y.Record && x.Kind == y.Kind && x.Value == y.Value && x.Transform == y.Transform &&
		slices.Equal(x.Domains, y.Domains) && slices.Equal(x.Predicates, y.Predicates) &&
		slices.EqualFunc(x.Operands, y.Operands, a.same) && (x.Kind != Leaf || x.Name == y.Name || !a.repeats(x.Name))
}

func (a *arranger) repeats(name string) bool {
	if a.names == nil {
		a.names = make([]string, 0, 8)
		for n := range a.root.All() {
			if n.Kind == Leaf && n.Name != "" {
				a.names = append(a.names, n.Name)
			}
		}
	}
	first := slices.Index(a.names, name)
	return first >= 0 && slices.Contains(a.names[first+1:], name)
}

// terms appends the operands of a nest of one operator. A node with a name or code is not opened.
func (n *Node) terms(operator *records.Record, found []*Node) []*Node {
	if n.Record != operator || len(n.Operands) < 2 || n.Name != "" || n.Predicates != nil || n.Transform != nil {
		return append(found, n)
	}
	return n.Operands[1].terms(operator, n.Operands[0].terms(operator, found))
}

// IsWildcard reports whether a leaf of a source matches any node of its type, as far as its predicates allow.
// The selector never tests a register class.
func (n *Node) IsWildcard() bool {
	traits := n.t.Traits(n.Record)
	if traits.Any(target.IsValueType) {
		return n.Name != ""
	}
	return n.Kind == Placeholder || n.Kind == Leaf && !traits.Any(target.IsComplex|target.IsCondCode) && n.role() != target.ConstantVector
}

func (n *Node) isRegister() bool {
	return n.Kind == Leaf && n.t.Traits(n.Record).Any(target.IsRegister)
}

// misplacesConstant reports whether a commutative node has a constant where LLVM never leaves one.
func (n *Node) misplacesConstant() bool {
	constant := func(n *Node) bool { return isConstantKind(n.Kind, n.role()) }
	return n.t.Symbol(n.Record).Properties&target.Commutative != 0 &&
		slices.ContainsFunc(n.Operands, constant) && !constant(n.Operands[len(n.Operands)-1])
}

package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// A Use is a pattern that holds the operation that was asked about.
type Use struct {
	*infer.Pattern
	// Signature is the types of the operation in the pattern, such as "v4i32 (v8i16)".
	Signature string
	// Modes names the hardware modes in which the pattern has that signature, unless it has in all.
	Modes []string
	// Conditions says what a pattern for the operation asks of it besides its types.
	Conditions []string
	// Features holds the subtarget features that the predicates were found to need, as -mattr names them.
	Features []string

	typed typedNode
	// specificity ranks patterns by how few nodes of their types they match.
	specificity specificity
	requirement requirement
	cost        int
}

// Requirements names the pattern's predicates for people: one without a name by its condition.
func (u Use) Requirements() []string { return predicateLabels(u.Predicates()) }

func predicateLabels(predicates []*records.Record) []string {
	labels := recordNames(predicates)
	for i, p := range predicates {
		if p.Anonymous() {
			labels[i] = conditionText(p)
		}
	}
	return labels
}

func conditionText(predicate *records.Record) string {
	return strings.Join(strings.Fields(predicate.Text("CondString")), " ")
}

type specificity uint8

const (
	anyOperands specificity = iota
	testedOperands
	fixedOperands // a number, another operation, or a ComplexPattern at the root
)

// candidates are the patterns that hold an operation, by how near they come to selecting it.
type candidates struct {
	matching []Use
	// otherOperands have the right types at the root, and otherTypes do not.
	otherOperands, otherTypes []Use
	inner                     []Use
}

func (v *candidates) roots() []Use { return slices.Concat(v.matching, v.otherOperands, v.otherTypes) }

func (x *Index) findCandidates(s *resolvedQuery) *candidates {
	var roots, inner []Use
	patterns := x.patternsNaming(s.operations)
	x.steps += len(patterns) * (1 + len(fmt.Sprint(s.Query))/queryBytesPerStep)
	for _, p := range patterns {
		if x.isOperation(s, p.Source) {
			roots = append(roots, Use{Pattern: p, typed: x.typeNode(p.Source)})
		} else if n := x.firstUse(s, p); n != nil {
			inner = append(inner, Use{Pattern: p, typed: x.typeNode(n)})
		}
	}
	modal := map[*records.Record]bool{}
	for _, p := range patterns {
		modal[p.Record] = modal[p.Record] || p.Mode != ""
	}
	v := &candidates{inner: x.merge(inner, modal)}
	roots = x.merge(roots, modal)
	result := x.requiredResult(s, roots)
	for _, use := range roots {
		x.rank(&use)
		switch {
		case !x.typesFit(s, use.typed) || !fits(result, use.typed.value()):
			v.otherTypes = append(v.otherTypes, use)
		case !x.operandsFit(s, use.Source):
			v.otherOperands = append(v.otherOperands, use)
		default:
			v.matching = append(v.matching, use)
		}
	}
	for _, uses := range [][]Use{v.matching, v.otherOperands, v.otherTypes} {
		slices.SortStableFunc(uses, func(a, b Use) int { return cmp.Or(cmp.Compare(a.specificity, b.specificity), a.cost-b.cost) })
	}
	return v
}

// firstUse returns the first node of a pattern's source that is the operation, with its types.
func (x *Index) firstUse(s *resolvedQuery, p *infer.Pattern) *infer.Node {
	for n := range p.Source.All() {
		isOperator := n.Kind == infer.Operation || n.Kind == infer.Intrinsic
		if (isOperator || n == p.Source) && x.isOperation(s, n) && (!s.isTyped() || x.typesFit(s, x.typeNode(n))) {
			return n
		}
	}
	return nil
}

// requiredResult returns the type that the result must have. A shift "of i32" is one that gives i32, not
// one by an i32 amount: that holds for each operation whose result is as its first operand.
func (x *Index) requiredResult(s *resolvedQuery, roots []Use) irtype.Type {
	converts := func(use Use) bool {
		return len(use.typed.results) > 0 && len(use.typed.operands) > 0 && use.typed.results[0] != use.typed.operands[0]
	}
	if len(s.Types) != 1 || s.intrinsic != nil || slices.ContainsFunc(roots, converts) {
		return irtype.Unknown
	}
	return s.Types[0]
}

// merge keeps one use for each record and signature, which then lists its modes.
func (x *Index) merge(uses []Use, modal map[*records.Record]bool) []Use {
	type key struct {
		record    *records.Record
		signature string
	}
	var merged []Use
	at := map[key]int{}
	for _, use := range uses {
		use.Signature = use.typed.String()
		k := key{use.Record, use.Signature}
		if use.typed.node == use.Source {
			k.signature += strings.Join(x.conditions(use), ",")
		}
		i, seen := at[k]
		if !seen {
			i, at[k], merged = len(merged), len(merged), append(merged, use)
		}
		if mode := cmp.Or(use.Mode, "DefaultMode"); modal[use.Record] && !slices.Contains(merged[i].Modes, mode) {
			merged[i].Modes = append(merged[i].Modes, mode)
		}
	}
	for i, use := range merged {
		if len(use.Modes) > 1 && slices.Contains(use.Modes, "DefaultMode") {
			merged[i].Modes = nil
		}
	}
	return merged
}

// rank finds how specific a use is, and what it costs in features.
func (x *Index) rank(use *Use) {
	own := x.features().ofPredicates(use.Predicates())
	use.requirement = own
	use.Features, use.cost, use.Conditions = own.names(), own.cost(), x.conditions(*use)
	nested := func(n *infer.Node) bool {
		return n.Kind == infer.Literal || x.restricts(n) && !x.isConstant(n) && n.Kind != infer.Leaf
	}
	switch root := use.Source; {
	case root.Kind != infer.Operation && root.Kind != infer.Intrinsic, slices.ContainsFunc(root.Operands, nested):
		use.specificity = fixedOperands
	case len(use.Conditions) > 0:
		use.specificity = testedOperands
	}
}

// conditions says what a root asks of a node besides its types.
func (x *Index) conditions(use Use) []string {
	var all []string
	f := use.typed
	if x.t.Traits(f.node.Record).Any(target.IsComplex) {
		return []string{f.node.Record.Text("SelectFunc") + " accepts it"}
	}
	if f.node.IsLeaf() {
		return []string{"it is " + f.node.Label()}
	}
	for i, operand := range f.node.Operands {
		if x.restricts(operand) {
			all = append(all, fmt.Sprintf("operand %d is %s", i+1, x.kindOf(operand)))
		} else if x.isEncoded(operand, use.Result) {
			all = append(all, fmt.Sprintf("operand %d is a constant", i+1))
		}
	}
	if len(f.demand.tests) > 0 {
		all = append(all, "it passes "+list(f.demand.tests, "and"))
	}
	return all
}

// isEncoded reports whether a result takes an operand for a constant, though the source does not test that.
func (x *Index) isEncoded(operand, result *infer.Node) bool {
	for n := range result.All() {
		if n.Name != "" && n.Name == operand.Name && x.isConstant(n) {
			return true
		}
	}
	return false
}

// kindOf names what an operand of a pattern matches.
func (x *Index) kindOf(n *infer.Node) string {
	name := n.Label()
	if len(n.Predicates) > 0 {
		name = n.Predicates[len(n.Predicates)-1].Name()
	}
	switch {
	case n.Kind == infer.Literal || !x.isConstant(n):
		return name
	case len(n.Predicates) > 0:
		return "a constant (" + name + ")"
	}
	return "a constant"
}

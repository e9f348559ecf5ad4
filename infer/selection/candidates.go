package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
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
	// Applies says whether the predicates hold on the query's subtarget.
	Applies features.Truth
	// Dead says why the pattern can never match, or is empty.
	Dead string

	typed typedNode
	comparison
	// specificity ranks patterns by how few nodes of their types they match.
	specificity specificity
	// when holds the condition of each of the pattern's modes.
	when []*features.Condition
}

// General reports whether the pattern takes any operands of its types, but for tests of constants and C++ of fragments.
func (u Use) General() bool { return u.specificity < fixedOperands }

func mostGeneral(uses []Use) Use {
	return slices.MinFunc(uses, func(a, b Use) int { return cmp.Compare(a.specificity, b.specificity) })
}

func applies(on *features.Subtarget, when []*features.Condition) features.Truth {
	return slices.Max(lists.Map(when, on.Holds))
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
	dead                      []Use
}

func (v *candidates) roots() []Use {
	return slices.Concat(v.matching, v.otherOperands, v.otherTypes, v.dead)
}

// rootedAt returns the patterns with one of the operations at their root, and their variants, as LLVM orders them.
func (x *Index) rootedAt(operations []string) []Use {
	key := strings.Join(operations, " ")
	if uses, known := x.rooted[key]; known {
		return uses
	}
	patterns := lists.Filter(x.patternsNaming(operations), func(p *infer.Pattern) bool { return x.is(p.Source, operations) })
	bare, _ := x.features().Subtarget(features.NoCPU, "")
	needs := map[*features.Condition][]string{}
	x.rooted[key] = lists.Map(infer.Order(patterns), func(p *infer.Pattern) Use {
		use := x.useOf(p, p.Source)
		use.Dead, use.when = x.whyDead(p), []*features.Condition{p.ConditionIn(x.features())}
		own := x.features().Of(p.Predicates()...)
		if needs[own] == nil {
			missing, _ := bare.Missing(own)
			needs[own] = featureNames(slices.DeleteFunc(missing, features.OfTriple))
		}
		use.Features = needs[own]
		x.rank(&use)
		return use
	})
	return x.rooted[key]
}

func (x *Index) useOf(p *infer.Pattern, n *infer.Node) Use {
	use := Use{Pattern: p, typed: x.typeNode(n), Applies: features.Unknown}
	use.Signature = use.typed.String()
	if p.Modes > 1 {
		use.Modes = []string{cmp.Or(p.Mode, "DefaultMode")}
	}
	return use
}

func (x *Index) findCandidates(s *resolvedQuery) *candidates {
	roots := x.rootedAt(s.operations)
	if s.fragment != nil {
		roots = lists.Filter(roots, func(use Use) bool { return x.isOperation(s, use.Source) })
	}
	x.steps += len(roots) * (1 + len(s.Query.String())/queryBytesPerStep)
	type source struct {
		record      *records.Record
		alternative int
		mode        string
	}
	v, result, matched := &candidates{}, x.requiredResult(s, roots), map[source]bool{}
	showsOperands := slices.ContainsFunc(s.Operands, func(o Operand) bool { return o.Node != "" || o.Value != "" })
	for _, use := range roots {
		if use.Variant > 0 && !showsOperands || matched[source{use.Record, use.Alternative, use.Mode}] {
			continue
		}
		use.comparison = x.compare(&s.Query, use.Source)
		switch typesFit := x.typesFit(s, use.typed) && fits(result, use.typed.value()); {
		case typesFit && len(use.refusals) == 0 && use.Dead == "":
			v.matching, matched[source{use.Record, use.Alternative, use.Mode}] = append(v.matching, use), true
		case use.Variant > 0:
		case !typesFit:
			v.otherTypes = append(v.otherTypes, use)
		case use.Dead != "":
			v.dead = append(v.dead, use)
		default:
			v.otherOperands = append(v.otherOperands, use)
		}
	}
	for _, uses := range []*[]Use{&v.matching, &v.otherOperands, &v.otherTypes, &v.dead} {
		*uses = merge(lists.Filter(*uses, func(use Use) bool {
			return uses == &v.matching || !matched[source{use.Record, use.Alternative, use.Mode}]
		}))
		for i := range *uses {
			if use := &(*uses)[i]; s.Subtarget.Known() {
				use.Applies = applies(s.on, use.when)
			}
		}
	}
	return v
}

// nearestFirst sorts patterns that do not match by how little they miss, and then by how much they match.
func (x *Index) nearestFirst(s *resolvedQuery, uses []Use) []Use {
	slices.SortStableFunc(uses, func(a, b Use) int {
		return cmp.Or(x.distance(s, a)-x.distance(s, b), cmp.Compare(a.specificity, b.specificity))
	})
	return uses
}

// innerUses returns the patterns that have the operation only inside a larger tree.
func (x *Index) innerUses(s *resolvedQuery) []Use {
	var inner []Use
	patterns := x.patternsNaming(s.operations)
	x.steps += len(patterns)
	for _, p := range patterns {
		if x.isOperation(s, p.Source) {
			continue
		}
		if n := x.firstUse(s, p); n != nil {
			inner = append(inner, x.useOf(p, n))
		}
	}
	return merge(inner)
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
func merge(uses []Use) []Use {
	type key struct {
		record    *records.Record
		signature string
	}
	var merged []Use
	at := map[key]int{}
	for _, use := range uses {
		k := key{use.Record, use.Signature + strings.Join(use.Conditions, ",")}
		if i, seen := at[k]; seen {
			merged[i].Modes = lists.Distinct(slices.Concat(merged[i].Modes, use.Modes))
			merged[i].when = lists.Distinct(slices.Concat(merged[i].when, use.when))
		} else {
			at[k], merged = len(merged), append(merged, use)
		}
	}
	for i, use := range merged {
		if len(use.Modes) > 1 && slices.Contains(use.Modes, "DefaultMode") {
			merged[i].Modes = nil
		}
	}
	return merged
}

// rank finds how specific a use is.
func (x *Index) rank(use *Use) {
	use.Conditions = x.conditions(*use)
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
		} else if x.t.Traits(operand.Record).Any(target.IsComplex) && !x.isAddress(f.node, i) {
			all = append(all, fmt.Sprintf("operand %d passes %s", i+1, operand.Record.Text("SelectFunc")))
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

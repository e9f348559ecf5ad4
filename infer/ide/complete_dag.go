package ide

import (
	"math"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/tdparse"
)

// A dagHole is a place in a dag, with what its surroundings ask of it.
type dagHole struct {
	*sketch
	side     side
	operator bool         // or else it is a leaf
	parent   *tdparse.Dag // of which it, or the dag that it heads, is an argument; may be nil
	wanted   types.Domain
	slot     *slot // that it fills; may be nil

	bound  []tdparse.DagArg // the $names before the tree that it is in
	unused []binding        // of those
	source *trigrams        // of those earlier trees
	supply map[demand]float64
	judged []judgement // by the shape
}

// A judgement is what a hole makes of an operator, which many records may share.
type judgement struct {
	known, suits bool
	score        float64 // of its operands, if it is an instruction's
}

// A demand is what an operand of an instruction asks for.
type demand struct {
	class  string
	domain types.Domain
}

// patternTraits are those of the records that mean something in a pattern.
const patternTraits = target.IsPredicate<<1 - 1

// inDag offers the operators or the leaves that may stand in a dag.
func (k *completer) inDag(dag *tdparse.Dag) {
	h := dagHole{sketch: k.sketch(), side: k.side(), operator: len(dag.Args) == 0, parent: dag}
	k.position, h.wanted = asOperand, *h.of(k.around(0).(tdparse.Expr))
	if h.operator {
		k.position, h.wanted = asOperator, *h.of(dag)
		h.parent, _ = k.around(2).(*tdparse.Dag)
	}
	var parent *usage
	if h.parent != nil {
		parent = k.usages[plainName(h.parent.Operator.Value)]
		if e := k.entryOf(h.parent.Operator.Value); e != nil && e.operator != nil {
			_, h.slot = k.slotOf(k.operatorOf(e), h.parent, len(h.parent.Args)-1)
		}
	}
	h.readEarlierTrees()
	k.dag = &h
	k.variables(func(typ *tdparse.Type) bool {
		return typ == nil || typ.Kind == tdparse.NamedType || !h.operator && typ.Kind != tdparse.StringType
	})
	if !h.operator && h.side == resultDag {
		k.dagNames(h.sketch)
	}
	late := k.definedLater()
	for i := range k.entries {
		e := &k.entries[i]
		switch m := matchOf(e.name, k.word); {
		case m == noMatch:
		case !h.admits(e):
			if k.word != "" && k.holdsValues(e) {
				k.offerEntry(e, m, k.nearness(e) == 0 || e.usage.count(asOwner) == 0, 0)
			}
		default:
			score := h.likeness(e)
			if e.usage != nil {
				score += math.Log1p(float64(e.usage.under[parent]))
			}
			k.offerEntry(e, m, e.foreign || !h.suits(e) || late(e), score)
		}
	}
	for ancestor := range k.index.Ancestry(k.name.Scope.Owner) {
		if !k.headers[ancestor.Where().File] {
			k.fields(ancestor, fieldItem, &tdparse.Type{Kind: tdparse.DagType})
		}
	}
	for name, class := range k.index.Classes {
		if matchOf(name, k.word) == noMatch {
			continue
		}
		isFragment := k.word != "" && h.side == sourceDag && strings.HasPrefix(name, k.word) && k.derives(class, k.index.Classes["PatFrags"])
		if isFragment || k.usages[name].count(k.position) > 0 {
			k.offerTemplate(name, ClassKind, class)
		}
	}
}

// holdsValues reports whether a pattern may name a record for the sake of a field, as in v4i32_info.VT.
// One of LLVM's kinds, such as a profile or a predicate, does not count unless the backend reads its fields.
func (c *Catalog) holdsValues(e *entry) bool {
	if e.traits.Any(patternTraits) || e.role != target.NoRole || e.usage.count(anywhere) == 0 {
		return false
	}
	isLLVMs := func(name string) bool { return c.index.Classes[name] == nil || c.headers[c.index.Classes[name].File] }
	return e.usage.count(asOwner) > 0 || len(e.classes) > 0 && !slices.ContainsFunc(e.classes, isLLVMs)
}

// outermostDag returns the root of the tree that the hole is in, or nil.
func (cur *cursor) outermostDag() tdparse.Node {
	if i := slices.IndexFunc(cur.path, func(n tdparse.Node) bool { _, is := n.(*tdparse.Dag); return is }); i >= 0 {
		return cur.path[i]
	}
	return nil
}

func (h *dagHole) readEarlierTrees() {
	start := h.outermostDag().Where().Start
	h.bound = slices.DeleteFunc(namedArguments(h.record()), func(arg tdparse.DagArg) bool { return arg.Start >= start })
	h.unused = h.unusedBindings()
	h.source = trigramsOf(h.Hole.File.Text[h.record().Where().Start:start])
	h.supply, h.judged = map[demand]float64{}, make([]judgement, h.shapes+1)
}

// admits reports whether a record is of a kind that may stand at the hole.
func (h *dagHole) admits(e *entry) bool {
	const (
		matching = target.IsNode | target.IsIntrinsic | target.IsFragment | target.IsComplex | target.IsValueType
		emitting = target.IsInstruction | target.IsTransform | target.IsOutFragment | target.IsValueType
		operands = target.IsOperand | target.IsRegisterClass | target.IsRegisterOperand | target.IsClassByMode | target.IsPointerClass | target.IsUnknownOperand
	)
	switch {
	case h.universe == nil || h.side == otherDag:
		return true
	case h.side == operandList && h.operator:
		return e.name == "ins" || e.name == "outs" || e.name == "ops" || e.traits.Any(target.IsOperand) && h.parent != nil
	case h.side == operandList:
		return e.traits.Any(operands) || e.role == target.Formal || e.name == "variable_ops"
	case !h.operator:
		return e.leaf || e.traits.Any(operands) || e.traits.Any(target.IsNode) && e.operator != nil && len(e.operator.operands) == 0
	case h.side == sourceDag:
		return e.traits.Any(matching) && !e.traits.Any(target.IsOutFragment) || e.role == target.Set || e.role == target.Implicit || e.role == target.NullFragment
	}
	isConstant := e.role == target.ResultNode || e.role == target.Immediate || e.traits.Any(target.IsFragment|target.IsComplex) && e.leaf
	return e.traits.Any(emitting) || isConstant && h.parent != nil
}

// suits reports whether a record can have the wanted type.
func (h *dagHole) suits(e *entry) bool {
	switch {
	case h.side == otherDag || h.side == operandList:
		return true
	case e.name == "vector_extract": // its profile leaves the result open, but that is an element
		return h.wanted == types.Unknown || h.algebra.Restrict(h.wanted, types.Scalars).Possible()
	case !h.operator && e.operator != nil && e.traits.Any(target.IsNode), h.operator && e.operator != nil:
		return h.judge(e.operator).suits
	}
	if !h.operator && h.side == sourceDag && h.slot != nil && h.slot.immediate && e.traits.Any(target.IsRegisterClass|target.IsRegister|target.IsRegisterOperand) {
		return false
	}
	// Without a name, a value type stands for itself, and a class in a result for its number.
	bare := !h.operator && (e.traits.Any(target.IsValueType) || h.side == resultDag && h.slot != nil && h.slot.class == "i32imm")
	return h.fits(h.wanted, e.named) || bare && h.fits(h.wanted, e.unnamed)
}

// likeness scores a record by how well it goes with the rest of the pattern.
func (h *dagHole) likeness(e *entry) (score float64) {
	if !h.operator {
		if h.slot != nil && h.slot.class == e.name {
			score += 6
		}
		if slices.ContainsFunc(h.bound, func(arg tdparse.DagArg) bool { return plainName(arg.Value) == e.name }) {
			score += 3
		}
		return score
	}
	if !e.traits.Any(target.IsInstruction|target.IsIntrinsic) || e.operator == nil {
		return 0
	}
	// An instruction is often named like the operation that it selects.
	return float64(h.source.shared(e.name))*likeName + h.judge(e.operator).score
}

func (h *dagHole) judge(op *operator) judgement {
	if h.judged[op.shape].known {
		return h.judged[op.shape]
	}
	j := judgement{known: op.shape > 0}
	switch {
	case len(op.results) == 0:
		j.suits = h.wanted == types.Unknown && h.parent == nil
	case len(op.rules) == 0:
		j.suits = h.fits(h.wanted, op.results[0].domain)
	default:
		j.suits = h.apply(op, new(h.wanted), nil)
	}
	if h.side == resultDag && len(h.bound) > 0 { // an instruction's operands are often the source's names
		required := op.required()
		for _, operand := range required {
			j.score += 2 * h.supplies(operand) / float64(len(required))
		}
		if len(required) == len(h.bound) {
			j.score++
		}
	}
	h.judged[op.shape] = j
	return j
}

// supplies gives 1 if the source has a $name of an operand's class, less for another that can fill it, and -1 if it has none of its type.
func (h *dagHole) supplies(operand slot) float64 {
	d := demand{operand.class, operand.domain}
	score, known := h.supply[d]
	switch {
	case known:
		return score
	case slices.ContainsFunc(h.bound, func(arg tdparse.DagArg) bool { return plainName(arg.Value) == d.class }):
		score = 1
	case !slices.ContainsFunc(h.bound, func(arg tdparse.DagArg) bool { return h.fits(*h.ofArgument(arg), d.domain) }):
		score = -1
	case slices.ContainsFunc(h.unused, func(b binding) bool { return h.serves(b, operand) }):
		score = 0.75
	}
	h.supply[d] = score
	return score
}

// dagNames offers the $names of the statement: first those that the tree at the hole has not used yet.
func (k *completer) dagNames(s *sketch) {
	dag, ok := k.around(0).(*tdparse.Dag)
	if !ok {
		dag, ok = k.around(1).(*tdparse.Dag)
	}
	if !ok || len(dag.Args) == 0 {
		return
	}
	hole, start := dag.Args[len(dag.Args)-1], k.outermostDag().Where().Start
	named := slices.DeleteFunc(namedArguments(k.record()), func(arg tdparse.DagArg) bool { return arg.End >= k.Hole.End })
	for i, arg := range named {
		score, class := 2*localBonus-float64(i)/float64(len(named)), plainName(arg.Value)
		if slices.ContainsFunc(named, func(other tdparse.DagArg) bool { return other.Name == arg.Name && other.Start >= start }) {
			score -= localBonus
		}
		if class != "" && class == plainName(hole.Value) {
			score += localBonus
		}
		detail := slices.Compact([]string{class, k.typeNames(*s.ofArgument(arg))})
		item := Item{Name: "$" + arg.Name, Kind: DagNameKind, Detail: strings.TrimSpace(strings.Join(detail, " "))}
		k.offer(item, !s.fits(*s.ofArgument(arg), *s.ofArgument(hole)), score)
	}
	// The outs of an instruction are often those of its class.
	if k.Wants == tdparse.DagNameWord {
		for ancestor := range k.index.Ancestry(k.record().(tdparse.Stmt)) {
			for _, arg := range namedArguments(ancestor) {
				if arg.File != k.Hole.File && k.side() == sourceDag {
					k.offer(Item{Name: "$" + arg.Name, Kind: DagNameKind, Detail: plainName(arg.Value)}, false, 0)
				}
			}
		}
	}
}

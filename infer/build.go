package infer

import (
	"cmp"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
)

// A builder makes trees of dags.
type builder struct {
	*workspace
	solver          *solver
	casts           []Cast // to apply as if they were written
	complexOperands complexOperands
}

// A place says which operators a tree may hold.
type place uint8

const (
	inInstruction place = iota // an instruction's own pattern, or an ordinary fragment
	inSource                   // the source of a Pat
	inResult                   // the result of a Pat, or an OutPatFrag
	inDefault                  // DefaultOps
)

func (p place) emits() bool { return p >= inResult }

// complexOperands remembers which operand of which ComplexPattern each name stands for.
type complexOperands struct {
	names target.Names
	at    []complexOperand
}

type complexOperand struct {
	owner    *node
	position int
}

// buildTrees returns the trees of a list of dags.
func (b *builder) buildTrees(values []records.Value, field string, where place) []*node {
	trees := b.arena.operands.Take(len(values))[:0]
	b.complexOperands.names.Reset()
	b.complexOperands.at = b.complexOperands.at[:0]
	for _, value := range values {
		dag, ok := value.(*records.Dag)
		if !ok {
			b.fail(Malformed, nil, "%s must hold dags, not %s", field, records.Format(value)).Span = faults.FieldPlace(b.record, field)
			break
		}
		tree := b.build(Site{dag, wholeDag}, where)
		if b.ok() {
			trees = append(trees, tree)
		}
	}
	return trees
}

// build returns the tree written at a site. After a fault it may be nil.
func (b *builder) build(at Site, where place) *node {
	n := b.buildValue(at, at, where)
	if b.casts != nil && b.ok() {
		b.applyImaginedCasts(n)
	}
	return n
}

// buildValue builds what is at inner, which is outer or lies within casts that start there.
func (b *builder) buildValue(inner, outer Site, where place) *node {
	name := ""
	if inner.Arg != wholeDag {
		name = inner.Dag.ArgName(inner.Arg)
	}
	var n *node
	switch value := inner.Value().(type) {
	case *records.Record:
		sym := b.t.Symbol(value)
		if sym.Traits.Any(target.IsNode | target.IsFragment) {
			n = b.buildOperator(sym, nil, outer, where)
		} else if b.usable(sym) {
			n = b.newNode(Leaf, sym, 1, 0, outer)
		}
	case *records.Dag:
		return b.buildDag(value, name, outer, where)
	case records.Unset:
		n = b.newNode(Placeholder, nil, 1, 0, outer)
		if name == "" {
			b.fail(Malformed, n, "? needs a name")
		}
	default:
		number, known := records.AsInt(value)
		n = b.newNode(Literal, nil, 1, 0, outer)
		n.value = number
		if !known {
			b.malformed(inner, "%s cannot stand in a pattern: it is no record, dag or known number", records.Format(value))
		} else if name != "" {
			b.fail(Malformed, n, "the literal %d cannot have a name", number)
		}
	}
	if n != nil {
		n.name = name
	}
	return n
}

func (b *builder) buildDag(dag *records.Dag, name string, outer Site, where place) *node {
	if !b.descend() {
		return nil
	}
	defer func() { b.depth-- }()
	if b.t.IsCast(dag) {
		return b.buildCast(dag, name, outer, where)
	}
	operator, ok := dag.Operator.(*records.Record)
	if !ok {
		b.malformed(Site{dag, wholeDag}, "%s cannot be an operator", records.Format(dag.Operator))
		return nil
	}
	n := b.buildOperator(b.t.Symbol(operator), dag, outer, where)
	if n != nil {
		n.name = cmp.Or(dag.Name(), name)
	}
	return n
}

func operatorKind(sym *target.Symbol) (NodeKind, bool) {
	switch traits := sym.Traits; {
	case sym.Role == target.Set || sym.Role == target.Implicit:
		return Assignment, true
	case traits.Any(target.IsIntrinsic):
		return Intrinsic, true
	case traits.Any(target.IsNode):
		return Operation, true
	case traits.Any(target.IsFragment):
		return FragmentUse, true
	case traits.Any(target.IsInstruction):
		return Instruction, true
	case traits.Any(target.IsTransform):
		return Transform, true
	case traits.Any(target.IsComplex):
		return Complex, true
	}
	return Leaf, false
}

// buildOperator builds an operator with the arguments of dag, which is nil for a bare name.
func (b *builder) buildOperator(sym *target.Symbol, dag *records.Dag, at Site, where place) *node {
	kind, known := operatorKind(sym)
	if !known || !b.usable(sym) || !allowed(kind, sym, where) {
		b.rejectOperator(sym, at, known, where)
		return nil
	}
	results, operands := sym.Results, 0
	if kind == FragmentUse {
		results = b.fragmentResults(sym)
		if b.library.at(sym.Index).uncountable && b.library.at(sym.Index).trees == nil {
			b.malformed(at, "%s starts with a list cast, so only fragments that follow it in name order can use it", sym.Record.Name()).declaredBy(sym.Record)
		}
	}
	if dag != nil {
		operands = len(dag.Args)
	}
	n := b.newNode(kind, sym, results, operands, at)
	for i := range operands {
		n.operands[i] = b.build(Site{dag, i}, where)
		if !b.ok() {
			return nil
		}
	}
	if kind == Complex {
		b.checkComplexOperands(n)
	}
	return n
}

func allowed(kind NodeKind, sym *target.Symbol, where place) bool {
	switch kind {
	case Instruction: // DefaultOps are typed before any instruction is known
		return where == inResult
	case Transform:
		return where.emits()
	case Intrinsic:
		return !where.emits()
	case Operation:
		return !where.emits() || sym.Role == target.Immediate || sym.Role == target.ResultNode
	case FragmentUse:
		return where == inSource || where == inResult || where == inInstruction && !sym.Traits.Any(target.IsOutFragment)
	}
	return true
}

func (b *builder) rejectOperator(sym *target.Symbol, at Site, known bool, where place) {
	at = at.uncast(b.t)
	format := "%s belongs in a result, and cannot stand in a source pattern or its fragments"
	switch {
	case sym.Role == target.NullFragment:
		format = "%s discards a pattern only where it is written in the source, not in a fragment or a result"
	case !known:
		format = "%s cannot be an operator: it is no node, fragment, intrinsic, instruction, transform or ComplexPattern"
	case where == inDefault:
		format = "%s cannot stand in DefaultOps"
	case where.emits():
		format = "%s can be matched, but cannot stand in a result"
	}
	b.malformed(at, format, sym.Record.Name()).declaredBy(sym.Record)
}

func (b *builder) checkComplexOperands(n *node) {
	seen := &b.complexOperands
	for position, operand := range n.operands {
		if operand.name == "" {
			b.fail(Malformed, operand, "every operand of the ComplexPattern %s needs a name", n.label())
			return
		}
		i, fresh := seen.names.Add(operand.name)
		if fresh {
			seen.at = append(seen.at, complexOperand{n, position})
		} else if earlier := seen.at[i]; earlier.owner.sym != n.sym || earlier.position != position {
			b.fail(Malformed, operand, "$%s is operand %d of %s here, but operand %d of %s elsewhere", operand.name,
				position+1, n.label(), earlier.position+1, earlier.owner.label()).other = earlier.owner.operands[earlier.position]
		}
	}
}

const uncounted = -1

// fragmentResults returns the number of results of a use: the most that any alternative has.
func (b *builder) fragmentResults(sym *target.Symbol) int {
	f := b.library.at(sym.Index)
	if f.broken {
		b.blockOn(f.record)
	}
	if f.results != uncounted {
		return f.results
	}
	f.results = 1 // should it use itself, which inlining reports
	most := 0
	bodies, _ := target.Alternatives(f.record)
	for _, body := range bodies {
		most = max(most, b.writtenResults(f, body))
	}
	f.results = most
	return most
}

func (b *builder) writtenResults(f *fragment, body records.Value) int {
	dag, ok := body.(*records.Dag)
	if !ok {
		return 1
	}
	switch operator := dag.Operator.(type) {
	case *records.List:
		f.uncountable = true
		return len(operator.Items)
	case *records.Record:
		sym := b.t.Symbol(operator)
		if kind, _ := operatorKind(sym); kind == FragmentUse {
			results, inner := b.fragmentResults(sym), b.library.at(sym.Index)
			f.uncountable = f.uncountable || inner.uncountable && inner.trees == nil
			return results
		}
		return sym.Results
	}
	return 1
}

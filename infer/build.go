package infer

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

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

// readTrees appends the trees of a list of dags.
func (s *solver) readTrees(trees []*node, values []records.Value, field string, where place) []*node {
	s.complexOperands.names.Reset()
	s.complexOperands.at = s.complexOperands.at[:0]
	for _, value := range values {
		dag, ok := value.(*records.Dag)
		if !ok {
			s.fail(Malformed, nil, "%s must hold dags, not %s", field, records.Format(value)).span = target.FieldPlace(s.record, field)
			break
		}
		if tree := s.read(site{dag, wholeDag}, where); s.ok() {
			trees = append(trees, tree)
		}
	}
	return trees
}

// read returns the tree written at a site. After a fault it may be nil.
func (s *solver) read(at site, where place) *node {
	n := s.readValue(at, at, where)
	if s.casts != nil && s.ok() {
		s.applyImaginedCasts(n)
	}
	return n
}

// readValue reads what is at inner, which is outer or lies within casts that start there.
func (s *solver) readValue(inner, outer site, where place) *node {
	name := ""
	if inner.arg != wholeDag {
		name = inner.dag.ArgName(inner.arg)
	}
	var n *node
	switch value := inner.value().(type) {
	case *records.Record:
		sym := s.t.Symbol(value)
		if sym.Traits.Any(target.IsNode | target.IsFragment) {
			n = s.readOperator(sym, nil, outer, where)
		} else if s.usable(sym) {
			n = s.newNode(Leaf, sym, 1, 0, outer)
		}
	case *records.Dag:
		return s.readDag(value, name, outer, where)
	case records.Unset:
		n = s.newNode(Placeholder, nil, 1, 0, outer)
		if name == "" {
			s.fail(Malformed, n, "? needs a name")
		}
	default:
		number, known := records.AsInt(value)
		n = s.newNode(Literal, nil, 1, 0, outer)
		n.value = number
		if !known {
			s.malformed(inner, "%s cannot stand in a pattern: it is no record, dag or known number", records.Format(value))
		} else if name != "" {
			s.fail(Malformed, n, "the literal %d cannot have a name", number)
		}
	}
	if n != nil {
		n.name = name
	}
	return n
}

func (s *solver) readDag(dag *records.Dag, name string, outer site, where place) *node {
	if !s.descend() {
		return nil
	}
	var n *node
	if operator, ok := dag.Operator.(*records.Record); s.t.IsCast(dag) {
		n = s.readCast(dag, name, outer, where)
	} else if !ok {
		s.malformed(site{dag, wholeDag}, "%s cannot be an operator", records.Format(dag.Operator))
	} else if n = s.readOperator(s.t.Symbol(operator), dag, outer, where); n != nil {
		n.name = dag.Name()
		if n.name == "" {
			n.name = name
		}
	}
	s.depth--
	return n
}

func (s *solver) readCast(dag *records.Dag, name string, outer site, where place) *node {
	s.grow(1)
	if len(dag.Args) != 1 {
		s.malformed(site{dag, wholeDag}, "a cast takes one operand, not %d", len(dag.Args))
	} else if name != "" {
		s.malformed(site{dag, wholeDag}, "a cast cannot have a name; put :$%s on the value inside it", name)
	}
	if !s.ok() {
		return nil
	}
	n := s.readValue(site{dag, 0}, outer, where)
	if !s.ok() {
		return nil
	}
	wanted := []records.Value{dag.Operator}
	if list, ok := dag.Operator.(*records.List); ok {
		wanted = list.Items
	}
	if len(wanted) != len(n.types) || len(wanted) == 0 {
		s.fail(OperandCount, n, "the cast gives %s, but %s has %s", prose.Count(len(wanted), "type"), n.label(), prose.Count(len(n.types), "result")).
			declaredBy(n.record())
		return nil
	}
	for i, value := range wanted {
		vt, _ := value.(*records.Record)
		for _, cast := range s.casts {
			if others := cast.typesIn(s.record); cast.Replaces && cast.Span == dag.OperatorSpan() && i < len(others) {
				vt = others[i]
			}
		}
		s.applyCast(variable{n, i}, vt)
	}
	return n
}

func (s *solver) applyCast(v variable, vt *records.Record) {
	if !s.t.Traits(vt).Any(target.IsValueType) {
		s.fail(Malformed, v.node, "a cast must name value types")
		return
	}
	s.narrow(v, s.t.Symbol(vt).Named, cause{reason: WrittenCast, at: v.node, record: vt})
}

func (s *solver) applyImaginedCasts(n *node) {
	inner, _ := n.site.uncast(s.t)
	for _, cast := range s.casts {
		if cast.Replaces || cast.Span != inner.span() && cast.Span != inner.argSpan() {
			continue
		}
		cast.Types = cast.typesIn(s.record)
		if len(cast.Types) != len(n.types) {
			s.fail(OperandCount, n, "the cast gives %s, but %s has %s", prose.Count(len(cast.Types), "type"), n.label(), prose.Count(len(n.types), "result"))
			return
		}
		for i, vt := range cast.Types {
			s.applyCast(variable{n, i}, vt)
		}
	}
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

// readOperator reads an operator with the arguments of dag, which is nil for a bare name.
func (s *solver) readOperator(sym *target.Symbol, dag *records.Dag, at site, where place) *node {
	kind, known := operatorKind(sym)
	if !known || !s.usable(sym) || !allowed(kind, sym, where) {
		s.rejectOperator(sym, at, known, where)
		return nil
	}
	results, operands := sym.Results, 0
	if kind == FragmentUse {
		results = s.fragmentResults(sym)
		if s.library.at(sym.Index).uncountable && s.library.at(sym.Index).trees == nil {
			s.malformed(at, "%s starts with a list cast, so only fragments that follow it in name order can use it", sym.Record.Name()).declaredBy(sym.Record)
		}
	}
	if dag != nil {
		operands = len(dag.Args)
	}
	n := s.newNode(kind, sym, results, operands, at)
	for i := range operands {
		n.operands[i] = s.read(site{dag, i}, where)
		if !s.ok() {
			return nil
		}
	}
	if kind == Complex {
		s.checkComplexOperands(n)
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

func (s *solver) rejectOperator(sym *target.Symbol, at site, known bool, where place) {
	at, _ = at.uncast(s.t)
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
	s.malformed(at, format, sym.Record.Name()).declaredBy(sym.Record)
}

func (s *solver) checkComplexOperands(n *node) {
	seen := &s.complexOperands
	for position, operand := range n.operands {
		if operand.name == "" {
			s.fail(Malformed, operand, "every operand of the ComplexPattern %s needs a name", n.label())
			return
		}
		i, fresh := seen.names.Add(operand.name)
		if fresh {
			seen.at = append(seen.at, complexOperand{n, position})
		} else if earlier := seen.at[i]; earlier.owner.sym != n.sym || earlier.position != position {
			s.fail(Malformed, operand, "$%s is operand %d of %s here, but operand %d of %s elsewhere", operand.name,
				position+1, n.label(), earlier.position+1, earlier.owner.label()).other = earlier.owner.operands[earlier.position]
		}
	}
}

package ide

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/tdparse"
)

// A sketch types the dags of a half-typed statement as far as their text goes. It orders suggestions and
// gives no verdict, so it skips what it does not know, and any rule that would leave no type.
type sketch struct {
	*cursor
	algebra *types.Algebra
	values  map[tdparse.Expr]*types.Domain // the first result of each
	names   map[string]*types.Domain
}

func (cur *cursor) sketch() *sketch {
	s := &sketch{cur, types.NewAlgebra(cur.universe), map[tdparse.Expr]*types.Domain{}, map[string]*types.Domain{}}
	if cur.universe == nil {
		return s
	}
	var roots []*tdparse.Dag
	tdparse.Inspect(cur.record(), func(node tdparse.Node) bool {
		dag, isDag := node.(*tdparse.Dag)
		if isDag {
			roots = append(roots, dag)
		}
		return !isDag
	})
	isPair := len(roots) == 2 && cur.side() == resultDag
	const sweeps = 3
	for range sweeps {
		for _, root := range roots {
			s.visit(root)
		}
		if isPair {
			s.unify(s.of(roots[0]), s.of(roots[1]))
		}
	}
	return s
}

// variableIn returns the value for a key, which starts as zero.
func variableIn[K comparable, V any](table map[K]*V, key K) *V {
	if table[key] == nil {
		table[key] = new(V)
	}
	return table[key]
}

func (s *sketch) of(value tdparse.Expr) *types.Domain { return variableIn(s.values, value) }

func (s *sketch) ofArgument(arg tdparse.DagArg) *types.Domain {
	if arg.Value == nil {
		return variableIn(s.names, arg.Name)
	}
	return s.of(arg.Value)
}

// entryOf returns the record that a value names, or nil.
func (cur *cursor) entryOf(value tdparse.Expr) *entry {
	if name, ok := value.(*tdparse.Ident); ok && name.Span != cur.Hole {
		if _, hidden := cur.name.Scope.Lookup(name.Text()); !hidden {
			return cur.byName[name.Text()]
		}
	}
	return nil
}

func (s *sketch) set(v *types.Domain, d types.Domain) {
	if d.Possible() {
		*v = d
	}
}

func (s *sketch) narrow(v *types.Domain, by types.Domain) { s.set(v, s.algebra.Narrow(*v, by)) }

func (s *sketch) unify(a, b *types.Domain) {
	s.narrow(a, *b)
	s.narrow(b, *a)
}

// fits reports whether two domains have a type in common.
func (s *sketch) fits(a, b types.Domain) bool {
	return a == types.Unknown || b == types.Unknown || s.algebra.Narrow(a, b).Possible()
}

func (s *sketch) visit(dag *tdparse.Dag) {
	var operands []*types.Domain
	for _, arg := range dag.Args {
		v := s.ofArgument(arg)
		operands = append(operands, v)
		if inner, ok := arg.Value.(*tdparse.Dag); ok {
			s.visit(inner)
		} else if e := s.entryOf(arg.Value); e != nil && arg.Name != "" {
			s.narrow(v, e.named)
		}
		if arg.Name != "" {
			s.unify(v, variableIn(s.names, arg.Name))
		}
	}
	switch e, result := s.entryOf(dag.Operator.Value), s.of(dag); {
	case e == nil:
	case e.traits.Any(target.IsValueType) && len(operands) == 1:
		s.narrow(result, e.named)
		s.unify(result, operands[0])
	case e.role == target.Set && len(operands) > 1:
		s.unify(operands[0], operands[len(operands)-1])
	case e.operator != nil:
		for i, v := range operands {
			if _, slot := s.slotOf(s.operatorOf(e), dag, i); slot != nil {
				s.narrow(v, slot.domain)
			}
		}
		s.apply(e.operator, result, operands)
	}
}

// slotOf returns the operand of an operator that an argument fills, and its part if it fills only one.
func (cur *cursor) slotOf(op *operator, dag *tdparse.Dag, arg int) (index int, filled *slot) {
	next := 0
	for i := range op.operands {
		operand, takes := &op.operands[i], 1
		if len(operand.parts) > 0 && next < len(dag.Args) {
			if e := cur.entryOf(dag.Args[next].Value); e != nil && e.width < len(operand.parts) && !e.traits.Any(target.IsOperand) {
				takes = len(operand.parts)
			}
		}
		switch {
		case arg >= next+takes:
			next += takes
		case takes > 1:
			return i, &operand.parts[arg-next]
		default:
			return i, operand
		}
	}
	return len(op.operands), nil
}

// apply narrows the first result and the leading operands of an operator, and reports whether its rules can hold.
func (s *sketch) apply(op *operator, result *types.Domain, operands []*types.Domain) (holds bool) {
	variables := map[int]*types.Domain{}
	for i, v := range operands {
		variables[len(op.results)+i] = v
	}
	holds = true
	set := func(v *types.Domain, d types.Domain) {
		holds = holds && !d.Dead()
		s.set(v, d)
	}
	if len(op.results) > 0 {
		variables[0] = result
		set(result, s.algebra.Narrow(*result, op.results[0].domain))
	}
	for range 2 {
		for _, rule := range op.rules {
			a, b := variableIn(variables, rule.A), variableIn(variables, rule.B)
			switch rule.Rule {
			case target.HasType:
				set(a, s.algebra.Narrow(*a, rule.Domain))
			case target.InClass:
				set(a, s.algebra.Restrict(*a, rule.Class))
			case target.SameAs:
				set(a, s.algebra.Narrow(*a, *b))
				set(b, *a)
			case target.Related:
				left, right, _ := s.algebra.Relate(rule.Relation, *a, *b)
				set(a, left)
				set(b, right)
			case target.HasElement:
				_, vectors, _ := s.algebra.Relate(rule.Relation, rule.Domain, *a)
				set(a, vectors)
			}
		}
	}
	return holds
}

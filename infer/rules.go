package infer

import (
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// visit applies the rules of a tree once, in the order of LLVM's ApplyTypeConstraints.
func (s *solver) visit(n *node) {
	s.visits++
	if s.visits > MaxSteps && s.ok() {
		s.fail(OverLimit, nil, "typing takes more than the limit of %d steps", MaxSteps)
	}
	if !s.ok() {
		return
	}
	switch n.kind {
	case Leaf:
		s.visitLeaf(n)
	case Literal:
		s.visitLiteral(n)
	case Operation:
		if n.sym.Role == target.IntrinsicCarrier {
			s.fail(Malformed, n, "%s takes an intrinsic's number, which any new intrinsic can change; write the intrinsic itself, as in (int_name ...)", n.label())
		}
		s.visitOperation(n)
	case Intrinsic:
		s.visitIntrinsic(n)
	case Instruction:
		s.visitInstruction(n)
	case Complex:
		if s.pass != matcherPass && n.sym.Operator != types.Unknown {
			s.narrow(n.first(), n.sym.Operator, cause{reason: Declared, at: n, record: n.sym.Record})
		}
		s.visitOperands(n)
	case Transform:
		if s.hasOperands(n, 1) {
			s.visitOperands(n)
		}
	case Assignment:
		s.fail(Malformed, n, "%s can stand only at the top of an instruction's Pattern list", n.label())
	}
}

func (s *solver) visitOperands(n *node) {
	for _, operand := range n.operands {
		s.visit(operand)
	}
}

func (s *solver) hasOperands(n *node, want int) bool {
	if len(n.operands) != want {
		s.fail(OperandCount, n, "%s takes %s, not %d", n.label(), prose.Count(want, "operand"), len(n.operands)).declaredBy(n.sym.Record)
	}
	return len(n.operands) == want
}

func (s *solver) visitLeaf(n *node) {
	sym := n.sym
	declared, hidden := sym.Unnamed, target.IsRegisterOperand|target.IsClassByMode|target.IsRegister|target.IsComplex
	if n.name != "" {
		declared, hidden = sym.Named, hidden|target.IsRegisterClass|target.IsValueType
	}
	if s.pass == matcherPass && sym.Traits.Any(hidden) {
		declared = types.Unknown
	}
	if !sym.Leaf {
		s.rejectLeaf(n)
	} else if len(sym.UseFaults) > 0 {
		s.blockOn(sym.Record).causes = sym.UseFaults
	} else if !narrowsNothing(n.types[0], declared) {
		s.narrow(n.first(), declared, cause{reason: Declared, at: n, record: sym.Record})
	}
}

func (s *solver) rejectLeaf(n *node) {
	format := "%s cannot be a leaf of a pattern"
	if kind, known := operatorKind(n.sym); known && kind != Assignment {
		format += "; as an operator it needs parentheses"
	}
	s.fail(Malformed, n, format, n.label()).declaredBy(n.sym.Record)
}

func (s *solver) visitLiteral(n *node) {
	s.restrict(n.first(), types.Integers, cause{reason: IntegerLiteral, at: n})
	d := n.types[0]
	if n.value>>1 == 0 || !d.Concrete() {
		return
	}
	if width := s.algebra.Width(d); !types.Fits(n.value, width) && (width < 32 || s.t.Release.ChecksWideLiterals) {
		s.failTyping(OutOfRange, n)
	}
}

func (s *solver) visitOperation(n *node) {
	profile := n.sym.Profile
	if profile.Operands >= 0 && !s.hasOperands(n, profile.Operands) {
		return
	}
	s.visitOperands(n)
	for i := range profile.Constraints {
		c := &profile.Constraints[i]
		a, b := constrained(n, c.A), constrained(n, c.B)
		if a.node == nil || b.node == nil {
			s.missingOperand(n, c)
			return
		}
		switch c.Rule {
		case target.HasType:
			if !narrowsNothing(a.domain(), c.Domain) {
				s.narrow(a, c.Domain, cause{reason: Constraint, at: n, record: c.Record})
			}
		case target.SameAs:
			if d := a.domain(); d != b.domain() || d.Dead() {
				s.unify(a, b, cause{reason: Constraint, at: n, record: c.Record})
			}
		case target.InClass:
			s.restrict(a, c.Class, cause{reason: Constraint, at: n, record: c.Record})
		case target.Related:
			s.relate(n, c, a, b)
		case target.HasElement:
			s.relateToType(n, c, c.Domain, a, variable{})
		case target.NamesSmaller:
			if a.node.kind == Leaf && a.node.is(target.IsValueType) {
				s.relateToType(n, c, a.node.sym.Named, b, a)
			} else {
				s.fail(Malformed, a.node, "%s needs the name of a value type here", n.label()).declaredBy(c.Record)
			}
		}
	}
}

// constrained returns what a constraint's index stands for: a result, then an operand's first result.
// Its node is nil if there is no such thing.
func constrained(n *node, index int) variable {
	if uint(index) < uint(len(n.types)) {
		return variable{n, index}
	}
	if i := uint(index - len(n.types)); i < uint(len(n.operands)) && len(n.operands[i].types) > 0 {
		return n.operands[i].first()
	}
	return variable{}
}

func (s *solver) missingOperand(n *node, c *target.Constraint) {
	index := c.A
	if constrained(n, index).node != nil {
		index = c.B
	}
	if i := index - len(n.types); 0 <= i && i < len(n.operands) {
		s.rejectVoidOperand(n.operands[i], n)
		return
	}
	s.fail(OperandCount, n, "a constraint of %s is on value %d, but this use has %s and %s", n.label(), index,
		prose.Count(len(n.types), "result"), prose.Count(len(n.operands), "operand")).declaredBy(c.Record)
}

func (s *solver) relate(n *node, c *target.Constraint, a, b variable) {
	oldA, oldB := a.domain(), b.domain()
	s.requireSameModes(n, oldA, oldB)
	newA, newB, clash := s.algebra.Relate(c.Relation, oldA, oldB)
	if oldA == s.t.IPTR || oldB == s.t.IPTR {
		s.relatedPointer = true
	}
	if clash != types.NoClash {
		s.clash(clash, n, c, step{b, oldB, oldB, cause{Constraint, n, c.Record, a}}, oldA)
	} else if newA != oldA || newB != oldB || (newA | newB).Dead() {
		if a == b {
			newA = s.algebra.Narrow(newA, newB)
			newB = newA
		}
		s.assign(a, newA, oldB, cause{Constraint, n, c.Record, b})
		s.assign(b, newB, oldA, cause{Constraint, n, c.Record, a})
	}
}

// relateToType applies a relation whose first side is a fixed type, which leaf may have named.
func (s *solver) relateToType(n *node, c *target.Constraint, fixed types.Domain, v, leaf variable) {
	before := v.domain()
	s.requireSameModes(n, fixed, before)
	left, after, clash := s.algebra.Relate(c.Relation, fixed, before)
	why := cause{Constraint, n, c.Record, leaf}
	switch {
	case clash != types.NoClash:
		s.clash(clash, n, c, step{v, before, before, why}, fixed)
	case left.Dead() && !after.Dead() && s.rejectsDead():
		s.contradict(step{v, before, after, why}, fixed)
	default:
		s.assign(v, after, fixed, why)
		if left != fixed && s.prunesForever(c, left, after) {
			s.nonTerminating = nonTerminating{n, c}
		}
	}
}

// A nonTerminating is a constraint that rules out its own fixed type. llvm-tblgen takes that for progress
// and makes the type anew in each sweep, so it never finishes unless a later sweep leaves it alone.
type nonTerminating struct {
	node       *node
	constraint *target.Constraint
}

// prunesForever reports whether a relation removed its fixed type in some mode. Emptying it because
// the bigger side is empty does not count.
func (s *solver) prunesForever(c *target.Constraint, fixed, other types.Domain) bool {
	_, kept := s.t.Types.Modes(fixed)
	listed, live := s.t.Types.Modes(other)
	if c.Rule == target.NamesSmaller {
		listed &= live
	}
	return listed&^kept != 0
}

func (s *solver) visitIntrinsic(n *node) {
	signature := n.sym.Signature
	for i, result := range signature.Results {
		if !narrowsNothing(n.types[i], result.Domain) {
			s.narrow(variable{n, i}, result.Domain, cause{reason: IntrinsicType, at: n, record: result.Record})
		}
	}
	if !s.hasOperands(n, len(signature.Parameters)) {
		return
	}
	for i, operand := range n.operands {
		s.visit(operand)
		if parameter := signature.Parameters[i]; s.hasValue(operand, n) && !narrowsNothing(operand.types[0], parameter.Domain) {
			s.narrow(operand.first(), parameter.Domain, cause{reason: IntrinsicType, at: n, record: parameter.Record})
		}
	}
}

package target

import (
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// A Symbol is what a record means in a pattern. There is one for each record, and it never changes.
type Symbol struct {
	Record *records.Record
	Traits Traits
	Role   Role
	// Leaf says whether the record may be a leaf.
	Leaf bool
	// Selectable is false for a ComplexPattern without RootNodes, which cannot be a source's root.
	Selectable bool
	// Properties are those of an SDNode, an intrinsic or a ComplexPattern.
	Properties Properties

	// Named and Unnamed are the domains of a leaf with and without a name.
	Named, Unnamed types.Domain
	// Operator is the domain of a ComplexPattern that has operands.
	Operator types.Domain
	// Results is the number of results of an operator other than a fragment.
	Results int
	// Width is the number of machine operands that the record fills in a result.
	Width int
	// Index is a fragment's position in Target.Fragments.
	Index int

	Opcode      string       // of an SDNode
	Profile     *Profile     // of an SDNode
	Signature   *Signature   // of an intrinsic
	Instruction *Instruction // of an instruction
	Predicate   *Predicate   // of a fragment
	Operand     *Operand     // of a record that may stand in an operand list

	// Faults lists what is wrong with the declaration. A symbol with faults must not be typed.
	Faults []*diag.Diagnostic
	// UseFaults lists what is wrong only once a pattern uses it, such as a class without a real register.
	UseFaults []*diag.Diagnostic
}

// Symbol returns the meaning of a record.
func (t *Target) Symbol(r *records.Record) *Symbol {
	if s := t.symbols[r.ID()].Load(); s != nil {
		return s
	}
	return t.original.declare(r) // typing shares the symbol, so its lookups always count
}

func (t *Target) declare(r *records.Record) *Symbol {
	s := &Symbol{Record: r, Traits: t.Traits(r), Role: t.roles[r], Width: 1, Results: 1}
	if s.Traits.Any(IsFragment) {
		s.Index, s.Predicate = t.fragmentIndex[r], t.readPredicate(r)
	}
	var found faults.List
	switch {
	case s.Role == Set || s.Role == Implicit:
		s.Results = 0
	case s.Traits.Any(IsIntrinsic):
		t.readIntrinsic(s, &found)
	case s.Traits.Any(IsNode):
		t.readNode(s, &found)
	case s.Traits.Any(IsInstruction):
		t.readInstruction(s, &found)
	}
	if !s.Traits.Any(IsInstruction) {
		t.readOperand(s, &found)
		t.readLeaf(s, &found)
	}
	s.Faults = found
	slot := &t.symbols[r.ID()]
	slot.CompareAndSwap(nil, s)
	return slot.Load()
}

// readLeaf finds the domain of the record as a leaf. The first class that applies decides.
func (t *Target) readLeaf(s *Symbol, found *faults.List) {
	r := s.Record
	s.Leaf = true
	switch {
	case s.Traits.Any(IsRegisterOperand | IsRegisterClass | IsClassByMode):
		s.Named, s.UseFaults = s.Operand.Domain, t.useFaults(r)
	case s.Traits.Any(IsRegister):
		s.Named = t.listDomain(t.registerTypes(r))
	case s.Traits.Any(IsSubRegIndex):
		s.Named = t.I32
	case s.Traits.Any(IsValueType):
		s.Named, s.Unnamed = t.valueTypes[r].domain, t.Other
		return
	case s.Traits.Any(IsCondCode):
		s.Named = t.Other
	case s.Traits.Any(IsComplex):
		t.readComplex(s, found)
	case s.Traits.Any(IsPointerClass) && t.Release.PointerClasses:
		s.Named = t.IPTR
	case s.Role == Formal || s.Role == SrcValue || s.Role == NoRegister || s.Role == ConstantVector:
	case s.Traits.Any(IsOperand):
		s.Named = s.Operand.Domain
	default:
		s.Leaf = false
	}
	s.Unnamed = s.Named
	if s.Traits.Any(IsRegisterClass) && !s.Traits.Any(IsRegisterOperand) {
		s.Unnamed = t.I32 // it stands for the number of the class
	}
}

func (t *Target) readComplex(s *Symbol, found *faults.List) {
	r := s.Record
	found.Require(r, "NumOperands", "SelectFunc", "Complexity", "WantsParent", "WantsRoot")
	s.Named = t.typeField(r, "Ty", found)
	if s.Named != t.Types.Plain(t.Types.Named("Untyped")) {
		s.Operator = s.Named
	}
	count, _ := r.Int("NumOperands")
	s.Width = int(count)
	s.Selectable = len(found.Defs(r, "RootNodes")) > 0
	s.Properties = t.readProperties(r, found)
}

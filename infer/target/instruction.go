package target

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// OverrideClass is the class of the records that stand in for one of LLVM's generic instructions. They have no opcode.
const OverrideClass = "TargetSpecializedStandardPseudoInstruction"

// An Instruction is the part of an instruction's record that typing reads.
type Instruction struct {
	// Operands holds the outs, then the ins, without variable_ops.
	Operands []Slot
	Outs     int
	// Defined is the number of leading operands that a result does not supply: the named
	// destinations of the instruction's pattern if it has one, and otherwise its outs.
	Defined int
	// Required is the index from which every operand has a default that a result may override.
	Required int
	Variadic bool
	// Ties holds the ties among the Constraints, and Unencoded the operands that DisableEncoding names.
	Ties      []Tie
	Unencoded []MachineOperand
	// ImplicitDef is the first register of Defs if it has exactly one plain type, ImplicitType.
	// It then adds a result.
	ImplicitDef  *records.Record
	ImplicitType types.Domain
	// Pattern holds the trees of the instruction's own pattern, unless null_frag disables it.
	Pattern []records.Value
	// Flags holds the effects that the record sets to 1, and UnsetFlags those that it leaves as ?.
	Flags, UnsetFlags Properties
	// Cost and CodeSize are what the instruction adds to those of a result.
	Cost, CodeSize int
}

// A Slot is one entry of an operand list.
type Slot struct {
	*Operand
	list  *records.Dag
	index int
}

// Name returns the name of the operand, without $.
func (s Slot) Name() string { return s.list.ArgName(s.index) }

// Span returns where the entry was written.
func (s Slot) Span() source.Span { return s.list.ArgSpan(s.index) }

// PartName returns the name that an entry written (Op $a, $b):$n gives to a part, or "".
func (s Slot) PartName(part int) string {
	if names := s.partNames(); names != nil {
		return names.ArgName(part)
	}
	return ""
}

// partNames returns the dag of an entry written (Op $a, $b):$n, or nil.
func (s Slot) partNames() *records.Dag {
	dag, _ := s.list.Args[s.index].(*records.Dag)
	return dag
}

// A Flag is an instruction field that must agree with the instruction's patterns.
type Flag struct {
	Field  string
	Effect Properties
}

// Flags returns the three flags that patterns imply.
func Flags() [3]Flag {
	return [3]Flag{{"hasSideEffects", SideEffects}, {"mayStore", MayStore}, {"mayLoad", MayLoad}}
}

func (t *Target) readInstruction(s *Symbol, found *faults.List) {
	r := s.Record
	inst := &Instruction{}
	s.Instruction = inst
	t.readOperandLists(r, inst, found)
	if len(*found) > 0 {
		return
	}
	t.checkTies(r, inst, found)
	found.Require(r, "Namespace", "AsmString", "Constraints", "Uses", "isReturn", "isBranch", "isIndirectBranch",
		"isCompare", "isMoveImm", "isBitcast", "isSelect", "isBarrier", "isCall", "canFoldAsLoad", "isPredicable",
		"isCommutable", "isTerminator", "isReMaterializable", "hasDelaySlot", "usesCustomInserter", "hasPostISelHook",
		"isNotDuplicable", "isConvergent", "isAsCheapAsAMove", "mayRaiseFPException", "isCodeGenOnly", "isPseudo",
		"isPreISelOpcode", "isEHScopeReturn", "isMoveReg", "isAdd", "isTrap", "isUnpredicable", "hasCtrlDep",
		"isConvertibleToThreeAddress", "isRegSequence", "isExtractSubreg", "isInsertSubreg", "hasNoSchedulingInfo",
		"FastISelShouldIgnore", "variadicOpsAreDefs", "isAuthenticated", "hasExtraSrcRegAllocReq",
		"hasExtraDefRegAllocReq", "isMeta", "DisableEncoding", "supportsDeactivationSymbol",
		"CodeSize", "ComplexDeprecationPredicate")
	for _, flag := range Flags() {
		if value, known := r.Int(flag.Field); !known {
			inst.UnsetFlags |= flag.Effect
		} else if value != 0 {
			inst.Flags |= flag.Effect
		}
	}
	size, _ := r.Int("CodeSize")
	inst.Cost, inst.CodeSize = 1, int(size)
	if r.Bool("usesCustomInserter") {
		inst.Cost += 10
	}
	s.Results = 0
	for _, out := range inst.Operands[:inst.Outs] {
		if !out.HasDefault {
			s.Results++
		}
	}
	if defs := found.Defs(r, "Defs"); len(defs) > 0 && t.Traits(defs[0])&(IsRegister|IsInstruction) == IsRegister {
		if d := t.Symbol(defs[0]).Named; d.Concrete() && !d.Modal() && d != t.Other {
			inst.ImplicitDef, inst.ImplicitType = defs[0], d
			s.Results++
		}
	}
	t.readOwnPattern(r, inst)
	inst.Required = len(inst.Operands)
	for inst.Required > inst.Defined && inst.Operands[inst.Required-1].HasDefault {
		inst.Required--
	}
}

func (t *Target) readOperandLists(r *records.Record, inst *Instruction, found *faults.List) {
	outs, ins := r.Dag("OutOperandList"), r.Dag("InOperandList")
	if !HasOperator(outs, "outs") {
		found.InField(r, "OutOperandList", "OutOperandList must be a dag that starts with outs")
	}
	if !HasOperator(ins, "ins") {
		found.InField(r, "InOperandList", "InOperandList must be a dag that starts with ins")
	}
	if len(*found) > 0 {
		return
	}
	inst.Operands = make([]Slot, 0, len(outs.Args)+len(ins.Args))
	var names Names
	for side, list := range []*records.Dag{outs, ins} {
		for i := range list.Args {
			t.readSlot(r, inst, Slot{list: list, index: i}, &names, found)
		}
		if side == 0 {
			inst.Outs = len(inst.Operands)
		}
	}
}

func (t *Target) readSlot(r *records.Record, inst *Instruction, slot Slot, names *Names, found *faults.List) {
	value, parts := slot.list.Args[slot.index], slot.partNames()
	if parts != nil {
		value = parts.Operator
	}
	class, _ := value.(*records.Record)
	if traits := t.Traits(class); !traits.Any(operandTraits) || traits.Any(IsInstruction) {
		if t.roles[class] == variableOperands {
			inst.Variadic = true
		} else {
			found.Add(r, slot.Span(), "%s cannot be an operand: it is no register class and no Operand", records.Format(value))
		}
		return
	}
	symbol := t.Symbol(class)
	if symbol.Traits.Any(IsOperand | IsRegisterOperand) {
		*found = append(*found, symbol.Faults...)
	}
	slot.Operand = symbol.Operand
	inst.Operands = append(inst.Operands, slot)
	claim := func(name string, at func() source.Span) {
		if name == "" {
			found.Add(r, at(), "this operand has no name")
		} else if _, fresh := names.Add(name); !fresh {
			found.Add(r, at(), "an earlier operand is named $%s too", name)
		}
	}
	claim(slot.Name(), slot.Span)
	if parts == nil {
		return
	}
	if !t.Release.NamedParts {
		found.Add(r, slot.Span(), "naming the parts of an operand needs LLVM 16 or later, but this is read as %s", t.Release)
		return
	}
	if len(parts.Args) != len(slot.Parts) || len(slot.Parts) == 0 {
		found.Add(r, slot.Span(), "%s has %d sub-operands, but %d are named here", class.Name(), len(slot.Parts), len(parts.Args)).
			Notef(class.Head(), "%s is defined here", class.Name())
		return
	}
	for i, arg := range parts.Args {
		if _, bare := arg.(records.Unset); !bare {
			found.Add(r, parts.ArgSpan(i), "a sub-operand must be a name alone")
		} else if slot.Parts[i].Record == nil {
			found.InField(class, "MIOperandInfo", "%s names the parts of %s, so each must be a record", r.Name(), class.Name())
		}
		claim(parts.ArgName(i), slot.Span)
	}
}

// readOwnPattern counts destinations in the written dags, so that using an instruction in a result
// never waits for its own pattern to be typed.
func (t *Target) readOwnPattern(r *records.Record, inst *Instruction) {
	inst.Defined = inst.Outs
	trees := r.List("Pattern")
	if len(trees) == 0 || slices.ContainsFunc(trees, func(tree records.Value) bool {
		dag, ok := tree.(*records.Dag)
		return ok && t.Disabled(dag)
	}) {
		return
	}
	inst.Pattern = trees
	named := 0
	for _, tree := range trees {
		if dag, ok := tree.(*records.Dag); ok && HasOperator(dag, "set") && len(dag.Args) > 0 {
			for _, destination := range dag.Args[:len(dag.Args)-1] {
				if register, _ := t.Uncast(destination).(*records.Record); !t.Traits(register).Any(IsRegister) {
					named++
				}
			}
		}
	}
	inst.Defined = min(named, len(inst.Operands))
}

// IsCast reports whether a dag is a cast: its operator is a value type or a list.
func (t *Target) IsCast(dag *records.Dag) bool {
	switch operator := dag.Operator.(type) {
	case *records.List:
		return true
	case *records.Record:
		return t.Traits(operator).Any(IsValueType)
	}
	return false
}

// Uncast returns the value inside the casts around it.
func (t *Target) Uncast(value records.Value) records.Value {
	for {
		dag, ok := value.(*records.Dag)
		if !ok || len(dag.Args) != 1 || !t.IsCast(dag) {
			return value
		}
		value = dag.Args[0]
	}
}

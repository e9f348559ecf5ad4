package target

import (
	"slices"
	"sync/atomic"

	"github.com/tdinfer/tdinfer/records"
)

// Traits is the set of LLVM's classes, among those that typing knows, that a record derives from.
// A record may have several: many an Operand is also a fragment or a ComplexPattern.
type Traits uint64

// The traits.
const (
	IsValueType Traits = 1 << iota
	IsModeSelect
	IsRegister
	IsRegisterClass
	IsClassByMode
	IsRegisterOperand
	IsRegisterByMode
	IsPointerClass
	IsSubRegIndex
	IsCondCode
	IsOperand
	IsDefaultOperand
	IsUnknownOperand
	IsNode
	IsIntrinsic
	IsFragment
	IsOutFragment
	IsComplex
	IsTransform
	IsInstruction
	IsPattern
	IsPredicate
	isDependentType
	isOverloadType
	isLocationList
	isArgumentInfo
	isImmediateArgument
	classified
)

// Any reports whether one of the given traits is present.
func (t Traits) Any(of Traits) bool { return t&of != 0 }

// A Role is the meaning that llvm-tblgen gives to a record because of its name.
type Role uint8

// The roles.
const (
	NoRole           Role = iota
	Set                   // set
	Implicit              // implicit, in the releases that have it
	Formal                // node
	SrcValue              // srcvalue
	NoRegister            // zero_reg, undef_tied_input
	ConstantVector        // immAllOnesV, immAllZerosV
	NullFragment          // null_frag
	Immediate             // imm
	ResultNode            // the other SDNodes that may stand in a result
	BitConvert            // bitconvert
	MaskOperator          // and, or
	InsertSubreg          // INSERT_SUBREG
	RegSequence           // REG_SEQUENCE
	IntrinsicCarrier      // intrinsic_void, intrinsic_w_chain, intrinsic_wo_chain
	variableOperands
)

// classify works out the traits of each list of superclasses once.
func (t *Target) classify() {
	byClass := map[*records.Class]Traits{}
	for name, trait := range map[string]Traits{
		"ValueType": IsValueType, "HwModeSelect": IsModeSelect, "Register": IsRegister,
		"RegisterClass": IsRegisterClass, "RegClassByHwMode": IsClassByMode, "RegisterOperand": IsRegisterOperand,
		"PointerLikeRegClass": IsPointerClass, "SubRegIndex": IsSubRegIndex, "CondCode": IsCondCode,
		"Operand": IsOperand, "OperandWithDefaultOps": IsDefaultOperand, "unknown_class": IsUnknownOperand,
		"SDNode": IsNode, "Intrinsic": IsIntrinsic, t.fragmentClass(): IsFragment, "OutPatFrag": IsOutFragment,
		"ComplexPattern": IsComplex, "SDNodeXForm": IsTransform, "Instruction": IsInstruction,
		"Pattern": IsPattern, "Predicate": IsPredicate,
		"RegisterByHwMode": IsRegisterByMode, "LLVMMatchType": isDependentType, "LLVMDependentType": isDependentType,
		"LLVMAnyType": isOverloadType, "LLVMPartiallyDependentType": isOverloadType, "IntrRead": isLocationList,
		"IntrWrite": isLocationList, "ArgInfo": isArgumentInfo, "ImmArg": isImmediateArgument,
	} {
		byClass[t.Records.Class(name)] = trait
	}
	all := t.Records.Unrecorded().Records() // each gets its traits from itself alone
	for _, r := range all {
		id := r.Ancestry()
		for id >= len(t.traits) {
			t.traits = append(t.traits, 0)
		}
		if t.traits[id] == 0 {
			t.traits[id] = classified
			for _, class := range r.Classes() {
				t.traits[id] |= byClass[class]
			}
		}
	}
	t.symbols = make([]atomic.Pointer[Symbol], len(all))
	t.declarations = make([]atomic.Pointer[Declaration], len(all))
	t.assignRoles()
}

var carriers = []string{"intrinsic_void", "intrinsic_w_chain", "intrinsic_wo_chain"}

func (t *Target) assignRoles() {
	t.roles = map[*records.Record]Role{}
	for role, names := range map[Role][]string{
		Set: {"set"}, Implicit: {"implicit"}, Formal: {"node"}, SrcValue: {"srcvalue"},
		NoRegister: {"zero_reg", "undef_tied_input"}, ConstantVector: {"immAllOnesV", "immAllZerosV"},
		NullFragment: {"null_frag"}, Immediate: {"imm"}, BitConvert: {"bitconvert"}, MaskOperator: {"and", "or"},
		InsertSubreg: {"INSERT_SUBREG"}, RegSequence: {"REG_SEQUENCE"}, variableOperands: {"variable_ops"},
		IntrinsicCarrier: carriers,
		ResultNode: {"timm", "fpimm", "tglobaltlsaddr", "tconstpool", "tjumptable", "tframeindex",
			"texternalsym", "tblockaddress", "tglobaladdr", "bb", "vt", "mcsym"},
	} {
		for _, name := range names {
			if r := t.Records.Def(name); r != nil && (role != Implicit || t.Release.Implicit) {
				t.roles[r] = role
			}
		}
	}
	t.nullFragment = t.Records.Def("null_frag")
}

// Traits returns the traits of a record, or none for nil.
func (t *Target) Traits(r *records.Record) Traits {
	if r == nil {
		return 0
	}
	return t.traits[r.Ancestry()]
}

// fragmentClass names the base class of fragments, which had no alternatives at first.
func (t *Target) fragmentClass() string {
	if t.Records.Class("PatFrags") == nil {
		return "PatFrag"
	}
	return "PatFrags"
}

func (t *Target) listFragments() {
	t.Fragments = t.Unrecorded().Instances(t.fragmentClass()) // a pattern depends only on those that it leads to
	if class := t.Records.Class(t.fragmentClass()); class != nil {
		t.FragmentHeader = class.Span().File
		t.HeaderFolder = headerFolder(t.FragmentHeader)
	}
	slices.SortFunc(t.Fragments, t.Release.CompareNames)
	t.fragmentIndex = make(map[*records.Record]int, len(t.Fragments))
	for i, r := range t.Fragments {
		t.fragmentIndex[r] = i
	}
}

package selection

import (
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// normalize drops what differs between an opcode and the name that a log prints for it:
// ATOMIC_LOAD_NAND is AtomicLoadNand, and LIFETIME_END is lifetime.end.
func normalize(name string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if r == '_' || r == '.' || r == '-' {
			return -1
		}
		return r
	}, name))
}

// printedNames holds the names in logs that do not normalize to their opcodes.
var printedNames = map[string]string{
	"masked_load": "MLOAD", "masked_store": "MSTORE", "masked_gather": "MGATHER", "masked_scatter": "MSCATTER",
	"histogram": "EXPERIMENTAL_VECTOR_HISTOGRAM", "find_last_active": "VECTOR_FIND_LAST_ACTIVE",
	"loop_dep_raw": "LOOP_DEPENDENCE_RAW_MASK", "loop_dep_war": "LOOP_DEPENDENCE_WAR_MASK",
	"call_setup": "PREALLOCATED_SETUP", "call_alloc": "PREALLOCATED_ARG", "MDNode": "MDNODE_SDNODE",
	"OpaqueConstant": "Constant", "OpaqueTargetConstant": "TargetConstant",
}

// renamedNodes gives, for a normalized name, what other releases call the node.
var renamedNodes = map[string]string{
	"fp32tofp16": "fp_to_fp16", "fp16tofp32": "fp16_to_fp", "fminnan": "fminimum", "fmaxnan": "fmaximum",
	"addcarry": "uaddo_carry", "subcarry": "usubo_carry", "fltrounds": "get_rounding", "membarrier": "atomic_fence",
	"vsetcc": "setcc", "vectorsplice": "vector_splice_left",
}

// undeclaredOpcodes lists the generic opcodes for which some release has no SDNode record.
const undeclaredOpcodes = `
	ADDROFRETURNADDR FRAMEADDR RETURNADDR SPONENTRY FRAME_TO_ARGS_OFFSET LOCAL_RECOVER
	DYNAMIC_STACKALLOC GET_DYNAMIC_AREA_OFFSET STACKSAVE STACKRESTORE VAARG VACOPY VAEND VASTART
	CALLSEQ_START CALLSEQ_END BR_JT BR_CC INIT_TRAMPOLINE ADJUST_TRAMPOLINE GLOBAL_OFFSET_TABLE
	EH_DWARF_CFA EH_LABEL EH_RETURN EH_SJLJ_LONGJMP EH_SJLJ_SETJMP EH_SJLJ_SETUP_DISPATCH
	READ_REGISTER WRITE_REGISTER INLINEASM INLINEASM_BR STACKMAP PATCHPOINT PCMARKER PSEUDO_PROBE
	LIFETIME_START LIFETIME_END GC_TRANSITION_START GC_TRANSITION_END ANNOTATION_LABEL
	CopyFromReg CopyToReg EntryToken TokenFactor Register RegisterMask MERGE_VALUES SRCVALUE FREEZE
	TargetConstantFP TargetIndex BUILD_PAIR EXTRACT_ELEMENT
	SADDO UADDO SSUBO USUBO SMULO UMULO SADDO_CARRY SSUBO_CARRY SETCCCARRY
	SHL_PARTS SRA_PARTS SRL_PARTS PARITY ATOMIC_CMP_SWAP_WITH_SUCCESS
	FCBRT FEXP FLOG FLOG10 FPOWI FSINCOS IS_FPCLASS
	FP_TO_BF16 BF16_TO_FP STRICT_FEXP STRICT_FLOG STRICT_FLOG10 STRICT_FPOWI STRICT_FSETCC STRICT_FSETCCS
	GET_ROUNDING SET_ROUNDING
	ANY_EXTEND_VECTOR_INREG SPLAT_VECTOR_PARTS
	VECREDUCE_AND VECREDUCE_OR VECREDUCE_XOR VECREDUCE_MUL
	VECREDUCE_FMUL VECREDUCE_FMIN VECREDUCE_FMAX VECREDUCE_SEQ_FADD VECREDUCE_SEQ_FMUL`

// laterOpcodes lists more of them, by the release that brought them.
var laterOpcodes = [...]string{
	17: "FFREXP FLDEXP GET_FPENV_MEM SET_FPENV_MEM UADDO_CARRY USUBO_CARRY VECTOR_INTERLEAVE VECTOR_DEINTERLEAVE",
	18: "FEXP10",
	19: "CLEAR_CACHE PtrAuthGlobalAddress SCMP UCMP",
	20: "FAKE_USE",
	21: "FMODF FSINCOSPI POISON",
	22: "CLMUL CLMULH CLMULR CTLS FMULADD PARTIAL_REDUCE_FMLA RELOC_NONE STACKADDRESS VECTOR_SPLICE_LEFT VECTOR_SPLICE_RIGHT",
}

const genericScope = "ISD::"

// readOpcodes returns each opcode under its exact and its normalized spellings. Earlier spellings win.
func (x *Index) readOpcodes() map[string]string {
	var all []string
	for _, node := range x.t.Instances("SDNode") {
		all = append(all, node.Text("Opcode"))
	}
	later := laterOpcodes[:min(x.t.Release.Major+1, len(laterOpcodes))]
	for name := range strings.FieldsSeq(undeclaredOpcodes + " " + strings.Join(later, " ")) {
		all = append(all, genericScope+name)
	}
	table := map[string]string{}
	add := func(spelling, opcode string) {
		if _, taken := table[spelling]; !taken && spelling != "" {
			table[spelling] = opcode
		}
	}
	for _, opcode := range all {
		add(opcode, opcode)
	}
	for _, opcode := range all {
		add(normalize(opcode), opcode)
		if name, generic := strings.CutPrefix(opcode, genericScope); generic {
			add(normalize(name), opcode)
		}
	}
	for printed, name := range printedNames {
		add(normalize(printed), genericScope+name)
	}
	return table
}

// opcode returns the opcode that a log or C++ calls by a name, or "".
func (x *Index) opcode(name string) string {
	if exact := x.opcodes()[name]; exact != "" {
		return exact
	}
	return x.opcodes()[normalize(name)]
}

// globalOpcode returns the opcode of the node that stands for a generic instruction of GlobalISel, or "".
func (x *Index) globalOpcode(name string) string {
	if !strings.HasPrefix(name, "G_") {
		return ""
	}
	for _, r := range x.t.Instances("GINodeEquiv") {
		for _, field := range []string{"I", "IfSignExtend", "IfZeroExtend", "IfFloatingPoint"} {
			if instruction := r.Def(field); instruction != nil && instruction.Name() == name && r.Def("Node") != nil {
				return r.Def("Node").Text("Opcode")
			}
		}
	}
	return ""
}

// unscopedOpcode returns the target opcode that is called by a name but for its namespace, or "".
func (x *Index) unscopedOpcode(name string) string {
	for _, node := range x.t.Instances("SDNode") {
		if _, own, _ := strings.Cut(node.Text("Opcode"), "::"); own != "" && normalize(own) == normalize(name) {
			return node.Text("Opcode")
		}
	}
	return ""
}

// opcodeWithoutRecord returns an opcode that only C++ or a predicated intrinsic gives away, or "".
func (x *Index) opcodeWithoutRecord(name string) string {
	bare := strings.TrimPrefix(name, genericScope)
	if !strings.Contains(bare, "::") {
		name = genericScope + strings.ToUpper(bare)
	}
	predicated := strings.HasPrefix(name, "ISD::VP_") && x.t.Records.Def("int_"+strings.ToLower(bare)) != nil
	if predicated || strings.Contains(name, genericScope) && len(x.sources().Find(name)) > 0 {
		return name
	}
	return ""
}

// nodeWords turns the name of a target-independent intrinsic into that of its node.
var nodeWords = strings.NewReplacer(
	"vector.reduce.", "vecreduce_", ".with.overflow", "o", "convert.to.fp16", "fp_to_fp16", "convert.from.fp16", "fp16_to_fp",
	"fptosi", "fp_to_sint", "fptoui", "fp_to_uint", "sitofp", "sint_to_fp", "uitofp", "uint_to_fp",
	"fptrunc", "fp_round", "fpext", "fp_extend", "fcmp", "fsetcc", "stepvector", "step_vector",
	"frameaddress", "frameaddr", "returnaddress", "returnaddr",
	"vector.insert", "insert_subvector", "vector.extract", "extract_subvector",
)

// nodeOf returns the opcode that LLVM builds for a target-independent intrinsic, or "".
func (x *Index) nodeOf(intrinsic *records.Record) string {
	if intrinsic.Text("TargetPrefix") != "" {
		return ""
	}
	name := strings.TrimPrefix(strings.TrimPrefix(target.IntrinsicName(intrinsic), "llvm."), "experimental.")
	name, strict := strings.CutPrefix(nodeWords.Replace(name), "constrained.")
	scope := genericScope
	if strict {
		scope += "STRICT_"
	}
	// The floating-point trunc and maxnum are FTRUNC and FMAXNUM.
	if d := x.t.Declaration(intrinsic); d.Results > 0 && d.Slots[0].Declared == "fAny" {
		if opcode := x.opcode(scope + "f" + name); opcode != "" {
			return opcode
		}
	}
	if opcode := x.opcode(scope + name); opcode != "" || strict {
		return opcode
	}
	if printed := printedNames[strings.ReplaceAll(name, ".", "_")]; printed != "" {
		return scope + printed
	}
	return ""
}

package target

import (
	"path/filepath"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// PreludeDir is the include directory under which the built-in prelude appears. It is on no disk.
const PreludeDir = "<prelude>"

// headerFolder returns the folder of LLVM's headers, or of the prelude, given the file that defines fragments.
// It is "" for a backend that declares everything itself.
func headerFolder(fragments *source.File) string {
	folder := filepath.Dir(filepath.Dir(fragments.Path))
	if filepath.Base(fragments.Path) == "TargetSelectionDAG.td" && filepath.Base(folder) == "llvm" || strings.HasPrefix(folder, PreludeDir) {
		return folder
	}
	return ""
}

// InHeader reports whether a place is in LLVM's headers or the prelude.
func (t *Target) InHeader(at source.Span) bool {
	rest, within := strings.CutPrefix(at.Path(), t.HeaderFolder)
	return within && t.HeaderFolder != "" && strings.HasPrefix(rest, string(filepath.Separator))
}

// besideClass reports whether a place is in the folder that defines one of LLVM's classes. llvm-tblgen
// is built to know what stands there, and no other record of such a class.
func (t *Target) besideClass(at source.Span, class string) bool {
	c := t.Records.Class(class)
	return c == nil || at.File == c.Span().File || filepath.Dir(at.Path()) == filepath.Dir(c.Span().Path())
}

// checkHeaders reports records that llvm-tblgen looks up by name, if the headers have lost them.
func (t *Target) checkHeaders(found *faults.List) {
	class := t.Records.Class("Instruction")
	if class == nil || t.Release.Older || t.Release.Newer || strings.HasPrefix(class.Span().Path(), PreludeDir) {
		return
	}
	var missing []string
	for _, name := range carriers {
		if !t.Traits(t.Records.Def(name)).Any(IsNode) {
			missing = append(missing, name)
		}
	}
	for major, names := range fixedInstructions[:t.Release.Major+1] {
		for name := range strings.FieldsSeq(names) {
			if !t.Traits(t.Records.Def(name)).Any(IsInstruction) && (major < t.Release.Major || !t.predates(class.Span().Path(), name)) {
				missing = append(missing, name)
			}
		}
	}
	const shown = 5
	if len(missing) > shown {
		missing = append(missing[:shown], "others")
	}
	if len(missing) > 0 {
		found.Add(t.Record, t.Record.Head(), "the headers do not define %s, which every target of %s needs", strings.Join(missing, ", "), t.Release).
			Help = "restore LLVM's own headers, or name an unchanged copy with -I"
	}
}

// predates reports whether a header is from a commit between releases, before an instruction came.
// The sign is the list of opcodes from which the llvm-tblgen of that commit is built.
func (t *Target) predates(header, instruction string) bool {
	list, err := t.Records.Store().Read(filepath.Join(filepath.Dir(header), "..", "Support", "TargetOpcodes.def"))
	return err == nil && !strings.Contains(list.Text, "("+instruction+")")
}

// fixedInstructions lists the instructions that every target has, by the release that brought them.
// It leaves out those that a later release renamed.
var fixedInstructions = [Newest + 1]string{
	13: `ANNOTATION_LABEL ARITH_FENCE BUNDLE CFI_INSTRUCTION COPY COPY_TO_REGCLASS DBG_INSTR_REF DBG_LABEL DBG_PHI DBG_VALUE
		DBG_VALUE_LIST EH_LABEL EXTRACT_SUBREG FAULTING_OP FENTRY_CALL GC_LABEL G_ABS G_ADD G_ADDRSPACE_CAST G_AND G_ANYEXT G_ASHR
		G_ASSERT_SEXT G_ASSERT_ZEXT G_ATOMICRMW_ADD G_ATOMICRMW_AND G_ATOMICRMW_FADD G_ATOMICRMW_FSUB G_ATOMICRMW_MAX G_ATOMICRMW_MIN
		G_ATOMICRMW_NAND G_ATOMICRMW_OR G_ATOMICRMW_SUB G_ATOMICRMW_UMAX G_ATOMICRMW_UMIN G_ATOMICRMW_XCHG G_ATOMICRMW_XOR
		G_ATOMIC_CMPXCHG G_ATOMIC_CMPXCHG_WITH_SUCCESS G_BITCAST G_BITREVERSE G_BLOCK_ADDR G_BR G_BRCOND G_BRINDIRECT G_BRJT G_BSWAP
		G_BUILD_VECTOR G_BUILD_VECTOR_TRUNC G_BZERO G_CONCAT_VECTORS G_CONSTANT G_CTLZ G_CTPOP G_CTTZ G_DYN_STACKALLOC G_EXTRACT
		G_EXTRACT_VECTOR_ELT G_FABS G_FADD G_FCANONICALIZE G_FCEIL G_FCMP G_FCONSTANT G_FCOPYSIGN G_FCOS G_FDIV G_FENCE G_FEXP
		G_FEXP2 G_FFLOOR G_FLOG G_FLOG10 G_FLOG2 G_FMA G_FMAD G_FMAXIMUM G_FMAXNUM G_FMAXNUM_IEEE G_FMINIMUM G_FMINNUM G_FMINNUM_IEEE
		G_FMUL G_FNEARBYINT G_FNEG G_FPEXT G_FPOW G_FPOWI G_FPTOSI G_FPTOUI G_FPTRUNC G_FRAME_INDEX G_FREEZE G_FREM G_FRINT G_FSHL
		G_FSHR G_FSIN G_FSQRT G_FSUB G_GLOBAL_VALUE G_ICMP G_IMPLICIT_DEF G_INDEXED_LOAD G_INDEXED_SEXTLOAD G_INDEXED_STORE
		G_INDEXED_ZEXTLOAD G_INSERT G_INSERT_VECTOR_ELT G_INTRINSIC G_INTRINSIC_LRINT G_INTRINSIC_ROUND G_INTRINSIC_ROUNDEVEN
		G_INTRINSIC_TRUNC G_INTRINSIC_W_SIDE_EFFECTS G_INTTOPTR G_JUMP_TABLE G_LOAD G_LSHR G_MEMCPY G_MEMCPY_INLINE G_MEMMOVE
		G_MEMSET G_MERGE_VALUES G_MUL G_OR G_PHI G_PTRMASK G_PTRTOINT G_PTR_ADD G_READCYCLECOUNTER G_READ_REGISTER G_ROTL G_ROTR
		G_SADDE G_SADDO G_SADDSAT G_SBFX G_SDIV G_SDIVFIX G_SDIVFIXSAT G_SDIVREM G_SELECT G_SEXT G_SEXTLOAD G_SEXT_INREG G_SHL
		G_SHUFFLE_VECTOR G_SITOFP G_SMAX G_SMIN G_SMULFIX G_SMULFIXSAT G_SMULH G_SMULO G_SREM G_SSHLSAT G_SSUBE G_SSUBO G_SSUBSAT
		G_STORE G_STRICT_FADD G_STRICT_FDIV G_STRICT_FMA G_STRICT_FMUL G_STRICT_FREM G_STRICT_FSQRT G_STRICT_FSUB G_SUB G_TRUNC
		G_UADDE G_UADDO G_UADDSAT G_UBFX G_UDIV G_UDIVFIX G_UDIVFIXSAT G_UDIVREM G_UITOFP G_UMAX G_UMIN G_UMULFIX G_UMULFIXSAT
		G_UMULH G_UMULO G_UNMERGE_VALUES G_UREM G_USHLSAT G_USUBE G_USUBO G_USUBSAT G_VAARG G_VASTART G_VECREDUCE_ADD G_VECREDUCE_AND
		G_VECREDUCE_FADD G_VECREDUCE_FMAX G_VECREDUCE_FMIN G_VECREDUCE_FMUL G_VECREDUCE_MUL G_VECREDUCE_OR G_VECREDUCE_SEQ_FADD
		G_VECREDUCE_SEQ_FMUL G_VECREDUCE_SMAX G_VECREDUCE_SMIN G_VECREDUCE_UMAX G_VECREDUCE_UMIN G_VECREDUCE_XOR G_WRITE_REGISTER
		G_XOR G_ZEXT G_ZEXTLOAD ICALL_BRANCH_FUNNEL IMPLICIT_DEF INLINEASM INLINEASM_BR INSERT_SUBREG KILL LIFETIME_END
		LIFETIME_START LOAD_STACK_GUARD LOCAL_ESCAPE PATCHABLE_EVENT_CALL PATCHABLE_FUNCTION_ENTER PATCHABLE_FUNCTION_EXIT
		PATCHABLE_OP PATCHABLE_RET PATCHABLE_TAIL_CALL PATCHABLE_TYPED_EVENT_CALL PATCHPOINT PHI PREALLOCATED_ARG PREALLOCATED_SETUP
		PSEUDO_PROBE REG_SEQUENCE STACKMAP STATEPOINT SUBREG_TO_REG`,
	14: `G_ASSERT_ALIGN G_LLROUND G_LROUND`,
	15: `G_ATOMICRMW_FMAX G_ATOMICRMW_FMIN G_INTRINSIC_FPTRUNC_ROUND G_IS_FPCLASS`,
	16: `G_ATOMICRMW_UDEC_WRAP G_ATOMICRMW_UINC_WRAP G_INVOKE_REGION_START MEMBARRIER`,
	17: `G_CONSTANT_FOLD_BARRIER G_CONSTANT_POOL G_FFREXP G_FLDEXP G_STRICT_FLDEXP`,
	18: `G_FEXP10 G_GET_FPENV G_GET_FPMODE G_INTRINSIC_CONVERGENT G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS G_PREFETCH G_RESET_FPENV
		G_RESET_FPMODE G_SET_FPENV G_SET_FPMODE G_STACKRESTORE G_STACKSAVE G_VECREDUCE_FMAXIMUM G_VECREDUCE_FMINIMUM
		JUMP_TABLE_DEBUG_INFO`,
	19: `CONVERGENCECTRL_ANCHOR CONVERGENCECTRL_ENTRY CONVERGENCECTRL_GLUE CONVERGENCECTRL_LOOP G_DEBUGTRAP G_EXTRACT_SUBVECTOR
		G_FACOS G_FASIN G_FATAN G_FCOSH G_FSINH G_FTAN G_FTANH G_INSERT_SUBVECTOR G_INTRINSIC_LLRINT G_PTRAUTH_GLOBAL_VALUE
		G_READSTEADYCOUNTER G_SCMP G_SPLAT_VECTOR G_TRAP G_UBSANTRAP G_UCMP G_VECTOR_COMPRESS G_VSCALE`,
	20: `FAKE_USE G_ABDS G_ABDU G_ATOMICRMW_USUB_COND G_ATOMICRMW_USUB_SAT G_FATAN2 G_FPTOSI_SAT G_FPTOUI_SAT G_FSINCOS G_STEP_VECTOR
		INIT_UNDEF`,
	21: `G_ATOMICRMW_FMAXIMUM G_ATOMICRMW_FMINIMUM G_FMAXIMUMNUM G_FMINIMUMNUM G_GET_ROUNDING G_TRUNC_SSAT_S G_TRUNC_SSAT_U
		G_TRUNC_USAT_U`,
	22: `COPY_LANEMASK G_FMODF G_SAVGCEIL G_SAVGFLOOR G_SET_ROUNDING G_UAVGCEIL G_UAVGFLOOR RELOC_NONE`,
}

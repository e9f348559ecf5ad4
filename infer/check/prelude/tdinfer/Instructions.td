// Operands, instructions, and the pseudo-instructions that patterns may emit.

foreach marker = ["ops", "outs", "ins", "variable_ops", "zero_reg", "undef_tied_input"] in
  def "" # marker;

class unknown_class;
def unknown : unknown_class;

class Operand<ValueType type> : DAGOperand {
  ValueType Type = type;
  dag MIOperandInfo = (ops);
  string OperandType = "OPERAND_UNKNOWN";
  string PrintMethod = "printOperand";
  string EncoderMethod = "";
  string MCOperandPredicate;
}

let OperandType = "OPERAND_IMMEDIATE" in
  foreach type = [i1, i8, i16, i32, i64, f32, f64] in
    def type # "imm" : Operand<type>;

class RegisterOperand<RegisterClassLike registers, string printer = "printOperand"> : DAGOperand {
  RegisterClassLike RegClass = registers;
  string OperandType = "OPERAND_REGISTER";
  string PrintMethod = printer;
  string EncoderMethod = "";
}

class OperandWithDefaultOps<ValueType type, dag fallback> : Operand<type> {
  dag DefaultOps = fallback;
}

class OptionalDefOperand<ValueType type, dag parts, dag fallback>
    : OperandWithDefaultOps<type, fallback> {
  let MIOperandInfo = parts;
}

class PredicateOp;
class PredicateOperand<ValueType type, dag parts, dag always>
    : OperandWithDefaultOps<type, always>, PredicateOp {
  let MIOperandInfo = parts;
}

class InstrItinClass;
def NoItinerary : InstrItinClass;

class Instruction {
  string Namespace = "";

  // Selection.
  dag OutOperandList;
  dag InOperandList;
  list<dag> Pattern;
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
  list<Register> Defs = [];
  list<Register> Uses = [];
  string Constraints = "";

  // Left unset, these three are inferred from the pattern.
  bit mayLoad = ?;
  bit mayStore = ?;
  bit hasSideEffects = ?;

  // Control flow.
  bit isBranch = false;
  bit isIndirectBranch = false;
  bit isCall = false;
  bit isReturn = false;
  bit isTerminator = false;
  bit isBarrier = false;
  bit isTrap = false;
  bit isEHScopeReturn = false;
  bit hasDelaySlot = false;
  bit hasCtrlDep = false;
  bit isConvergent = false;

  // Hints for later passes.
  bit isCommutable = false;
  bit isCompare = false;
  bit isAdd = false;
  bit isUnpredicable = false;
  bit isConvertibleToThreeAddress = false;
  bit isRegSequence = false;
  bit isExtractSubreg = false;
  bit isInsertSubreg = false;
  bit isMeta = false;
  bit isAuthenticated = false;
  bit isPreISelOpcode = false;
  bit variadicOpsAreDefs = false;
  bit hasExtraSrcRegAllocReq = false;
  bit hasExtraDefRegAllocReq = false;
  bit hasNoSchedulingInfo = false;
  bit supportsDeactivationSymbol = false;
  bit FastISelShouldIgnore = false;
  bit isSelect = false;
  bit isBitcast = false;
  bit isMoveImm = false;
  bit isMoveReg = false;
  bit isPredicable = false;
  bit isAsCheapAsAMove = false;
  bit isReMaterializable = false;
  bit isNotDuplicable = false;
  bit canFoldAsLoad = false;
  bit mayRaiseFPException = false;
  bit usesCustomInserter = false;
  bit hasPostISelHook = false;
  InstrItinClass Itinerary = NoItinerary;

  // Assembly and encoding.
  string AsmString = "";
  string AsmVariantName = "";
  string AsmMatchConverter = "";
  string TwoOperandAliasConstraint = "";
  string PostEncoderMethod = "";
  string DecoderNamespace = "";
  string DecoderMethod = "";
  bit hasCompleteDecoder = true;
  bit UseNamedOperandTable = false;
  int Size = 0;
  int CodeSize = 0;
  bits<64> TSFlags = 0;
  bit isPseudo = false;
  bit isCodeGenOnly = false;
  bit isAsmParserOnly = false;
}

class StandardPseudoInstruction : Instruction {
  let Namespace = "TargetOpcode";
  let isPseudo = true;
  let isCodeGenOnly = true;
  let hasNoSchedulingInfo = true;
  let mayLoad = false;
  let mayStore = false;
}

class PreludePseudo<dag inputs> : StandardPseudoInstruction {
  let OutOperandList = (outs unknown:$dst);
  let InOperandList = inputs;
  let hasSideEffects = false;
}

def EXTRACT_SUBREG : PreludePseudo<(ins unknown:$supersrc, i32imm:$subidx)>;
def SUBREG_TO_REG : PreludePseudo<(ins unknown:$implsrc, unknown:$subsrc, i32imm:$subidx)>;
let Constraints = "$supersrc = $dst" in
  def INSERT_SUBREG : PreludePseudo<(ins unknown:$supersrc, unknown:$subsrc, i32imm:$subidx)>;

let isAsCheapAsAMove = true in {
  let hasNoSchedulingInfo = false in
    def COPY : PreludePseudo<(ins unknown:$src)>;
  def COPY_TO_REGCLASS : PreludePseudo<(ins unknown:$src, i32imm:$regclass)>;
  def REG_SEQUENCE : PreludePseudo<(ins unknown:$supersrc, variable_ops)>;
  let isReMaterializable = true, isMeta = true in
    def IMPLICIT_DEF : PreludePseudo<(ins)>;
}

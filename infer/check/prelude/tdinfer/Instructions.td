// Operands, instructions, and the pseudo-instructions that patterns may emit.

foreach marker = ["ops", "outs", "ins", "variable_ops", "zero_reg", "undef_tied_input"] in
  def "" # marker;

class unknown_class;
class InstrItinClass;
def unknown : unknown_class;
def NoItinerary : InstrItinClass;

class Operand<ValueType type> : DAGOperand {
  ValueType Type = type;
  dag MIOperandInfo = (ops);
  string EncoderMethod = "";
  string MCOperandPredicate;
  string OperandType = "OPERAND_UNKNOWN";
  string PrintMethod = "printOperand";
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

class Instruction {
  string Namespace = "";

  // Selection.
  int AddedComplexity = 0;
  string Constraints = "";
  list<Register> Defs = [];
  dag InOperandList;
  dag OutOperandList;
  list<dag> Pattern;
  list<Predicate> Predicates = [];
  list<Register> Uses = [];

  // Left unset, these three are inferred from the pattern.
  bit hasSideEffects = ?;
  bit mayStore = ?;
  bit mayLoad = ?;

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
  bit canFoldAsLoad = false;
  bit FastISelShouldIgnore = false;
  bit hasExtraDefRegAllocReq = false;
  bit hasExtraSrcRegAllocReq = false;
  bit hasNoSchedulingInfo = false;
  bit hasPostISelHook = false;
  bit isAdd = false;
  bit isAsCheapAsAMove = false;
  bit isAuthenticated = false;
  bit isBitcast = false;
  bit isCommutable = false;
  bit isCompare = false;
  bit isConvertibleToThreeAddress = false;
  bit isInsertSubreg = false;
  bit isExtractSubreg = false;
  bit isMeta = false;
  bit isMoveReg = false;
  bit isMoveImm = false;
  bit isNotDuplicable = false;
  bit isPredicable = false;
  bit isPreISelOpcode = false;
  bit isRegSequence = false;
  bit isReMaterializable = false;
  bit isSelect = false;
  bit isUnpredicable = false;
  InstrItinClass Itinerary = NoItinerary;
  bit mayRaiseFPException = false;
  bit supportsDeactivationSymbol = false;
  bit usesCustomInserter = false;
  bit variadicOpsAreDefs = false;

  // Assembly and encoding.
  string AsmMatchConverter = "";
  string AsmString = "";
  string AsmVariantName = "";
  int CodeSize = 0;
  string DecoderMethod = "";
  string DecoderNamespace = "";
  bit hasCompleteDecoder = true;
  bit isAsmParserOnly = false;
  bit isCodeGenOnly = false;
  bit isPseudo = false;
  string PostEncoderMethod = "";
  int Size = 0;
  bits<64> TSFlags = 0;
  string TwoOperandAliasConstraint = "";
  bit UseNamedOperandTable = false;
}

class StandardPseudoInstruction : Instruction {
  let mayStore = false;
  let mayLoad = false;
  let hasNoSchedulingInfo = true;
  let isPseudo = true;
  let isCodeGenOnly = true;
  let Namespace = "TargetOpcode";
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

// Type constraints, and the common nodes of the selection DAG.
//
// A constraint numbers a node's results first and its operands after them.

class SDTypeConstraint<int a> { int OperandNum = a; }

class SDTCisInt<int a> : SDTypeConstraint<a>;
class SDTCisFP<int a> : SDTypeConstraint<a>;
class SDTCisVec<int a> : SDTypeConstraint<a>;
class SDTCisPtrTy<int a> : SDTypeConstraint<a>;
class SDTCisVT<int a, ValueType type> : SDTypeConstraint<a> { ValueType VT = type; }
class SDTCVecEltisVT<int a, ValueType type> : SDTypeConstraint<a> { ValueType VT = type; }
class SDTCisSameAs<int a, int b> : SDTypeConstraint<a> { int OtherOperandNum = b; }
class SDTCisSameSizeAs<int a, int b> : SDTypeConstraint<a> { int OtherOperandNum = b; }
class SDTCisSameNumEltsAs<int a, int b> : SDTypeConstraint<a> { int OtherOperandNum = b; }
class SDTCisVTSmallerThanOp<int a, int b> : SDTypeConstraint<a> { int OtherOperandNum = b; }
class SDTCisOpSmallerThanOp<int a, int b> : SDTypeConstraint<a> { int BigOperandNum = b; }
class SDTCisEltOfVec<int a, int b> : SDTypeConstraint<a> { int OtherOpNum = b; }
class SDTCisSubVecOfVec<int a, int b> : SDTypeConstraint<a> { int OtherOpNum = b; }

class SDTypeProfile<int results, int operands, list<SDTypeConstraint> rules> {
  int NumResults = results;
  int NumOperands = operands; // negative for any number
  list<SDTypeConstraint> Constraints = rules;
}

// A node gives one value, or is there only for its effect.
class PreludeValue<int operands, list<SDTypeConstraint> rules = []> : SDTypeProfile<1, operands, rules>;
class PreludeEffect<int operands, list<SDTypeConstraint> rules = []> : SDTypeProfile<0, operands, rules>;

class SDCallSeqStart<list<SDTypeConstraint> rules> : PreludeEffect<2, rules>;
class SDCallSeqEnd<list<SDTypeConstraint> rules> : PreludeEffect<2, rules>;

class SDNodeProperty;
foreach property = ["Commutative", "Associative", "HasChain", "InGlue", "OptInGlue", "OutGlue",
                    "MayLoad", "MayStore", "MemOperand", "SideEffect", "Variadic"] in
  def SDNP # property : SDNodeProperty;

class PreludeTraits { list<SDNodeProperty> Properties = []; }
class SDPatternOperator : PreludeTraits;

class SDNode<string isd, SDTypeProfile profile, list<SDNodeProperty> traits = [],
             string cxxClass = "SDNode"> : SDPatternOperator {
  string Opcode = isd;
  bit IsStrictFP = false;
  SDTypeProfile TypeProfile = profile;
  string SDClass = cxxClass;
  let Properties = traits;
  bits<32> TSFlags = 0;
}

// Defines a node for each row, which holds its name and, unless that is the name in capitals, its opcode.
multiclass PreludeNodes<SDTypeProfile profile, list<list<string>> rows,
                        list<SDNodeProperty> traits = [], string cxxClass = "SDNode"> {
  foreach row = rows in
    def !head(row) : SDNode<"ISD::" # !if(!empty(!tail(row)), !toupper(!head(row)), !interleave(!tail(row), "")),
                            profile, traits, cxxClass>;
}

foreach marker = ["set", "node", "srcvalue"] in
  def "" # marker;
foreach marker = ["null_frag", "immAllOnesV", "immAllZerosV"] in
  def "" # marker : SDPatternOperator;

// Constraints that recur.

// A block, a condition code or the name of a type, none of which is a value.
class PreludeLabel<int at> : SDTCisVT<at, OtherVT>;
// One value and the next have one type.
class PreludePair<int first> : SDTCisSameAs<first, !add(first, 1)>;
// The result has the type of another value.
class PreludeLike<int at> : SDTCisSameAs<0, at>;

// Leaves.

class PreludeLeaf<SDTypeConstraint kind> : PreludeValue<0, [kind]>;

def SDTUNDEF : PreludeValue<0>;
def SDTOther : PreludeLeaf<PreludeLabel<0>>;
def SDTPtrLeaf : PreludeLeaf<SDTCisPtrTy<0>>;
def SDTIntLeaf : PreludeLeaf<SDTCisInt<0>>;
def SDTFPLeaf : PreludeLeaf<SDTCisFP<0>>;

defm "" : PreludeNodes<SDTIntLeaf, [["imm", "Constant"], ["timm", "TargetConstant"]], [], "ConstantSDNode">;
defm "" : PreludeNodes<SDTFPLeaf, [["fpimm", "ConstantFP"]], [], "ConstantFPSDNode">;
defm "" : PreludeNodes<SDTOther, [["bb", "BasicBlock"]], [], "BasicBlockSDNode">;
defm "" : PreludeNodes<SDTOther, [["vt", "VALUETYPE"]], [], "VTSDNode">;
defm "" : PreludeNodes<SDTOther, [["cond", "CONDCODE"]], [], "CondCodeSDNode">;
defm "" : PreludeNodes<SDTUNDEF, [["undef"]]>;

foreach address = [["globaladdr", "GlobalAddress"], ["externalsym", "ExternalSymbol"],
                   ["blockaddress", "BlockAddress"], ["constpool", "ConstantPool"],
                   ["jumptable", "JumpTable"], ["frameindex", "FrameIndex"]] in
  defm "" : PreludeNodes<SDTPtrLeaf, [address, ["t" # address[0], "Target" # address[1]]], [],
                         address[1] # "SDNode">;

// Arithmetic.

defvar PreludeLanes = SDTCisSameNumEltsAs<0, 1>;

// The result and the first `alike` operands have one type.
class PreludeUniform<int operands, list<SDTypeConstraint> rules, int alike = operands>
    : PreludeValue<operands, !foreach(i, !range(alike), PreludeLike<!add(i, 1)>) # rules>;

def SDTUnaryOp : PreludeValue<1>;
def SDTIntUnaryOp : PreludeUniform<1, [SDTCisInt<0>]>;
def SDTIntBinOp : PreludeUniform<2, [SDTCisInt<0>]>;
def SDTIntShiftOp : PreludeUniform<2, [SDTCisInt<0>, SDTCisInt<2>, SDTCisSameNumEltsAs<0, 2>], 1>;
def SDTIntBitCountUnaryOp : PreludeValue<1, [SDTCisInt<0>, SDTCisInt<1>, PreludeLanes]>;
def SDTFPUnaryOp : PreludeUniform<1, [SDTCisFP<0>]>;
def SDTFPBinOp : PreludeUniform<2, [SDTCisFP<0>]>;
def SDTFPTernaryOp : PreludeUniform<3, [SDTCisFP<0>]>;

defm "" : PreludeNodes<SDTIntBinOp, [["add"], ["mul"], ["and"], ["or"], ["xor"], ["smin"], ["smax"], ["umin"], ["umax"]],
                       [SDNPCommutative, SDNPAssociative]>;
defm "" : PreludeNodes<SDTIntBinOp, [["mulhs"], ["mulhu"], ["saddsat"], ["uaddsat"]], [SDNPCommutative]>;
defm "" : PreludeNodes<SDTIntBinOp, [["sub"], ["sdiv"], ["udiv"], ["srem"], ["urem"], ["ssubsat"], ["usubsat"]]>;
defm "" : PreludeNodes<SDTIntShiftOp, [["shl"], ["srl"], ["sra"], ["rotl"], ["rotr"]]>;
defm "" : PreludeNodes<SDTIntUnaryOp, [["abs"], ["bswap"], ["bitreverse"]]>;
defm "" : PreludeNodes<SDTIntBitCountUnaryOp, [["ctlz"], ["cttz"], ["ctpop"]]>;
defm "" : PreludeNodes<SDTFPBinOp, [["fminnum"], ["fmaxnum"]], [SDNPCommutative, SDNPAssociative]>;
defm "" : PreludeNodes<SDTFPBinOp, [["fadd"], ["fmul"]], [SDNPCommutative]>;
defm "" : PreludeNodes<SDTFPBinOp, [["fsub"], ["fdiv"], ["frem"]]>;
defm "" : PreludeNodes<SDTFPUnaryOp, [["fneg"], ["fabs"], ["fsqrt"], ["fceil"], ["ffloor"], ["ftrunc"]]>;
defm "" : PreludeNodes<SDTFPTernaryOp, [["fma"]], [SDNPCommutative]>;

// Conversions.

// A conversion keeps the number of lanes.
class PreludeConversion<SDTypeConstraint to, SDTypeConstraint from, list<SDTypeConstraint> sizes = []>
    : PreludeValue<1, [to, from] # sizes # [PreludeLanes]>;

defvar PreludeWidens = [SDTCisOpSmallerThanOp<1, 0>];
defvar PreludeNarrows = [SDTCisOpSmallerThanOp<0, 1>];

def SDTIntExtendOp : PreludeConversion<SDTCisInt<0>, SDTCisInt<1>, PreludeWidens>;
def SDTIntTruncOp : PreludeConversion<SDTCisInt<0>, SDTCisInt<1>, PreludeNarrows>;
def SDTFPExtendOp : PreludeConversion<SDTCisFP<0>, SDTCisFP<1>, PreludeWidens>;
def SDTFPRoundOp : PreludeConversion<SDTCisFP<0>, SDTCisFP<1>, PreludeNarrows>;
def SDTIntToFPOp : PreludeConversion<SDTCisFP<0>, SDTCisInt<1>>;
def SDTFPToIntOp : PreludeConversion<SDTCisInt<0>, SDTCisFP<1>>;
def SDTExtInreg : PreludeUniform<2, [SDTCisInt<0>, PreludeLabel<2>, SDTCisVTSmallerThanOp<2, 1>], 1>;

defm "" : PreludeNodes<SDTIntExtendOp, [["sext", "SIGN_EXTEND"], ["zext", "ZERO_EXTEND"], ["anyext", "ANY_EXTEND"]]>;
defm "" : PreludeNodes<SDTIntTruncOp, [["trunc", "TRUNCATE"]]>;
defm "" : PreludeNodes<SDTExtInreg, [["sext_inreg", "SIGN_EXTEND_INREG"]]>;
defm "" : PreludeNodes<SDTFPExtendOp, [["fpextend", "FP_EXTEND"]]>;
defm "" : PreludeNodes<SDTFPRoundOp, [["fpround", "FP_ROUND"]]>;
defm "" : PreludeNodes<SDTIntToFPOp, [["sint_to_fp"], ["uint_to_fp"]]>;
defm "" : PreludeNodes<SDTFPToIntOp, [["fp_to_sint"], ["fp_to_uint"]]>;
defm "" : PreludeNodes<SDTUnaryOp, [["bitconvert", "BITCAST"]]>;

// Comparisons and control flow.

class CondCode<string onFloats = "", string onIntegers = ""> {
  string FCmpPredicate = onFloats;
  string ICmpPredicate = onIntegers;
}

foreach test = ["EQ", "NE", "LT", "LE", "GT", "GE"] in {
  defvar ordering = !and(!ne(test, "EQ"), !ne(test, "NE"));
  def SET # test : CondCode<"", !if(ordering, "ICMP_S", "ICMP_") # test>;
  def SETU # test : CondCode<"FCMP_U" # test, !if(ordering, "ICMP_U" # test, "")>;
  def SETO # test : CondCode<"FCMP_O" # test>;
}
foreach row = [["O", "ORD"], ["UO", "UNO"]] in
  def SET # row[0] : CondCode<"FCMP_" # row[1]>;

def SDTNone : PreludeEffect<0>;
def SDTBr : PreludeEffect<1, [PreludeLabel<0>]>;
def SDTBrind : PreludeEffect<1, [SDTCisPtrTy<0>]>;
def SDTBrcond : PreludeEffect<2, [SDTCisInt<0>, PreludeLabel<1>]>;
def SDTBrCC : PreludeEffect<4, [PreludeLabel<0>, PreludePair<1>, PreludeLabel<3>]>;
def SDTSetCC : PreludeValue<3, [SDTCisInt<0>, PreludePair<1>, PreludeLabel<3>]>;
def SDTSelect : PreludeValue<3, [SDTCisInt<1>, PreludeLike<2>, PreludePair<2>]>;
def SDTVSelect : PreludeValue<3, [SDTCisVec<0>, SDTCisInt<1>, PreludeLike<2>, PreludePair<2>, PreludeLanes]>;
def SDTSelectCC : PreludeValue<5, [PreludePair<1>, PreludePair<3>, PreludeLike<3>, PreludeLabel<5>]>;

defm "" : PreludeNodes<SDTSetCC, [["setcc"]]>;
defm "" : PreludeNodes<SDTSelect, [["select"]]>;
defm "" : PreludeNodes<SDTVSelect, [["vselect"]]>;
defm "" : PreludeNodes<SDTSelectCC, [["selectcc", "SELECT_CC"]]>;
defm "" : PreludeNodes<SDTBr, [["br"]], [SDNPHasChain]>;
defm "" : PreludeNodes<SDTBrind, [["brind"]], [SDNPHasChain]>;
defm "" : PreludeNodes<SDTBrcond, [["brcond"]], [SDNPHasChain]>;
defm "" : PreludeNodes<SDTBrCC, [["brcc", "BR_CC"]], [SDNPHasChain]>;
defm "" : PreludeNodes<SDTNone, [["trap"], ["debugtrap"]], [SDNPHasChain, SDNPSideEffect]>;

// Memory.

def SDTLoad : PreludeValue<1, [SDTCisPtrTy<1>]>;
def SDTStore : PreludeEffect<2, [SDTCisPtrTy<1>]>;

defm "" : PreludeNodes<SDTLoad, [["ld", "LOAD"]], [SDNPHasChain, SDNPMayLoad, SDNPMemOperand]>;
defm "" : PreludeNodes<SDTStore, [["st", "STORE"]], [SDNPHasChain, SDNPMayStore, SDNPMemOperand]>;

// Vectors.

// These take a part out of a vector or put one into it, at an index that is the last operand.
class PreludeExtract<SDTypeConstraint part, SDTypeConstraint index> : PreludeValue<2, [part, index]>;
class PreludeInsert<SDTypeConstraint part, SDTypeConstraint index> : PreludeValue<3, [part, PreludeLike<1>, index]>;

def SDTVecExtract : PreludeExtract<SDTCisEltOfVec<0, 1>, SDTCisPtrTy<2>>;
def SDTVecInsert : PreludeInsert<SDTCisEltOfVec<2, 1>, SDTCisPtrTy<3>>;
def SDTSubVecExtract : PreludeExtract<SDTCisSubVecOfVec<0, 1>, SDTCisInt<2>>;
def SDTSubVecInsert : PreludeInsert<SDTCisSubVecOfVec<2, 1>, SDTCisInt<3>>;
def SDTVecShuffle : PreludeValue<2, [PreludeLike<1>, PreludePair<1>]>;

defm "" : PreludeNodes<SDTVecExtract, [["extractelt", "EXTRACT_VECTOR_ELT"]]>;
defm "" : PreludeNodes<SDTVecInsert, [["insertelt", "INSERT_VECTOR_ELT"]]>;
defm "" : PreludeNodes<SDTVecShuffle, [["vector_shuffle"]]>;
defm "" : PreludeNodes<SDTSubVecExtract, [["extract_subvector"]]>;
defm "" : PreludeNodes<SDTSubVecInsert, [["insert_subvector"]]>;
defm "" : PreludeNodes<PreludeValue<-1>, [["build_vector"]]>;
defm "" : PreludeNodes<PreludeValue<1>, [["splat_vector"], ["scalar_to_vector"]]>;
defm "" : PreludeNodes<PreludeValue<2, [SDTCisPtrTy<2>]>, [["vector_extract", "EXTRACT_VECTOR_ELT"]]>;
defm "" : PreludeNodes<PreludeValue<3, [PreludeLike<1>, SDTCisPtrTy<3>]>, [["vector_insert", "INSERT_VECTOR_ELT"]]>;
defm "" : PreludeNodes<PreludeValue<2, [SDTCisSubVecOfVec<1, 0>, PreludePair<1>]>, [["concat_vectors"]]>;

// A call of an intrinsic becomes one of these.

defm "" : PreludeNodes<PreludeEffect<-1, [SDTCisPtrTy<0>]>, [["intrinsic_void"]], [SDNPHasChain]>;
defm "" : PreludeNodes<PreludeValue<-1, [SDTCisPtrTy<1>]>, [["intrinsic_w_chain"]], [SDNPHasChain]>;
defm "" : PreludeNodes<PreludeValue<-1, [SDTCisPtrTy<1>]>, [["intrinsic_wo_chain"]]>;

// Follows backend.td, with the facts that it lacks. It needs LLVM's headers.
def FeatureBase : SubtargetFeature<"base", "HasBase", "true", "">;
def FeatureVec : SubtargetFeature<"vec", "HasVec", "true", "", [FeatureBase]>;
def HasVec : Predicate<"Subtarget->hasVec()">, AssemblerPredicate<(all_of FeatureVec)> { let RecomputePerFunction = 1; }
def low : SubRegIndex<16, 8>;
let Namespace = "T" in {
  foreach n = 0...128 in def V#n : Register<"">;
  def H0 : Register<"h0">;
  def W0 : Register<"w0"> { let SubRegs = [H0]; let SubRegIndices = [low]; }
}
def VR : RegisterClass<"T", [v4i32], 128, (sequence "V%u", 0, 128)>;
def HR : RegisterClass<"T", [i16], 16, (add H0)>;
def WR : RegisterClass<"T", [i32], 32, (add W0)>;
def VOp : RegisterOperand<VR, "printVector">;
def when : PredicateOperand<i32, (ops i32imm), (ops (i32 0))> { let OperandNamespace = ""; }

def acquiring : PatFrag<(ops node:$p), (atomic_load node:$p)> {
  let IsAtomic = 1;
  let IsAtomicOrderingAcquireOrStronger = 1;
  let AddressSpaces = [3, 1];
  let MinAlignment = 4;
}
def narrowing : PatFrag<(ops node:$v, node:$p), (st node:$v, node:$p)> { let IsStore = 1; let IsTruncStore = 1; }
def single : PatFrag<(ops node:$x), (bswap node:$x), [{
  for (int i = -1; i < 2; ++i) if (N->is(ISD::ADD, "a  //b", ' ')) x += a - -b * *c >> 1; else return a ? &b : c<d<e>>(f);
}]> { let HasOneUse = 1; let PredicateCodeUsesOperands = 1; let GISelPredicateCode = [{ return true; }]; }
def wide : IntImmLeaf<i32, [{ return Imm.isPowerOf2(); }]> { let FastIselShouldIgnore = 1; }

def VADD : Op<8, (outs VOp:$d), (ins VOp:$a, when:$p), "vadd", [(set VOp:$d, (add VOp:$a, VOp:$a))]>, Requires<[HasVec]> {
  let TSFlags{4} = 1;
  let CodeSize = 3;
  let UseNamedOperandTable = 1;
  let PostEncoderMethod = "fix";
}
def CMP : Op<9, (outs), (ins GPR:$d), "cmp", [(set R0, (ctlz GPR:$d))]> { let Defs = [R0]; let Namespace = "U"; }
def CAST : Op<10, (outs GPR:$d), (ins GPR:$a), "">, PseudoInstExpansion<(ADDI GPR:$d, GPR:$a, 0)>;
def STORE : Op<12, (outs), (ins GPR:$d, GPR:$p), "st">;
def SPLIT : Op<13, (outs GPR:$d, GPR:$e), (ins GPR:$a, GPR:$b), "", [(set GPR:$e, GPR:$d, (smullohi GPR:$a, GPR:$b))]>;
def USPLIT : Op<14, (outs GPR:$d, GPR:$e), (ins GPR:$a, GPR:$b), "", [(set GPR:$d, GPR:$e, (umullohi GPR:$a, GPR:$b))]>;
class Bits<int size, bits<8> value> : InstructionEncoding { let Size = size; bits<8> Inst = value; }
def MODAL : Op<11, (outs), (ins), ""> { let EncodingInfos = EncodingByHwMode<[DefaultMode, Wide], [Bits<1, 3>, Bits<2, 5>]>; }
def : Pat<(i32 (acquiring address:$m)), (LB address:$m)>;
def : Pat<(narrowing GPR:$v, GPR:$p), (STORE $v, $p)>;
def int_t_any : Intrinsic<[llvm_anyint_ty], [LLVMMatchType<0>], [IntrNoMem]>;
def : Pat<(int_t_any GPR:$x), (ADDI $x, 0)>;
def int_t_shift : Intrinsic<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty], [IntrNoMem, IntrConvergent, ImmArg<ArgIndex<1>>], "", [SDNPMemOperand]>;
def : Pat<(int_t_shift GPR:$x, timm:$i), (ADDI $x, $i)>;
def : Pat<(Word (bitreverse GPR:$x)), (ADDI $x, 0)>;
def : Pat<(single GPR:$x), (ADDI $x, 0)>;
def : Pat<(or GPR:$a, wide:$i), (ADDI $a, imm:$i)>;
def : Pat<(i16 (trunc WR:$a)), (EXTRACT_SUBREG $a, low)>;

def : GINodeEquiv<G_SMIN, tmin>;
def : GICustomOperandRenderer<"renderNegated">, GISDNodeXFormEquiv<negated>;
def : GIComplexOperandMatcher<s32, "matchAddress">, GIComplexPatternEquiv<address>;

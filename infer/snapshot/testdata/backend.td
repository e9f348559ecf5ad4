// Has something of each kind that a snapshot holds.
include "llvm/Target/Target.td"
def Info : InstrInfo;
def T : Target { let InstructionSet = Info; }
def HasMul : Predicate<"Subtarget->hasMul()">;
def Is64 : Predicate<"Subtarget->is64()">;
def Wide : HwMode<[Is64]>;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
let Namespace = "T" in {
  foreach n = 0...2 in def R#n : Register<"r"#n> { let HWEncoding = n; }
  def CC : Register<"cc">;
}
def GPR : RegisterClass<"T", [i32], 32, (add R0, R1)>;
def XR : RegisterClass<"T", [Word], 32, (add R2)> { let Size = 64; }

def simm : Operand<i32>, ImmLeaf<i32, [{ return isInt<12>(Imm); // as addi has
}]>;
def odd : ImmLeaf<i32, [{ return Imm & 1; }]>;
def even : ImmLeaf<i32, [{ return isEven(Imm); }]>;
def mem : Operand<i32> { let MIOperandInfo = (ops GPR:$base, i32imm:$offset); let EncoderMethod = "encodeMem"; }
def always : OperandWithDefaultOps<i32, (ops (i32 14))>;
def address : ComplexPattern<i32, 2, "selectAddress", [frameindex]>;
def negated : SDNodeXForm<imm, [{ return negate(N); }]>;
def tmin : SDNode<"TISD::MIN", SDTIntBinOp, [SDNPCommutative]>;
def int_t_tick : Intrinsic<[llvm_i32_ty], [], []>;
class Load<ValueType vt> : PatFrag<(ops node:$p), (sextload node:$p)> { let IsLoad = 1; let MemoryVT = vt; }

class Op<bits<4> opcode, dag o, dag i, string text, list<dag> p = []> : Instruction {
  bits<16> Inst;
  bits<4> d;
  let Inst{15-8} = {opcode{3-0}, d{3-0}};
  let Namespace = "T";
  let Size = 2;
  let OutOperandList = o;
  let InOperandList = i;
  let AsmString = text;
  let Pattern = p;
}
def ADDI : Op<1, (outs GPR:$d), (ins GPR:$a, simm:$i), "addi\t$d, $i", [(set GPR:$d, (add GPR:$a, simm:$i))]> {
  let Constraints = "$a = $d";
  let Defs = [CC];
}
def MIN : Op<2, (outs GPR:$d), (ins GPR:$a, GPR:$b, always:$p), "min $d, $a, $b"> { let Constraints = "@earlyclobber $d"; }
def LB : Op<3, (outs GPR:$d), (ins mem:$m), "lb $d, $m">;
def NOT : Op<4, (outs XR:$d), (ins XR:$a), "not $d, $a", [(set XR:$d, (not XR:$a))]>;
def RET : Op<5, (outs), (ins), "ret"> { let isTerminator = 1; let isReturn = 1; }
def TICK : Op<6, (outs GPR:$d), (ins), "tick $d", [(set GPR:$d, (int_t_tick))]>;

def : Pat<(tmin GPR:$a, GPR:$b), (MIN $a, $b)>, Requires<[HasMul]>;
def : Pat<(i32 (Load<i8> address:$m)), (LB address:$m)>;
let AddedComplexity = 2 in def "sub imm" : Pat<(sub GPR:$a, simm:$i), (ADDI $a, (negated $i))>;
def : Pat<(mul GPR:$a, odd:$i), (ADDI $a, imm:$i)>;
def : Pat<(mul GPR:$a, even), (ADDI $a, 0)>;
def : Pat<(shl GPR:$a, (i32 1)), (ADDI $a, 1)>;
def : Pat<(shl GPR:$a, (i32 2)), (ADDI $a, 2)>;

// Nodes that the backend's C++ creates.

// The operands are a condition code, the two values to compare, and the target.
def SDT_BPFBranch : SDTypeProfile<0, 4, [SDTCisSameAs<1, 2>, SDTCisVT<3, OtherVT>]>;
def SDT_BPFCall : SDTypeProfile<0, 1, [SDTCisPtrTy<0>]>;

def BPFbranch : SDNode<"BPFISD::BRANCH", SDT_BPFBranch, [SDNPHasChain]>;
def BPFcall : SDNode<"BPFISD::CALL", SDT_BPFCall, [SDNPHasChain, SDNPOptInGlue, SDNPOutGlue]>;
def BPFexit : SDNode<"BPFISD::EXIT", SDTNone, [SDNPHasChain, SDNPOptInGlue]>;

// Operands.

def label : Operand<OtherVT>;
def simm32 : Operand<i64>, ImmLeaf<i64, [{ return isInt<32>(Imm); }]>;
def address : ComplexPattern<i64, 2, "selectAddress", [frameindex]>;
def memory : Operand<i64> {
  let MIOperandInfo = (ops GPR, i16imm);
  let DecoderMethod = "decodeMemory";
}

// Nothing says which integer type this imm has. That goes unnoticed while i64 is the only one.
class Condition<string name>
    : PatLeaf<(imm), "return N->getZExtValue() == ISD::" # name # ";">;

def CC_EQ : Condition<"SETEQ">;
def CC_NE : Condition<"SETNE">;
def CC_GT : Condition<"SETUGT">;

// Arithmetic.

multiclass Alu<int number, string sign, SDNode op> {
  defvar asm = "$dst " # sign # "= $b";
  let Constraints = "$dst = $a" in {
    def _ri : AluInst<!shl(number, 1), (ins GPR:$a, simm32:$b), asm,
                      [(set GPR:$dst, (op GPR:$a, simm32:$b))]> { bits<32> b; let Immediate = b; }
    def _rr : AluInst<!or(!shl(number, 1), 1), (ins GPR:$a, GPR:$b), asm,
                      [(set GPR:$dst, (op GPR:$a, GPR:$b))]> { bits<4> b; let Source = b; }
  }
}

defm ADD : Alu<0, "+", add>;
defm SUB : Alu<1, "-", sub>;
defm MUL : Alu<2, "*", mul>;
defm OR : Alu<4, "|", or>;
defm AND : Alu<5, "&", and>;
defm SHL : Alu<6, "<<", shl>;
defm SRL : Alu<7, ">>", srl>;
defm XOR : Alu<10, "^", xor>;
defm SRA : Alu<12, "s>>", sra>;

def MOV_ri : AluInst<22, (ins simm32:$value), "$dst = $value", [(set GPR:$dst, simm32:$value)]> { bits<32> value; let Immediate = value; }

def : Pat<(sext_inreg GPR:$a, i32), (SRA_ri (SHL_ri GPR:$a, 32), 32)>;

// Memory.

multiclass Access<bits<5> operation, string type, PatFrag read, PatFrag write> {
  def LD#NAME : LoadInst<operation, (outs GPR:$dst), (ins memory:$at), "$dst = *(" # type # " *)$at",
                         [(set GPR:$dst, (read address:$at))]>;
  def ST#NAME : StoreInst<operation, (ins GPR:$value, memory:$at), "*(" # type # " *)$at = $value",
                          [(write GPR:$value, address:$at)]>;
}

defm W : Access<12, "u32", zextloadi32, truncstorei32>;
defm B : Access<14, "u8", zextloadi8, truncstorei8>;
defm D : Access<15, "u64", load, store>;

def : Pat<(i64 (extloadi8 address:$at)), (LDB address:$at)>;

// Control flow.

multiclass Branch<int number, string sign, Condition when> {
  defvar asm = "if $a " # sign # " $b goto $to";
  def _ri : BranchInst<!shl(number, 1), (ins GPR:$a, simm32:$b, label:$to), asm,
                       [(BPFbranch when, GPR:$a, simm32:$b, bb:$to)]> { bits<32> b; let Immediate = b; }
  def _rr : BranchInst<!or(!shl(number, 1), 1), (ins GPR:$a, GPR:$b, label:$to), asm,
                       [(BPFbranch when, GPR:$a, GPR:$b, bb:$to)]> { bits<4> b; let Source = b; }
}

let isTerminator = true in {
  let isBranch = true in {
    defm JEQ : Branch<1, "==", CC_EQ>;
    defm JGT : Branch<2, ">", CC_GT>;
    defm JNE : Branch<5, "!=", CC_NE>;

    let isBarrier = true in
      def JMP : JumpInst<0, (ins label:$to), "goto $to", [(br bb:$to)]> { bits<16> to; let Offset = to; }
  }

  let isReturn = true, isBarrier = true in
    def EXIT : JumpInst<18, (ins), "exit", [(BPFexit)]>;
}

let isCall = true, Defs = [R0, R1, R2, R3, R4, R5] in
  def CALL : JumpInst<16, (ins i64imm:$callee), "call $callee", []> { bits<32> callee; let Immediate = callee; }

def : Pat<(BPFcall tglobaladdr:$callee), (CALL tglobaladdr:$callee)>;

// A comment gives the causes of the record on its line, under the rules of LLVM 22.
include "Toy.td"

def own : SDNode<"ToyISD::OWN", SDTIntUnaryOp>;
def known : SDNode<"ToyISD::KNOWN", SDTIntUnaryOp>;
def G_KNOWN : GenericInstruction { let OutOperandList = (outs type0:$d); let InOperandList = (ins type0:$a); }
def : GINodeEquiv<G_KNOWN, known>;
def base : ComplexPattern<i32, 1, "selectBase">;
def INVERT : SDNodeXForm<imm, [{ return N; }]>;
def small : ImmLeaf<i32, [{ return Imm < 8; }]>;
def even : PatLeaf<(i32 imm), [{ return isEven(N); }]>;
def narrow : PatLeaf<(i32 GPR:$v), [{ return isNarrow(N); }]>;
def checked : PatFrag<(ops node:$a), (ctlz $a), [{ return isChecked(N); }]> { let GISelPredicateCode = [{ return true; }]; }
def store8 : PatFrag<(ops node:$v, node:$p), (st $v, $p)> { let IsStore = 1; let MemoryVT = i8; }
def always : OperandWithDefaultOps<i32, (ops (i32 14))>;
def MOVP : Op<(outs GPR:$d), (ins GPR:$a, always:$p)>;
def PAIR : Op<(outs GPR:$d, GPR:$e), (ins GPR:$a)>;
def ANY : Op<(outs i32imm:$d), (ins GPR:$a)>;
def JUMP : Op<(outs), (ins Operand<OtherVT>:$to)>;
def int_toy_peek : Intrinsic<[llvm_i32_ty], [llvm_ptr_ty, llvm_i32_ty], [IntrNoMem, ImmArg<ArgIndex<1>>]>;

def : Pat<(add GPR:$a, small:$b), (ADDI GPR:$a, (NEG imm:$b))>;
def : Pat<(known GPR:$a), (MOVP GPR:$a)>;
def : Pat<(checked GPR:$a), (MOV (MOV GPR:$a))>;
def : Pat<(br bb:$to), (JUMP bb:$to)>;
def : Pat<(int_toy_peek GPR:$p, timm:$n), (ADDI GPR:$p, (TNEG timm:$n))>;
def : Pat<(i32 (sextloadi8 (addr GPR:$a, i32imm:$b))), (LOAD (ADDI GPR:$a, i32imm:$b))>;
def : Pat<(i32 (load addr:$m)), (LOADM addr:$m)>;
def : Pat<(store8 GPR:$v, GPR:$p), (STORE GPR:$v, GPR:$p)>;
def : Pat<(sext_inreg GPR:$a, i8), (MOV GPR:$a)>;
def : Pat<(i32 (setlt GPR:$a, GPR:$a)), (MOV $a)>;
def : Pat<(i32 (bswap (ctpop GPR:$a))), (MOV (PAIR GPR:$a))>;
def : Pat<(i32 (trunc DPR:$a)), (EXTRACT_SUBREG DPR:$a, lo)>;
def : Pat<(i64 (zext GPR:$a)), (SUBREG_TO_REG (i64 0), GPR:$a, lo)>;
def : Pat<(i64 (anyext GPR:$a)), (INSERT_SUBREG (i64 (IMPLICIT_DEF)), GPR:$a, lo)>;
def : Pat<(i64 (sext GPR:$a)), (REG_SEQUENCE DPR, GPR:$a, lo, (MOV GPR:$a), hi)>;
def : Pat<(i32 (ctpop GPR:$a)), (COPY_TO_REGCLASS GPR:$a, GPR)>;

def : Pat<(own GPR:$a), (MOV GPR:$a)>; // own has no generic instruction
def : Pat<(cttz base:$a), (MOV base:$a)>; // the ComplexPattern base has no matcher for GlobalISel
def : Pat<(sub GPR:$a, imm:$b), (ADDI GPR:$a, (INVERT imm:$b))>; // the transform INVERT has no renderer
def : Pat<(mul GPR:$a, even:$b), (ADDI GPR:$a, imm:$b)>; // the predicate of even has no code for GlobalISel
def : Pat<(abs narrow:$a), (MOV GPR:$a)>; // the predicate of narrow has no code for GlobalISel
def : Pat<(own base:$a), (MOV base:$a)>; // own has no generic instruction; the ComplexPattern base has no matcher for GlobalISel
def : Pat<(bitreverse GPR:$a), (ANY GPR:$a)>; // an out of the instruction is i32imm, which is no register class
def : Pat<(or GPR:$a, 0), (i32 i32:$a)>; // the result is neither an instruction nor a register of a named class
def : Pat<(i32 (zextloadi8 (add GPR:$a, imm:$b))), (LOADM GPR:$a, imm:$b)>; // the result gives the parts of mem one by one
def : Pat<(shl GPR:$a, (i32 imm:$b)), (ADDI GPR:$a, i32imm:$b)>; // i32imm cannot be an operand of a result
def : Pat<(i32 (trunc (ctpop DPR:$a))), (EXTRACT_SUBREG DPR:$a, other)>; // no register of DPR has a sub-register other that is in a class
def : Pat<(i32 (trunc (bswap i64:$a))), (EXTRACT_SUBREG i64:$a, lo)>; // an operand of EXTRACT_SUBREG has no known register class
def : Pat<(i64 (zext (ctpop GPR:$a))), (SUBREG_TO_REG (i64 0), GPR:$a, other)>; // no allocatable class of the type i64 has the sub-register other
def : Pat<(i32 (setcc GPR:$a, GPR:$a, SETOEQ)), (MOV GPR:$a)>; // G_ICMP has no predicate like SETOEQ
let Defs = [R0] in def TEST : Op<(outs), (ins GPR:$a), [(set R0, (cttz GPR:$a))]>; // the pattern sets the physical register R0
def untypedInput : OperandWithDefaultOps<i32, (ops (untyped undef_tied_input))>;
def SQRT : Op<(outs GPR:$d), (ins GPR:$a, untypedInput:$old)>;
def : Pat<(xor GPR:$a, 3), (SQRT GPR:$a)>; // a default value of untypedInput cannot be built

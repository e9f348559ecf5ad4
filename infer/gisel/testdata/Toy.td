include "llvm/Target/Target.td"
def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }
let Namespace = "Toy" in {
def lo : SubRegIndex<32>;
def hi : SubRegIndex<32, 32>;
def other : SubRegIndex<16>;
foreach n = 0...3 in def R#n : Register<"r"#n>;
def D0 : Register<"d0"> { let SubRegs = [R0, R1]; let SubRegIndices = [lo, hi]; }
}
def GPR : RegisterClass<"Toy", [i32], 32, (add R0, R1, R2, R3)>;
def DPR : RegisterClass<"Toy", [i64], 64, (add D0)>;
class Op<dag o, dag i, list<dag> p = []> : Instruction {
  let Namespace = "Toy";
  let OutOperandList = o;
  let InOperandList = i;
  let Pattern = p;
}
def MOV : Op<(outs GPR:$d), (ins GPR:$a)>;
def ADDI : Op<(outs GPR:$d), (ins GPR:$a, i32imm:$b)>;
def NEG : SDNodeXForm<imm, [{ return N; }]>;
def TNEG : SDNodeXForm<timm, [{ return N; }]>;
def : GICustomOperandRenderer<"neg">, GISDNodeXFormEquiv<NEG>;
def : GICustomOperandRenderer<"tneg">, GISDNodeXFormEquiv<TNEG>;
def addr : ComplexPattern<i32, 2, "sel">;
def : GIComplexOperandMatcher<s32, "sel">, GIComplexPatternEquiv<addr>;
def LOAD : Op<(outs GPR:$d), (ins GPR:$p)> { let mayLoad = 1; }
def STORE : Op<(outs), (ins GPR:$v, GPR:$p)> { let mayStore = 1; }
def mem : Operand<i32> { let MIOperandInfo = (ops GPR, i32imm); }
def LOADM : Op<(outs GPR:$d), (ins mem:$m)> { let mayLoad = 1; }

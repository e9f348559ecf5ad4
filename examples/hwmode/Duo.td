// A backend whose registers are 32 or 64 bits wide, depending on a hardware mode.
// `tdinfer patterns Duo.td` lists each pattern once for each mode in which it has types.

// expected-no-diagnostics

include "llvm/Target/Target.td"

def IsWide : Predicate<"Subtarget->isWide()">;
def Wide : HwMode<[IsWide]>;

def WordVT : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;

let Namespace = "Duo" in
  foreach n = 0...7 in
    def X#n : Register<"x"#n>;

def GPR : RegisterClass<"Duo", [WordVT], 32, (sequence "X%u", 0, 7)> {
  let RegInfos = RegInfoByHwMode<[DefaultMode, Wide], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
}

def simm12 : Operand<WordVT>, ImmLeaf<WordVT, [{ return isInt<12>(Imm); }]>;

class DuoInst<dag inputs, list<dag> pattern> : Instruction {
  let Namespace = "Duo";
  let OutOperandList = (outs GPR:$d);
  let InOperandList = inputs;
  let Pattern = pattern;
}

def ADD : DuoInst<(ins GPR:$a, GPR:$b), [(set GPR:$d, (add GPR:$a, GPR:$b))]>;
def ADDI : DuoInst<(ins GPR:$a, simm12:$b), [(set GPR:$d, (add GPR:$a, simm12:$b))]>;

// The cast leaves this pattern without a type in the default mode, so it exists only in Wide.
def ADDW : DuoInst<(ins GPR:$a, GPR:$b), []>;
def : Pat<(i64 (sext_inreg (add GPR:$a, GPR:$b), i32)), (ADDW GPR:$a, GPR:$b)>;

def DuoInstrInfo : InstrInfo;
def Duo : Target { let InstructionSet = DuoInstrInfo; }

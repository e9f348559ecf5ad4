// The backend that the tests extend. Its legal types are i32, i64 and f32.
include "llvm/Target/Target.td"

def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }

class Reg<string n> : Register<n> { let Namespace = "Toy"; }
foreach n = 0...7 in def R#n : Reg<"r"#n>;
def lo : SubRegIndex<32>;
def hi : SubRegIndex<32, 32>;

class Regs<list<ValueType> types, dag members> : RegisterClass<"Toy", types, 32, members> { let Size = 64; }
def Word : Regs<[i32], (add R0, R1)>;
def Long : Regs<[i64], (add R2, R3)>;
def Real : Regs<[f32], (add R4)>;

class Op<dag o, dag i, list<dag> p = []> : Instruction {
  let Namespace = "Toy";
  let OutOperandList = o;
  let InOperandList = i;
  let Pattern = p;
}
def ONE : Op<(outs Word:$d), (ins Word:$a)>;
def TWO : Op<(outs Word:$d), (ins Word:$a, Word:$b)>;
def ANY : Op<(outs unknown:$d), (ins variable_ops)>;

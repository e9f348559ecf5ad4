// What the cases in this folder share. It has no expectations, so it is no case itself.

include "llvm/Target/Target.td"

def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }

let Namespace = "Toy" in
  foreach n = 0...3 in
    def R#n : Register<"r"#n>;

def GPR : RegisterClass<"Toy", [i32], 32, (add R0, R1)>;

class ToyInst<dag results, dag inputs, list<dag> pattern = []> : Instruction {
  let Namespace = "Toy";
  let OutOperandList = results;
  let InOperandList = inputs;
  let Pattern = pattern;
}

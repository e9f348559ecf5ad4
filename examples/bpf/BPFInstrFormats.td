// Every instruction starts with an opcode byte: an operation above, its kind in the low bits.
class BPFInst<bits<5> operation, bits<3> kind, dag results, dag inputs, string asm, list<dag> pattern>
    : Instruction {
  let Namespace = "BPF";
  let Size = 8;
  let OutOperandList = results;
  let InOperandList = inputs;
  let AsmString = asm;
  let Pattern = pattern;

  bits<8> Opcode;
  let Opcode{7-3} = operation;
  let Opcode{2-0} = kind;
}

class LoadInst<bits<5> operation, dag results, dag inputs, string asm, list<dag> pattern>
    : BPFInst<operation, 0b001, results, inputs, asm, pattern>;

class StoreInst<bits<5> operation, dag inputs, string asm, list<dag> pattern>
    : BPFInst<operation, 0b011, (outs), inputs, asm, pattern>;

class JumpInst<bits<5> operation, dag inputs, string asm, list<dag> pattern>
    : BPFInst<operation, 0b101, (outs), inputs, asm, pattern>;

class AluInst<bits<5> operation, dag inputs, string asm, list<dag> pattern>
    : BPFInst<operation, 0b111, (outs GPR:$dst), inputs, asm, pattern>;

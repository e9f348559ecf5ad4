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

  // An instruction fills these slots from fields that have the names of its operands.
  bits<4> Source = 0;
  bits<4> Destination = 0;
  bits<16> Offset = 0;
  bits<32> Immediate = 0;

  bits<64> Inst;
  let Inst{63-56} = Opcode;
  let Inst{55-52} = Source;
  let Inst{51-48} = Destination;
  let Inst{47-32} = Offset;
  let Inst{31-0} = Immediate;
  bits<64> SoftFail = 0;
}

class LoadInst<bits<5> operation, dag results, dag inputs, string asm, list<dag> pattern>
    : BPFInst<operation, 0b001, results, inputs, asm, pattern> {
  bits<4> dst;
  bits<20> at;
  let Destination = dst;
  let Source = at{19-16};
  let Offset = at{15-0};
}

class StoreInst<bits<5> operation, dag inputs, string asm, list<dag> pattern>
    : BPFInst<operation, 0b011, (outs), inputs, asm, pattern> {
  bits<4> value;
  bits<20> at;
  let Source = value;
  let Destination = at{19-16};
  let Offset = at{15-0};
}

class JumpInst<bits<5> operation, dag inputs, string asm, list<dag> pattern>
    : BPFInst<operation, 0b101, (outs), inputs, asm, pattern>;

class AluInst<bits<5> operation, dag inputs, string asm, list<dag> pattern>
    : BPFInst<operation, 0b111, (outs GPR:$dst), inputs, asm, pattern> {
  bits<4> dst;
  let Destination = dst;
}

class BranchInst<bits<5> operation, dag inputs, string asm, list<dag> pattern>
    : JumpInst<operation, inputs, asm, pattern> {
  bits<4> a;
  bits<16> to;
  let Destination = a;
  let Offset = to;
}

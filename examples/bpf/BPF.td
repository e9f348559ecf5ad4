// A small backend in the style of BPF: eleven 64-bit registers and two-address arithmetic.
//
//   tdinfer BPF.td            passes
//   tdinfer BPF.td -DVECTOR   adds a vector register class, which makes an old pattern ambiguous

include "llvm/Target/Target.td"

include "BPFRegisterInfo.td"
include "BPFInstrFormats.td"
include "BPFInstrInfo.td"

def BPFInstrInfo : InstrInfo;

// Assembly reads like C, as in `r1 += 4`.
def BPFAsmParser : AsmParser {
  let HasMnemonicFirst = false;
}

def BPF : Target {
  let InstructionSet = BPFInstrInfo;
  let AssemblyParsers = [BPFAsmParser];
}

// A backend with one record of each kind that the generators of machine code read.
include "llvm/Target/Target.td"
def Info : InstrInfo {}
def Parser : AsmParser { let ShouldEmitMatchRegisterAltName = 1; }
def Syntax : AsmParserVariant {}
def Writer : AsmWriter {}
def Toy : Target { let InstructionSet = Info; let AssemblyParsers = [Parser]; let AssemblyParserVariants = [Syntax]; let AssemblyWriters = [Writer]; }
def Alt : RegAltNameIndex {}
def low : SubRegIndex<16> {}
def H0 : Register<"h0", ["half"]> {}
def R0 : Register<"r0", ["zero"]> { let SubRegs = [H0]; let SubRegIndices = [low]; let RegAltNameIndices = [Alt]; }
def GPR : RegisterClass<"Toy", [i32], 32, (add R0)> {}
def Small : AsmOperandClass { let Name = "Small"; }
def small : Operand<i32> { let ParserMatchClass = Small; }
def reg : RegisterOperand<GPR> {}
def X : SubtargetFeature<"x", "X", "true", "">;
def HasX : Predicate<"x">, AssemblerPredicate<(all_of X)> {}
class Load : Instruction {
  let Namespace = "Toy";
  let OutOperandList = (outs reg:$d);
  let InOperandList = (ins small:$k);
  let AsmString = "li $d, $k";
  let Size = 1;
  bits<2> d;
  bits<2> k;
  bits<8> Inst = {0b1000, d, k};
}
def LI : Load { let Predicates = [HasX]; }
def Mov : InstAlias<"mov $d, $k", (LI reg:$d, small:$k)> {}
def Ld : MnemonicAlias<"ld", "li"> {}
defm : RemapAllTargetPseudoPointerOperands<GPR>;

def Unit : FuncUnit;
def Plain : InstrItinClass;
def Stage : InstrStage<1, [Unit]> {}
def Staging : InstrItinData<Plain, [Stage]> {}
def Itineraries : ProcessorItineraries<[Unit], [], [Staging]> {}
def Staged : Processor<"staged", Itineraries, []>;
def Timed : Instruction {
  let Namespace = "Toy";
  let OutOperandList = (outs);
  let InOperandList = (ins);
  let Itinerary = Plain;
  let isPseudo = 1;
  let isCodeGenOnly = 1;
}
def Returned : MCReturnStatement<TruePred> {}
def Test : TIIPredicate<"test", Returned> {}

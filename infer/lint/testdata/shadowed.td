include "llvm/Target/Target.td"
def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }
foreach n = 0...3 in def R#n : Register<"r"#n>;
def R : RegisterClass<"Toy", [i32], 32, (add R0, R1)>;
def Far : RegisterClass<"Toy", [i32], 32, (add R2, R3)>;
class Op<dag ins_, RegisterClass out = R> : Instruction {
  let Namespace = "Toy";
  let OutOperandList = (outs out:$d);
  let InOperandList = ins_;
}
foreach name = ["A", "B", "C", "D"] in def "" # name : Op<(ins R:$a, R:$b)>;
foreach name = ["AI", "BI"] in def "" # name : Op<(ins R:$a, i32imm:$b)>;
def FeatureOld : SubtargetFeature<"old", "HasOld", "true", "">;
def FeatureNew : SubtargetFeature<"new", "HasNew", "true", "", [FeatureOld]>;
def HasOld : Predicate<"Subtarget->hasOld()">;
def HasNew : Predicate<"Subtarget->hasNew()">;
def NoNew : Predicate<"!Subtarget->hasNew()">;
def s8 : ImmLeaf<i32, [{ return isInt<8>(Imm); }]>;
def u8 : ImmLeaf<i32, [{ return isUInt<8>(Imm); }]>;
def s16 : ImmLeaf<i32, [{ return isInt<16>(Imm); }]>;
def odd : ImmLeaf<i32, [{ return isOdd(Imm); }]>;

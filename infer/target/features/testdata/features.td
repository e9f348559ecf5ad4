class SubtargetFeature<string name, string member, string value, list<SubtargetFeature> implies = []> {
  string Name = name;
  string FieldName = member;
  string Value = value;
  list<SubtargetFeature> Implies = implies;
}
def all_of;
class Predicate<string test, dag assembler = (all_of)> {
  string CondString = test;
  dag AssemblerCondDag = assembler;
}
class Processor<string name, list<SubtargetFeature> features> {
  string Name = name;
  list<SubtargetFeature> Features = features;
}

def Vec : SubtargetFeature<"vec", "HasVec", "true">;
def Wide : SubtargetFeature<"wide", "Level", "Wide", [Vec]>;
def Mul : SubtargetFeature<"mul", "Mul", "true">;
def Bits64 : SubtargetFeature<"64bit", "Is64Bit", "true">;
def V1 : SubtargetFeature<"v1", "Version", "10">;
def V2 : SubtargetFeature<"v2", "Version", "20">;
def : Processor<"big", [Wide]>;

def HasVec : Predicate<"Subtarget->hasVec()">;
def NoVec : Predicate<"!Subtarget->hasVec()">;
def HasWide : Predicate<"Subtarget->hasWide()">;
def HasMul : Predicate<"Subtarget->hasMul()">;
def VecOrMul : Predicate<"Subtarget->hasVec() || Subtarget->hasMul()">;
def Usable : Predicate<"Subtarget->isVecUsable()", (all_of Vec)>;
def Is64 : Predicate<"Subtarget->is64Bit()">;
def Sm70 : Predicate<"Subtarget->getSm() >= 70">;
def Sm80 : Predicate<"Subtarget->getSm() == 80">;
def Below70 : Predicate<"Subtarget->getSm() < 70">;

def WideMode { list<Predicate> Predicates = [HasWide]; }
def OldMode { string Features = "+mul,-vec"; }

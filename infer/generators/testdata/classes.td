// What the cases need beyond the built-in prelude, so that they run without LLVM's headers.

// Scheduling.
class SchedMachineModel {
  bit CompleteModel = true;
  bit FullInstRWOverlapCheck = true;
  list<Predicate> UnsupportedFeatures = [];
}
def NoSchedModel : SchedMachineModel { let CompleteModel = false; }
class InModel { SchedMachineModel SchedModel; }
multiclass Cpu<string name, SchedMachineModel model> {
  def : Processor<name, NoItineraries, []> { SchedMachineModel SchedModel = model; }
}

class ProcResourceKind : InModel;
class ProcResourceUnits<int n> : ProcResourceKind { int NumUnits = n; }
class ProcResource<int n> : ProcResourceUnits<n>;
class ProcResGroup<list<ProcResource> units> : ProcResourceKind { list<ProcResource> Resources = units; }
class RetireControlUnit<int size, int width> : InModel;

class SchedReadWrite;
class SchedWrite : SchedReadWrite;
class SchedRead : SchedReadWrite;
def NoWrite : SchedWrite;
class Sched<list<SchedReadWrite> uses> { list<SchedReadWrite> SchedRW = uses; }

class WriteCost<list<ProcResourceKind> held> : InModel {
  list<ProcResourceKind> ProcResources = held;
  list<int> ReleaseAtCycles = [];
  list<int> AcquireAtCycles = [];
  bit Unsupported = false;
}
class WriteRes<SchedWrite write, list<ProcResourceKind> held> : WriteCost<held> { SchedWrite WriteType = write; }
class SchedWriteRes<list<ProcResourceKind> held> : SchedWrite, WriteCost<held>;
class ProcReadAdvance<list<SchedWrite> after> : InModel {
  list<SchedWrite> ValidWrites = after;
  bit Unsupported = false;
}
class ReadAdvance<SchedRead read, int cycles> : ProcReadAdvance<[]> { SchedRead ReadType = read; }
class SchedReadAdvance<int cycles, list<SchedWrite> after> : SchedRead, ProcReadAdvance<after>;

class SchedPredicate<code test>;
def NoSchedPred : SchedPredicate<"true">;
class SchedVar<SchedPredicate test, list<SchedReadWrite> uses> {
  SchedPredicate Predicate = test;
  list<SchedReadWrite> Selected = uses;
}
class SchedWriteVariant<list<SchedVar> choices> : SchedWrite, InModel { list<SchedVar> Variants = choices; }
class SchedReadVariant<list<SchedVar> choices> : SchedRead, InModel {
  list<SchedVar> Variants = choices;
  bit Variadic = false;
}
class WriteSequence<list<SchedWrite> parts, int times = 1> : SchedWrite {
  list<SchedWrite> Writes = parts;
  int Repeat = times;
}
class SchedAlias<SchedReadWrite from, SchedReadWrite to> : InModel {
  SchedReadWrite MatchRW = from;
  SchedReadWrite AliasRW = to;
}
def instrs;
def instregex;
class InstRW<list<SchedReadWrite> uses, dag chosen> : InModel {
  list<SchedReadWrite> OperandReadWrites = uses;
  dag Instrs = chosen;
}

// Tables.
class InstrMapping {
  string FilterClass;
  list<string> RowFields = [];
  list<string> ColFields = [];
  list<string> KeyCol = [];
  list<list<string>> ValueCols = [];
}
class PseudoInstExpansion<dag real> { dag ResultInst = real; }
class RegisterBank<string name, list<RegisterClass> members> {
  string Name = name;
  list<RegisterClass> RegisterClasses = members;
}
class CCAssignToRegWithShadow<list<Register> choices, list<Register> shadows> : CCAction {
  list<Register> RegList = choices;
  list<Register> ShadowRegList = shadows;
}
class CCPromoteToUpperBitsInType<ValueType wider> : CCAction { ValueType DestTy = wider; }
class PointerLikeRegClass;
def ptr_rc : PointerLikeRegClass;

// Assembly and encodings.
foreach operator = ["ascend", "descend", "operand", "slice"] in def "" # operator;
class EncodingByHwMode<list<HwMode> modes, list<Instruction> each> : HwModeSelect<modes, !size(each)> { list<Instruction> Objects = each; }
class Encoded<EncodingByHwMode choice> { EncodingByHwMode EncodingInfos = choice; }
class InstAlias<string text, dag real, int priority = 1> {
  string AsmString = text;
  dag ResultInst = real;
  int EmitPriority = priority;
  list<Predicate> Predicates = [];
}
class MnemonicAlias<string from, string to> {
  string FromMnemonic = from;
  string ToMnemonic = to;
  list<Predicate> Predicates = [];
}
class AsmOperandClass {
  string Name;
  list<AsmOperandClass> SuperClasses = [];
}
class TokenAlias<string from, string to> {
  string FromToken = from;
  string ToToken = to;
}

// The target itself, its processors and its calling conventions.

class InstrInfo {
  bit guessInstructionProperties = true;
  bit isLittleEndianEncoding = false;
}

// Assembly: who prints it, who reads it, and how a line is cut into tokens.
class AsmWriter {
  int Variant = 0;
  int PassSubtarget = 0;
  string AsmWriterClassName = "InstPrinter";
}

class AsmParser {
  bit HasMnemonicFirst = true;
  bit ShouldEmitMatchRegisterName = true;
  bit AllowDuplicateRegisterNames = false;
}

class AsmParserVariant {
  string Name = "";
  int Variant = 0;
  string RegisterPrefix = "";
  string BreakCharacters = "";
  string SeparatorCharacters = " \t,";
  string TokenizingCharacters = "[]*!";
  string CommentDelimiter = "";
}

def DefaultAsmWriter : AsmWriter;
def DefaultAsmParser : AsmParser;
def DefaultAsmParserVariant : AsmParserVariant;

class Target {
  int AllowRegisterRenaming = 0;
  list<AsmWriter> AssemblyWriters = [DefaultAsmWriter];
  list<AsmParserVariant> AssemblyParserVariants = [DefaultAsmParserVariant];
  list<AsmParser> AssemblyParsers = [DefaultAsmParser];
  InstrInfo InstructionSet;
}

class SubtargetFeature<string flag, string member, string setting, string description,
                       list<SubtargetFeature> implied = []> {
  string Name = flag;
  string FieldName = member;
  string Value = setting;
  string Desc = description;
  list<SubtargetFeature> Implies = implied;
}

// The prelude has no scheduling, so these lists can only be empty.
class PreludeNothing;
class ProcessorItineraries<list<PreludeNothing> units, list<PreludeNothing> bypasses, list<PreludeNothing> stages> {
  assert !empty(units # bypasses # stages), "itineraries need LLVM's headers";
}

class PreludeUnscheduled : ProcessorItineraries<[], [], []>;
def NoItineraries : PreludeUnscheduled;

class Processor<string cpu, ProcessorItineraries itineraries, list<SubtargetFeature> has,
                list<SubtargetFeature> tunedFor = []> {
  string Name = cpu;
  ProcessorItineraries ProcItin = itineraries;
  list<SubtargetFeature> Features = has;
  list<SubtargetFeature> TuneFeatures = tunedFor;
}

class CCAction;
class CCAssignToReg<list<Register> choices> : CCAction { list<Register> RegList = choices; }
class CCPromoteToType<ValueType wider> : CCAction { ValueType DestTy = wider; }

class CCAssignToStack<int bytes, int boundary> : CCAction {
  int Size = bytes;
  int Align = boundary;
}

class CCIfType<list<ValueType> types, CCAction action> : CCAction {
  list<ValueType> VTs = types;
  CCAction SubAction = action;
}

class CallingConv<list<CCAction> steps> {
  list<CCAction> Actions = steps;
  bit Custom = false;
  bit Entry = false;
}

class CalleeSavedRegs<dag saved> {
  dag SaveList = saved;
  dag OtherPreserved;
}

// Every target names the class of the pointers that LLVM's own instructions take. The prelude only notes that it did.
class PreludePointers;
multiclass RemapAllTargetPseudoPointerOperands<RegisterClass pointers> {
  def : PreludePointers;
}

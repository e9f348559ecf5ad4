// The target itself, its processors and its calling conventions.

class InstrInfo { bit guessInstructionProperties = true; }

class Target {
  InstrInfo InstructionSet;
  int AllowRegisterRenaming = 0;
}

class SubtargetFeature<string flag, string member, string setting, string description,
                       list<SubtargetFeature> implied = []> {
  string Name = flag;
  string FieldName = member;
  string Value = setting;
  string Desc = description;
  list<SubtargetFeature> Implies = implied;
}

class ProcessorItineraries;
def NoItineraries : ProcessorItineraries;

class Processor<string cpu, ProcessorItineraries itineraries, list<SubtargetFeature> has> {
  string Name = cpu;
  ProcessorItineraries ProcItin = itineraries;
  list<SubtargetFeature> Features = has;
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

class CallingConv<list<CCAction> steps> { list<CCAction> Actions = steps; }
class CalleeSavedRegs<dag saved> { dag SaveList = saved; }

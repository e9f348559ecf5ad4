// Registers and their classes.

class SubRegRange<int width, int start = 0> {
  int Size = width;
  int Offset = start;
}

class SubRegRangeByHwMode<list<HwMode> modes = [], list<SubRegRange> ranges = []>
    : HwModeSelect<modes, !size(ranges)> {
  list<SubRegRange> Objects = ranges;
}

class SubRegIndex<int width, int start = 0> {
  string Namespace = "";
  int Size = width;
  int Offset = start;
  SubRegRangeByHwMode SubRegRanges;
  list<SubRegIndex> CoveringSubRegIndices = [];
  list<SubRegIndex> ComposedOf = [];
}

class RegAltNameIndex {
  RegAltNameIndex FallbackRegAltNameIndex;
  string Namespace = "";
}

def NoRegAltName : RegAltNameIndex;

class Register<string spelling, list<string> otherSpellings = []> {
  string Namespace = "";
  string AsmName = spelling;
  list<string> AltNames = otherSpellings;
  int PositionOrder = 0;
  list<int> CostPerUse = [0];
  list<int> DwarfNumbers = [];
  bits<16> HWEncoding = 0;
  bit isConstant = false;
  list<RegAltNameIndex> RegAltNameIndices = [];

  bit isArtificial = false;
  list<Register> Aliases = [];
  bit CoveredBySubRegs = false;
  list<SubRegIndex> SubRegIndices = [];
  list<Register> SubRegs = [];
}

class RegisterWithSubRegs<string spelling, list<Register> parts> : Register<spelling> {
  let SubRegs = parts;
}

class DwarfRegNum<list<int> numbers> { list<int> DwarfNumbers = numbers; }

class RegisterTuples<list<SubRegIndex> indices, list<dag> columns, list<string> spellings = []> {
  list<SubRegIndex> SubRegIndices = indices;
  list<dag> SubRegs = columns;
  list<string> RegAsmNames = spellings;
  int PositionOrder = 0;
}

// The other operators on sets of registers, such as add and sub, double as nodes.
foreach operator = ["decimate", "interleave", "sequence"] in
  def "" # operator;

class RegInfo<int width, int spillWidth, int spillAlignment> {
  int RegSize = width;
  int SpillSize = spillWidth;
  int SpillAlignment = spillAlignment;
}

class RegInfoByHwMode<list<HwMode> modes = [], list<RegInfo> infos = []>
    : HwModeSelect<modes, !size(infos)> {
  list<RegInfo> Objects = infos;
}

class DAGOperand {
  bit hasCompleteDecoder = true;
  string DecoderMethod = "";
  string OperandNamespace = "MCOI";
}

class RegisterClassLike : DAGOperand;

class RegisterClass<string target, list<ValueType> types, int align, dag members,
                    RegAltNameIndex spelling = NoRegAltName> : RegisterClassLike {
  string Namespace = target;
  list<ValueType> RegTypes = types;
  dag MemberList = members;
  RegAltNameIndex altNameIndex = spelling;
  int Alignment = align;
  int Size = 0;
  RegInfoByHwMode RegInfos;

  int AllocationPriority = 0;
  code AltOrderSelect = [{}];
  list<dag> AltOrders = [];
  int BaseClassOrder;
  int CopyCost = 1;
  string DiagnosticString = "";
  string DiagnosticType = "";
  bit GeneratePressureSet = true;
  bit GlobalPriority = false;
  bit isAllocatable = true;
  bits<8> TSFlags = 0;
  int Weight;
}

class RegClassByHwMode<list<HwMode> modes, list<RegisterClass> classes>
    : HwModeSelect<modes, !size(classes)>, RegisterClassLike {
  list<RegisterClass> Objects = classes;
}

// Value types, and the hardware modes that choose between them.

class ValueType<int width, string spelling = NAME> {
  string LLVMName = spelling;
  string Namespace = "MVT";
  int Size = width;
  bit isCheriCapability = false;
  bit isFP = false;
  bit isInteger = false;
  bit isNormalValueType = true;
  bit isOverloaded = false;
  bit isRISCVVecTuple = false;
  bit isScalable = false;
  bit isVector = false;
  ValueType ElementType = ?;
  int nElem = 1;
  int NF = 0;
}

class PtrValueType<ValueType integer, int space> : ValueType<integer.Size, integer.LLVMName> {
  int AddrSpace = space;
}

multiclass PreludeVectors<string element, list<int> counts> {
  defvar type = !cast<ValueType>(element);
  foreach count = counts in
    def NAME # count # element : ValueType<!mul(count, type.Size)> {
      let isVector = true;
      let isScalable = !eq(NAME, "nxv");
      let isInteger = type.isInteger;
      let isFP = type.isFP;
      let ElementType = type;
      let nElem = count;
    }
}

// Where inference must pick one of several types it takes the first, so this order matters.
defset list<ValueType> ValueTypes = {
  let LLVMName = "Other" in
    def OtherVT : ValueType<0>;

  let isInteger = true in
    foreach width = [1, 8, 16, 32, 64, 128] in
      def i # width : ValueType<width>;

  let isFP = true in {
    def bf16 : ValueType<16>;
    foreach width = [16, 32, 64, 80, 128] in
      def f # width : ValueType<width>;
  }

  defm v : PreludeVectors<"i1", [1, 2, 4, 8, 16, 32, 64]>;
  defm v : PreludeVectors<"i8", [1, 2, 4, 8, 16, 32, 64]>;
  defm v : PreludeVectors<"i16", [1, 2, 4, 8, 16, 32]>;
  defm v : PreludeVectors<"i32", [1, 2, 4, 8, 16]>;
  defm v : PreludeVectors<"i64", [1, 2, 4, 8]>;
  defm v : PreludeVectors<"f16", [1, 2, 4, 8, 16, 32]>;
  defm v : PreludeVectors<"bf16", [2, 4, 8, 16, 32]>;
  defm v : PreludeVectors<"f32", [1, 2, 4, 8, 16]>;
  defm v : PreludeVectors<"f64", [1, 2, 4, 8]>;
  foreach element = ["i1", "i8", "i16", "i32", "i64", "f16", "f32"] in
    defm nxv : PreludeVectors<element, [1, 2, 4, 8, 16]>;
  defm nxv : PreludeVectors<"f64", [1, 2, 4, 8]>;

  foreach sizeless = ["Glue", "isVoid"] in
    def "" # sizeless : ValueType<0>;
  let LLVMName = "Untyped" in
    def untyped : ValueType<8>;

  let isNormalValueType = false in {
    let isOverloaded = true in
      foreach overload = ["cPTR", "pAny", "vAny", "fAny", "iAny"] in
        def "" # overload : ValueType<0>;
    def iPTR : ValueType<0>;
    let isOverloaded = true in
      def Any : ValueType<0>;
  }
}

class Predicate<string condition> {
  string CondString = condition;
  string PredicateName = "";
  bit AssemblerMatcherPredicate = false;
  bit RecomputePerFunction = false;
  dag AssemblerCondDag;
}

// The features that the assembler asks for: (all_of ...) or (any_of ...) of features, each perhaps under `not`.
def all_of;
def any_of;
class AssemblerPredicate<dag features, string title = ""> {
  bit AssemblerMatcherPredicate = true;
  dag AssemblerCondDag = features;
  string PredicateName = title;
}

class Requires<list<Predicate> all> { list<Predicate> Predicates = all; }

class HwMode<list<Predicate> when> { list<Predicate> Predicates = when; }
def DefaultMode : HwMode<[]>;

class HwModeSelect<list<HwMode> modes, int choices> {
  list<HwMode> Modes = modes;
  assert !eq(!size(modes), choices), "there must be one choice for each hardware mode";
}

class ValueTypeByHwMode<list<HwMode> modes, list<ValueType> types>
    : HwModeSelect<modes, !size(types)>, ValueType<0, "INVALID_SIMPLE_VALUE_TYPE"> {
  list<ValueType> Objects = types;
}

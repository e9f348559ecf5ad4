// What a backend needs to declare intrinsics of its own.

class LLVMType<ValueType type> {
  ValueType VT = type;
  int isAny = type.isOverloaded;
  int Number = ?;
}

foreach type = [i1, i8, i16, i32, i64, v16i8, v8i16, v4i32, v2i64, v4f32, v2f64] in
  def "llvm_" # type # "_ty" : LLVMType<type>;

foreach row = [["half", "f16"], ["float", "f32"], ["double", "f64"], ["ptr", "iPTR"]] in
  def "llvm_" # row[0] # "_ty" : LLVMType<!cast<ValueType>(row[1])>;

class PreludeOverloaded<ValueType type> : LLVMType<type>;
foreach row = [["", "Any"], ["int", "iAny"], ["float", "fAny"], ["vector", "vAny"], ["ptr", "pAny"]] in
  def "llvm_any" # row[0] # "_ty" : PreludeOverloaded<!cast<ValueType>(row[1])>;

// Stands for the overloaded type with this index, counting results first.
class LLVMMatchType<int index> : LLVMType<OtherVT> { let Number = index; }

class TypeInfoGen<list<LLVMType> results, list<LLVMType> parameters> {
  defvar written = !listconcat(results, parameters);
  defvar overloaded = !filter(each, written, each.isAny);
  list<LLVMType> Types = !foreach(each, written, !if(!isa<LLVMMatchType>(each), overloaded[each.Number], each));
  bit isOverloaded = !foldl(false, written, any, each, !or(any, !isa<PreludeOverloaded>(each)));
}

class IntrinsicProperty<bit assumed = false> { bit IsDefault = assumed; }
foreach property = ["IntrNoMem", "IntrReadMem", "IntrWriteMem", "IntrArgMemOnly", "IntrHasSideEffects",
                    "IntrSpeculatable", "Commutative"] in
  def "" # property : IntrinsicProperty;

class ArgIndex<int position> { int Value = !add(position, 1); } // 0 is the result
class ImmArg<ArgIndex argument> : IntrinsicProperty { int ArgNo = argument.Value; }

class Intrinsic<list<LLVMType> results, list<LLVMType> parameters = [],
                list<IntrinsicProperty> effects = [], string spelling = "",
                list<SDNodeProperty> traits = [], bit bare = true> : SDPatternOperator {
  string LLVMName = spelling;
  string TargetPrefix = "";
  list<LLVMType> RetTypes = results;
  list<LLVMType> ParamTypes = parameters;
  TypeInfoGen TypeInfo = TypeInfoGen<RetTypes, ParamTypes>;
  list<IntrinsicProperty> IntrProperties = effects;
  bit DisableDefaultAttributes = bare;
  let Properties = traits;
}

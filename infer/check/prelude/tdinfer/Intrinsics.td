// What a backend needs to declare intrinsics of its own.

class LLVMType<ValueType type> {
  ValueType VT = type;
  int isAny = type.isOverloaded;
  int Number = ?;
}

foreach type = [i1, i8, i16, i32, i64, v16i8, v8i16, v4i32, v2i64, v4f32, v2f64] in
  def "llvm_" # type # "_ty" : LLVMType<type>;

def llvm_half_ty : LLVMType<f16>;
def llvm_float_ty : LLVMType<f32>;
def llvm_double_ty : LLVMType<f64>;
def llvm_ptr_ty : LLVMType<iPTR>;

def llvm_any_ty : LLVMType<Any>;
def llvm_anyint_ty : LLVMType<iAny>;
def llvm_anyfloat_ty : LLVMType<fAny>;
def llvm_anyvector_ty : LLVMType<vAny>;
def llvm_anyptr_ty : LLVMType<pAny>;

// Stands for the overloaded type with this index, counting results first.
class LLVMMatchType<int index> : LLVMType<OtherVT> { let Number = index; }

class TypeInfoGen<list<LLVMType> results, list<LLVMType> parameters> {
  defvar written = !listconcat(results, parameters);
  defvar overloaded = !filter(each, written, each.isAny);
  list<LLVMType> Types = !foreach(each, written, !if(!isa<LLVMMatchType>(each), overloaded[each.Number], each));
}

class IntrinsicProperty;
foreach property = ["IntrNoMem", "IntrReadMem", "IntrWriteMem", "IntrArgMemOnly", "IntrHasSideEffects",
                    "IntrSpeculatable", "Commutative"] in
  def "" # property : IntrinsicProperty;

class ArgIndex<int position> { int Value = !add(position, 1); } // 0 is the result
class ImmArg<ArgIndex argument> : IntrinsicProperty { int ArgNo = argument.Value; }

class Intrinsic<list<LLVMType> results, list<LLVMType> parameters = [],
                list<IntrinsicProperty> effects = [], string spelling = "",
                list<SDNodeProperty> traits = []> : SDPatternOperator {
  string LLVMName = spelling;
  string TargetPrefix = "";
  list<LLVMType> RetTypes = results;
  list<LLVMType> ParamTypes = parameters;
  TypeInfoGen TypeInfo = TypeInfoGen<RetTypes, ParamTypes>;
  list<IntrinsicProperty> IntrProperties = effects;
  bit DisableDefaultAttributes = true;
  let Properties = traits;
}

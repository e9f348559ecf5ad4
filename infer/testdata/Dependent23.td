// The dependent types of intrinsics as LLVM 23 arranges them. A test puts this in place of LLVM 22's.
class LLVMDependentType<int index> : LLVMType<OtherVT> { int OverloadIndex = index; }
class LLVMFullyDependentType<int index> : LLVMDependentType<index>;
class LLVMPartiallyDependentType<int index> : LLVMDependentType<index>;

class LLVMMatchType<int index> : LLVMFullyDependentType<index>;
class LLVMExtendedType<int index> : LLVMFullyDependentType<index>;
class LLVMTruncatedType<int index> : LLVMFullyDependentType<index>;
class LLVMScalarOrSameVectorWidth<int index, LLVMType element> : LLVMFullyDependentType<index>;
class LLVMVectorElementType<int index> : LLVMFullyDependentType<index>;
class LLVMOneNthElementsVectorType<int index, int n> : LLVMFullyDependentType<index>;
class LLVMSubdivide2VectorType<int index> : LLVMFullyDependentType<index>;
class LLVMSubdivide4VectorType<int index> : LLVMFullyDependentType<index>;
class LLVMVectorOfBitcastsToInt<int index> : LLVMFullyDependentType<index>;
class LLVMVectorOfAnyPointersToElt<int index> : LLVMPartiallyDependentType<index>;

class TypeInfoGen<list<LLVMType> results, list<LLVMType> parameters> {
  list<LLVMType> AllTypes = results # parameters;
  bit isOverloaded = !foldl(false, AllTypes, any, type, !or(any, !isa<LLVMAnyType>(type)));
}

class DefaultValue<int value> { int Value = value; }
def NoDefault : DefaultValue<?>;
class ImmArg<ArgIndex parameter, DefaultValue value = NoDefault> : IntrinsicProperty {
  int ArgNo = parameter.Value;
  DefaultValue Default = value;
}

// Patterns, and the fragments that they are built from.

class Pattern<dag source, list<dag> results> {
  dag PatternToMatch = source;
  list<dag> ResultInstrs = results;
  int AddedComplexity = 0;
  bit GISelShouldIgnore = false;
  list<Predicate> Predicates = [];
}

class Pat<dag source, dag result> : Pattern<source, [result]>;

class ComplexPattern<ValueType type, int parts, string selector, list<SDNode> rootNodes = [],
                     list<SDNodeProperty> traits = [], int cost = -1> {
  ValueType Ty = type;
  int NumOperands = parts;
  string SelectFunc = selector;
  list<SDNode> RootNodes = rootNodes;
  list<SDNodeProperty> Properties = traits;
  int Complexity = cost;
  bit WantsParent = false;
  bit WantsRoot = false;
}

class SDNodeXForm<SDNode input, code body> {
  SDNode Opcode = input;
  code XFormFunction = body;
}

class PreludeIdentity<SDNode input> : SDNodeXForm<input, [{}]>;
def NOOP_SDNodeXForm : PreludeIdentity<imm>;

class PatFrags<dag formals, list<dag> alternatives, code test = [{}],
               SDNodeXForm transform = NOOP_SDNodeXForm> : SDPatternOperator {
  dag Operands = formals;
  list<dag> Fragments = alternatives;
  SDNodeXForm OperandTransform = transform;

  // Tests written in C++.
  code PredicateCode = test;
  code ImmediateCode = [{}];
  code GISelPredicateCode = [{}];
  bit PredicateCodeUsesOperands = false;

  // Tests that are built in. None of them bears on types.
  bit HasOneUse;
  bit HasNoUse;
  bit IsLoad;
  bit IsNonExtLoad;
  bit IsAnyExtLoad;
  bit IsSignExtLoad;
  bit IsZeroExtLoad;
  bit IsStore;
  bit IsTruncStore;
  bit IsAtomic;
  bit IsAtomicOrderingMonotonic;
  bit IsAtomicOrderingAcquire;
  bit IsAtomicOrderingAcquireOrStronger;
  bit IsAtomicOrderingRelease;
  bit IsAtomicOrderingReleaseOrStronger;
  bit IsAtomicOrderingAcquireRelease;
  bit IsAtomicOrderingSequentiallyConsistent;
  bit IsUnindexed;
  ValueType MemoryVT;
  ValueType ScalarMemoryVT;
  int MinAlignment;
  list<int> AddressSpaces;
}

class PatFrag<dag formals, dag body, code test = [{}], SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrags<formals, [body], test, transform>;

class OutPatFrag<dag formals, dag body> : PatFrag<formals, body>;

class PatLeaf<dag body, code test = [{}], SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrag<(ops), body, test, transform> {
  code GISelLeafPredicateCode;
}

class ImmLeaf<ValueType type, code test, SDNodeXForm transform = NOOP_SDNodeXForm, SDNode leaf = imm>
    : PatFrag<(ops), (type leaf), [{}], transform> {
  let ImmediateCode = test;
  bit FastIselShouldIgnore = false;
  bit IsAPFloat = false;
  bit IsAPInt = false;
}

class TImmLeaf<ValueType type, code test, SDNodeXForm transform = NOOP_SDNodeXForm, SDNode leaf = timm>
    : ImmLeaf<type, test, transform, leaf>;

let IsAPInt = true, FastIselShouldIgnore = true in
  class IntImmLeaf<ValueType type, code test, SDNodeXForm transform = NOOP_SDNodeXForm>
      : ImmLeaf<type, test, transform>;

let IsAPFloat = true, FastIselShouldIgnore = true in
  class FPImmLeaf<ValueType type, code test, SDNodeXForm transform = NOOP_SDNodeXForm>
      : ImmLeaf<type, test, transform, fpimm>;

class PreludeUnary<dag body> : PatFrag<(ops node:$in), body>;
def not : PreludeUnary<(xor node:$in, -1)>;
def vnot : PreludeUnary<(xor node:$in, immAllOnesV)>;
def ineg : PreludeUnary<(sub 0, node:$in)>;

class PreludeBinary<dag body> : PatFrag<(ops node:$lhs, node:$rhs), body>;
foreach test = !instances<CondCode>() in
  def !tolower(!cast<string>(test)) : PreludeBinary<(setcc node:$lhs, node:$rhs, test)>;

// Each load or store refines a more general one.

let IsLoad = true in
  class PreludeLoad<SDPatternOperator general> : PatFrag<(ops node:$ptr), (general node:$ptr)>;

let IsStore = true in
  class PreludeStore<SDPatternOperator general>
      : PatFrag<(ops node:$val, node:$ptr), (general node:$val, node:$ptr)>;

let IsUnindexed = true in {
  def unindexedload : PreludeLoad<ld>;
  def unindexedstore : PreludeStore<st>;
}

let IsNonExtLoad = true in def load : PreludeLoad<unindexedload>;
let IsAnyExtLoad = true in def extload : PreludeLoad<unindexedload>;
let IsSignExtLoad = true in def sextload : PreludeLoad<unindexedload>;
let IsZeroExtLoad = true in def zextload : PreludeLoad<unindexedload>;
let IsTruncStore = false in def store : PreludeStore<unindexedstore>;
let IsTruncStore = true in def truncstore : PreludeStore<unindexedstore>;

foreach type = [i1, i8, i16, i32, f16, f32] in
  let MemoryVT = type in {
    if !ne(type, i1) then
      def "truncstore" # type : PreludeStore<truncstore>;
    foreach general = !if(type.isFP, [extload], [extload, sextload, zextload]) in
      def general # type : PreludeLoad<general>;
  }

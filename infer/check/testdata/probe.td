// An instance of each class of the prelude, with arguments that differ so that a swap shows.
include "llvm/Target/Target.td"

def ProbeTypeOrder { list<ValueType> Types = ValueTypes; }

def Pred : Predicate<"a">;
def Asm : Predicate<"b">, AssemblerPredicate<(all_of (any_of)), "b">;
def Needs : Requires<[Pred]>;
def Mode : HwMode<[Pred]>;
def ByMode : ValueTypeByHwMode<[DefaultMode, Mode], [i32, i64]>;
def Pointer : PtrValueType<i32, 3>;

def Low : SubRegIndex<16, 8>;
def Ranges : SubRegRangeByHwMode<[Mode], [SubRegRange<1, 2>]>;
def Infos : RegInfoByHwMode<[Mode], [RegInfo<1, 2, 3>]>;
def R0 : Register<"r0", ["zero"]>, DwarfRegNum<[4]>;
def D0 : RegisterWithSubRegs<"d0", [R0]>;
def GPR : RegisterClass<"T", [i32], 64, (add R0)>;
def GPRByMode : RegClassByHwMode<[Mode], [GPR]>;
def Pairs : RegisterTuples<[Low], [(add R0)], ["p"]>;

def GPROperand : RegisterOperand<GPR>;
def Optional : OptionalDefOperand<i32, (ops GPR), (ops R0)>;
def Guard : PredicateOperand<i32, (ops GPR), (ops R0)>;
def Inst : Instruction;

def Start : SDCallSeqStart<[SDTCVecEltisVT<1, i8>]>;
def End : SDCallSeqEnd<[SDTCisSameSizeAs<1, 0>]>;
def Transform : SDNodeXForm<timm, [{a}]>;
def Plain : ComplexPattern<iPTR, 2, "a">;
def Full : ComplexPattern<iPTR, 2, "a", [add], [SDNPHasChain], 5>;
def Either : PatFrags<(ops), [(imm), (timm)], [{a}], Transform>;
def Out : OutPatFrag<(ops), (Inst)>;
def Leaf : PatLeaf<(imm), [{a}], Transform>;
def Imm : ImmLeaf<i32, [{a}], Transform>;
def TImm : TImmLeaf<i32, [{a}], Transform>;
def IntImm : IntImmLeaf<i32, [{a}], Transform>;
def FPImm : FPImmLeaf<f32, [{a}], Transform>;
def Rule : Pat<(imm), (Inst)>;
def int_probe : Intrinsic<[llvm_anyint_ty], [llvm_anyfloat_ty, LLVMMatchType<1>, LLVMMatchType<0>],
                          [IntrNoMem, ImmArg<ArgIndex<1>>], "llvm.probe", [SDNPMemOperand]>;

def Info : InstrInfo;
def Machine : Target;
def Feature : SubtargetFeature<"a", "b", "c", "d">;
def CPU : Processor<"a", NoItineraries, [Feature]>;
def Convention : CallingConv<[CCIfType<[i8], CCPromoteToType<i32>>, CCAssignToReg<[R0]>, CCAssignToStack<4, 8>]>;
def Saved : CalleeSavedRegs<(add R0)>;

include "llvm/Target/Target.td"
def KitInstrInfo : InstrInfo;
def Kit : Target { let InstructionSet = KitInstrInfo; }
let Namespace = "Kit" in foreach n = 0...7 in def K#n : Register<"k"#n>;
def Word : RegisterClass<"Kit", [i32], 32, (add K0, K1, K2, K3)>;
class Op<dag o, dag i, list<dag> p = []> : Instruction {
  let Namespace = "Kit";
  let OutOperandList = o;
  let InOperandList = i;
  let Pattern = p;
}
class Has<string f> : Predicate<"Subtarget->has" # f # "()">;
def HasTrade : Has<"Trade">;
def InOrder : Has<"InOrder">;
def OutOfOrder : Predicate<"!Subtarget->hasInOrder()">;
def TRADE : Op<(outs Word:$d), (ins Word:$p, Word:$v)>;
def TRADE_FENCED : Op<(outs Word:$d), (ins Word:$p, Word:$v)>;
multiclass Trade<list<Predicate> more = []> {
  let Predicates = !listconcat([InOrder], more) in
  def : Pat<(sub Word:$p, Word:$v), (TRADE $p, $v)>;
  let Predicates = !listconcat([OutOfOrder], more) in
  def : Pat<(sub Word:$p, Word:$v), (TRADE_FENCED $p, $v)>;
}
defm : Trade<[HasTrade]>;

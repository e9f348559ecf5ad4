package snapshot

import (
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// A port to LLVM 16 names the fields that took their operands by position. Only a wrong name is a change.
func TestNamingAFieldKeepsItsOperand(t *testing.T) {
	const text = `include "llvm/Target/Target.td"
def Info : InstrInfo;
def T : Target { let InstructionSet = Info; }
def R0 : Register<"r0">;
def GPR : RegisterClass<"T", [i32], 32, (add R0)>;
def MOV : Instruction {
  let Namespace = "T"; let OutOperandList = (outs GPR:$to); let InOperandList = (ins GPR:$from);
  bits<2> FIRST; bits<2> SECOND; bits<4> Inst = {SECOND, FIRST};
}`
	on := func(release int, text string) *Snapshot {
		headers := tdtest.Headers(t, release)
		return Take(checked(t, text, tdtest.WithoutTargetIntrinsics(t, headers), headers).Types)
	}
	old := on(15, text)
	for names, alters := range map[[2]string]bool{{"to", "from"}: false, {"from", "to"}: true} {
		ported := on(16, strings.NewReplacer("FIRST", names[0], "SECOND", names[1]).Replace(text))
		if got := Alters(Compare(old, ported)); got != alters {
			t.Errorf("with the fields %v, a change is %t", names, got)
		}
	}
}

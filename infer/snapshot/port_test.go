package snapshot

import (
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/tdparse/source"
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

	byField := strings.Replace(old.Encode(), "$from{1-0} $to{1-0}", "$SECOND{1-0} $FIRST{1-0}\n  by position: $FIRST $SECOND", 1)
	stored, fault := Decode(source.NewFile("T.types", byField))
	if fault != nil || byField == old.Encode() {
		t.Fatalf("%v in\n%s", fault, byField)
	}
	for edited, alters := range map[string]bool{
		text: false,
		strings.Replace(text, "FIRST; bits<2> SECOND", "SECOND; bits<2> FIRST", 1):           true,
		strings.Replace(text, "InstrInfo;", "InstrInfo { let "+skipsNamedKey+" = 1; }\n", 1): true,
	} {
		if got := Alters(Compare(stored, on(15, edited))); got != alters {
			t.Errorf("against a file that spells by field, a change is %t in\n%s", got, edited)
		}
	}
}

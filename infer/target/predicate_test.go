package target_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func readTarget(t *testing.T, text string) *target.Target {
	t.Helper()
	files := new(source.Store)
	files.SetOverlay("toy.td", `include "llvm/Target/Target.td"
def Info : InstrInfo;
def Toy : Target { let InstructionSet = Info; }
def R0 : Register<"r0">;
def GPR : RegisterClass<"Toy", [i32], 32, (add R0)>;
class Loads<code test = ""> : PatFrag<(ops node:$p), (ld node:$p), test>;
`+text)
	backend, err := check.File(t.Context(), "toy.td", check.Options{Files: files})
	if err != nil || backend.Err() != nil {
		t.Fatal(err, backend.Err())
	}
	return backend.Types.Target()
}

func TestPredicates(t *testing.T) {
	for definition, want := range map[string]target.Predicate{
		`Loads;`:                       {},
		`Loads { let MemoryVT = i8; }`: {},
		`Loads { let HasOneUse = 1; let GISelPredicateCode = "g"; }`: {OneUse: true, GISelCode: "g"},
		`IntImmLeaf<i32, "c">;`: {ImmediateCode: "c", ImmediateType: "APInt"},
		`Loads { let IsLoad = 1; let IsSignExtLoad = 1; let ScalarMemoryVT = i8; let AddressSpaces = [1, 3]; let MinAlignment = 4; }`: {
			Memory: target.MemoryTest{
				Kinds: target.Load, Conversion: target.SignExtend, Type: "i8", PerElement: true, AddressSpaces: []int64{1, 3}, MinAlignment: 4,
			},
		},
		`Loads { let IsStore = 1; let IsTruncStore = 0; }`: {Memory: target.MemoryTest{Kinds: target.Store, Conversion: target.Unchanged}},
		`Loads { let IsAtomic = 1; let IsAtomicOrderingAcquireOrStronger = 0; }`: {
			Memory: target.MemoryTest{Kinds: target.Atomic, Refused: []string{"acquire", "acq_rel", "seq_cst"}},
		},
		`Loads { let IsLoad = 1; }`: {Memory: target.MemoryTest{Kinds: target.Load}, Problem: "IsLoad needs a field that refines it, such as MemoryVT"},
	} {
		toy := readTarget(t, "def F : "+definition)
		if got := *toy.Symbol(toy.Records.Def("F")).Predicate; !reflect.DeepEqual(got, want) {
			t.Errorf("%s\ngot  %+v\nwant %+v", definition, got, want)
		}
	}
}

func TestMemoryTestInCode(t *testing.T) {
	const test = "cast<MaskedLoadSDNode>(N)->getExtensionType() == ISD::ZEXTLOAD"
	for code, want := range map[string]target.Conversion{test: target.ZeroExtend, test + " || other": ""} {
		if got := (&target.Predicate{Code: code}).ApparentMemory().Conversion; got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestARecordOfTwoClassesHasTheTreesOfEach(t *testing.T) {
	toy := readTarget(t, `def Both : OperandWithDefaultOps<i32, (ops (i32 1))>, ImmLeaf<i32, "c">;`)
	var counts []int
	for _, kinds := range []target.TreeKinds{target.AllTrees, target.FragmentTrees, target.DefaultTrees, target.SourceTrees} {
		counts = append(counts, len(toy.Trees(toy.Records.Def("Both"), kinds)))
	}
	if got := fmt.Sprint(counts); got != "[2 1 1 0]" {
		t.Errorf("got %s", got)
	}
}

package selection_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// emptyBackend returns the index of a backend without patterns, under one release's headers.
func emptyBackend(t *testing.T, release int) *selection.Index {
	root := filepath.Join(t.TempDir(), "Toy.td")
	const text = `include "llvm/Target/Target.td"
		def Info : InstrInfo;
		def Toy : Target { let InstructionSet = Info; }
		def R0 : Register<"r0">;
		def GPR : RegisterClass<"Toy", [i32], 32, (add R0)>;
		defm : RemapAllTargetPseudoPointerOperands<GPR>;`
	written, _, _ := strings.Cut(text, "defm")
	if release >= 22 {
		written = text
	}
	if err := os.WriteFile(root, []byte(written), 0o666); err != nil {
		t.Fatal(err)
	}
	backend, err := check.File(t.Context(), root, check.Options{IncludeDirs: []string{tdtest.Headers(t, release)}})
	if err != nil || selection.New(backend) == nil {
		t.Fatal(err, backend.Err())
	}
	return selection.New(backend)
}

func eachRelease(t *testing.T, test func(*testing.T, *selection.Index)) {
	for _, release := range []int{16, 19, 22} {
		t.Run(strconv.Itoa(release), func(t *testing.T) { test(t, emptyBackend(t, release)) })
	}
}

func typeList(text string) []irtype.Type {
	list := []irtype.Type{}
	for name := range strings.FieldsSeq(text) {
		list = append(list, irtype.Type(name))
	}
	return list
}

func TestDeclarations(t *testing.T) {
	eachRelease(t, func(t *testing.T, index *selection.Index) {
		for _, c := range []struct{ name, results, operands, problem string }{
			{"llvm.ctpop.v4i32", "v4i32", "v4i32", ""},
			{"llvm.ctpop", "v4i32", "v4i32", ""},
			{"llvm.ctpop.i32", "i32", "i64", "operand 1 must be i32 when the result is i32, not i64"},
			{"llvm.ctpop.i32", "i32", "i32 i32", "takes 1 operand, not 2"},
			{"llvm.ctpop.i32", "", "i32", "returns 1 value, not 0"},
			{"llvm.ctpop.f32", "f32", "f32", "must be an integer"},
			{"llvm.ctpop.i64", "i32", "i32", "suffix says that the result is i64"},
			{"llvm.ctpop.i32.i32", "i32", "i32", "names 1 type, not 2"},
			{"llvm.ctpop.v4ix", "i32", "i32", `"v4ix" in the overload suffix is no type`},
			{"llvm.trap.i32", "", "", "not overloaded"},
			{"llvm.sadd.with.overflow.nxv2i64", "nxv2i64 nxv2i1", "nxv2i64 nxv2i64", ""},
			{"llvm.sadd.with.overflow.v2i64", "v2i64 i1", "v2i64 v2i64", "result 2 must be v2i1"},
			{"llvm.vector.reduce.add.v4i16", "i16", "v4i16", ""},
			{"llvm.vector.reduce.add.v4i16", "i32", "v4i16", "the result must be i16"},
			{"llvm.memset.p1i8.i64", "", "p1 i8 i64 i1", ""},
			{"llvm.memset.p1.i64", "", "p0 i8 i64 i1", "operand 1 is p1"},
			{"llvm.vp.gather.v2f32.v2p3", "v2f32", "v2p3 v2i1 i32", ""},
			{"llvm.vp.gather.v2f32.v4p0", "v2f32", "v4p0 v2i1 i32", "operand 1 must be v2iPTR"},
			{"llvm.experimental.stackmap", "", "i64 i32 f32 p0", ""},
			{"llvm.aarch64.neon.smull.v4i32", "v4i32", "v4i16 v4i16", ""},
			{"llvm.aarch64.neon.smull.v4i32", "v4i32", "v4i32 v4i32", "operand 1 must be v4i16"},
			{"llvm.aarch64.neon.sqxtn.v8i8", "v8i8", "v8i16", ""},
			{"llvm.aarch64.sve.sdot.nxv4i32", "nxv4i32", "nxv4i32 nxv16i8 nxv16i8", ""},
			{"llvm.aarch64.sve.sdot.nxv4i32", "nxv4i32", "nxv4i32 nxv8i16 nxv8i16", "operand 2 must be nxv16i8"},
			{"llvm.aarch64.sve.punpklo.nxv16i1", "nxv8i1", "nxv16i1", ""},
			{"llvm.aarch64.sve.punpklo.nxv16i1", "nxv4i1", "nxv16i1", "the result must be nxv8i1"},
			{"llvm.aarch64.sve.tbl.nxv4f32", "nxv4f32", "nxv4f32 nxv4f32", "operand 2 must be nxv4i32"},
		} {
			a := index.Ask(selection.Query{Name: c.name, Origin: selection.Declared, Results: typeList(c.results), Operands: selection.OperandsOf(typeList(c.operands))})
			if strings.HasPrefix(c.name, "llvm.aarch64.") { // another target's: Filter gives the misfit all the same
				_, err := index.Patterns(selection.Filter{Operation: &selection.Query{Name: c.name, Origin: selection.Declared, Results: typeList(c.results), Operands: selection.OperandsOf(typeList(c.operands))}})
				if a.Verdict != selection.OtherTarget || (err != nil) != (c.problem != "") || err != nil && !strings.Contains(err.Error(), c.problem) {
					t.Errorf("%+v: %s, %v", c, a.Verdict, err)
				}
			} else if (a.Verdict == selection.BadSignature) != (c.problem != "") || a.Verdict == selection.UnknownName || !strings.Contains(a.Message, c.problem) {
				t.Errorf("%+v: %s: %s", c, a.Verdict, a.Message)
			}
		}
	})
}

func TestNames(t *testing.T) {
	eachRelease(t, func(t *testing.T, index *selection.Index) {
		for name, opcode := range map[string]string{
			"fp_to_f16": "FP_TO_FP16", "fp_to_fp16": "FP_TO_FP16", "ISD::FP_TO_FP16": "FP_TO_FP16", "FP_TO_FP16": "FP_TO_FP16",
			"AtomicLoadNand": "ATOMIC_LOAD_NAND", "masked_store": "MSTORE", "LIFETIME_END": "LIFETIME_END", "trunc": "TRUNCATE",
			"dynamic_stackalloc": "DYNAMIC_STACKALLOC", "vp_add": "VP_ADD", "ISD::SETLT": "SETCC", "ctlz.i32": "CTLZ",
			"llvm.trunc": "FTRUNC", "llvm.abs": "ABS", "llvm.uadd.sat": "UADDSAT", "llvm.umul.with.overflow": "UMULO",
			"llvm.vector.reduce.smax": "VECREDUCE_SMAX", "llvm.experimental.constrained.sqrt": "STRICT_FSQRT",
			"llvm.experimental.constrained.fptosi": "STRICT_FP_TO_SINT", "llvm.masked.load": "MLOAD", "int_maxnum": "FMAXNUM",
		} {
			if a := index.Ask(selection.Query{Name: name}); a.Verdict != selection.NoPattern || !strings.Contains(a.Message, "ISD::"+opcode) {
				t.Errorf("%s is not ISD::%s: %s", name, opcode, a.Message)
			}
		}
		for name, meant := range map[string]string{
			"fp32_to_fp16": "fp_to_fp16", "ISD::CTPOOP": "ISD::CTPOP", "llvm.ctpopp.i32": "llvm.ctpop", "int_ctpopp": "int_ctpop",
			"llvm.experimental.vector.reduce.add.v4i32": "llvm.vector.reduce.add", "llvm.arm64.neon.saddlp": "llvm.aarch64.neon.saddlp",
		} {
			if a := index.Ask(selection.Query{Name: name}); a.Verdict != selection.UnknownName || !slices.Contains(a.Similar, meant) {
				t.Errorf("%s does not suggest %s: %s", name, meant, a.Message)
			}
		}
	})
}

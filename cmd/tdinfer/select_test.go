package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/query"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

type realQuestion struct {
	text    string
	verdict selection.Verdict
	says    []string
}

var realQuestions = map[string][]realQuestion{
	"AArch64": {
		{"llvm.arm.neon.vpadals.v4i32.v8i16", selection.OtherTarget, []string{"32-bit ARM"}},
		{"llvm.aarch64.neon.saddlp.v4i32.v8i16", selection.Selectable, []string{"SADDLPv8i16_v4i32"}},
		{"declare <4 x i32> @llvm.aarch64.neon.saddlp.v4i32.v8i16(<4 x i32>, <8 x i16>)", selection.BadSignature, []string{"1 operand, not 2"}},
		{"vecreduce_fadd", selection.Selectable, []string{"5 patterns", "f16 (v4f16)", "f16 (v8f16)", "f32 (v2f32)", "f32 (v4f32)", "f64 (v2f64)"}},
		{"llvm.aarch64.sve.uclamp.nxv16i8", selection.Selectable, []string{"+sve"}},
	},
	"ARM": {
		{"llvm.arm.neon.vpadals.v4i32.v8i16", selection.Selectable, []string{"under HasNEON", "-mattr=+neon"}},
		{"LLVM ERROR: Cannot select: intrinsic %llvm.aarch64.neon.uaddlp", selection.OtherTarget, []string{"AArch64"}},
		{"llvm.arm.neon.vmaxs.v16f32", selection.IllegalType, []string{"v2f32 and v4f32 are legal", "ARMISelLowering.cpp"}},
	},
	"Mips": {
		{"Cannot select: t7: i32 = fp_to_fp16 t3", selection.NoPattern, []string{"ISD::FP_TO_FP16", "MipsISelLowering.cpp"}},
		{"Cannot select: 0x10: i32 = fp32_to_fp16 0x20 [ID=3]", selection.UnknownName, []string{"did you mean fp_to_fp16?"}},
		{"Cannot select: t5: ch = store<(store (s16) into %ir.p), trunc to f16> t0, t2, t4, undef:i32\n  t2: f32,ch = CopyFromReg t0, Register:f32 %0",
			selection.NoPatternForType, []string{"stores f16 from f32", "setTruncStoreAction(MVT::f32, MVT::f16, Expand)"}},
	},
	"BPF": {
		{"%r = atomicrmw nand ptr %p, i64 %v seq_cst", selection.NoPattern, []string{"ISD::ATOMIC_LOAD_NAND", "atomic add, and,"}},
		{"%r = atomicrmw and ptr %p, i64 %v seq_cst", selection.Selectable, nil},
		{"%r = atomicrmw and ptr %p, i8 %v seq_cst", selection.NoPatternForType, nil},
	},
	"X86": {
		{"Cannot select: intrinsic %llvm.x86.aesni.aesenc", selection.Selectable, []string{"HasAES", "-mattr=+aes,"}},
		{"declare i32 @llvm.x86.avx.movmsk.ps.256(<8 x float>)", selection.NoPattern, []string{"v8f32 is not legal on every subtarget", "-mattr=+avx"}},
	},
	"NVPTX": {
		{"llvm.nvvm.shfl.sync.down.i32", selection.Selectable, []string{"under Subtarget->getSmVersion() >= 30"}},
	},
	"SystemZ": {
		{"declare <4 x float> @llvm.s390.vfminsb(<4 x float>, <4 x float>, i32)", selection.Selectable, []string{"-mattr=+vector-enhancements-1,+vector,"}},
	},
	"WebAssembly": {
		{"llvm.wasm.swizzle", selection.Selectable, []string{"-mattr=+simd128"}},
	},
	"Sparc": {
		{"(i32 (and a, (not b)))", selection.Selectable, []string{"LLVM tries ANDNrr before"}},
		{"(i32 (ineg a))", selection.Selectable, []string{"SUBrr"}},
	},
	"RISCV": {
		{"ctpop i64", selection.Selectable, []string{"hardware mode RV64", "-mattr=+zbb"}},
		{"llvm.riscv.vadd.nxv1i8.i8.i64", selection.IllegalType, []string{"once i8 is promoted to i64"}},
	},
}

func TestRealQuestions(t *testing.T) {
	tree := tdtest.Tree(t, "llvm21")
	for name, questions := range realQuestions {
		t.Run(name, func(t *testing.T) {
			backend, err := check.File(t.Context(), filepath.Join(tree, "lib", "Target", name, name+".td"), check.Options{})
			if err != nil || backend.Err() != nil {
				t.Fatal(err, backend.Err())
			}
			index := selection.New(backend)
			for _, c := range questions {
				q, err := query.Parse(c.text)
				if err != nil {
					t.Fatal(err)
				}
				answer := index.Ask(q)
				text := render.AnswersText("", []*selection.Answer{answer}, false)
				if answer.Verdict != c.verdict || slices.ContainsFunc(c.says, func(part string) bool { return !strings.Contains(text, part) }) {
					t.Errorf("want %s with %q, got %s", c.verdict, c.says, text)
				}
			}
		})
	}
}

// R600 shares its instruction selector's name, and many patterns, with the target of the prefix amdgcn.
func TestSiblingBackendsKeepTheirOwnIntrinsics(t *testing.T) {
	backend, err := check.File(t.Context(), filepath.Join(tdtest.Tree(t, "llvm21"), "lib", "Target", "AMDGPU", "R600.td"), check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	index := selection.New(backend)
	if answer := index.Ask(selection.Query{Name: "llvm.amdgcn.s.barrier"}); answer.Verdict != selection.OtherTarget {
		t.Errorf("got %s: %s", answer.Verdict, answer.Message)
	}
	if !index.HasName("AMDGPU") || index.HasName("ARM") {
		t.Error("a log of R600 says AMDGPU, and never ARM")
	}
}

// TestLogsAndModules asks about what llc 22 wrote, and about IR that it compiles or fails on.
func TestLogsAndModules(t *testing.T) {
	tree := tdtest.Tree(t, "llvm22")
	var index *selection.Index
	var loaded string
	for _, c := range []struct {
		backend, input string
		verdict        selection.Verdict
		says           string
	}{
		{"AArch64", "aarch64-constant-out-of-range.log", selection.BadOperand, "77, which is out of the range 1 to 32"},
		{"AArch64", "aarch64-globalisel.log", selection.MissingFeature, "-mattr=+crc,"},
		{"AArch64", "aarch64-not-imported.log", selection.NoPattern, "UImmS1XForm has no renderer"},
		{"Hexagon", "hexagon-exclusive-features.ll", selection.Selectable, "-mattr=+hvxv60,+hvx-length128b, or"},
		{"WebAssembly", "wasm-malformed-node.log", selection.BadSignature, "breaks the profile"},
		{"WebAssembly", "wasm-overloaded-intrinsic.log", selection.MissingFeature, "-mattr=+relaxed-simd, or"},
		{"WebAssembly", "wasm16-index-type.log", selection.NoPatternForType, "is for v4f32 (v4f32, f32, i32)"},
		{"X86", "x86-place-of-defm.log", selection.MissingFeature, "X86InstrAVX512.td:11424"},
		{"Hexagon", "hexagon-default-mode.log", selection.MissingFeature, "-mattr=+hvxv60,+hvx-length64b, or"},
		{"LoongArch", "loongarch-types-in-loop.ll", selection.Selectable, "-mattr=+frecipe,+lasx, or"},
		{"Mips", "arithmetic.ll", selection.Selectable, "shl i64: missing-feature (handled)"},
		{"Mips", "frame-and-fence.ll", selection.Selectable, "llvm.frameaddress.p0: no-pattern (handled)"},
		{"MSP430", "small-target.ll", selection.Selectable, "atomicrmw add i32: no-pattern (handled)"},
		{"LoongArch", "conversions.ll", selection.Selectable, "sext i32 to i64: no-pattern (handled)"},
		{"BPF", "soft-float.ll", selection.IllegalType, "fdiv f64: illegal-type\n"},
		{"Sparc", "sparc-wide-add.ll", selection.Selectable, "add i64: missing-feature (handled)"},
		{"Sparc", "healthy.ll", selection.Selectable, "atomicrmw add i32: no-pattern (handled)"},
		{"X86", "vectors.ll", selection.Selectable, "LLVM expands it unless a backend makes it legal"},
		{"X86", "healthy.ll", selection.Selectable, "llvm.memcpy needs no pattern"},
	} {
		if c.backend != loaded {
			backend, err := check.File(t.Context(), rootIn(t, tree, c.backend), check.Options{})
			if err != nil {
				t.Fatal(err)
			}
			index, loaded = selection.New(backend), c.backend
		}
		input, err := readInput(filepath.Join("testdata", "select", c.input))
		if err != nil {
			t.Fatal(err)
		}
		found, _ := query.Read(input)
		answers, _ := index.AskAll(found.Queries)
		text := render.AnswersText("", answers, false)
		if !strings.Contains(text, c.says) || slices.ContainsFunc(answers, func(a *selection.Answer) bool { return a.Verdict != c.verdict && !a.Handled }) {
			t.Errorf("%s: want %s with %q, got %s", c.input, c.verdict, c.says, text)
		}
	}
}

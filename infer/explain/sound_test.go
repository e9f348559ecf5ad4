package explain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

const vectors = `
def VR : RegisterClass<"Toy", [v16i8, v8i16, v4i32, v4f32, v4i16], 128, (add R5)>;
def VOP : Op<(outs VR:$d), (ins VR:$a)>;
`

func TestCastKeepsDependentTypes(t *testing.T) {
	headers := tdtest.Headers(t, 22)
	smaller := tdtest.WithoutTargetIntrinsics(t, headers)
	for declared, want := range map[string]string{
		"[llvm_anyvector_ty], [LLVMMatchType<0>]":             "v4i32",
		"[LLVMMatchType<0>], [llvm_anyvector_ty]":             "v4i32",
		"[LLVMTruncatedType<0>], [llvm_anyvector_ty]":         "v4i16",
		"[llvm_anyvector_ty], [LLVMExtendedType<0>]":          "v4i16",
		"[LLVMSubdivide2VectorType<0>], [llvm_anyvector_ty]":  "v8i16",
		"[LLVMSubdivide4VectorType<0>], [llvm_anyvector_ty]":  "v16i8",
		"[LLVMExtendedType<0>], [llvm_anyvector_ty]":          "", // v4i64 is not among the candidates
		"[LLVMVectorOfBitcastsToInt<0>], [llvm_anyvector_ty]": "v4i32",
	} {
		in := toy(t, vectors+`let TargetPrefix = "toy" in def int_toy_op : Intrinsic<`+declared+`, [IntrNoMem]>;
def : Pat<(int_toy_op v4i32:$v), (VOP $v)>;`, smaller, headers)
		got := must(in.Check(t.Context())).Diagnostics()
		if len(got) != 1 {
			t.Fatalf("%s:\n%s", declared, show(got))
		}
		fixes := got[0].Fixes
		if want == "" && len(fixes) > 0 || want != "" && (len(fixes) != 1 || !fixes[0].Certain || fixes[0].Type != want) {
			t.Errorf("%s: want only %q, got:\n%s", declared, want, show(got))
		}
	}
}

func TestCastLeavesBitconvertSomethingToDo(t *testing.T) {
	for _, source := range []string{"(bitconvert VR:$v)", "(v16i8 (bitconvert VR:$v))", "(bitconvert v16i8:$v)"} {
		got := must(toy(t, vectors+"def : Pat<"+source+", (VOP $v)>;").Check(t.Context())).Diagnostics()
		if len(got) != 1 || len(got[0].Fixes) == 0 {
			t.Fatalf("%s:\n%s", source, show(got))
		}
		for _, fix := range got[0].Fixes {
			text := source
			for _, e := range fix.Edits {
				text += e.Text
			}
			if slices.ContainsFunc([]string{"v16i8", "v8i16", "v4i32", "v4f32", "v4i16"}, func(vt string) bool { return strings.Count(text, vt) > 1 }) {
				t.Errorf("%s: %s", source, fix.Title)
			}
		}
	}
}

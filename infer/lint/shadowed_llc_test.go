package lint_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// TestShadowsWithLlc compiles an operation that a shadowed pattern of LLVM 22 matches. llc must select the winner.
func TestShadowsWithLlc(t *testing.T) {
	tdtest.FullOnly(t)
	llc, tree := tdtest.Program(t, "llc", 22), tdtest.Tree(t, "llvm22")
	warnings := map[string][]*diag.Diagnostic{}
	for _, c := range []struct{ kind, root, place, flags, loser, winner, ir string }{
		{"a slip in a defm", "AMDGPU/AMDGPU.td", "BUFInstructions.td:944", "-mtriple=amdgcn -mcpu=tahiti -global-isel", "BUFFER_LOAD_SSHORT_OFFSET", "BUFFER_LOAD_SBYTE_OFFSET",
			`amdgpu_ps float @f(ptr addrspace(1) inreg %p) { %v = load atomic i16, ptr addrspace(1) %p monotonic, align 2
			%e = sext i16 %v to i32 %r = bitcast i32 %e to float ret float %r }`},
		{"a pasted literal", "PowerPC/PPC.td", "PPCInstrVSX.td:4957", "-mtriple=powerpc64 -mcpu=pwr9", "LI8 14", "LI8 12",
			`i16 @f(<8 x i16> %v) { %r = extractelement <8 x i16> %v, i32 6 ret i16 %r }`},
		{"a cheaper result", "PowerPC/PPC.td", "PPCInstrVSX.td:2787", "-mtriple=powerpc64le -mcpu=pwr9", "XSNABSDP", "XSNABSDPs",
			`float @f(float %v) { %a = call float @llvm.fabs.f32(float %v) %r = fneg float %a ret float %r }`},
		{"a wider range", "Hexagon/Hexagon.td", "HexagonPatterns.td:1747", "-mtriple=hexagon", "M2_mpysin", "M2_mpysmi",
			`i32 @f(i32 %a) { %r = mul i32 %a, -77 ret i32 %r }`},
		{"AddedComplexity", "Hexagon/Hexagon.td", "HexagonPatterns.td:1905", "-mtriple=hexagon", "M4_mpyrr_addr", "M2_maci",
			`i32 @f(i32 %a, i32 %b, i32 %c) { %m = mul i32 %a, %b %r = add i32 %c, %m ret i32 %r }`},
		{"a wider range with AddedComplexity", "Hexagon/Hexagon.td", "HexagonPatterns.td:1901", "-mtriple=hexagon", "M4_mpyri_addr_u2", "M2_macsip",
			`i32 @f(i32 %a, i32 %c) { %m = mul i32 %a, 44 %r = add i32 %c, %m ret i32 %r }`},
		{"a feature that implies another", "X86/X86.td", "X86InstrAVX512.td:8908", "-mtriple=x86_64 -mattr=+avx512vl", "VCVTPS2DQZ128rr", "VCVTPS2DQrr",
			`<4 x i32> @f(<4 x float> %a) { %r = call <4 x i32> @llvm.lrint.v4i32.v4f32(<4 x float> %a) ret <4 x i32> %r }`},
		{"fewer predicates", "ARM/ARM.td", "ARMInstrThumb2.td:4384", "-mtriple=thumbv8m.base-none-eabi -relocation-model=pic -mattr=+no-movt", "t2LDRLIT_ga_pcrel", "tLDRLIT_ga_pcrel",
			`internal ptr @f() { ret ptr @f }`},
		{"a later revision", "Mips/Mips.td", "Mips32r6InstrInfo.td:1229", "-mtriple=mips -mcpu=mips32r6 -mips-compact-branches=always", "BGEZC", "BGEZ",
			`void @f(i32 %a, ptr %g) { %c = icmp slt i32 %a, 0 br i1 %c, label %x, label %y x: call void %g() ret void y: ret void }`},
		{"one intrinsic for two instructions", "NVPTX/NVPTX.td", "NVPTXIntrinsics.td:2561", "-mtriple=nvptx64 -mcpu=sm_60", "INT_PTX_SATOM_MAX_u32_ctagenr", "INT_PTX_SATOM_MAX_s32_ctagenr",
			`i32 @f(ptr %p, i32 %a) { %r = call i32 @llvm.nvvm.atomic.max.gen.i.cta.i32.p0(ptr %p, i32 %a) ret i32 %r }`},
		{"another register class", "AArch64/AArch64.td", "AArch64InstrInfo.td:10622", "-mtriple=aarch64", "DUPv2i64lane", "EXTv16i8",
			`<1 x i64> @f(<2 x i64> %a) { %r = shufflevector <2 x i64> %a, <2 x i64> poison, <1 x i32> <i32 1> ret <1 x i64> %r }`},
		{"a short encoding", "Xtensa/Xtensa.td", "XtensaInstrInfo.td:627", "-mtriple=xtensa -mattr=+density", "ADDI_N", "ADDI",
			`i32 @f(i32 %a) { %r = add i32 %a, 3 ret i32 %r }`},
		{"a constant at the root", "Lanai/Lanai.td", "LanaiInstrInfo.td:832", "-mtriple=lanai", "OR_I_LO", "SLI", `i32 @f() { ret i32 1234 }`},
	} {
		t.Run(c.kind, func(t *testing.T) {
			if warnings[c.root] == nil {
				warnings[c.root] = withCode(warningsOf(t, filepath.Join(tree, "lib", "Target", c.root), check.Options{}), diag.ShadowedPattern)
			}
			if !slices.ContainsFunc(warnings[c.root], func(d *diag.Diagnostic) bool {
				return pointsAt(d, func(s source.Span) bool { return s.Brief() == c.place })
			}) {
				t.Errorf("no warning at %s", c.place)
			}
			cmd := exec.CommandContext(t.Context(), llc, append(strings.Fields(c.flags), "-stop-after=finalize-isel", "-o", "-")...)
			cmd.Stdin = strings.NewReader("define " + c.ir)
			out, err := cmd.CombinedOutput()
			selects := func(words string) bool { return regexp.MustCompile(` ` + words + `\b`).Match(out) }
			if err != nil || !selects(c.winner) || selects(c.loser) {
				t.Errorf("%v: want %s and no %s in\n%s", err, c.winner, c.loser, out)
			}
		})
	}
}

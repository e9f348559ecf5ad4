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

// TestWarningsWithLlc compiles an operation that a pattern of LLVM 22 with a warning is meant for. llc must show the fault.
func TestWarningsWithLlc(t *testing.T) {
	tdtest.FullOnly(t)
	llc, tree := tdtest.Program(t, "llc", 22), tdtest.Tree(t, "llvm22")
	const (
		hvx    = "-mtriple=hexagon -mattr=+hvxv60,+hvx-length64b"
		valign = `<16 x i32> @f(<16 x i32> %a, <16 x i32> %b) { %r = call <16 x i32> @llvm.hexagon.V6.valignbi(<16 x i32> %a, <16 x i32> %b, i32 62) ret <16 x i32> %r }`
	)
	warnings := map[string][]*diag.Diagnostic{}
	for _, c := range []struct{ kind, root, place, flags, absent, shown, ir string }{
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
		{"an ImmLeaf at an ImmArg", "Mips/Mips.td", "MicroMipsDSPInstrInfo.td:554", "-mtriple=mipsel -mcpu=mips32r2 -mattr=+dspr2,+micromips", "BALIGN_MMR2", "BALIGN",
			`i32 @f(i32 %a, i32 %b) { %r = call i32 @llvm.mips.balign(i32 %a, i32 %b, i32 1) ret i32 %r }`},
		{"a PatLeaf at an ImmArg", "Hexagon/Hexagon.td", "HexagonIntrinsics.td:322", hvx, "V6_vlalignbi", "V6_valignb", valign},
		{"types that no call has", "ARM/ARM.td", "ARMInstrNEON.td:4468", "-mtriple=armv8a -mattr=+aes", "VMULLp64", "invalid intrinsic signature",
			`<2 x i64> @f(<1 x i64> %a) { %r = call <2 x i64> @llvm.arm.neon.vmullp.v2i64(<1 x i64> %a, <1 x i64> %a) ret <2 x i64> %r }`},
		{"an ImmArg for a register", "Hexagon/Hexagon.td", "HexagonIntrinsics.td:336", hvx, "A2_tfrsi", "V6_valignb %0, %1, 62", valign},
		{"an ImmArg for a register, by type", "NVPTX/NVPTX.td", "NVPTXIntrinsics.td:1000", "-mtriple=nvptx64 -mcpu=sm_80 -mattr=+ptx74", "MOV_B64_i", "APPLYPRIORITY_L2_EVICT_NORMAL .*, 128",
			`void @f(ptr %p) { call void @llvm.nvvm.applypriority.L2.evict.normal(ptr %p, i64 128) ret void }`},
		{"a register for a constant", "M68k/M68k.td", "M68kInstrBits.td:137", "-mtriple=m68k", "BTST32di killed %1, 20", "BTST32di killed %1, killed %0",
			`i32 @f(i32 %a) { %s = lshr i32 %a, 20 %c = trunc i32 %s to i1 br i1 %c, label %x, label %y x: ret i32 1 y: ret i32 7 }`},
		{"a constant above the range", "AArch64/AArch64.td", "AArch64InstrInfo.td:8938", "-mtriple=aarch64 -mattr=+fullfp16", "FCVTZSSWHri", "FCVTZSh %0, 17",
			`i32 @f(half %a) { %r = call i32 @llvm.aarch64.neon.vcvtfp2fxs.i32.f16(half %a, i32 17) ret i32 %r }`},
		{"a constant below the range", "ARM/ARM.td", "ARMInstrMVE.td:3524", "-mtriple=thumbv8.1m.main -mattr=+mve", "MVE_VSHL_immi8", `MVE_VSHR_immu8 %\d+, 0`,
			`<16 x i8> @f(<16 x i8> %a) { %p = icmp eq <16 x i8> %a, zeroinitializer
			%r = call <16 x i8> @llvm.arm.mve.shr.imm.predicated.v16i8.v16i1(<16 x i8> %a, i32 0, i32 1, <16 x i1> %p, <16 x i8> %a) ret <16 x i8> %r }`},
		{"another extension's instruction", "RISCV/RISCV.td", "RISCVInstrInfoZfh.td:385", "-mtriple=riscv64 -mattr=+zhinx", "FMIN_H_INX", "FMIN_H",
			`half @f(half %a) { %r = call half @llvm.canonicalize.f16(half %a) ret half %r }`},
		{"a feature that is not asked for", "X86/X86.td", "X86InstrCMovSetCC.td:109", "-mtriple=x86_64 -mattr=+cf", "CFCMOV32rm", "CFCMOV32rm_ND",
			`<1 x i32> @f(ptr %p, <1 x i1> %m, <1 x i32> %a) { %r = call <1 x i32> @llvm.masked.load.v1i32.p0(ptr %p, <1 x i1> %m, <1 x i32> %a) ret <1 x i32> %r }`},
	} {
		t.Run(c.kind, func(t *testing.T) {
			if warnings[c.root] == nil {
				warnings[c.root] = warningsOf(t, filepath.Join(tree, "lib", "Target", c.root), check.Options{})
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
			if !selects(c.shown) || selects(c.absent) {
				t.Errorf("%v: want %s and no %s in\n%s", err, c.shown, c.absent, out)
			}
		})
	}
}

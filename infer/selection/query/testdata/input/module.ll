; declare void @llvm.commented.out()
define i64 @f(ptr %p, i64 %v, <vscale x 4 x i32> %s) {
  %a = atomicrmw volatile nand ptr %p, i64 %v seq_cst
  %b = cmpxchg weak ptr %p, i16 1, i16 2 acquire monotonic
  %c = load atomic volatile i8, ptr %p acquire, align 1
  store atomic float 1.0, ptr %p release, align 4
  fence seq_cst
  %d = tail call noundef range(i64 0, 65) i64 @llvm.ctpop.i64(i64 %v)
  %e = call fast <2 x float> @llvm.undeclared(<2 x float> <float 1.0, float 2.0>, ptr addrspace(3) align 4 null)
  %g = sdiv i64 %v, 3
  ret i64 %a
}
declare range(i64 0, 65) i64 @llvm.ctpop.i64(i64) #1
declare { <vscale x 4 x i32>, i1 } @"llvm.pair.nxv4i32"(<vscale x 4 x i32>, i32 immarg, ...)
declare void @llvm.typed.p1i8(i8 addrspace(1)* nocapture, void (i8*, i32)*, metadata)
declare target("riscv.vector.tuple", <vscale x 8 x i8>, 2) @llvm.tuple(target("aarch64.svcount"), <2 x ptr>)
declare %struct.named @llvm.named()
declare i32 @printf(ptr, ...)

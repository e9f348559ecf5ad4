define i32 @f(ptr %p, ptr %q, i32 %a, double %d, i8 %c, <4 x i32> %v, ...) {
  %s = alloca [16 x i8]
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 100, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 100, i1 false)
  %b = call i32 @llvm.smax.i32(i32 %a, i32 3)
  %b8 = call i8 @llvm.umin.i8(i8 %c, i8 3)
  %b2 = call i32 @llvm.ctpop.i32(i32 %a)
  %b3 = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  %b5 = call i32 @llvm.abs.i32(i32 %a, i1 false)
  %b6 = call i32 @llvm.bswap.i32(i32 %a)
  %b7 = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 3)
  %b4 = call {i32,i1} @llvm.sadd.with.overflow.i32(i32 %a, i32 %a)
  %e = call double @llvm.fabs.f64(double %d)
  %e2 = call double @llvm.fmuladd.f64(double %d, double %d, double %d)
  %e3 = call double @llvm.sqrt.f64(double %d)
  %e4 = call double @llvm.floor.f64(double %d)
  %e5 = call double @llvm.pow.f64(double %d, double %d)
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %v)
  %x = atomicrmw add ptr %p, i32 1 seq_cst
  %y = load atomic i32, ptr %p acquire, align 4
  %z = cmpxchg ptr %p, i32 1, i32 2 seq_cst seq_cst
  call void @llvm.assume(i1 true)
  call void @llvm.va_start.p0(ptr %p)
  %ss = call ptr @llvm.stacksave.p0()
  call void @llvm.trap()
  call void @llvm.lifetime.end.p0(ptr %s)
  ret i32 %b
}

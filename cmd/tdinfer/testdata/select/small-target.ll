define i32 @f(ptr %p) {
  %a = atomicrmw add ptr %p, i32 1 seq_cst
  %b = call i32 @llvm.ctpop.i32(i32 %a)
  ret i32 %b
}

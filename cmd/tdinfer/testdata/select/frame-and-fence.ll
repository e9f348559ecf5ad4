target triple = "mipsel"

define ptr @f() {
  fence seq_cst
  %p = call ptr @llvm.frameaddress.p0(i32 0)
  ret ptr %p
}

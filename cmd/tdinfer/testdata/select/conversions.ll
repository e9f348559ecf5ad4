define double @f(i32 %x) {
  %a = sext i32 %x to i64
  %b = sitofp i64 %a to double
  ret double %b
}

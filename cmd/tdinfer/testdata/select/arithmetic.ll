target triple = "mips"
define i64 @f(i64 %a, i8 %b) "target-cpu"="mips32" {
  %c = sext i8 %b to i64
  %d = shl i64 %a, %c
  ret i64 %d
}

target triple = "sparc"

define i64 @f(i64 %a, i64 %b) "target-cpu"="v8" {
  %r = add i64 %a, %b
  ret i64 %r
}

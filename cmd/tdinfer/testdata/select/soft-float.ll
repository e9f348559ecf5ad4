define double @f(double %x) {
  %a = fdiv double %x, 3.0
  ret double %a
}

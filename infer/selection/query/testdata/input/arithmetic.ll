define half @f(double %a, <3 x i7> %v) {
  %q = sdiv exact <3 x i7> %v, %v
  %h = fptrunc double %a to half
  ret half %h
}

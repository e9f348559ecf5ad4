// An integer class cannot take part in floating-point arithmetic.

include "toy.td"

// expected-error@+1 {{[type-contradiction]}}
def FADD : ToyInst<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set GPR:$d, (fadd GPR:$a, GPR:$b))]>;

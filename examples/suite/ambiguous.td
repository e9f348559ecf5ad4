// With a second integer type, a shift amount needs a cast.

include "toy.td"

def Wide : RegisterClass<"Toy", [i64], 64, (add R2, R3)>;

def SHL : ToyInst<(outs GPR:$d), (ins GPR:$a, i32imm:$n)>;

def : Pat<(shl GPR:$a, 1), (SHL GPR:$a, 1)>; // expected-error {{can be i32 or i64}}
def : Pat<(shl GPR:$a, (i32 2)), (SHL GPR:$a, 2)>;

target triple = "x86_64"

define <8 x i32> @f(<8 x i32> %x, <8 x i32> %y) {
  %a = add <8 x i32> %x, %y
  %b = icmp slt <8 x i32> %a, %y
  %c = sext <8 x i1> %b to <8 x i32>
  %d = call <8 x i32> @llvm.sshl.sat.v8i32(<8 x i32> %c, <8 x i32> %x)
  ret <8 x i32> %d
}

define <4 x i32> @g(<4 x i32> %x, <4 x i32> %y) {
  %a = call <4 x i32> @llvm.sshl.sat.v4i32(<4 x i32> %x, <4 x i32> %y)
  ret <4 x i32> %a
}

// A bit that comes out unset keeps the operand that it names.
class Format<bits<3> opcode, bits<2> fixed> {
  bits<2> r = {1, ?};
  bits<2> copy = r;
  bits<2> again = copy;
  bits<2> given = fixed;
  bit flag;
  bit f = 1;
  field bits<8> Inst;
  field bits<2> Chosen = !if(f, r, 0b00);
  field bits<2> ByArgument = !if(!eq(opcode, 5), r, 0b00);
  let Inst{7-5} = opcode;
  let Inst{3-4} = r;
  let Inst{2} = flag;
  let Inst{1} = 1;
  let Inst{0} = Inst{1};
}
def Five : Format<5, ?>;
def Negative : Format<-1, 2>;
let Inst<7...6> = 0 in def Masked : Format<7, 1>;
def Wide { bits<70> wide = -1; int low = wide{3-0}; bits<4> joined = { 0b10, 5{0}, 0 }; }

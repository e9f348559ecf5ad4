// Fields bind late, hide template arguments, and are overridden from the outside in.
class Base { int x = 1; int twice = !mul(x, 2); string owner = NAME; }
class Hides<int x> : Base { int seen = x; }
class Position<int x> { int before = x; int x = 2; int after = x; }
class Takes<int n> { int taken = n; }
class Resets : Base { int x; let x = 9; }
class Later;
class Holder { Later later = ?; }
class Later { int filled = 3; }

def Late : Base { let x = 21; }
def Hidden : Hides<5>;
def Positioned : Position<7>;
def Passed : Base, Takes<x> { let x = 5; }
def Reset : Resets;
let x = 4 in {
  def Outer : Base;
  let x = 6 in def Inner : Base { defvar y = !add(x, 1); int plus = y; let x = 8; }
}
def Filled : Later;
def Holds : Holder { let later = Filled; int read = later.filled; }
def Itself : Later { Later me = Itself; }
class Defaults<int a, int b = !add(a, 1), string c = "c" # b> { list<int> ab = [a, b]; string text = c; }
def Defaulted : Defaults<1>;
def Named : Defaults<1, c = "given">;
class Left : Later; class Right : Later;
def Diamond : Left, Right;

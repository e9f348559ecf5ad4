class C<int v> { int value = v; string full = NAME; int tag = 0; }
class Extra<int e> { int extra = e; int tag = 100; }
multiclass Pair<int v, int w = !add(v, 1)> {
  def a : C<v> { string outer = NAME; let tag = 1; }
  def pre # NAME : C<w>;
  defvar both = !add(v, w);
  if !gt(both, 10) then def big : C<both>; else def small : C<both>;
  def sibling { C first = !cast<C>(NAME # "a"); }
  if !exists<C>(NAME # "a") then def sawSibling;
}
multiclass Only<int v> { def "" : C<v>; }
multiclass Nested<list<int> vs> : Pair<0> {
  foreach v = vs in
    let tag = v in defm _ # v : Only<v>, Extra<!mul(v, v)>;
}
defm X : Pair<1>;
defm Y : Pair<9>;
defm Z : Nested<[2, 3]>;
defm E : Only<1>, Extra<2>;
foreach i = {3-2, 0} in defm L # i : Pair<i>;
defset list<C> All = { def S1 : C<1>; defm S2 : Only<2>; }
def Collected { list<C> all = All; list<C> found = !instances<C>("^Z_"); }

// An argument that nothing reads cannot fail.
multiclass Ignores<int unused> { def "" : C<0>; }
multiclass Passes<int n> { defm "" : Ignores<!div(1, n)>; }
defm Ignored : Passes<0>;


// A defm that never runs fails only where its constants decide that.
multiclass Guards<int n, string name> { if n then def a : C<!div(1, n)>; def b { Extra e = !cast<Extra>(name); } }
multiclass Unused<int m> { defm x : Guards<0, "Afterwards">; defm y : Guards<m, "none">; }
def Afterwards;

class Pattern<int v> { int value = v; }
multiclass Anonymous<int v> { def : Pattern<v>; def : Pattern<!add(v, 10)>; }
foreach i = 1...2 in defm : Anonymous<i>;
def ? : Pattern<7>;
foreach i = 1...2 in defm : Only<i>;

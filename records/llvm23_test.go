package records_test

import (
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/records"
)

// No llvm-tblgen of release 23 was at hand, so these values follow its documentation and source.

const llvm23Start = `
def op; def other;
class Part<string n, int w> { string Name = n; int Weight = w; }
def bolt : Part<"bolt", 2>; def axle : Part<"axle", 9>; def nut : Part<"nut", 2>;
class L<list<int> l = [1]> { list<int> v = l; }
`

func TestLanguageOfLLVM23(t *testing.T) {
	for text, want := range map[string]string{
		`def x { list<int> v = !sort(n, [3, -1, 2], n); }`:                                             "[-1, 2, 3]",
		`def x { list<int> v = !sort(n, [3, 1, 2], !sub(0, n)); }`:                                     "[3, 2, 1]",
		`def x { list<int> v = !sort(n, [5, 2, 3, 4], !eq(!and(n, 1), 1)); }`:                          "[2, 4, 5, 3]",
		`def x { list<string> v = !sort(s, ["b", "a10", "a9", "B"], s); }`:                             `["B", "a10", "a9", "b"]`,
		`def x { list<Part> v = !sort(p, [nut, axle, bolt], p.Name); }`:                                "[axle, bolt, nut]",
		`def x { list<Part> v = !sort(p, [nut, axle, bolt], p.Weight); }`:                              "[nut, bolt, axle]",
		`def x { list<Part> v = !sort(p, []<Part>, p); }`:                                              "[]",
		`class C<int k> { list<int> v = !sort(n, [1, 2], !mul(n, k)); } def x : C<-1>;`:                "[2, 1]",
		`def x { list<int> l; list<int> v = !sort(n, l, n); let l = [2, 1]; }`:                         "[1, 2]",
		`def x { string v = !switch(2, 1 : "a", 2 : "b", 2 : "c", "d"); }`:                             `"b"`,
		`class C<string k> { int v = !switch(k, "a" : 1, "b" : 2, -1); } def x : C<"c">;`:              "-1",
		`class C<Part k> { list<int> v = !switch(k, nut : [], [1]); } def x : C<nut>;`:                 "[]",
		`def x { bits<2> v = !switch(0, 1 : 0b01, 2); }`:                                               "{ 1, 0 }",
		`def x : L { let append v = [2]; let prepend v = [0]; }`:                                       "[0, 1, 2]",
		`def x : L { let append v = [2]; let v = [3]; }`:                                               "[3]",
		`def x : L<?> { let prepend v = [2]; }`:                                                        "[2]",
		`def x { int v; let append v = 2; }`:                                                           "2",
		`def x { string v = "b"; let prepend v = "a"; }`:                                               `"ab"`,
		`def x { code v = [{a}]; let append v = "b"; }`:                                                "[{ab}]",
		`def x { dag v = (op 1:$a); let prepend v = (op 0:$z); }`:                                      "(op 0:$z, 1:$a)",
		`class M<int n> : L { let append v = [n]; } def x : M<2> { let append v = [3]; }`:              "[1, 2, 3]",
		`let append v = [2] in let append v = [3], prepend v = [0] in def x : L;`:                      "[0, 1, 2, 3]",
		`let append v = [2] in def x : L { let append v = [3]; }`:                                      "[1, 2, 3]",
		`multiclass M { let append v = [2] in def "" : L; } let append v = [3] in defm x : M;`:         "[1, 2, 3]",
		`multiclass M<list<int> l> { def "" : L<l>; } let append v = [3] in defm x : M<?>;`:            "[3]",
		`def x { string append = "a"; let append = "b"; let append append = "c"; string v = append; }`: `"bc"`,
	} {
		set := expand(t, llvm23Start+text)
		if err := set.Err(); err != nil {
			t.Errorf("%s\n%v", text, err)
		} else if got := records.Format(set.Def("x").Get("v")); got != want {
			t.Errorf("%s\ngot %s, want %s", text, got, want)
		}
	}
}

func TestFaultsInLanguageOfLLVM23(t *testing.T) {
	for text, want := range map[string]string{
		`def x { list<Part> v = !sort(p, [nut, bolt], p); }`: "cannot evaluate !sort(p, [nut, bolt], p)",
		`def x { list<int> v = !sort(n, [1, ?], n); }`:       "cannot evaluate !sort",
		`def x { dag v = !sort(n, (op 1), n); }`:             "!sort needs list here",
		`def x { int v = !switch(1, 2); }`:                   "too few operands",
		`def x { int v = !switch(1, 1 : 2); }`:               "another case or the default",
		`def x { int v = !switch(1, "a" : 2, 3); }`:          "does not go with int",
		`def x { int v = !switch(1, 1 : 2, "a"); }`:          "does not go with int",
		`def x { int v = !switch(1, 1 : ?, ?); }`:            "the type of this !switch is unknown",
		`def x { list<int> v = !switch(1, 1 : [2], []); }`:   "the type of this list is unknown",
		`def x { int v = 1; let append v = 2; }`:             "only a list, a string or a dag",
		`def x { bits<2> v; let append v{0} = 1; }`:          "takes no range of bits",
		`def x { dag v = (op); let append v = (other); }`:    "needs one operator",
		`let append v = "a" in def x : L;`:                   "field v needs list<int>",
		`def x : L { let insert v = [2]; }`:                  "expected '='",
	} {
		if err := expand(t, llvm23Start+text).Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", text, err, want)
		}
	}
}

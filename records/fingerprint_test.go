package records_test

import (
	"testing"

	"github.com/tdinfer/tdinfer/records"
)

func TestFingerprintsFollowContent(t *testing.T) {
	const classes = "def op; class A { int n = 0; } class B : A; class Box<A a> { A held = a; }\n"
	for _, c := range []struct {
		before, after string
		same          bool
	}{
		{"def X : A;", "\n\ndef Earlier; def  X : A;", true},
		{"def Y : A; def X { Box b = Box<Y>; }", "def : B; def Y : A; def X { Box b = Box<Y>; }", true},
		{`def X : A { A self = !cast<A>("X"); }`, `def Y; def X : A { A self = !cast<A>("X"); }`, true},
		{"def X : A;", "def X : B;", false},
		{"def X : A;", "def X : A { let n = 1; }", false},
		{"class C { int n = 1; } def X : C;", "class C { int n = 2; } def X : C;", false},
		{"def X { int a = 1; }", "def X { int b = 1; }", false},
		{"def X { bit a; }", "def X { bit a = 0; }", false},
		{"def X { bits<2> a = {1, ?}; }", "def X { bits<2> a = {0, ?}; }", false},
		{`def X { string s = "a"; }`, `def X { string s = "b"; }`, false},
		{"def X { list<list<int>> l = [[1], [2]]; }", "def X { list<list<int>> l = [[1, 2], []]; }", false},
		{"def X { dag d = (op 1:$a); }", "def X { dag d = (op 1:$b); }", false},
		{"def X { dag d = (op:$a 1); }", "def X { dag d = (op 1); }", false},
		{"def Y : A; def X { Box b = Box<Y>; }", "def Y : A { let n = 1; } def X { Box b = Box<Y>; }", false},
		{"class C<int u>; def X { list<C> l = [C<1>, C<1>]; }", "class C<int u>; def X { list<C> l = [C<1>, C<2>]; }", false},
	} {
		expand := editor(t)
		fingerprint := func(text string) records.Fingerprint {
			set := expand(classes + text)
			return set.Fingerprints().Reader().Of(set.Def("X"))
		}
		if before, after := fingerprint(c.before), fingerprint(c.after); (before == after) != c.same || before == records.NoFingerprint {
			t.Errorf("%s\n%s\ngive %x and %x", c.before, c.after, before, after)
		}
	}
}

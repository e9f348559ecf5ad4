package records_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/records"
)

var kindNames = [...]string{"operand", "argument", "default", "loop", "defvar", "field"}

// show lists a chain, each step with its line.
func show(o records.Origin) string {
	var steps []string
	for _, step := range o.Chain() {
		steps = append(steps, fmt.Sprintf("%s %s@%d", kindNames[step.Kind], step.Span().Text(), step.Span().Position().Line))
	}
	return strings.Join(steps, ", ")
}

func TestChains(t *testing.T) {
	const start = "def op; class R; def A : R; def B : R; class C<R unused, R r = unused> { R f = r; } "
	for name, c := range map[string]struct{ text, want string }{
		"equal arguments": {"def X : C<A,\nA>;", "field r@1, argument A@2"},
		"named argument":  {"def X : C<r = A,\nunused = A>;", "field r@1, argument A@1"},
		"default":         {"def X : C<\nA>;", "field r@1, default unused@1, argument A@2"},
		"let":             {"defvar v = B;\nlet f = v in def X : C<A>;", "field v@2, defvar B@1"},
		"loop":            {"foreach r = [A,\nB] in if !eq(r, B) then def X : C<A, r>;", "field r@1, argument r@2, loop [A,\nB]@1, operand B@2"},
		"loop over range": {"foreach i = 1...2 in if !eq(i, 2) then def X { defvar l = [A, A,\nB]; R f = l[i]; }", "field l[i]@2, operand l@2, defvar [A, A,\nB]@1, operand B@2"},
		"joined lists": {"foreach r = [A] # !listconcat([A], [\nB]) in if !eq(r, B) then def X { R f = r; }",
			"field r@2, loop [A] # !listconcat([A], [\nB])@1, operand !listconcat([A], [\nB])@1, operand [\nB]@1, operand B@2"},
		"multiclass parent": {"multiclass M<R m> { def X : C<A, m>; }\nmulticlass N<R n> : M<n>;\ndefm \"\" : N<B>;",
			"field r@1, argument m@1, argument n@2, argument B@3"},
		"class of a defm": {"multiclass M { def X : R; }\nmulticlass N<R n> { defm \"\" : M, C<n>; }\ndefm \"\" : N<B>;",
			"field r@1, default unused@1, argument n@2, argument B@3"},
		"field of an argument": {"def H : C<A,\nB>; class D<C c> { R f = c.f; } def X : D<H>;", "field c.f@2, field r@1, argument B@2"},
		"equal instances":      {"def Y { R f = C<A, B>.f; }\ndef X { R f = C<A, B>.f; }", "field C<A, B>.f@2, field r@1, argument B@2"},
		"own field":            {"class D { R g = A; R f = g; }\ndef X : D { let g = B; }", "field g@1, field B@2"},
		"arm": {"class D<int n> { R f = !cond(!lt(n, 0): A, true:\nB); } def X : D<!add(1, 2)>;",
			"field !cond(!lt(n, 0): A, true:\nB)@1, operand B@2"},
		"name":                       {"multiclass M { def X { R f = !if(!eq(NAME, \"\"), A, B); } } defm \"\" : M;", "field !if(!eq(NAME, \"\"), A, B)@1, operand A@1"},
		"defvar of the other branch": {"defvar v = A;\nif 0 then { defvar v = B; } else { def X { R f = v; } }", "field v@2, defvar A@1"},
		"cycle":                      {"def X { field R f; field R g = f; let f = g; }", "field g@1, field f@1"},
		"unset":                      {"def X { R f; }", ""},
		"class defined late":         {"class L; def X : C<A, B>, L; class L : R;", "field r@1, argument B@1"},
	} {
		set := mustExpand(t, start+c.text)
		origin := set.Origin(set.Def("X"), "f")
		if got := show(origin); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		for _, step := range origin.Chain() {
			if want := set.Def("X").Def("f"); want != nil && step.Value() != want {
				t.Errorf("%s: %s has the value %v", name, step.Span().Text(), step.Value())
			}
		}
	}
}

func TestOriginAtADagArgument(t *testing.T) {
	set := mustExpand(t, `def op; class RC; def GPR : RC;
class I<RC rc, dag more> { dag d = !con((op GPR:$z, rc:$a), more); }
multiclass M<RC m> { defvar v = m; def I : I<v, (op v:$b)>; }
defm A : M<GPR>;`)
	r := set.Def("AI")
	for i, want := range []string{
		"operand GPR@2",
		"operand rc@2, argument v@3, defvar m@3, argument GPR@4",
		"operand v@3, defvar m@3, argument GPR@4",
	} {
		if got := show(set.OriginAt(r, r.Dag("d").ArgSpan(i))); got != want {
			t.Errorf("argument %d: got %q, want %q", i, got, want)
		}
		if got := show(set.Origin(r, "d").Item(i)); !strings.HasSuffix(got, want) {
			t.Errorf("item %d: got %q, want it to end in %q", i, got, want)
		}
	}
}

func TestAssignments(t *testing.T) {
	set := mustExpand(t, `class B<bits<2> op> { list<int> needs = []; bits<4> word; let word{3-2} = op; let word{1-0} = 0; }
multiclass M { let needs = [1] in def x : B<2> { let word{0} = 1; let word{1} = 1; } }
let needs = [2] in defm X : M;`)
	for field, want := range map[string]string{
		"needs": "list<int> needs = []; [] = [], lost to needs = [1]|needs = [1] [] = [1], lost to needs = [2]|needs = [2] [] = [2]",
		"word": "bits<4> word; [], lost to word{1-0} = 0|word{3-2} = op [2 3] = { 1, 0 }|" +
			"word{1-0} = 0 [0 1] = { 0, 0 }, lost to word{1} = 1|word{0} = 1 [0] = { 1 }|word{1} = 1 [1] = { 1 }",
		"none": "",
	} {
		var got []string
		for _, a := range set.Assignments(set.Def("Xx"), field) {
			text := fmt.Sprint(a.Span.Text(), " ", a.Bits)
			if v := a.Origin.Value(); v != nil {
				text += " = " + records.Format(v)
			}
			if a.OverriddenBy != nil {
				text += ", lost to " + a.OverriddenBy.Span.Text()
			}
			got = append(got, text)
		}
		if got := strings.Join(got, "|"); got != want {
			t.Errorf("%s: got %q, want %q", field, got, want)
		}
	}
}

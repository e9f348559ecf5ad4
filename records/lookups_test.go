package records_test

import (
	"sync"
	"testing"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// editor returns a function that expands one text after another, as after edits.
func editor(t *testing.T) func(text string) *records.Set {
	expander, files := records.NewExpander(), new(source.Store)
	return func(text string) *records.Set {
		files.SetOverlay("test.td", text)
		program, err := tdparse.Load("test.td", tdparse.Config{Files: files})
		if err != nil {
			t.Fatal(err)
		}
		set, err := expander.Expand(t.Context(), program)
		if err != nil || set.Err() != nil {
			t.Fatal(text, err, set.Err())
		}
		return set
	}
}

func TestLookupsHoldUntilTheyFindSomethingElse(t *testing.T) {
	const class = "class A<int v = 0> { int n = v; }\n"
	def := func(s *records.Set) { s.Def("X") }
	classB := func(s *records.Set) { s.Class("B") }
	instances := func(s *records.Set) { s.Instances(s.Class("A")) }
	for _, c := range []struct {
		lookUp        func(*records.Set)
		before, after string
		hold          bool
	}{
		{def, "def X : A;", "def Y; def X : A;", true},
		{def, "", "def Y;", true},
		{def, "", "def X;", false},
		{def, "def X;", "", false},
		{def, "def X : A;", "def X : A<1>;", false},
		{def, "def Y : A; def X { A a = Y; }", "def Y : A<1>; def X { A a = Y; }", false},
		{classB, "class B;", "class C; class B; def X : B;", true},
		{classB, "", "class B;", false},
		{classB, "class B;", "class B { int n; }", false},
		{classB, "class C; class B;", "class C; class B : C;", false},
		{instances, "def : A;", "def; def : A;", true},
		{instances, "", "def X : A;", false},
		{instances, "def X : A;", "def X : A<1>;", false},
		{instances, "def X : A; def Y : A;", "def Y : A; def X : A;", false},
		{func(s *records.Set) { s.Instances(s.Class("B")) }, "", "class B; def X : B;", false},
		{func(s *records.Set) { s.HasVariable("v") }, "", "defvar v = 1;", false},
		{func(s *records.Set) { s.Records() }, "", "def Y;", false},
		{func(s *records.Set) { s.Classes() }, "", "class B;", false},
		{func(s *records.Set) { s.Unrecorded().Def("X") }, "", "def X;", true},
	} {
		expand, lookups := editor(t), records.Lookups{}
		view := expand(class + c.before).Recording()
		c.lookUp(view)
		lookups.Add(view)
		if got := lookups.Hold(expand(class + c.after)); got != c.hold {
			t.Errorf("from %q to %q: Hold is %t", c.before, c.after, got)
		}
	}
}

// Reading a value again binds names in the symbols, which all views of a set share.
func TestViewsReadOriginsAtOnce(t *testing.T) {
	set := mustExpand(t, "class A<int v> { int n = !add(v, v); } def X : A<1>; def Y : A<2>;")
	var readers sync.WaitGroup
	for name, want := range map[string]records.Int{"X": 2, "Y": 4} {
		view := set.Recording()
		readers.Go(func() {
			for range 5000 {
				if got := view.Origin(view.Def(name), "n").Value(); got != want {
					t.Errorf("%s.n is read as %v, want %d", name, got, want)
					return
				}
			}
		})
	}
	readers.Wait()
}

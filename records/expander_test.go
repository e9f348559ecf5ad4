package records_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

var versions = map[string][]string{
	"root.td": {
		`include "a.td" class Late { int v = 0; } let v = 1 in { include "b.td" } include "c.td" def : Base<9>;`,
		`include "a.td" include "c.td" include "b.td" include "c.td" include "d.td"`,
		`include "a.td" include "c.td"`,
		"\n" + `include "a.td" include "b.td" include "b.td" def Own : Base<2>;`,
		`def First; include "a.td" include "c.td"`,
		`include "a.td" include "c.td" defset list<Base> S = { include "b.td" } def All { list<Base> s = S; }`,
	},
	"a.td": {
		`class Late; class Base<int n> { int v = n; } multiclass M<int n> { def : Base<n>; def x : Base<n>; }`,
		`class Late; class Base<int n> { int v = !add(n, 1); } multiclass M<int n> { def y : Base<n>; }`,
		`class Base<int n> {`,
	},
	"b.td": {`defm B : M<1>;`, `def B : Base<Base<2>.v>; include "d.td"`, `def B : Missing;`, ``},
	"c.td": {`defm C : M<2>; defvar g = Base<2>;`, `include "d.td" def C : Late;`, `dump "c"; def C { bit b = !exists<Base>("B"); }`},
	"d.td": {`def : Base<3>;`, `def D : Base<4>;`, `include "missing.td"`, `foreach i = 0...99999999 in def : Base<i>;`},
}

func describe(set *records.Set) string {
	var out strings.Builder
	_ = set.WriteJSON(&out, nil) // a Builder never fails
	fmt.Fprintln(&out, set.Err(), len(set.Dumps()), len(set.Constructs()))
	return out.String()
}

func TestResumingEqualsAColdRun(t *testing.T) {
	names := []string{"root.td", "a.td", "b.td", "c.td", "d.td"}
	rapid.Check(t, func(t *rapid.T) {
		config := tdparse.Config{Files: new(source.Store), Cache: new(tdparse.Cache)}
		for _, name := range names {
			config.Files.SetOverlay(name, versions[name][0])
		}
		expander := records.NewExpander()
		for range 8 {
			name := rapid.SampledFrom(names).Draw(t, "file")
			config.Files.SetOverlay(name, rapid.SampledFrom(versions[name]).Draw(t, "text"))
			program, err := tdparse.Load("root.td", config)
			if err != nil {
				t.Fatal(err)
			}
			resumed, err := expander.Expand(context.Background(), program)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := describe(resumed), describe(records.Expand(program)); got != want {
				t.Fatalf("resumed:\n%s\ncold:\n%s", got, want)
			}
		}
	})
}

func TestExtendingEqualsAColdRun(t *testing.T) {
	rests := []string{
		`def Z : Base<Base<7>.v>; defm W : M<3>; def : Base<2>;`, `class Late { int v = 5; } def L : Late;`, `include "d.td"`, `def B; def : Missing;`, `def {`,
		`defm : Unused<1>; dump "more"; def R { list<int> r = !range(2); }`,
	}
	unused := []string{"", `multiclass Unused<int n> { defm u : M<n>; }`, `multiclass Unused<int n> { defm u : M<Base<8>.v>; }`}
	continued := 0
	rapid.Check(t, func(t *rapid.T) {
		config := tdparse.Config{Files: new(source.Store), Cache: new(tdparse.Cache)}
		for _, name := range []string{"root.td", "a.td", "b.td", "c.td", "d.td"} {
			text := rapid.SampledFrom(versions[name][:3]).Draw(t, name)
			if name == "root.td" {
				text += rapid.SampledFrom(unused).Draw(t, "unused")
			}
			config.Files.SetOverlay(name, text)
		}
		load := func(root string) *tdparse.Program {
			program, err := tdparse.Load(root, config)
			if err != nil {
				t.Fatal(err)
			}
			return program
		}
		base := records.Expand(load("root.td"))
		before := describe(base)
		for range 3 {
			config.Files.SetOverlay("more.td", rapid.SampledFrom([]string{"", "def Early;"}).Draw(t, "start")+`include "root.td" `+rapid.SampledFrom(rests).Draw(t, "rest"))
			program, class := load("more.td"), base.Class("Base")
			extended, _ := records.Extend(context.Background(), program, nil, base)
			if got, want := describe(extended), describe(records.Expand(program)); got != want {
				t.Fatalf("extended:\n%s\ncold:\n%s", got, want)
			}
			if class != nil && extended.Class("Base") == class {
				continued++
			}
			base.Retract()
			if after := describe(base); after != before {
				t.Fatalf("retracted:\n%s\nbefore:\n%s", after, before)
			}
		}
	})
	if continued == 0 {
		t.Error("every program was expanded from its start")
	}
}

func TestRootsShareTheirLeadingIncludes(t *testing.T) {
	config := tdparse.Config{Files: new(source.Store), Cache: new(tdparse.Cache)}
	config.Files.SetOverlay("header.td", "#ifdef WIDE\ndef Wide;\n#endif\ndef Shared;")
	expander := records.NewExpander()
	shared := func(root, text string) *records.Record {
		config.Files.SetOverlay(root, text)
		program, err := tdparse.Load(root, config)
		if err != nil {
			t.Fatal(err)
		}
		set, _ := expander.Expand(t.Context(), program)
		if got, want := describe(set), describe(records.Expand(program)); got != want {
			t.Errorf("%s:\n%s\ncold:\n%s", root, got, want)
		}
		return set.Def("Shared")
	}
	first := shared("one.td", `include "header.td" def One;`)
	if shared("two.td", `/* another */ include "header.td" def Two;`) != first {
		t.Error("the header was expanded again")
	}
	if shared("three.td", "#define WIDE\n"+`include "header.td"`) == first {
		t.Error("the header was kept under other macros")
	}
}

func TestResumingKeepsEarlierRecordsAndSurvivesCancellation(t *testing.T) {
	config := tdparse.Config{Files: new(source.Store), Cache: new(tdparse.Cache)}
	config.Files.SetOverlay("root.td", `def Early; include "late.td"`)
	expander := records.NewExpander()
	run := func(ctx context.Context, late string) (*records.Set, error) {
		config.Files.SetOverlay("late.td", late)
		program, err := tdparse.Load("root.td", config)
		if err != nil {
			t.Fatal(err)
		}
		return expander.Expand(ctx, program)
	}
	first, _ := run(t.Context(), "def Old;")
	early := first.Def("Early")

	const many = "foreach i = 1...20000 in def R#i;"
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := run(canceled, many); err == nil {
		t.Error("a canceled run gave no error")
	}
	set, err := run(t.Context(), many)
	if err != nil || set.Err() != nil || set.Def("Early") != early || set.Def("Old") != nil || len(set.Records()) != 20001 {
		t.Errorf("got %d records, %v, %v", len(set.Records()), err, set.Err())
	}
}

// FuzzExpand checks that any text gives records that print, or located errors.
func FuzzExpand(f *testing.F) {
	for _, text := range languageFiles(f) {
		f.Add(text)
	}
	for _, text := range faulty {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "include") {
			t.Skip("would read the disk")
		}
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond) // huge loops teach the fuzzer nothing
		defer cancel()
		set, err := records.NewExpander().Expand(ctx, load(t, text))
		if err != nil {
			t.Skip(err)
		}
		for _, d := range set.Diagnostics() {
			if !d.Span.IsValid() {
				t.Errorf("no place for %v", d)
			}
		}
		if len(set.Records()) < 1000 && (set.WriteJSON(io.Discard, nil) != nil || set.WriteText(io.Discard, nil) != nil) {
			t.Error("cannot print the records")
		}
	})
}

package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPatternsDifferOnlyByWhatMatters(t *testing.T) {
	const printed = `
		// Src: (add:{ *:[i32] } R:{ *:[i32] }:$a, (imm:{ *:[i32] })<<P:Predicate_small>>:$b) - Complexity = 7
		// Dst: (ADD:{ *:[i32] } R:{ *:[i32] }:$a, (imm:{ *:[i32] }):$b)`
	const result = "(ADD:{ *:[i32] } R:{ *:[i32] }:$a, (imm:{ *:[i32] }):$b)"
	same := pattern{"(add:{ *:[i32] } (imm:{ *:[i32] }):$b, R:{ *:[i32] }:$a)", result}
	twin := pattern{"(add:{ *:[i32] } S:{ *:[i32] }:$a, (imm:{ *:[i32] }):$b)", result}
	wider := pattern{"(add:{ *:[i32] } R:{ *:[i32] }:$a, (imm:{ *:[i64] }):$b)", result}
	for name, test := range map[string]struct {
		computed       map[pattern]bool
		missing, extra int
	}{
		"commuted":     {map[pattern]bool{same: true}, 0, 0},
		"merged twin":  {map[pattern]bool{same: true, twin: true}, 0, 0},
		"another type": {map[pattern]bool{wider: true}, 1, 1},
		"one more":     {map[pattern]bool{same: true, wider: true}, 0, 1},
		"none":         {nil, 1, 0},
	} {
		var c Comparison
		c.comparePatterns(printedPatterns(printed), test.computed)
		if len(c.Missing) != test.missing || len(c.Extra) != test.extra {
			t.Errorf("%s: %v", name, c)
		}
	}
}

func TestRecordsDifferOnlyByWhatMatters(t *testing.T) {
	const dump = `{"!instanceof":{},"A":{"!anonymous":false,"!fields":["x","y"],"!locs":["a.td:1"],"x":"anonymous_1","y":9007199254740993}}`
	original := must(digestDump(strings.NewReader(dump)))
	for _, edit := range []struct {
		old, new string
		matters  bool
	}{
		{"a.td:1", "b.td:2", false}, {"anonymous_1", "anonymous_22", false}, {`"x","y"`, `"y","x"`, false},
		{"993", "992", true}, {`"y":`, `"z":`, true}, {"false", "true,\"!superclasses\":[\"Pattern\"]", true},
	} {
		edited := must(digestDump(strings.NewReader(strings.Replace(dump, edit.old, edit.new, 1))))
		if differs := len(edited.without(original)) > 0; differs != edit.matters {
			t.Errorf("%s for %s: differs is %v", edit.new, edit.old, differs)
		}
	}
}

func TestOverlaysReachTblgenAndLeaveTheFilesAlone(t *testing.T) {
	dir := t.TempDir()
	in := Input{Root: filepath.Join(dir, "root.td"), IncludeDirs: []string{dir}}
	part := filepath.Join(dir, "part.td")
	for path, text := range map[string]string{in.Root: "include \"part.td\"\n", part: "def Saved;\n"} {
		if err := write(path, text); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	if err := reference(t).Run(t.Context(), "--dump-json", in.With(part, "def Edited;\n"), &out); err != nil || !strings.Contains(out.String(), "Edited") {
		t.Errorf("got %v and %s", err, &out)
	}
	if c := must(reference(t).CompareRecords(t.Context(), in)); !c.Agrees() || c.Total != 1 {
		t.Error(c)
	}
	if c := must(reference(t).CompareRecords(t.Context(), in.With(part, "def A : Unknown;\n"))); !c.Agrees() || c.Theirs == nil {
		t.Error(c)
	}
	if text := string(must(os.ReadFile(part))); text != "def Saved;\n" {
		t.Errorf("the file now holds %q", text)
	}
}

func TestMutantsAreSeededEditsThatStillParse(t *testing.T) {
	in := Input{Root: must(filepath.Abs("../../../examples/bpf/BPF.td"))}
	mutator := NewMutator(must(in.Check(t.Context())))
	if kinds := mutator.Kinds(); len(kinds) < 12 {
		t.Errorf("the example has places only for %v", kinds)
	}
	for i, kind := range mutator.Kinds() {
		mutant, _ := mutator.Mutant(uint64(i), kind)
		if again, _ := mutator.Mutant(uint64(i), kind); again != mutant || mutant.Kind != kind || mutant.Text() == mutant.Span.File.Text {
			t.Errorf("asked twice for %s, got %v and %v", kind, mutant, again)
		}
		if faults := must(mutant.Apply(in).Check(t.Context())).Program.Diagnostics(); len(faults) > 0 {
			t.Errorf("%v: %v", mutant, faults)
		}
	}
}

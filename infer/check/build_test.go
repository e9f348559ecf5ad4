package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// TestSessionFollowsBuild edits each file that a build reads, and holds a session to a cold check.
func TestSessionFollowsBuild(t *testing.T) {
	const (
		root = `include "llvm/Target/Target.td"
			def Info : InstrInfo; def Toy : Target { let InstructionSet = Info; }
			def R0 : Register<"r0">; def GPR : RegisterClass<"Toy", [i32], 32, (add R0)>;
			`
		processor = `def : Processor<"a", NoItineraries, []>;`
		script    = "set(LLVM_TARGET_DEFINITIONS Toy.td)\ntablegen(LLVM a -gen-dag-isel)\n"
		second    = "set(LLVM_TARGET_DEFINITIONS More.td)\ntablegen(LLVM b -gen-subtarget)\n"
	)
	opts := check.Options{Files: new(source.Store), Build: true}
	session := check.NewSession("Toy.td", opts)
	for _, step := range []struct{ path, text, want string }{
		{"Toy.td", root + processor, ""},
		{"CMakeLists.txt", script + second, "cannot read More.td"},
		{"More.td", `include "Toy.td"` + "\n" + processor, "an earlier processor"},
		{"Toy.td", root, ""},
		{"More.td", `include "Toy.td"` + "\n" + processor + processor, "an earlier processor"},
		{"More.td", `include "Toy.td" def : Pat<(fneg GPR:$a), (COPY GPR:$a)>;`, "fneg"},
		{"Toy.td", "// tdinfer: --gen subtarget\n" + root, ""},
		{"Toy.td", root, "fneg"},
		{"CMakeLists.txt", script, ""},
	} {
		opts.Files.SetOverlay(step.path, step.text)
		warm, err := session.Check(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		cold, err := check.File(t.Context(), "Toy.td", opts)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(warm.Err())
		if got != fmt.Sprint(cold.Err()) || !strings.Contains(got, step.want) || step.want == "" && warm.Err() != nil {
			t.Errorf("after an edit of %s: %s; a cold check gives %v, want %q", step.path, got, cold.Err(), step.want)
		}
		if again, _ := session.Check(t.Context()); again != warm {
			t.Errorf("after an edit of %s, a second check gives another Backend", step.path)
		}
	}
}

// TestOtherRootIsUnchecked has a build that names only another root. A pass must not seem to answer for it.
func TestOtherRootIsUnchecked(t *testing.T) {
	opts := check.Options{Files: new(source.Store), Build: true}
	opts.Files.SetOverlay("Toy.td", "")
	opts.Files.SetOverlay("Toi.td", "")
	opts.Files.SetOverlay("CMakeLists.txt", "set(LLVM_TARGET_DEFINITIONS Toi.td)\ntablegen(LLVM a -gen-emitter)\n")
	b, err := check.File(t.Context(), "Toy.td", opts)
	if err != nil {
		t.Fatal(err)
	}
	if _, unchecked := b.Generators(); !slices.Contains(unchecked, "Toi.td") {
		t.Errorf("unchecked: %v, want Toi.td among them", unchecked)
	}
}

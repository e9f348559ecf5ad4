package prelude

import (
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// headersAlone expands Target.td from a folder, or from the prelude.
func headersAlone(t *testing.T, dirs ...string) (*records.Set, written) {
	t.Helper()
	files := new(source.Store)
	files.SetOverlay("root.td", `include "llvm/Target/Target.td"`)
	if err := Mount(files); err != nil {
		t.Fatal(err)
	}
	program, err := tdparse.Load("root.td", tdparse.Config{Files: files, IncludeDirs: append(dirs, target.PreludeDir)})
	if err != nil {
		t.Fatal(err)
	}
	set, err := records.NewExpander().Expand(t.Context(), program)
	if err != nil || set.Err() != nil {
		t.Fatal(err, set.Err())
	}
	return set, namesIn(program)
}

// TestNamesOfLLVM holds llvm22.txt to all that LLVM 22's headers define beyond the prelude.
func TestNamesOfLLVM(t *testing.T) {
	ours, _ := headersAlone(t)
	theirs, names := headersAlone(t, tdtest.Headers(t, 22))
	llvm := namesOfLLVM()
	for _, r := range theirs.Records() {
		if !r.Numbered() && ours.Def(r.Name()) == nil && !llvm.records.MatchString(r.Name()) {
			t.Errorf("records: lacks %s", r.Name())
		}
		if r.Is(theirs.Class("Intrinsic")) && !llvm.hasIntrinsic(target.IntrinsicName(r)) {
			t.Errorf("records: lacks %s", target.IntrinsicName(r))
		}
	}
	for _, span := range names.variables {
		if name := span.Text(); theirs.HasVariable(name) && !ours.HasVariable(name) && !llvm.records.MatchString(name) {
			t.Errorf("records: lacks %s", name)
		}
	}
	for _, span := range names.classes {
		if name := span.Text(); ours.Class(name) == nil && !llvm.classes.MatchString(name) {
			t.Errorf("classes: lacks %s", name)
		}
	}

	words := map[string]bool{}
	for _, span := range names.values {
		words[span.Text()] = true
	}
	for _, class := range ours.Classes() {
		twin := theirs.Class(class.Name())
		if twin == nil {
			if !isOwnName(class.Name()) {
				t.Errorf("the prelude's own class %s must have a name that starts with Prelude", class.Name())
			}
			continue
		}
		for field := range words {
			listed := func(c *records.Class) bool {
				return (c == class || class.Is(c)) && slices.Contains(llvm.fields, c.Name()+"."+field)
			}
			if twin.HasField(field) && !class.HasField(field) && !slices.ContainsFunc(ours.Classes(), listed) {
				t.Errorf("fields: lacks %s.%s", class.Name(), field)
			}
		}
	}
}

func TestUsualNamesAreFree(t *testing.T) {
	const usual = `R0 X31 V8 v0 s0 c0 F32 SP BP GPR ADD G0 NOP RET simm12 uimm5 i32imm_lo addr brtarget call ret lo hi
		SDT_ToyCall SDTToyRet callseq_start CC_Toy CCIfSubtarget InstToy Pseudo Load Store Branch ALU_rr Proc LoadPat
		WriteALU ReadALU ToyIntrinsic int_toy_add RISCVInstrInfo RISCVReg RVInst SystemZReg AMDGPUInst`
	for name := range strings.FieldsSeq(usual) {
		if llvm := namesOfLLVM(); llvm.records.MatchString(name) || llvm.classes.MatchString(name) {
			t.Errorf("%s is taken", name)
		}
	}
}

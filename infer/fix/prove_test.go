package fix_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/fix"
)

// Parts of backends. Alone, wide has one certain repair for shared: (i64 imm).
const (
	start = `include "llvm/Target/Target.td"
def II : InstrInfo;
def Toy : Target { let InstructionSet = II; }
def R0 : Register<"r0">;
`
	narrow = `def GPR : RegisterClass<"Toy", [i32], 32, (add R0)>;` + "\n"
	long   = `def GPR : RegisterClass<"Toy", [i64], 64, (add R0)>;` + "\n"
	lanes  = `def VR : RegisterClass<"Toy", [v2i64], 128, (add R0)>;` + "\n"
	word   = `def W : RegisterClass<"Toy", [i32], 32, (add R0)>;` + "\n"
	wide   = long + lanes
	shared = `def br2 : SDNode<"ToyISD::BR", SDTypeProfile<0, 2, []>, [SDNPHasChain]>;
def zero : PatLeaf<(imm), [{ return N->isZero(); }]>;
def BEQ : Instruction { let OutOperandList = (outs); let InOperandList = (ins GPR:$a); let Pattern = [(br2 GPR:$a, zero)]; }
`
	use    = `include "Shared.td"` + "\n"
	either = "#ifdef SMALL\n" + narrow + "#else\n" + wide + "#endif\n"
)

func TestProofCoversEveryConfiguration(t *testing.T) {
	manyMacros := ""
	for i := range 9 {
		manyMacros += fmt.Sprintf("#ifdef M%d\n#endif\n", i)
	}
	type files = map[string]string
	for name, c := range map[string]struct {
		files    files // beside a/Toy.td and a/Shared.td, or in their place
		defines  []string
		typeName string
		refusal  string // "" if the repair is made
	}{
		"alone":                           {},
		"another root":                    {files: files{"a/Small.td": start + narrow + use}, refusal: "retype BEQ in a/Small.td"},
		"another root, asked for":         {files: files{"a/Small.td": start + narrow + use}, typeName: "i64", refusal: "retype BEQ"},
		"a root that does not include":    {files: files{"a/Small.td": start + narrow}},
		"a root that agrees":              {files: files{"a/Long.td": start + long + use}},
		"a root with the same fault":      {files: files{"a/Twin.td": start + wide + use}},
		"a root with another fault":       {files: files{"a/Long.td": start + long + use + "def : Pat<(add GPR:$a), (BEQ $a)>;"}},
		"a root with another repair":      {files: files{"a/Small.td": start + narrow + lanes + use}, refusal: "decide the types of BEQ in a/Small.td"},
		"a root with a choice":            {files: files{"a/Both.td": start + wide + word + use}, refusal: "decide the types of BEQ in a/Both.td"},
		"a root with a choice, made":      {files: files{"a/Both.td": start + wide + word + use}, typeName: "i64"},
		"a root that is broken":           {files: files{"a/Bad.td": start + long + "def X : Missing;\n" + use}, refusal: "a/Bad.td includes Shared.td too"},
		"a root in the next folder":       {files: files{"b/Small.td": start + narrow + `include "../a/Shared.td"`}, refusal: "in b/Small.td"},
		"a root that is built with -I":    {files: files{"b/Small.td": start + narrow + use}, refusal: "retype BEQ in b/Small.td"},
		"a root with its headers by -I":   {files: files{"a/Start.td": start, "b/Small.td": "include \"Start.td\"\n" + narrow + use}, refusal: "retype BEQ in b/Small.td"},
		"a root with -I of the top":       {files: files{"b/Small.td": start + narrow + `include "a/Shared.td"`}, refusal: "retype BEQ in b/Small.td"},
		"a root with a file of that name": {files: files{"b/Small.td": start + narrow + use, "b/Shared.td": shared}},
		"a root far below":                {files: files{"a/t/u/v/Small.td": start + narrow + `include "../../../Shared.td"`}, refusal: "in a/t/u/v/Small.td"},
		"a root above":                    {files: files{"Small.td": start + narrow + `include "a/Shared.td"`}, refusal: "in Small.td"},
		"a root that needs a macro":       {files: files{"a/Small.td": start + narrow + "#ifdef ALL\n" + use + "#endif\n"}, refusal: "a/Small.td with -DALL"},
		"a root that wraps this one":      {files: files{"a/Toy.td": start + either + use, "a/Wrap.td": "#define SMALL\ninclude \"Toy.td\"\n"}, refusal: "retype BEQ"},
		"an #ifdef in the file":           {files: files{"a/Toy.td": start + either + shared}, refusal: "a/Toy.td with -DSMALL"},
		"an #ifdef in another file":       {files: files{"a/Toy.td": start + either + use}, refusal: "a/Toy.td with -DSMALL"},
		"a nested #ifdef":                 {files: files{"a/Toy.td": start + "#ifdef A\n" + either + "#else\n" + wide + "#endif\n" + use}, refusal: "with -DA with -DSMALL"},
		"a macro that is given":           {files: files{"a/Toy.td": start + "#ifdef BIG\n" + wide + "#else\n" + narrow + "#endif\n" + use}, defines: []string{"BIG"}, refusal: "without -DBIG"},
		"a macro that is #defined":        {files: files{"a/Toy.td": start + "#define BIG\n#ifdef BIG\n" + wide + "#else\n" + narrow + "#endif\n" + shared}, refusal: "if BIG is not defined"},
		"a macro of the comment":          {files: files{"a/Toy.td": "// tdinfer: -DBIG\n" + start + "#ifdef BIG\n" + wide + "#else\n" + narrow + "#endif\n" + shared}, refusal: "if BIG is not defined"},
		"a harmless macro of the comment": {files: files{"a/Toy.td": "// tdinfer: -DV\n" + start + long + "#ifdef V\n" + lanes + "#endif\n" + shared}},
		"a root with its own -I":          {files: files{"b/Small.td": "// tdinfer: -I ../a\n" + start + narrow + use}, refusal: "in b/Small.td"},
		"a harmless #ifdef":               {files: files{"a/Toy.td": start + long + "#define V\n#ifdef V\n" + lanes + "#endif\n" + shared}},
		"a broken side":                   {files: files{"a/Shared.td": shared + "#ifdef X\ndef X : Missing;\n#endif\n"}, refusal: "other side of #ifdef X at Shared.td:4"},
		"an include guard":                {files: files{"a/Shared.td": "#ifndef G\n#define G\n" + shared + "#endif\n"}},
		"too many macros":                 {files: files{"a/Shared.td": shared + manyMacros}, refusal: "more than 256 configurations"},
	} {
		t.Run(name, func(t *testing.T) {
			top := t.TempDir()
			for range 4 { // out of reach of other tests' files
				top = filepath.Join(top, "d")
			}
			for _, each := range []files{{"a/Toy.td": start + wide + use, "a/Shared.td": shared}, c.files} {
				for path, text := range each {
					if err := os.MkdirAll(filepath.Dir(filepath.Join(top, path)), 0o777); err != nil {
						t.Fatal(err)
					}
					write(t, filepath.Join(top, path), text)
				}
			}
			t.Chdir(top)
			opts := check.Options{Defines: c.defines}
			before := must(check.File(t.Context(), "a/Toy.td", opts))
			outcome := must(fix.Backend(t.Context(), before, opts, fix.Choices{Type: c.typeName}))
			if c.refusal == "" {
				if len(outcome.Changes) != 1 || !strings.Contains(outcome.Changes[0].New, "(i64 imm)") || len(outcome.Diagnostics) > 0 {
					t.Errorf("no repair: %v %v", outcome.Changes, outcome.Diagnostics)
				}
				return
			}
			if len(outcome.Changes) > 0 {
				t.Fatalf("repaired: %v", outcome.Changes)
			}
			if d := outcome.Diagnostics[0]; !strings.Contains(filepath.ToSlash(d.Help), c.refusal) || len(d.Fixes) > 0 {
				t.Errorf("the help is %q with %d fixes, want %q with none", d.Help, len(d.Fixes), c.refusal)
			}
		})
	}
}

func TestOneRefusalHoldsNoOtherFixBack(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "Shared.td"), shared)
	write(t, filepath.Join(dir, "Small.td"), start+narrow+use)
	root := write(t, filepath.Join(dir, "Toy.td"), start+wide+use+"def : Pat<(br2 GPR:$a, 7), (BEQ $a)>;\n")
	outcome := must(fix.Backend(t.Context(), must(check.File(t.Context(), root, check.Options{})), check.Options{}, fix.Choices{}))
	if len(outcome.Changes) != 1 || outcome.Changes[0].Path != root || len(outcome.Diagnostics) != 1 {
		t.Errorf("got %v, leaving %v", outcome.Changes, outcome.Diagnostics)
	}
}

func TestPartialBackendStays(t *testing.T) {
	root := write(t, filepath.Join(t.TempDir(), "Toy.td"), start+wide+`def W : RegisterKlass<"Toy", [i32], 32, (add R0)>;`+shared)
	outcome := must(fix.Backend(t.Context(), must(check.File(t.Context(), root, check.Options{})), check.Options{}, fix.Choices{}))
	if len(outcome.Changes) > 0 {
		t.Errorf("got %v", outcome.Changes)
	}
	if help := outcome.Diagnostics[0].Help; !strings.Contains(help, "makes no cast until this error is mended") {
		t.Errorf("the help is %q", help)
	}
}

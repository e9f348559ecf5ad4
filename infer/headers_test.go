package infer_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

// rewrite overlays a file with its text after replacements, which come in pairs. Each must apply.
func rewrite(t *testing.T, files *source.Store, path string, replacements ...string) {
	t.Helper()
	text := string(must(os.ReadFile(path)))
	for pair := range slices.Chunk(replacements, 2) {
		old := regexp.MustCompile("(?ms)" + pair[0])
		if !old.MatchString(text) {
			t.Fatalf("%s has no %s", path, pair[0])
		}
		text = old.ReplaceAllString(text, pair[1])
	}
	files.SetOverlay(path, text)
}

// reshapedAs23 returns a store in which LLVM 22's headers have the changes of 23 that bear on typing.
func reshapedAs23(t *testing.T, headers string) *source.Store {
	files := new(source.Store)
	rewrite(t, files, filepath.Join(headers, "llvm", "IR", "Intrinsics.td"),
		`^class (ImmArg|TypeInfoGen)<.*?^}`, "",
		`^class LLVMMatchType<.*?^(def llvm_void_ty)`, string(must(os.ReadFile("testdata/Dependent23.td")))+"$1")
	rewrite(t, files, filepath.Join(headers, "llvm", "IR", "IntrinsicsAMDGPU.td"), `\)\.Number\b`, ").OverloadIndex")
	rewrite(t, files, filepath.Join(headers, "llvm", "Target", "Target.td"),
		`unknown:\$implsrc, `, "",
		`^class RegisterOperand<.*?^}`, `$0
			class RegisterByHwMode<RegisterClassLike within, list<HwMode> modes, list<Register> choices>
				: HwModeSelect<modes, !size(choices)>, RegisterOperand<within> { list<Register> Objects = choices; }`,
		`list<SubtargetFeature> Implies = i;`, "list<SubtargetFeature> Implies = !sort(feature, i, feature.Name);")
	return files
}

func TestRulesOf23(t *testing.T) {
	opts := caseOptions(t, 22)
	opts.Files = reshapedAs23(t, tdtest.Headers(t, 22))
	for _, file := range must(txtar.ParseFile("testdata/llvm23.txt")).Files {
		t.Run(file.Name, func(t *testing.T) {
			checkExpectation(t, must(check.File(t.Context(), writeRoot(t, string(file.Data)), opts)), string(file.Data), 23)
		})
	}
}

// The backends lose the first operand of SUBREG_TO_REG, as they did in LLVM 23.
func TestBackendsOf22KeepTheirTypesAs23(t *testing.T) {
	tdtest.FullOnly(t)
	tree := tdtest.Tree(t, "llvm22")
	written := regexp.MustCompile(`\(SUBREG_TO_REG\s*\(\w+ \d\),`)
	printed := regexp.MustCompile(`(\(SUBREG_TO_REG\S*( \S+ })+) \d:{[^}]*},`)
	typed := func(t *testing.T, root string, files *source.Store, release string) string {
		b := must(check.File(t.Context(), root, check.Options{Files: files}))
		if b.Err() != nil || b.Types.Target().Release.String() != release {
			t.Fatalf("want a pass as %s, got %v", release, b.Err())
		}
		return normalized(strings.SplitAfter(outcomeOf(b), "\n"))
	}
	for _, name := range []string{"BPF", "LoongArch", "WebAssembly"} {
		t.Run(name, func(t *testing.T) {
			dir, files := filepath.Join(tree, "lib", "Target", name), reshapedAs23(t, filepath.Join(tree, "include"))
			for _, path := range must(filepath.Glob(filepath.Join(dir, "*.td"))) {
				files.SetOverlay(path, written.ReplaceAllString(string(must(os.ReadFile(path))), "(SUBREG_TO_REG"))
			}
			root := filepath.Join(dir, name+".td")
			want := normalized(strings.SplitAfter(printed.ReplaceAllString(typed(t, root, nil, "LLVM 22"), "$1"), "\n"))
			if got := typed(t, root, files, "LLVM 23"); got != want {
				t.Errorf("as LLVM 23:\n%.2000s\nas LLVM 22:\n%.2000s", got, want)
			}
		})
	}
}

func TestHeadersAfter23AreNamedSo(t *testing.T) {
	const sign = "class ProcessorAlias { string Alias; }\n"
	opts, headers := caseOptions(t, 22), tdtest.Headers(t, 22)
	opts.Files = reshapedAs23(t, headers)
	release := func(text string) string {
		return must(check.File(t.Context(), writeRoot(t, text), opts)).Types.Target().Release.String()
	}
	if got := release(sign); got != "LLVM 23" {
		t.Errorf("with the class in the backend, the release is %s", got)
	}
	rewrite(t, opts.Files, filepath.Join(headers, "llvm", "Target", "Target.td"), `^class Processor<`, sign+"$0")
	if got := release(""); got != "LLVM after 23" {
		t.Errorf("with the class in the headers, the release is %s", got)
	}
}

func TestHeadersBetweenReleasesMayLackANewInstruction(t *testing.T) {
	dir, headers := t.TempDir(), tdtest.Headers(t, 22)
	for name, text := range map[string]string{
		"Target/Target.td":          strings.Replace(string(must(os.ReadFile(filepath.Join(headers, "llvm", "Target", "Target.td")))), "def RELOC_NONE", "def RENAMED", 1),
		"Support/TargetOpcodes.def": "HANDLE_TARGET_OPCODE(PHI)\n",
	} {
		path := filepath.Join(dir, "llvm", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	opts := caseOptions(t, 22)
	opts.IncludeDirs = slices.Insert(opts.IncludeDirs, 0, dir)
	if err := must(check.File(t.Context(), writeRoot(t, ""), opts)).Err(); err != nil {
		t.Error(err)
	}
	opts.Files = new(source.Store)
	opts.Files.SetOverlay(filepath.Join(dir, "llvm", "Support", "TargetOpcodes.def"), "HANDLE_TARGET_OPCODE(RELOC_NONE)\n")
	if must(check.File(t.Context(), writeRoot(t, ""), opts)).Err() == nil {
		t.Error("an unsaved list of opcodes was not read")
	}
}

func TestHeadersThatLostARecordAreRejected(t *testing.T) {
	for name, file := range map[string]string{"PHI": "Target.td", "RELOC_NONE": "Target.td", "G_FCEIL": "GenericOpcodes.td", "intrinsic_void": "TargetSelectionDAG.td"} {
		opts, dir := caseOptions(t, 22), filepath.Join(tdtest.Headers(t, 22), "llvm", "Target")
		opts.Files = new(source.Store)
		rewrite(t, opts.Files, filepath.Join(dir, file), `^def `+name+`\b`, "def RENAMED")
		opts.Files.SetOverlay(filepath.Join(dir, "GlobalISel", "SelectionDAGCompat.td"), "") // it names them
		got := must(check.File(t.Context(), writeRoot(t, ""), opts)).Diagnostics()
		if len(got) != 1 || !strings.Contains(got[0].Message, "the headers do not define "+name+",") {
			t.Errorf("without %s: %v", name, got)
		}
	}
}

// TestRulesOf21 runs the cases of TestRules on a prelude that has the signs of LLVM 21, so that the
// rules which 22 dropped are tested without LLVM.
func TestRulesOf21(t *testing.T) {
	set, _ := checkToy(t, "")
	names := ","
	for _, r := range set.Instances(set.Class("ValueType")) {
		names += r.Text("LLVMName") + ","
	}
	const prelude, dir = "check/prelude", target.PreludeDir + "21" // as a prelude, it may lack LLVM's fixed instructions
	endings := map[string]string{
		"ValueType":   `int Value = !find("` + names + `", "," # LLVMName # ","); }`,
		"Instruction": `string DisableEncoding = ""; } def implicit;`,
	}
	opts := check.Options{IncludeDirs: []string{"testdata", dir}, Defines: []string{"MODE_PREDICATES"}, Files: new(source.Store)}
	for _, path := range append(must(filepath.Glob(prelude+"/tdinfer/*.td")), prelude+"/llvm/Target/Target.td") {
		text := string(must(os.ReadFile(path)))
		for class, ending := range endings {
			text = regexp.MustCompile(`(?ms)^(class `+class+`\b.*?)^}`).ReplaceAllString(text, "${1}"+ending)
		}
		opts.Files.SetOverlay(filepath.Join(dir, must(filepath.Rel(prelude, path))), text)
	}
	for _, file := range ruleCases() {
		if text := string(file.Data); releaseBound.MatchString(text) {
			t.Run(file.Name, func(t *testing.T) {
				checkExpectation(t, must(check.File(t.Context(), writeRoot(t, text), opts)), text, 21)
			})
		}
	}
}

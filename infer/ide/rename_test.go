package ide

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

const renameCases = `
class Later;
class Info<ValueType t, int bytes = 8> { ValueType Type = t; int Size = bytes; Later Next = ?; bits<2> kind = 0; }
class Later { int Size = 0; }
def Wide : Info<i64, bytes = 16>;
foreach info = [Wide] in def : Pat<(info.Type (ctpop GPR:$x)), (ADD_rr $x, $x)>;
multiclass Twice<SDNode op> { def : Pat<(op GPR:$a), (!cast<Instruction>(NAME # "_rr") $a, $a)>; }
defm XOR : Twice<ctlz>;
def Probed;
def Known : Later;
def Probe { bit Found = !exists<Later>("Known"); string Column = "kind"; }
class Unused<int first> { int Value = !add(first, Wide.Size); }
class Coded<dag inputs> { dag Inputs = inputs; bits<2> far; dag Own = (ins GPR:$far); }
def Heir : Coded<(ins GPR:$far)>;
def Hidden;
#ifdef NEVER
defvar hidden = Hidden;
#endif
class Related { string Family = ""; }
def Table { string FilterClass = "Related"; string TypeOf_Kind = "Kinds"; }
def Kinds;
class Founder : Related { let Family = NAME; }
def First : Founder;
def Second : Related { let Family = "First"; }
`

func TestRename(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../examples/bpf")); err != nil {
		t.Fatal(err)
	}
	files, path := new(source.Store), filepath.Join(dir, "BPFInstrInfo.td")
	saved, _ := files.Read(path)
	files.SetOverlay(path, saved.Text+renameCases)
	file, _ := files.Read(path)
	b, _ := checked(t, filepath.Join(dir, "BPF.td"), check.Options{Files: files})
	var out strings.Builder
	for _, c := range [][2]string{
		{"def ^address", "addr"}, {"defm ^SHL", "LSH"}, {"(^SRA_ri", "X"}, {"defm ^XOR : Alu", "EOR"}, {"defm ^B :", "Byte"},
		{"^Later Next", "Sooner"}, {"ValueType ^Type", "VT"}, {"Wide.^Size", "Bytes"}, {"^bytes = 16", "size"}, {"foreach ^info", "each"},
		{"ctpop GPR:$^x", "$value"}, {"(op GPR:$a, GPR:$^b", "rhs"}, {"(op GPR:$^a, simm32", "b"}, {"(set GPR:$^dst, simm32", "out"},
		{"Own = (ins GPR:$^far", "near"}, {"Coded<(ins GPR:$^far", "near"},
		{"(^ctpop", "count"}, {"def ^Known", "Other"}, {"bits<2> ^kind", "sort"}, {"def ^Hidden", "Shown"}, {"<int ^first", "Wide"},
		{"def ^Probed", "Probe"}, {"def ^Probed", "class"}, {"ValueType ^Type", "Size"},
		{"defm ^ADD", "SUB"}, {"def ^_rr", "_ri"}, {"class ^Coded", "Unused"}, {"multiclass ^Twice", "Alu"},
		{"class ^Related", "Kin"}, {"def ^Kinds", "Sorts"}, {"string ^TypeOf_Kind", "T"}, {"def ^First", "Eldest"},
	} {
		offset := uint32(strings.Index(file.Text, strings.Replace(c[0], "^", "", 1)) + strings.Index(c[0], "^"))
		edits, err := Rename(t.Context(), b, check.Options{}, source.Span{File: file, Start: offset, End: offset}, c[1])
		fmt.Fprintf(&out, "%s to %s\n", c[0], c[1])
		if err != nil {
			fmt.Fprintf(&out, "    refused: %v\n", regexp.MustCompile(`(Target\w*\.td):\d+`).ReplaceAllString(err.Error(), "$1"))
		}
		for _, e := range edits {
			fmt.Fprintf(&out, "    %s: %s becomes %s\n", e.Span.Brief(), e.Span.Text(), e.Text)
		}
	}
	goldie.New(t).Assert(t, "rename", []byte(out.String()))
}

func TestRenameKeepsWhatAnInstregexSelects(t *testing.T) {
	root, files := filepath.Join(t.TempDir(), "T.td"), new(source.Store)
	files.SetOverlay(root, `def instregex; def ins;
foreach name = ["ADD", "SUB"] in def name { dag InOperandList = (ins); }
def MUL { dag InOperandList = (ins); }
def Timing { dag Instrs = (instregex "ADD", "MU[L-N]"); }`)
	b, _ := check.File(t.Context(), root, check.Options{Files: files})
	file := b.Program.Root.File
	offset := uint32(strings.Index(file.Text, "MUL"))
	for to, selected := range map[string]bool{"MULT": true, "ADD2": true, "UMUL": false} {
		_, err := Rename(t.Context(), b, check.Options{}, source.Span{File: file, Start: offset, End: offset}, to)
		if (err == nil) != selected || err != nil && !strings.Contains(err.Error(), "Instrs of Timing") {
			t.Errorf("to %s: %v", to, err)
		}
	}
}

// twoRoots writes two backends that include one file, B.td by a link, and checks A.td.
func twoRoots(t *testing.T, inEach, shared string) (b *check.Backend, at func(file, word string) source.Span) {
	dir := t.TempDir()
	if err := os.Symlink(".", filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	root := "include \"llvm/Target/Target.td\"\n" + inEach + `
include "%s"
def R : Register<"r">;
def Regs : RegisterClass<"T", [i32], 32, (add R)>;
def Set : InstrInfo;
def T : Target { let InstructionSet = Set; }
`
	for name, text := range map[string]string{"A.td": fmt.Sprintf(root, "Shared.td"), "B.td": fmt.Sprintf(root, "link/Shared.td"), "Shared.td": shared} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	b, _ = checked(t, filepath.Join(dir, "A.td"), check.Options{})
	return b, func(name, word string) source.Span {
		file, _ := b.Program.Store.Read(filepath.Join(dir, name))
		offset := uint32(strings.Index(file.Text, word))
		return source.Span{File: file, Start: offset, End: offset}
	}
}

func TestRenameSparesAnotherReaderOfAnEditedFile(t *testing.T) {
	b, at := twoRoots(t, "class Base;", "def User : Base;")
	if edits, err := Rename(t.Context(), b, check.Options{}, at("A.td", "Base"), "Root"); err == nil || !strings.Contains(err.Error(), "B.td") {
		t.Errorf("B.td has a Base of its own, but got %v, %v", edits, err)
	}
}

func TestRenameEditsALinkedFileOnce(t *testing.T) {
	b, at := twoRoots(t, "", "class Base; def User : Base;")
	if edits, err := Rename(t.Context(), b, check.Options{}, at("Shared.td", "Base"), "Longer"); err != nil || len(edits) != 2 {
		t.Errorf("got %v, %v", edits, err)
	}
}

func TestRenameRefusesAFileThatChangedMeanwhile(t *testing.T) {
	b, at := twoRoots(t, "", "class Base; def User : Base;")
	name := at("Shared.td", "Base")
	b.Program.Store.Observe = func(path string) {
		if filepath.Base(path) == "B.td" { // which only the search for other roots reads
			_ = os.WriteFile(name.Path(), []byte("// moved\n"+name.File.Text), 0o666)
		}
	}
	if edits, err := Rename(t.Context(), b, check.Options{}, name, "Root"); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("got %v, %v", edits, err)
	}
}

// listing returns the typed patterns of a backend, with a name put back.
func listing(b *check.Backend, changed, original string) (lines []string) {
	for p := range b.Types.Patterns() {
		line := fmt.Sprintln(p.Record.Name(), p.Mode, p.Source, p.Result)
		for _, predicate := range p.Predicates() {
			line += " " + predicate.Name()
		}
		lines = append(lines, strings.ReplaceAll(line, changed, original))
	}
	return lines
}

func TestRandomRenamesKeepThePatternsOrAreRefused(t *testing.T) {
	const fresh = "Zq9"
	tree, random := tdtest.Tree(t, *treeName), rand.New(rand.NewPCG(*seed, 4))
	names := []string{"BPF", "Lanai", "MSP430", "AVR", "Sparc", "XCore", "Mips", "LoongArch", "SystemZ", "WebAssembly"}[:tdtest.Count(1, 10)]
	opts := check.Options{IncludeDirs: []string{tdtest.WithoutTargetIntrinsics(t, filepath.Join(tree, "include"))}}
	done, refused := 0, 0
	for _, name := range names {
		opts := opts
		if name != "Lanai" && name != "MSP430" && name != "AVR" && name != "Sparc" {
			opts = check.Options{} // it has intrinsics of its own
		}
		b, _ := checked(t, filepath.Join(tree, "lib", "Target", name, name+".td"), opts)
		var places []source.Span
		for _, file := range b.Program.Files() {
			for token := range tdparse.Tokens(source.Span{File: file, End: uint32(len(file.Text))}) {
				if (token.Kind == tdparse.NameToken || token.Kind == tdparse.DagNameToken) && !b.IsHeader(token.Span) {
					places = append(places, token.Span)
				}
			}
		}
		want := listing(b, fresh, fresh)
		for range tdtest.Count(4, 20) {
			at := places[random.IntN(len(places))]
			edits, err := Rename(t.Context(), b, opts, at, fresh)
			if _, isRefusal := errors.AsType[Refusal](err); isRefusal {
				t.Logf("%s at %s: %v", at.Text(), at.Brief(), err)
				refused++
				continue
			}
			edited := opts
			edited.Files = withEdits(b, edits)
			after, _ := checked(t, b.Root, edited)
			if err != nil || len(edits) == 0 || !slices.Equal(listing(after, fresh, strings.TrimPrefix(at.Text(), "$")), want) {
				t.Errorf("renaming %s at %s, in %d places, changes the patterns (%v)", at.Text(), at.Brief(), len(edits), err)
			}
			done++
		}
	}
	t.Logf("%d renames kept the patterns, and %d were refused", done, refused)
}

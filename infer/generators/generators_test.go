package generators_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/generators"
	"github.com/tdinfer/tdinfer/infer/internal/conformance"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

var faultMark = regexp.MustCompile(`// fault(?: since (\d+)| except (\d+)-(\d+))?\n`)

// markedLines returns the lines that are to have an error in a release.
func markedLines(text string, release int) (marked []int) {
	for i, line := range slices.Collect(strings.Lines(text)) {
		mark := faultMark.FindStringSubmatch(line)
		if mark == nil {
			continue
		}
		numbers := lists.Map(mark[1:], func(text string) int { return must(strconv.Atoi("0" + text)) })
		if release >= numbers[0] && (release < numbers[1] || release > numbers[2]) {
			marked = append(marked, i+1)
		}
	}
	return marked
}

// eachFile runs a subtest for each file of cases.
func eachFile(t *testing.T, test func(t *testing.T, name string, cases *txtar.Archive)) {
	for _, name := range []string{"machine_code", "tables"} {
		t.Run(name, func(t *testing.T) { test(t, name, must(txtar.ParseFile("testdata/"+name+".txtar"))) })
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// checkCase wants one error on each marked line of a case, and no other.
func checkCase(t *testing.T, base conformance.Input, release int, c txtar.File) (conformance.Input, *check.Backend) {
	text := base.Overlay[base.Root] + string(c.Data)
	if release < 18 {
		text = strings.ReplaceAll(text, "ReleaseAtCycles", "ResourceCycles")
	}
	if release < 17 {
		text = strings.ReplaceAll(text, ": HwMode<[]>", `: HwMode<"+big">`)
	} else if release < 22 {
		text = strings.ReplaceAll(text, ": HwMode<[]>", `: HwMode<"+big", []>`)
	}
	in := base.With(base.Root, text)
	if release >= 22 {
		in.Defines = append([]string{"REMAP"}, in.Defines...)
	}
	b := must(in.CheckBuild(t.Context(), generatorOf(c)))
	lines := lists.Map(diag.Split(b.Err()), func(d *diag.Diagnostic) int { return d.Span.Position().Line })
	if want := markedLines(text, release); !slices.Equal(lines, want) {
		t.Errorf("%s: errors on lines %v, want %v: %v", c.Name, lines, want, b.Err())
	}
	return in, b
}

func generatorOf(c txtar.File) string {
	name, _, _ := strings.Cut(c.Name, ":")
	return name
}

// TestMessages needs no LLVM: the prelude, with classes.td added to it, stands in for its headers.
func TestMessages(t *testing.T) {
	t.Setenv(check.ConfigVariable, "none")
	base := conformance.Input{Root: filepath.Join(t.TempDir(), "Toy.td"), Defines: []string{"PRELUDE"}}.
		With(filepath.Join(target.PreludeDir, "classes.td"), string(must(os.ReadFile("testdata/classes.td"))))
	eachFile(t, func(t *testing.T, name string, cases *txtar.Archive) {
		var out bytes.Buffer
		for _, c := range cases.Files {
			_, b := checkCase(t, base.With(base.Root, string(cases.Comment)), 22, c)
			for _, d := range b.Diagnostics() {
				fmt.Fprintf(&out, "%s\n  %s at %.40q: %s [%s]\n", c.Name, d.Severity(), d.Span.Text(), d.Message, d.Code)
				for _, note := range d.Notes {
					fmt.Fprintf(&out, "  note at %.40q: %s\n", note.Span.Text(), note.Message)
				}
				for line := range strings.Lines(d.Help) {
					fmt.Fprintf(&out, "  help: %s\n", strings.TrimSuffix(line, "\n"))
				}
				for _, fix := range d.Fixes {
					fmt.Fprintf(&out, "  fix: %s (certain: %t)\n", fix.Title, fix.Certain)
				}
			}
		}
		goldie.New(t).Assert(t, name, out.Bytes())
	})
}

// undefined ends the name of a case on which llvm-tblgen reads past a table, so that some builds of it pass.
const undefined = "(undefined)"

// endless ends the name of a case on which llvm-tblgen never ends, so that it is not run.
const endless = "(endless)"

// TestVerdicts holds the same cases, on LLVM's headers, to the verdict of llvm-tblgen.
func TestVerdicts(t *testing.T) {
	for release := tdtest.Count(22, 14); release <= 22; release++ {
		t.Run(fmt.Sprint(release), func(t *testing.T) {
			tblgen := conformance.Tblgen(tdtest.Program(t, "llvm-tblgen", release))
			base := conformance.Input{Root: filepath.Join(t.TempDir(), "Toy.td"), IncludeDirs: []string{tdtest.Headers(t, release)}}
			eachFile(t, func(t *testing.T, _ string, cases *txtar.Archive) {
				base := must(base.With(base.Root, string(cases.Comment)).WithoutUnusedIntrinsics())
				for _, c := range cases.Files {
					in, b := checkCase(t, base, release, c)
					if strings.HasSuffix(c.Name, endless) {
						continue
					}
					if theirs := tblgen.Run(t.Context(), "-gen-"+generatorOf(c), in, io.Discard); (theirs == nil) != (b.Err() == nil) && !strings.HasSuffix(c.Name, undefined) {
						t.Errorf("%s: llvm-tblgen says %v, and tdinfer %v", c.Name, theirs, b.Err())
					}
				}
			})
		})
	}
}

// TestRisingSlice needs a backend of its own, in which every encoding is a dag.
func TestRisingSlice(t *testing.T) {
	const text = `include "llvm/Target/Target.td"
def Info : InstrInfo;
def Toy : Target { let InstructionSet = Info; }
def R0 : Register<"r0">;
def GPR : RegisterClass<"Toy", [i32], 32, (add R0)>;
def LI : Instruction {
  let Namespace = "Toy";
  let OutOperandList = (outs);
  let InOperandList = (ins i32imm:$k);
  dag Inst = (descend 0b0001, (slice "$k", 0, 3)); // fault except 21-23
}
`
	for release := tdtest.Count(22, 15); release <= 22; release++ {
		tblgen := conformance.Tblgen(tdtest.Program(t, "llvm-tblgen", release))
		base := conformance.Input{Root: filepath.Join(t.TempDir(), "Toy.td"), IncludeDirs: []string{tdtest.Headers(t, release)}}
		for _, name := range []string{"emitter", "disassembler"} {
			in, b := checkCase(t, base, release, txtar.File{Name: name, Data: []byte(text)})
			if theirs := tblgen.Run(t.Context(), "-gen-"+name, in, io.Discard); (theirs == nil) != (b.Err() == nil) {
				t.Errorf("%s of LLVM %d says %v, and tdinfer %v", name, release, theirs, b.Err())
			}
		}
	}
}

// TestVariantLimit has 2^40 ways through its variants.
func TestVariantLimit(t *testing.T) {
	text := string(must(txtar.ParseFile("testdata/tables.txtar")).Comment) + `let SchedModel = Fast in {
  def V0 : SchedWriteRes<[ALU]>;
  foreach n = 1...40 in def V#n : SchedWriteVariant<!foreach(test, ["p", "q"], SchedVar<SchedPredicate<test#n>, [!cast<SchedWrite>("V"#!sub(n, 1))]>)>;
  def : InstRW<[V40], (instrs ADD)>;
}`
	in := conformance.Input{Root: filepath.Join(t.TempDir(), "Toy.td"), IncludeDirs: []string{tdtest.Headers(t, 22)}}
	list := diag.Split(must(in.With(in.Root, text).CheckBuild(t.Context(), "subtarget")).Err())
	if len(list) != 1 || list[0].Code != diag.Limit {
		t.Errorf("got %v, want the limit", list)
	}
}

// TestRefusalOutweighsWarning has a fault that only the later of two generators refuses.
func TestRefusalOutweighsWarning(t *testing.T) {
	warning, refusal := &diag.Diagnostic{Code: diag.Assembly, Tolerated: true}, &diag.Diagnostic{Code: diag.Encoding}
	verdict := generators.Verdict{Diagnostics: []*diag.Diagnostic{warning}}
	verdict.Add(generators.Verdict{Diagnostics: []*diag.Diagnostic{refusal}})
	if list := verdict.Diagnostics; len(list) != 1 || list[0].Severity() != diag.Error {
		t.Errorf("got %v, want one error", list)
	}
}

// TestUnsetFields sets each field of each record in turn to `?`. Whatever tdinfer then passes must build.
func TestUnsetFields(t *testing.T) {
	tdtest.FullOnly(t)
	tblgen, root := conformance.Tblgen(tdtest.Program(t, "llvm-tblgen", 22)), must(filepath.Abs("testdata/unset.td"))
	base := must(conformance.Input{Root: root, IncludeDirs: []string{tdtest.Headers(t, 22)}}.WithoutUnusedIntrinsics())
	names := []string{"instr-info", "asm-matcher", "asm-writer", "disassembler", "emitter", "register-info", "subtarget"}
	whole := must(base.CheckBuild(t.Context(), names...))
	if err := whole.Err(); err != nil {
		t.Fatal(err)
	}
	for _, r := range whole.Records.Records() {
		at := r.Span()
		if at.Path() != root || !strings.HasSuffix(at.Text(), "}") {
			continue
		}
		for field := range r.Fields() {
			in := base.With(root, at.File.Text[:at.End-1]+"let "+field+" = ?;"+at.File.Text[at.End-1:])
			if r.Get(field) == (records.Unset{}) || must(in.CheckBuild(t.Context(), names...)).Err() != nil {
				continue
			}
			for _, name := range names {
				if err := tblgen.Run(t.Context(), "-gen-"+name, in, io.Discard); err != nil {
					t.Errorf("without %s.%s, only %s fails: %v", r.Name(), field, name, err)
				}
			}
		}
	}
}

package conformance

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tdinfer/tdinfer/infer/generators"
	"github.com/tdinfer/tdinfer/infer/generators/cmake"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

var (
	generatorsFlag = flag.String("generators", "", "the generators to compare, such as subtarget,emitter (default: all that are covered)")
	verdictsFlag   = flag.String("verdicts", "", "a folder that keeps the build's verdict on each edit, so that a rerun needs only tdinfer")
)

func chosenGenerators() []string {
	if *generatorsFlag == "" {
		return nil
	}
	return strings.Split(*generatorsFlag, ",")
}

// TestTreeBuilds wants each root to pass, with a verdict from every generator of its build that tdinfer knows.
func TestTreeBuilds(t *testing.T) {
	eachBackend(t, func(t *testing.T, in Input) {
		b := must(in.CheckBuild(t.Context()))
		if err := b.Err(); err != nil {
			t.Error(err)
		}
		covered, unchecked := b.Generators()
		t.Logf("covered: %v; unchecked: %v", covered, unchecked)
		for _, name := range unchecked {
			if generators.Lookup(name) != nil && (name != "disassembler" || b.Types.Target().Name != "X86") {
				t.Errorf("%s is unchecked", name)
			}
		}
	})
}

// A buildTally counts how edits fare.
type buildTally struct {
	sync.Mutex
	edits, broken, rejected, falseAlarms int
	placeable, inStatement, noted        int // of those rejected whose statement is still there
}

func (s *buildTally) String() string {
	return fmt.Sprintf("%d edits: %d break the build, %d of them are rejected, and %d that build are; of %d errors, %d are in the edited statement, and %d more have a note there",
		s.edits, s.broken, s.rejected, s.falseAlarms, s.placeable, s.inStatement, s.noted)
}

// TestExampleBuildMutants is the quick run of [TestBuildMutants].
func TestExampleBuildMutants(t *testing.T) {
	root := must(filepath.Abs("../../../examples/bpf/BPF.td"))
	var tally buildTally
	mutateBuild(t, Input{Root: root, IncludeDirs: []string{filepath.Dir(root), headers(t)}}, &tally)
	t.Log(&tally)
	if tally.rejected == 0 {
		t.Error("no edit broke the build")
	}
}

// TestBuildMutants edits the declarations of real backends, and compares the verdict with that of their builds.
func TestBuildMutants(t *testing.T) {
	var tally buildTally
	eachBackend(t, func(t *testing.T, in Input) { mutateBuild(t, in, &tally) })
	t.Log(&tally)
}

func mutateBuild(t *testing.T, in Input, tally *buildTally) {
	tblgen := reference(t)
	in.Timeout = *timeoutFlag
	if short := must(in.WithoutUnusedIntrinsics()); must(short.Check(t.Context())).Err() == nil {
		in = short
	}
	whole := must(in.CheckBuild(t.Context()))
	if err := whole.Err(); err != nil {
		t.Fatal(err)
	}
	covered, _ := whole.Generators()
	if chosenGenerators() != nil {
		covered = lists.Filter(covered, func(name string) bool { return slices.Contains(chosenGenerators(), name) })
	}
	runs, mutator := must(in.Runs(covered)), NewBuildMutator(whole)
	var kinds []Kind
	for kind := range strings.FieldsFuncSeq(*kindsFlag, func(r rune) bool { return r == ',' }) {
		kinds = append(kinds, Kind(kind))
	}
	var tried sync.Map
	eachSeed(tdtest.Count(12, 100), func(seed uint64) {
		// An edit that fails in the records says nothing of the generators, so another is drawn.
		for attempt := range uint64(50) {
			m, ok := mutator.Mutant(seed<<8|attempt, kinds...)
			if !ok {
				return
			}
			if b := must(m.Apply(in).CheckBuild(t.Context(), covered...)); b.Records.Err() == nil {
				faults := diag.Split(b.Err())
				if _, again := tried.LoadOrStore(m, true); !again {
					tally.add(t, m, faults, complaint(t, tblgen, m, in, runsFor(runs, m, faults)))
				}
				return
			}
		}
	})
}

// readers lists the generators that an edit can break. Any can read instructions and registers.
var readers = map[Kind][]string{
	InAlias:      {"asm-matcher", "asm-writer"},
	InConvention: {"callingconv", "register-info"},
	InSchedule:   {"subtarget", "instr-info"},
}

// runsFor returns the runs that decide whether an edit builds. The one that tdinfer expects to fail comes first.
func runsFor(runs []cmake.Run, m Mutant, faults []*diag.Diagnostic) []cmake.Run {
	if only := readers[m.Kind]; only != nil && len(faults) == 0 {
		return lists.Filter(runs, func(r cmake.Run) bool { return slices.Contains(only, r.Generator) })
	}
	likely := func(r cmake.Run) bool {
		if len(faults) > 0 && faults[0].Code != diag.Target {
			return generators.Lookup(r.Generator).Code == faults[0].Code
		}
		return r.Generator == map[Kind]string{InInstruction: "instr-info", InRegister: "register-info", InFeature: "subtarget", InSchedule: "subtarget", InConvention: "callingconv"}[m.Kind]
	}
	return append(lists.Filter(runs, likely), slices.DeleteFunc(slices.Clone(runs), likely)...)
}

// complaint returns what the first run that fails says of an edit, or "".
func complaint(t *testing.T, tblgen Tblgen, m Mutant, in Input, runs []cmake.Run) string {
	kept := filepath.Join(*verdictsFlag, fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, tblgen, in.Root, *generatorsFlag, m.Path(), m.Text()))))
	if text, err := os.ReadFile(kept); err == nil && *verdictsFlag != "" {
		return string(text)
	}
	var text string
	generator, rejection, err := tblgen.Build(t.Context(), m.Apply(in), runs)
	if rejection != nil {
		text = fmt.Sprintf("%s says %v", generator, rejection)
	}
	if err == nil && *verdictsFlag != "" {
		err = write(kept, text)
	}
	if err != nil {
		t.Error(err)
	}
	return text
}

func (s *buildTally) add(t *testing.T, m Mutant, ours []*diag.Diagnostic, theirs string) {
	s.Lock()
	defer s.Unlock()
	s.edits++
	switch {
	case theirs == "" && len(ours) > 0:
		s.falseAlarms++
		t.Errorf("%.400v\nbuilds, but tdinfer says %v", m, ours[0])
	case theirs == "":
	case len(ours) == 0:
		s.broken++
		t.Errorf("%.400v\npasses, but %s", m, theirs)
	default:
		s.broken++
		s.rejected++
		s.place(t, m, ours, theirs)
	}
}

func (s *buildTally) place(t *testing.T, m Mutant, ours []*diag.Diagnostic, theirs string) {
	if m.Span == m.Statement && m.Replacement == "" {
		return
	}
	s.placeable++
	end := m.Statement.End + uint32(len(m.Replacement)) - (m.Span.End - m.Span.Start)
	within := func(at source.Span) bool {
		return at.Path() == m.Path() && m.Statement.Start <= at.Start && at.Start <= end
	}
	noted := func(d *diag.Diagnostic) bool {
		return slices.ContainsFunc(d.Notes, func(n diag.Note) bool { return within(n.Span) })
	}
	verdict := "elsewhere"
	if slices.ContainsFunc(ours, func(d *diag.Diagnostic) bool { return within(d.Span) }) {
		s.inStatement++
		verdict = "in place"
	} else if slices.ContainsFunc(ours, noted) {
		s.noted++
		verdict = "noted"
	}
	if *showFlag {
		t.Logf("%s, %d errors: %.300v\n%v\n%s", verdict, len(ours), m, ours[0], theirs)
	}
}

var (
	generatorFlag = regexp.MustCompile(` --?gen-([\w-]+)`)
	otherFlag     = regexp.MustCompile(` --?((?:asm|decode|ignore|specialize|suppress|sdnode|instr-info|num-to|match-prefix|warn-on)[\w-]*(?:=[^\s|]*)?)`)
)

// TestTreeGenerators makes each run of a covered generator in the RUN lines of test/TableGen, and compares the verdicts.
func TestTreeGenerators(t *testing.T) {
	dir, tblgen := filepath.Join(treeFolder(t), "test", "TableGen"), reference(t)
	var passed, rejected int
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".td" {
			return err
		}
		for _, line := range runLine.FindAllString(string(must(os.ReadFile(path))), -1) {
			command, _, _ := strings.Cut(line, "|")
			name := generatorFlag.FindStringSubmatch(command)
			if name == nil || generators.Lookup(name[1]) == nil || chosenGenerators() != nil && !slices.Contains(chosenGenerators(), name[1]) {
				continue
			}
			script := fmt.Sprintf("set(LLVM_TARGET_DEFINITIONS %q)\ntablegen(LLVM out %s %s)", filepath.Base(path), name[0], strings.Join(otherFlag.FindAllString(command, -1), ""))
			in := must(inputOf(path, command, headers(t)).WithoutUnusedIntrinsics()).With(filepath.Join(filepath.Dir(path), cmake.FileName), script)
			_, theirs, err := tblgen.Build(t.Context(), in, must(in.Runs(name[1:])))
			switch ours := must(in.CheckBuild(t.Context(), name[1])).Err(); {
			case err != nil:
				return err
			case (ours == nil) != (theirs == nil):
				t.Errorf("%s %s %v\nllvm-tblgen: %v\ntdinfer: %v", path, name[1], in.Defines, theirs, ours)
			case ours == nil:
				passed++
			default:
				rejected++
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d runs passed by both, and %d rejected by both", passed, rejected)
}

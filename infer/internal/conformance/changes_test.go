package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/snapshot"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func TestExampleChanges(t *testing.T) {
	root := must(filepath.Abs("../../../examples/bpf/BPF.td"))
	compareChanges(t, Input{Root: root, IncludeDirs: []string{filepath.Dir(root), headers(t)}}, tdtest.Count(10, 40))
}

func TestTreeChanges(t *testing.T) {
	eachBackend(t, func(t *testing.T, in Input) {
		t.Parallel()
		compareChanges(t, in, 10)
	})
}

// sampled is the number of reported edits for each on which llvm-tblgen runs, although only the others can show a miss.
const sampled = 20

// compareChanges holds the comparison of snapshots to llvm-tblgen's output, on as many edits that pass as -inputs says.
// For every ten of them it makes three that only move, reformat or comment.
func compareChanges(t *testing.T, whole Input, quick int) {
	c := newChangeTest(t, whole)
	count := cmp.Or(*countFlag, quick)
	outcomes := map[string]int{}
	c.eachPassing(count, c.editor.change, func(m Mutant, causes []*snapshot.Cause) {
		outcome := "reported"
		if !snapshot.Alters(causes) {
			outcome = c.judge(m)
		} else if outcomes[outcome]%sampled == 0 {
			outcomes["sample of those reported: "+strings.Replace(c.judge(m), missed, "other output", 1)]++
		}
		if outcome == missed || outcome == rearranged {
			t.Errorf("%s: %v", outcome, m)
		} else if *showFlag {
			t.Logf("%s: %v %q", outcome, m, messages(causes))
		}
		outcomes[outcome]++
	})
	c.eachPassing(count*3/10, c.editor.rearrange, func(m Mutant, causes []*snapshot.Cause) {
		swaps := !slices.ContainsFunc(causes, func(c *snapshot.Cause) bool { return c.Outcome != snapshot.Reordered })
		switch {
		case len(causes) == 0:
			outcomes["quiet on "+string(m.Kind)]++
		case m.Kind == moveStatement && swaps && c.judge(m) != unchanged:
			t.Logf("%s passes a rival: %q", m.Span.Location(), messages(causes))
			outcomes["moved past a rival"]++
		default:
			t.Errorf("%s: false alarm on %s: %q", m.Span.Location(), m.Kind, messages(causes))
		}
	})
	t.Log(outcomes)
}

func messages(causes []*snapshot.Cause) []string {
	return lists.Map(causes, func(c *snapshot.Cause) string { return c.Message })
}

type changeTest struct {
	*testing.T
	in      Input
	editor  *editor
	files   *source.Store
	session *check.Session
	stored  *snapshot.Snapshot
	output  []string // of each generator, on the backend as it is
}

func newChangeTest(t *testing.T, whole Input) *changeTest {
	c := &changeTest{T: t, in: must(whole.WithoutUnusedIntrinsics())}
	output, err := c.generate(c.in)
	if _, failed := errors.AsType[*Rejection](err); failed {
		t.Skipf("a generator rejects the backend as it is: %v", err)
	}
	c.output = must(output, err)
	b := must(c.in.Check(t.Context()))
	if b.Err() != nil {
		t.Fatal(b.Err())
	}
	stored, fault := snapshot.Decode(source.NewFile("stored.types", snapshot.Take(b.Types).Encode()))
	if fault != nil {
		t.Fatal(fault)
	}
	opts := c.in.Options()
	opts.TypesOnly = true
	c.stored, c.editor, c.files, c.session = stored, newEditor(b), opts.Files, check.NewSession(c.in.Root, opts)
	return c
}

// eachPassing draws edits until count of them have passed the check, and gives each with what a comparison says of it.
func (c *changeTest) eachPassing(count int, draw func(*rand.Rand) Mutant, judge func(Mutant, []*snapshot.Cause)) {
	seen := map[Mutant]bool{}
	for seed := *seedFlag; count > 0; seed++ {
		m := draw(rand.New(rand.NewPCG(seed, 0)))
		if seen[m] || m.Replacement == m.Span.Text() {
			continue
		}
		seen[m] = true
		c.files.SetOverlay(m.Path(), m.Text())
		if b := must(c.session.Check(c.Context())); b.Err() == nil {
			judge(m, snapshot.Compare(c.stored, snapshot.Take(b.Types)))
			count--
		}
		c.files.SetOverlay(m.Path(), m.Span.File.Text)
	}
}

// What llvm-tblgen makes of an edit in which the comparison saw no change of behaviour.
const (
	unchanged  = "same output"
	rearranged = "same patterns in another table"
	rejected   = "rejected by llvm-tblgen"
	missed     = "missed"
)

var (
	cxxComment     = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)
	matcherPattern = regexp.MustCompile(`// Src: .*\n.*// Dst: .*`)
	unstable       = regexp.MustCompile(`anonymous_\d+|:\$\w+`)
	caseLabel      = regexp.MustCompile(`case \d+:`)
	// Scheduling and the tables of InstrMapping are no part of a snapshot.
	schedulingClass = regexp.MustCompile(`(?m)^( +\{ \d+,\t\d+,\t\d+,\t\d+,\t)\d+,`)
	otherTables     = regexp.MustCompile(`(?s)#ifdef GET_(INSTRINFO_SCHED_ENUM|INSTRMAP_INFO).*?#endif`)
	// Nor is an assembler predicate that no instruction requires, which shifts the bits of the others.
	featureLine = regexp.MustCompile(`(?m)^(?:  if \(.*\n)?.*\b(Feature_\w+?)(?:Bit\b|").*\n`)
	featureBit  = regexp.MustCompile(`(Feature_\w+Bit) = \d+`)
)

func (c *changeTest) generate(in Input) (outputs []string, err error) {
	for _, action := range []string{"-gen-dag-isel", "-gen-instr-info", "-gen-emitter"} {
		var out strings.Builder
		if err := reference(c.T).Run(c.Context(), action, in, &out); err != nil {
			return nil, err
		}
		outputs = append(outputs, out.String())
	}
	return outputs, nil
}

// judge compares the generators' output but for its comments and for what no snapshot holds. It tells apart a matcher
// table that has the same patterns and code in another layout, as it does after a move.
func (c *changeTest) judge(m Mutant) string {
	outputs, err := c.generate(m.Apply(c.in))
	if _, failed := errors.AsType[*Rejection](err); failed {
		return rejected
	} else if err != nil {
		c.Fatal(err)
	}
	outcome := unchanged
	for i, output := range outputs {
		was, is := significant(c.output[i]), significant(output)
		if !slices.Equal(was, is) && i == 0 {
			outcome, was, is = rearranged, matcherContents(c.output[i]), matcherContents(output)
		}
		if !slices.Equal(was, is) {
			c.Logf("output %d differs: %s", i, firstDifference(was, is))
			return missed
		}
	}
	return outcome
}

func significant(output string) []string {
	output = schedulingClass.ReplaceAllString(otherTables.ReplaceAllString(output, ""), "$1")
	output = featureLine.ReplaceAllStringFunc(output, func(line string) string {
		if !strings.Contains(output, featureLine.FindStringSubmatch(line)[1]+"Bit, ") {
			return ""
		}
		return featureBit.ReplaceAllString(line, "$1")
	})
	return strings.Fields(cxxComment.ReplaceAllString(output, " "))
}

// matcherContents returns the patterns of a matcher table with their complexities, and the lines of its code, sorted.
func matcherContents(output string) []string {
	table, code, _ := strings.Cut(output, "#undef TARGET_VAL")
	var contents []string
	for _, pattern := range matcherPattern.FindAllString(table, -1) {
		contents = append(contents, strings.Join(strings.Fields(unstable.ReplaceAllString(pattern, "")), " "))
	}
	slices.Sort(contents)
	lines := strings.Split(caseLabel.ReplaceAllString(cxxComment.ReplaceAllString(code, ""), ""), "\n")
	return append(contents, slices.Sorted(slices.Values(lines))...)
}

func firstDifference(a, b []string) string {
	i := 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	return fmt.Sprintf("%.400q\n  becomes %.400q", a[max(i-2, 0):min(i+3, len(a))], b[max(i-2, 0):min(i+3, len(b))])
}

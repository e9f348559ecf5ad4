package conformance

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A matcherPath is all that a matcher table tests on the way to one result.
type matcherPath struct {
	pattern
	complexity int
	// checks holds each test with the place of its node, as in "/1/0 Opcode ISD::ADD".
	checks []string
	needs  string // the C++ that tests the subtarget
	// constants holds the operands that it turns into target constants, as in "$imm".
	constants []string
}

// A tabulated is a backend with the matcher table that llvm-tblgen makes of it.
type tabulated struct {
	*check.Backend
	paths   []matcherPath
	byRoot  map[string][]int        // the numbers of the paths, by their first test
	numbers func() map[ranked][]int // and by their patterns
}

func tabulate(t *testing.T, in Input, b *check.Backend) *tabulated {
	if b.Types.Target().Release.Major != 22 {
		t.Skip("reads the table as LLVM 22 writes it")
	}
	x := &tabulated{Backend: b, paths: matcherPaths(must(reference(t).Select(t.Context(), in))), byRoot: map[string][]int{}}
	for i, path := range x.paths {
		root := path.root()
		x.byRoot[root] = append(x.byRoot[root], i)
	}
	x.numbers = sync.OnceValue(func() map[ranked][]int {
		numbers := map[ranked][]int{}
		for i, path := range x.paths {
			key := path.ranked()
			numbers[key] = append(numbers[key], i)
		}
		return numbers
	})
	return x
}

func (p matcherPath) root() string { return strings.Join(p.checks[:min(1, len(p.checks))], "") }

func (x *tabulated) pathsOf(p *infer.Pattern) []matcherPath {
	return lists.Map(x.numbers()[rankOf(p)], func(i int) matcherPath { return x.paths[i] })
}

var (
	tableLine = regexp.MustCompile(`^/\* *\d+\*/( +)(?:OPC_|/\*)([A-Za-z]+?)(Child(\d+)([A-Za-z]*?))?(I32|I64|\d*)(?:,| /\*.*?\*/,|\*/)(.*)`)
	remarks   = regexp.MustCompile(`/\*.*?\*/| //.*|TARGET_VAL|[(), ]`)
)

type tableStep struct {
	indent             int
	name, suffix, rest string
	child              string // "/N" if the step is about an operand
}

// matcherPaths reads the table of -gen-dag-isel, whose nesting shows in its indentation.
func matcherPaths(output string) (paths []matcherPath) {
	var steps []tableStep
	var source string
	for line := range strings.Lines(output) {
		if text, ok := strings.CutPrefix(strings.TrimSpace(line), "// Src: "); ok {
			source = text
		} else if result, ok := strings.CutPrefix(strings.TrimSpace(line), "// Dst: "); ok {
			path := walkTable(steps)
			path.pattern = pattern{plain(source), plain(result)}
			path.complexity, _ = strconv.Atoi(source[strings.LastIndex(source, " ")+1:])
			paths = append(paths, path)
		} else if m := tableLine.FindStringSubmatch(line); m != nil {
			step := tableStep{indent: len(m[1]), name: m[2] + m[5], suffix: m[6], rest: m[7]}
			if m[3] != "" {
				step.child = "/" + m[4]
			}
			if !strings.Contains(line, "OPC_") { // the next branch of a scope or a switch
				steps = steps[:slices.IndexFunc(steps, func(s tableStep) bool { return s.indent == step.indent && s.name == step.name })]
			}
			steps = append(steps, step)
		}
	}
	return paths
}

func walkTable(steps []tableStep) (path matcherPath) {
	place := ""
	var recorded, names []string
	for _, s := range steps {
		at, operands := place+s.child, strings.Split(strings.TrimSuffix(strings.TrimSpace(strings.Split(s.rest, "//")[0]), ","), ", ")
		_, comment, _ := strings.Cut(s.rest, "// ")
		last := remarks.ReplaceAllString(operands[len(operands)-1], "")
		check := func(what, value string) { path.checks = append(path.checks, fmt.Sprint(at, " ", what, " ", value)) }
		switch s.name {
		case "Move", "MoveChild":
			place = place + s.child + strings.Repeat("/"+last, 1-len(s.child)/2)
		case "MoveParent":
			place = place[:strings.LastIndex(place, "/")]
		case "MoveSibling":
			place = place[:strings.LastIndex(place, "/")+1] + s.suffix + last
		case "Record", "RecordNode":
			_, name, _ := strings.Cut(comment, " = ")
			recorded, names = append(recorded, at), append(names, name)
		case "EmitConvertToTarget":
			if number := must(strconv.Atoi(s.suffix + last)); number < len(names) {
				path.constants = append(path.constants, names[number])
			}
		case "CheckOpcode", "SwitchOpcode":
			check("Opcode", last)
		case "CheckType", "SwitchType":
			check("Type", strings.ToLower(s.suffix)+strings.TrimPrefix(last, "MVT::"))
		case "CheckSame":
			check("Same", recorded[must(strconv.Atoi(last))])
		case "CheckComplexPat":
			at = recorded[must(strconv.Atoi(last))]
			check("Complex", comment[:strings.LastIndex(comment, ":$")])
		case "CheckPredicate", "CheckPredicateWithOperands":
			check("Predicate", strings.TrimPrefix(comment, "Predicate_"))
		case "CheckPatternPredicate", "CheckPatternPredicateTwoByte":
			path.needs = comment
		default:
			if strings.HasPrefix(s.name, "Check") {
				check(strings.TrimPrefix(s.name, "Check"), strings.Join(operands, ""))
			}
		}
	}
	return path
}

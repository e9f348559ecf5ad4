package conformance

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A matcherPath is all that a matcher table tests on the way to one result.
type matcherPath struct {
	pattern
	complexity int
	// checks holds each test with the place of its node, as in "/1/0 Opcode ISD::ADD".
	checks []string
	needs  string // the C++ that tests the subtarget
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
	var recorded []string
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
			recorded = append(recorded, at)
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

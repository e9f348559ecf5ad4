package query

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
)

var (
	globalFailure = regexp.MustCompile(`(cannot select|unable to (?:legalize|map) instruction): (?:(.*?) = )?(?:[a-z]+ )*(G_\w+)(.*)`)
	untranslated  = regexp.MustCompile(`(?:LLVM ERROR|error in backend): (unable to (?:lower|translate) [a-z]+)`)
	// The type of a register is such as s32, p0, <4 x s32> or <vscale x 2 x s64>.
	registerType    = regexp.MustCompile(`^%.*\((?:<(vscale x )?(\d+) x )?([a-z]+\d+)>?\)$`)
	globalIntrinsic = regexp.MustCompile(`^intrinsic\(@([\w.]+)\)`)
	globalConstant  = regexp.MustCompile(`^(?:(i\d+) )?(-?\d+)$`)
)

// readInstruction reads the machine instruction that GlobalISel gave up on.
func readInstruction(line string) (selection.Query, bool) {
	m := globalFailure.FindStringSubmatch(line)
	if m == nil {
		return selection.Query{}, false
	}
	q := selection.Query{Name: m[3], Origin: selection.Logged, Failure: selection.GlobalSelection, Results: []irtype.Type{}}
	switch m[1] {
	case "unable to legalize instruction":
		q.Failure = selection.GlobalLegalization
	case "unable to map instruction":
		q.Failure = selection.GlobalMapping
	}
	results, _ := splitList(m[2])
	for _, item := range results {
		q.Results = append(q.Results, readRegister(item))
	}
	rest, _, _ := strings.Cut(m[4], " (in function")
	rest, memory, _ := strings.Cut(rest, " :: ")
	items, _ := splitList(rest)
	for _, item := range items {
		if name := globalIntrinsic.FindStringSubmatch(item); name != nil {
			q.Name = name[1]
		} else if value := globalConstant.FindStringSubmatch(item); value != nil {
			q.Operands = append(q.Operands, selection.Operand{Type: irtype.Type(value[1]), Value: value[2]})
		} else if !slices.ContainsFunc([]string{"intpred", "floatpred", "debug-location", "implicit"}, func(word string) bool { return strings.HasPrefix(item, word) }) {
			q.Operands = append(q.Operands, selection.Operand{Type: readRegister(item)})
		}
	}
	q.Access = readAccess(memory)
	q.Text = strings.TrimPrefix(irtype.Join(q.Results)+" = ", " = ") + q.Name + operandList(q.Operands)
	return q, true
}

func readRegister(text string) irtype.Type {
	switch m := registerType.FindStringSubmatch(text); {
	case m == nil:
		return irtype.Unknown
	case m[1] != "":
		return irtype.Type("nxv" + m[2] + m[3])
	case m[2] != "":
		return irtype.Type("v" + m[2] + m[3])
	default:
		return irtype.Type(m[3])
	}
}

func isUntranslated(line string) bool {
	return strings.Contains(line, ": unable to ") && !isData(line) && untranslated.MatchString(line)
}

package query

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection"
)

// readCommand reads the subtarget from the first command line that a stack dump gives: llc's, or that of clang -cc1.
func readCommand(lines []string) (s selection.Subtarget) {
	var words []string
	for _, line := range lines {
		if _, command, found := strings.Cut(line, "Program arguments:"); found && !isData(line) {
			words = strings.Fields(strings.NewReplacer(`"`, "", "'", "", `\`, "/").Replace(command))
			break
		}
	}
	for i, word := range words {
		flag, value, joined := strings.Cut(word, "=")
		if !joined && i+1 < len(words) {
			value = words[i+1]
		}
		// A driver works out features from flags of its own, so only these programs show them all.
		s.Complete = s.Complete || word == "-cc1" || i == 0 && strings.HasPrefix(path.Base(word), "llc")
		switch strings.Replace(flag, "--", "-", 1) {
		case "-mtriple", "-triple":
			s.Triple = value
		case "-march":
			s.Triple = cmp.Or(s.Triple, value)
		case "-mcpu", "-target-cpu":
			s.CPU = value
		case "-mattr", "-target-feature":
			s.Attributes += "," + value
		}
	}
	if !s.Complete {
		return selection.Subtarget{}
	}
	return selection.Subtarget{}.Then(s)
}

var (
	moduleTriple    = regexp.MustCompile(`^target triple\s*=\s*"([^"]*)"`)
	attributeGroup  = regexp.MustCompile(`^attributes (#\d+)\s*=`)
	groupUse        = regexp.MustCompile(`\s(#\d+)`)
	functionName    = regexp.MustCompile(`@(?:"([^"]*)"|([^(]*))\(`)
	targetAttribute = regexp.MustCompile(`"target-(cpu|features)"\s*=\s*"([^"]*)"`)
	failedFunction  = regexp.MustCompile(`[Ii]n function: ([^\s)]+)`)
)

// A module holds what IR says of its subtargets.
type module struct {
	whole  selection.Subtarget
	groups map[string]selection.Subtarget
	// functions holds the line that defines each function.
	functions map[string]string
}

func readModule(lines []string) *module {
	m := &module{groups: map[string]selection.Subtarget{}, functions: map[string]string{}}
	for _, line := range lines {
		if line = strings.TrimSpace(line); isDefinition(line) {
			if name := functionName.FindStringSubmatch(line); name != nil {
				m.functions[name[1]+name[2]] = line
			}
		} else if triple := moduleTriple.FindStringSubmatch(line); triple != nil {
			m.whole.Triple = triple[1]
		} else if group := attributeGroup.FindStringSubmatch(line); group != nil {
			m.groups[group[1]] = readAttributes(line)
		}
	}
	return m
}

func isDefinition(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "define ") }

func readAttributes(line string) (s selection.Subtarget) {
	for _, m := range targetAttribute.FindAllStringSubmatch(line, -1) {
		if m[1] == "cpu" {
			s.CPU = m[2]
		} else {
			s.Attributes = m[2]
		}
	}
	return s
}

// subtargetOf returns the subtarget of the function that a line defines.
func (m *module) subtargetOf(definition string) selection.Subtarget {
	s := m.whole
	if group := groupUse.FindStringSubmatch(definition); group != nil {
		s = s.Then(m.groups[group[1]])
	}
	return s.Then(readAttributes(definition))
}

// failedIn returns the subtarget of the function that a failure's lines name, as far as the IR gives it.
func (m *module) failedIn(lines []string) selection.Subtarget {
	for _, line := range lines {
		if name := failedFunction.FindStringSubmatch(line); name != nil {
			return m.subtargetOf(m.functions[name[1]])
		}
	}
	return m.whole
}

// under returns the subtarget of a function that a command compiles: llc keeps the function's CPU, and adds its own attributes.
func under(command, function selection.Subtarget) selection.Subtarget {
	s := function.Then(command)
	s.CPU = cmp.Or(function.CPU, s.CPU)
	return s
}

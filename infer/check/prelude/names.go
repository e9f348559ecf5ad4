package prelude

import (
	_ "embed" // for the patterns
	"regexp"
	"strings"
	"sync"
)

//go:embed llvm22.txt
var llvmPatterns string

// llvmNames tells which names LLVM 22's headers may define beyond the prelude.
type llvmNames struct {
	records *regexp.Regexp // and variables, which share their names
	classes *regexp.Regexp // and multiclasses
	fields  []string       // as Class.Field
}

var namesOfLLVM = sync.OnceValue(func() llvmNames {
	words, heading := map[string][]string{}, ""
	for line := range strings.Lines(llvmPatterns) {
		line = strings.TrimSpace(line)
		if strings.HasSuffix(line, ":") {
			heading = line
		} else if !strings.HasPrefix(line, "#") {
			words[heading] = append(words[heading], strings.Fields(line)...)
		}
	}
	anyOf := func(patterns []string) *regexp.Regexp {
		return regexp.MustCompile("^(?:" + strings.ReplaceAll(strings.Join(patterns, "|"), "*", ".*") + ")$")
	}
	return llvmNames{anyOf(words["records:"]), anyOf(words["classes:"]), words["fields:"]}
})

// hasIntrinsic reports whether a name in IR, such as llvm.ctpop, starts like one of LLVM's. Even one
// that only extends it can read as its overload.
func (n llvmNames) hasIntrinsic(name string) bool {
	return n.records.MatchString("int_" + strings.ReplaceAll(strings.TrimPrefix(name, "llvm."), ".", "_"))
}

package records

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

type compiledRegexp struct {
	source   string
	compiled *regexp.Regexp
	literal  string // which every match contains
	states   int    // matching may visit each of them at each byte
}

// letterEscape finds `\d` and its like, which in POSIX stand for the letter itself.
var letterEscape = regexp.MustCompile(`\\([A-Za-z])|(\\.)`)

// ParseRegexp reads a regular expression as llvm-tblgen does: by POSIX, with a line end as an ordinary character.
func ParseRegexp(source string) (*syntax.Regexp, error) {
	return syntax.Parse(letterEscape.ReplaceAllString(source, "$1$2"), syntax.POSIX|syntax.OneLine|syntax.MatchNL)
}

// regexp compiles an expression. It keeps the last, since a !filter matches one against many strings.
func (x *evaluator) regexp(f *form, source string) *compiledRegexp {
	x.spend(len(source) / 256)
	if x.lastRegexp != nil && x.lastRegexp.source == source {
		return x.lastRegexp
	}
	x.spend(100 + 10*len(source))
	parsed, err := ParseRegexp(source)
	m := &compiledRegexp{source: source}
	if err == nil {
		m.states, m.literal = x.countStates(parsed), longestLiteral(parsed)
		x.spend(20 * m.states)
		m.compiled, err = regexp.Compile(parsed.String())
	}
	if err != nil || source == "" {
		x.fail(f.node, "%q is not a POSIX regular expression", source)
	}
	x.lastRegexp = m
	return m
}

func longestLiteral(re *syntax.Regexp) (longest string) {
	switch {
	case re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0:
		return string(re.Rune)
	case re.Op == syntax.OpConcat || re.Op == syntax.OpCapture:
		for _, part := range re.Sub {
			if literal := longestLiteral(part); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}

// countStates returns about how large an expression is, with its repeats written out.
func (x *evaluator) countStates(re *syntax.Regexp) int {
	states := 1
	if re.Op == syntax.OpLiteral {
		states = len(re.Rune)
	}
	for _, part := range re.Sub {
		states += x.countStates(part)
	}
	if re.Op == syntax.OpRepeat {
		count := max(1, re.Min, re.Max)
		x.requireAtMost(count, MaxRepeat, "a regular expression has a repeat count above %d")
		states *= count
	}
	return states
}

func (x *evaluator) matches(m *compiledRegexp, text string) bool {
	// !instances tries every name of a class, of which few come near.
	x.spend(1 + len(text)/16)
	if !strings.Contains(text, m.literal) {
		return false
	}
	x.spend((1 + len(text)) * (1 + m.states/2))
	return m.compiled.MatchString(text)
}

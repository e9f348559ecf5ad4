package snapshot

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// cxxToken matches a comment, a literal, a word or an operator. It leaves >> as two, which may close two templates.
var cxxToken = regexp.MustCompile(`//[^\n]*|(?s:/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'|\w+|&&|\|\||\+\+|--|->|::|<<=?|[-+*/%&|^<>=!]=|\S`)

// The tokens that have a blank on each side, those that have one after them, and those that have both when they are binary.
var (
	spaced  = strings.Fields("&& || == != <= >= = += -= *= /= %= &= |= ^= <<= << ? : { } return else")
	leading = strings.Fields(", ; if for while switch")
	binary  = strings.Fields("+ - / % & | ^")
)

// code prints C++ on one line between [{ and }], without its comments and with blanks that depend on its tokens alone.
func code(text string) string {
	var line []byte
	last, blank := "{", true
	for _, token := range cxxToken.FindAllString(text, -1) {
		if strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*") {
			continue
		}
		if strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }) {
			token = strconv.QuoteToASCII(token)
		}
		end := last[len(last)-1]
		joins := isWordByte(end) && isWordByte(token[0]) || end == token[0] && strings.Contains("+-&", token[:1])
		around := slices.Contains(spaced, token) || slices.Contains(binary, token) && !blank && (isWordByte(end) || end == ')' || end == ']')
		if joins || blank && token != ";" || around {
			line = append(line, ' ')
		}
		line, last, blank = append(line, token...), token, around || slices.Contains(leading, token)
	}
	if line == nil {
		return ""
	}
	return "[{" + string(line) + " }]"
}

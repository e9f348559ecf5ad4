package snapshot

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// cxxToken matches a comment, a literal, a word or an operator. It leaves >> as two, which may close two templates.
var cxxToken = regexp.MustCompile(`//[^\n]*|(?s:/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'|\w+|&&|\|\||\+\+|--|->|<<=?|[-+*/%&|^<>=!]=|\S`)

var spacedTokens = []string{"&&", "||", "==", "!=", "<=", ">=", "=", "?", "{", "}"}

// code prints C++ on one line between [{ and }], without its comments and with blanks that depend on its tokens alone.
func code(text string) string {
	var line []byte
	last := "{"
	for _, token := range cxxToken.FindAllString(text, -1) {
		if strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*") {
			continue
		}
		if strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }) {
			token = strconv.QuoteToASCII(token)
		}
		end := last[len(last)-1]
		joins := isWordByte(end) && isWordByte(token[0]) || end == token[0] && strings.Contains("+-&", token[:1])
		if joins || last == "," || last == ";" || last == "return" || slices.Contains(spacedTokens, last) || slices.Contains(spacedTokens, token) {
			line = append(line, ' ')
		}
		line, last = append(line, token...), token
	}
	if line == nil {
		return ""
	}
	return "[{" + string(line) + " }]"
}

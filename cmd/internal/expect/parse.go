// Package expect reads expected diagnostics from comments, in the form of clang's -verify, and holds a check to them.
package expect

import (
	"cmp"
	"iter"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// Marker starts every expectation. A file without it has none.
const Marker = "expected-"

// A Problem is one reason why a case fails.
type Problem struct {
	Span    source.Span
	Message string
}

// An expectation is one `expected-KIND`.
type expectation struct {
	span        source.Span
	kind        string // error, warning or note
	file        string // a path, or the end of one
	line        int    // or anyLine
	least, most int
	text        string
	pattern     *regexp.Regexp // for -re, in place of text
}

const anyLine = -1

// A Set is the expectations of one case.
type Set struct {
	list      []expectation
	silence   source.Span // of expected-no-diagnostics
	malformed []Problem
}

// Empty reports whether no comment held an expectation, sound or not.
func (s *Set) Empty() bool { return len(s.list)+len(s.malformed) == 0 && !s.silence.IsValid() }

var (
	keyword = regexp.MustCompile(Marker + `[\w-]*`)
	// The groups are the file, the line, the least and the greatest count, and the opening braces.
	operands = regexp.MustCompile(`^[ \t]*(?:@(?:([^\s:{]+):)?([-+]?\d{1,9}|\*))?[ \t]*(\d{1,9})?(\+|-\d{1,9})?[ \t]*(\{\{+)`)
)

// Read adds the expectations in some comments.
func (s *Set) Read(comments iter.Seq[source.Span]) {
	for comment := range comments {
		for rest := comment; ; {
			found := keyword.FindStringIndex(rest.Text())
			if found == nil {
				break
			}
			word := source.Span{File: rest.File, Start: rest.Start + uint32(found[0]), End: rest.Start + uint32(found[1])}
			rest.Start = word.End
			if before := comment.File.Text[word.Start-1]; strings.IndexByte(" \t\r\n/*}", before) >= 0 {
				rest.Start += uint32(s.readOne(word, rest.Text()))
			}
		}
	}
}

// readOne reads what follows a keyword, and returns how many bytes that took.
func (s *Set) readOne(word source.Span, rest string) int {
	kind, isPattern := strings.CutSuffix(strings.TrimPrefix(word.Text(), Marker), "-re")
	parts := operands.FindStringSubmatch(rest)
	switch {
	case kind == "no-diagnostics":
		s.silence = word
		return 0
	case kind != "error" && kind != "warning" && kind != "note":
		if parts != nil || strings.HasPrefix(kind, "no-diag") { // anything else is prose
			s.reject(word, "unknown expectation "+word.Text()+"; write expected-error, expected-warning, expected-note or expected-no-diagnostics")
		}
		return 0
	case parts == nil:
		s.reject(word, "cannot read this expectation; write "+word.Text()+" {{text}}, or "+word.Text()+"@+1 {{text}} for the next line")
		return 0
	}
	closing := strings.Repeat("}", len(parts[5]))
	text, taken, closed := cutText(rest[len(parts[0]):], closing, isPattern)
	if !closed {
		s.reject(word, "this expectation lacks its closing "+closing)
		return len(rest)
	}

	e := expectation{span: word, kind: kind, file: cmp.Or(parts[1], word.Path()), text: strings.TrimSpace(text)}
	e.line, e.least, e.most = targetLine(word, parts[2]), 1, 1
	if parts[3] != "" {
		e.least = number(parts[3])
	}
	e.most = e.least
	if parts[4] == "+" {
		e.most = math.MaxInt
	} else if parts[4] != "" {
		e.most = -number(parts[4])
	}
	var err error
	if isPattern {
		e.pattern, err = compile(e.text)
	}
	switch {
	case err != nil:
		s.reject(word, err.Error())
	case e.most < max(e.least, 1):
		s.reject(word, "this count allows no diagnostic")
	case parts[2] != "*" && e.line < 1 || parts[1] == "" && e.line > word.File.LineCount():
		s.reject(word, "@"+parts[2]+" is outside the file")
	default:
		s.list = append(s.list, e)
	}
	return len(parts[0]) + taken
}

func (s *Set) reject(word source.Span, message string) {
	s.malformed = append(s.malformed, Problem{word, message})
}

// number reads digits that the regular expression has vouched for.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func targetLine(word source.Span, written string) int {
	switch {
	case written == "*":
		return anyLine
	case written == "" || written[0] == '+' || written[0] == '-':
		return word.Position().Line + number(written)
	}
	return number(written)
}

// cutText returns the text up to closing, and the bytes taken. In a pattern, `{{ }}` nests.
func cutText(rest, closing string, isPattern bool) (text string, taken int, closed bool) {
	for i, depth := 0, 0; i < len(rest); i++ {
		switch {
		case depth == 0 && strings.HasPrefix(rest[i:], closing):
			return rest[:i], i + len(closing), true
		case isPattern && strings.HasPrefix(rest[i:], "{{"):
			i, depth = i+1, depth+1
		case depth > 0 && strings.HasPrefix(rest[i:], "}}"):
			i, depth = i+1, depth-1
		}
	}
	return "", 0, false
}

// compile reads literal text with regular expressions inside `{{ }}`.
func compile(text string) (*regexp.Regexp, error) {
	var expression strings.Builder
	for text != "" {
		literal, rest, _ := strings.Cut(text, "{{")
		inner, after, _ := strings.Cut(rest, "}}")
		expression.WriteString(regexp.QuoteMeta(literal) + "(?:" + inner + ")")
		text = after
	}
	return regexp.Compile(expression.String())
}

// Package expect reads expected diagnostics from comments, in the form of clang's -verify, and holds a check to them.
package expect

import (
	"cmp"
	"iter"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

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

var keyword = regexp.MustCompile(Marker + `[\w-]*`)

// operands is the grammar of what follows a keyword, as in `@file.td:+1 2-3 {{text}}`.
type operands struct {
	File    string `parser:"( ( @File | '@' )"`
	Line    string `parser:"  @( ( '+' | '-' )? Number | '*' ) )?"`
	Least   string `parser:"@Number?"`
	Endless bool   `parser:"( @'+'"`
	Most    string `parser:"| '-' @Number )?"`
	Open    string `parser:"@Open"`
	Text    string `parser:"@Text?"`
}

// maxOperands bounds the bytes in which operands are sought, so that a long comment takes linear time.
const maxOperands = 1024

var grammar = sync.OnceValue(func() *participle.Parser[operands] {
	return participle.MustBuild[operands](participle.Elide("Space"), participle.Lexer(lexer.MustStateful(lexer.Rules{
		"Root": {
			{Name: "Space", Pattern: `[ \t]+`},
			{Name: "File", Pattern: `@[^\s:{]+:`},
			{Name: "Number", Pattern: `\d{1,9}`},
			{Name: "Sign", Pattern: `[-+@*]`},
			{Name: "Open", Pattern: `\{\{+`, Action: lexer.Push("Opened")},
		},
		"Opened": {{Name: "Text", Pattern: `(?s).+`}}, // where it ends depends on the braces
	})))
})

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
	head := rest[:min(len(rest), maxOperands)]
	written, err := grammar().ParseString("", head)
	switch {
	case kind == "no-diagnostics":
		s.silence = word
		return 0
	case kind != "error" && kind != "warning" && kind != "note":
		if err == nil || strings.HasPrefix(kind, "no-diag") { // anything else is prose
			s.reject(word, "unknown expectation "+word.Text()+"; write expected-error, expected-warning, expected-note or expected-no-diagnostics")
		}
		return 0
	case err != nil:
		s.reject(word, "cannot read this expectation; write "+word.Text()+" {{text}}, or "+word.Text()+"@+1 {{text}} for the next line")
		return 0
	}
	start, closing := len(head)-len(written.Text), strings.Repeat("}", len(written.Open))
	text, taken, closed := cutText(rest[start:], closing, isPattern)
	if !closed {
		s.reject(word, "this expectation lacks its closing "+closing)
		return len(rest)
	}

	e := expectation{span: word, kind: kind, file: cmp.Or(strings.Trim(written.File, "@:"), word.Path()), text: strings.TrimSpace(text)}
	e.line = targetLine(word, written.Line)
	e.least, e.most = number(cmp.Or(written.Least, "1")), number(cmp.Or(written.Most, written.Least, "1"))
	if written.Endless {
		e.most = math.MaxInt
	}
	if isPattern {
		e.pattern, err = compile(e.text)
	}
	switch {
	case err != nil:
		s.reject(word, err.Error())
	case e.most < max(e.least, 1):
		s.reject(word, "this count allows no diagnostic")
	case written.Line != "*" && e.line < 1 || written.File == "" && e.line > word.File.LineCount():
		s.reject(word, "@"+written.Line+" is outside the file")
	default:
		s.list = append(s.list, e)
	}
	return start + taken
}

func (s *Set) reject(word source.Span, message string) {
	s.malformed = append(s.malformed, Problem{word, message})
}

// number reads digits that the grammar has vouched for.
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

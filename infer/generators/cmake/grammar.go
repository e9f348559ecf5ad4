package cmake

import (
	"errors"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

type script struct {
	Calls []call `parser:"@@*"`
}

type call struct {
	Name      word       `parser:"@@"`
	Arguments []argument `parser:"'(' @@* ')'"`
}

// An argument is a word or a group in parentheses, which only conditions use.
type argument struct {
	Word  *word      `parser:"  @@"`
	Group []argument `parser:"| '(' @@* ')'"`
}

type word struct {
	Pos  lexer.Position
	Text string `parser:"@(Word | Bracket)"`
}

// bracket is CMake's long string, with up to three = between its brackets.
const bracket = `(?s:\[\[.*?\]\]|\[=\[.*?\]=\]|\[==\[.*?\]==\]|\[===\[.*?\]===\])`

var parser = sync.OnceValue(func() *participle.Parser[script] {
	return participle.MustBuild[script](participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		{Name: "space", Pattern: `[\s\x{FEFF}]+`},
		{Name: "Paren", Pattern: `[()]`},
		{Name: "comment", Pattern: `#(?:` + bracket + `|[^\n]*)`},
		{Name: "Bracket", Pattern: bracket},
		{Name: "Word", Pattern: `(?s:[^\s()#"\\]|\\.|"(?:[^"\\]|\\.)*")+`},
	})))
})

func parse(file *source.File) (*script, *diag.Diagnostic) {
	if len(file.Text) > MaxSize {
		return nil, diag.New(diag.Limit, source.Span{File: file}, "the file is larger than %d bytes", MaxSize)
	}
	depth := 0
	for i, c := range []byte(file.Text) { // those of comments and strings count too, which only errs far past any real file
		switch c {
		case '(':
			depth++
		case ')':
			depth = max(0, depth-1)
		}
		if depth > MaxDepth {
			return nil, diag.New(diag.Limit, source.Span{File: file, Start: uint32(i), End: uint32(i + 1)}, "parentheses nest more than %d deep", MaxDepth)
		}
	}
	parsed, err := parser().ParseString("", file.Text)
	if err == nil {
		return parsed, nil
	}
	at := source.Span{File: file}
	if failure, ok := errors.AsType[participle.Error](err); ok {
		at.Start = uint32(failure.Position().Offset)
		at.End = at.Start
	}
	d := diag.New(diag.Syntax, at, "expected a CMake call of the form name(arguments), with its quotes and parentheses closed")
	d.Help = "this file says which generators run; --gen names them instead"
	return nil, d
}

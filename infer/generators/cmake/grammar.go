package cmake

import (
	"errors"
	"strings"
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

// An argument is a word, a long string such as [=[text]=], or a group in parentheses, which only conditions use.
type argument struct {
	Word  string     `parser:"  @Word"`
	Long  string     `parser:"| Open @Long"` // with its closing bracket
	Group []argument `parser:"| '(' @@* ')'"`
}

type word struct {
	Pos  lexer.Position
	Text string `parser:"@Word"`
}

var parser = sync.OnceValue(func() *participle.Parser[script] {
	const toClosing = `(?s:.*?)\]\1\]`
	return participle.MustBuild[script](participle.Lexer(lexer.MustStateful(lexer.Rules{
		"Root": {
			{Name: "space", Pattern: `[\s\x{FEFF}]+`},
			{Name: "Paren", Pattern: `[()]`},
			{Name: "openComment", Pattern: `#\[(=*)\[`, Action: lexer.Push("Comment")},
			{Name: "comment", Pattern: `#[^\n]*`},
			{Name: "Open", Pattern: `\[(=*)\[`, Action: lexer.Push("Long")},
			{Name: "Word", Pattern: `(?s:[^\s()#"\\]|\\.|"(?:[^"\\]|\\.)*")+`},
		},
		"Comment": {{Name: "longComment", Pattern: toClosing, Action: lexer.Pop()}},
		"Long":    {{Name: "Long", Pattern: toClosing, Action: lexer.Pop()}},
	})))
})

func parse(file *source.File) (*script, *diag.Diagnostic) {
	if len(file.Text) > MaxSize {
		return nil, Unread(file, source.ErrTooLarge)
	}
	stream, err := parser().Lexer().Lex("", strings.NewReader(file.Text))
	if err != nil {
		return nil, syntaxFault(file, err)
	}
	tokens, err := lexer.Upgrade(stream)
	if err != nil {
		return nil, syntaxFault(file, err)
	}
	for ahead, depth := *tokens, 0; !ahead.Peek().EOF(); {
		token := ahead.Next()
		switch token.Value {
		case "(":
			depth++
		case ")":
			depth--
		}
		if start := uint32(token.Pos.Offset); depth > MaxDepth {
			return nil, newFault(diag.Limit, source.Span{File: file, Start: start, End: start + 1}, "parentheses nest more than %d deep", MaxDepth)
		}
	}
	parsed, err := parser().ParseFromLexer(tokens)
	if err != nil {
		return nil, syntaxFault(file, err)
	}
	return parsed, nil
}

func syntaxFault(file *source.File, err error) *diag.Diagnostic {
	at := source.Span{File: file}
	if failure, ok := errors.AsType[participle.Error](err); ok {
		at.Start = uint32(failure.Position().Offset)
		at.End = at.Start
	}
	return newFault(diag.Syntax, at, "expected a CMake call of the form name(arguments), with its quotes, brackets and parentheses closed")
}

// Unread returns the fault of a file whose text cannot be had.
func Unread(file *source.File, cause error) *diag.Diagnostic {
	if errors.Is(cause, source.ErrTooLarge) {
		return newFault(diag.Limit, source.Span{File: file}, "the file is larger than %d bytes", MaxSize)
	}
	return newFault(diag.Syntax, source.Span{File: file}, "cannot read this file: %v", cause)
}

func newFault(code diag.Code, at source.Span, format string, args ...any) *diag.Diagnostic {
	d := diag.New(code, at, format, args...)
	d.Help = "this file says which generators run; --gen names them instead"
	return d
}

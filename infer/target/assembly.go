package target

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Assembly is the AsmString of an instruction or an alias. It may hold {a|b} for text that differs between
// the variants of a syntax, and $name, ${name} or ${name:modifier} for an operand.
type Assembly string

// Variant returns the text of one variant, counted from 0. A choice without a closing brace
// runs to the end, and gives an error too.
func (a Assembly) Variant(n int) (variant Assembly, err error) {
	var out strings.Builder
	text, copied := string(a), 0
	for i := 0; i < len(text); i++ {
		if text[i] != '{' || i > copied && (text[i-1] == '$' || text[i-1] == '\\') {
			continue
		}
		end := closingBrace(text, i)
		if end < 0 {
			end, err = len(text), errors.New(`a { is never closed; write \{ for the character itself`)
		}
		out.Grow(len(text) - copied)
		out.WriteString(text[copied:i])
		left := n
		for choice := range strings.SplitSeq(text[i+1:end], "|") {
			if left == 0 {
				out.WriteString(choice)
			}
			left--
		}
		i, copied = end, end+1
	}
	if copied == 0 {
		return a, nil
	}
	out.WriteString(text[min(copied, len(text)):])
	return Assembly(out.String()), err
}

func closingBrace(text string, open int) int {
	depth := 0
	for i := open; i < len(text); i++ {
		switch {
		case text[i] == '{':
			depth++
		case text[i] == '}' && text[i-1] != '\\':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

// An AssemblyOperand is a place in an Assembly where an operand is printed.
type AssemblyOperand struct {
	Name     string // without $; it is empty in ${:modifier}
	Modifier string
	Text     string // as written
}

// Operands returns the operands of one variant's text, as a printer reads them, up to the first fault.
func (a Assembly) Operands() ([]AssemblyOperand, error) {
	operands := slices.Grow([]AssemblyOperand(nil), strings.Count(string(a), "$"))
	for text := string(a); ; {
		i := strings.IndexAny(text, `$\`)
		if i < 0 {
			return operands, nil
		}
		text = text[i:]
		switch {
		case text == `\`:
			return operands, errors.New(`it ends in a lone \`)
		case text[0] == '\\' && !strings.Contains(`nt${|}\`, text[1:2]):
			return operands, fmt.Errorf(`%q is no escape: only n, t, $, {, |, } and \ may follow a \`, text[:2])
		case text[0] == '\\' || strings.HasPrefix(text, "$$"):
			text = text[2:]
		default:
			operand, err := leadingOperand(text)
			if err != nil {
				return operands, err
			}
			operands, text = append(operands, operand), text[len(operand.Text):]
		}
	}
}

func leadingOperand(text string) (operand AssemblyOperand, err error) {
	rest, braced := strings.CutPrefix(text[1:], "{")
	operand.Name, rest = cutName(rest)
	if braced {
		if after, modified := strings.CutPrefix(rest, ":"); modified {
			operand.Modifier, rest = cutName(after)
			if operand.Modifier == "" {
				return operand, fmt.Errorf("a modifier must follow the colon after ${%s", operand.Name)
			}
		}
		if !strings.HasPrefix(rest, "}") {
			return operand, fmt.Errorf("a } must follow %s", text[:len(text)-len(rest)])
		}
		rest = rest[1:]
	}
	if operand.Name == "" && operand.Modifier == "" {
		return operand, errors.New("a $ has no name after it; write $$ for the character itself")
	}
	operand.Text = text[:len(text)-len(rest)]
	return operand, nil
}

func cutName(text string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, func(c rune) bool {
		return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	})
	return text[:len(text)-len(rest)], rest
}

package tdparse

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const byteOrderMark = "\xef\xbb\xbf"

// A scanner cuts one file's text into tokens. It is a small value: copy it to look ahead.
type scanner struct {
	text       string
	skipped    []skippedText // those still ahead
	tok        token
	start, end int
	problem    string // what is wrong with a tInvalid
}

// A skippedText is text that the preprocessor took away: a directive, with any lines that it turns off.
type skippedText struct{ start, end int }

// at returns the byte at i, or 0 past the end.
func at(text string, i int) byte {
	if i < len(text) {
		return text[i]
	}
	return 0
}

// scan moves to the next token.
func (s *scanner) scan() {
	text, i := s.text, s.end
	for uint(i) < uint(len(text)) {
		c := text[i]
		if c <= ' ' && isSpace(c) {
			i++
			continue
		}
		s.start = i
		if tok := punctuation[c]; tok != 0 {
			s.tok, s.end = tok, i+1
			return
		}
		switch {
		case wordBytes[c] && c > '9':
			s.end = wordEnd(text, i+1)
			s.tok = word(text[i:s.end])
			return
		case c == '/' && at(text, i+1) == '/':
			i = lineEnd(text, i)
		case c == '/' && at(text, i+1) == '*':
			i = commentEnd(text, i)
			if i < 0 {
				s.invalid(len(text), "this comment is never closed; comments nest, so each '/*' needs its own '*/'")
				return
			}
		case c == '#' && len(s.skipped) > 0 && s.skipped[0].start <= i:
			i, s.skipped = max(i, s.skipped[0].end), s.skipped[1:]
		default:
			s.scanOther(c)
			return
		}
	}
	s.tok, s.start, s.end = tEOF, len(text), len(text)
}

func (s *scanner) scanOther(c byte) {
	text, i := s.text, s.start+1
	next := at(text, i)
	switch {
	case c == '[' && next == '{':
		s.scanCode()
	case c == '[':
		s.tok, s.end = tLBracket, i
	case c == '"':
		s.scanString()
	case c == '#':
		s.tok, s.end = tPaste, i
	case isDigit(c):
		s.scanNumber()
	case c == '$' && wordBytes[next] && !isDigit(next):
		s.tok, s.end = tVarName, wordEnd(text, i)
	case c == '$':
		s.invalid(wordEnd(text, i), "'$' must be followed by a name that starts with a letter or '_'")
	case c == '!' && isLetter(next):
		s.tok, s.end = tBang, runEnd(text, i, isLetter)
	case c == '!':
		s.invalid(i, "'!' must be followed by the name of an operator")
	case (c == '-' || c == '+') && isDigit(next):
		s.tok, s.end = tInt, runEnd(text, i, isDigit)
	case c == '-':
		s.tok, s.end = tMinus, i
	case c == '.' && next != '.':
		s.tok, s.end = tDot, i
	case c == '.' && at(text, i+1) == '.':
		s.tok, s.end = tEllipsis, i+2
	case c == '.':
		s.invalid(i+1, "a range is written with three dots, not two")
	default:
		s.scanStray()
	}
}

func (s *scanner) spelling() string { return s.text[s.start:s.end] }

func (s *scanner) invalid(end int, problem string) {
	s.tok, s.end, s.problem = tInvalid, end, problem
}

func (s *scanner) scanStray() {
	rest := s.text[s.start:]
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case strings.HasPrefix(rest, byteOrderMark):
		s.invalid(s.start+size, "TableGen does not allow a byte-order mark; save the file as UTF-8 without one")
	case s.start == 0 && (strings.HasPrefix(rest, "\xff\xfe") || strings.HasPrefix(rest, "\xfe\xff")):
		s.invalid(len(s.text), "the file starts with a UTF-16 byte-order mark; save it as UTF-8 without one")
	case r == utf8.RuneError && size == 1:
		s.invalid(s.start+1, fmt.Sprintf("unexpected byte 0x%02x", rest[0]))
	default:
		s.invalid(s.start+size, fmt.Sprintf("unexpected character %+q", r))
	}
}

// scanNumber reads what starts with a digit, which is a name if a letter follows the digits.
func (s *scanner) scanNumber() {
	text := s.text
	i := runEnd(text, s.start, isDigit)
	hex := at(text, i) == 'x' && isHexDigit(at(text, i+1))
	binary := at(text, i) == 'b' && isBit(at(text, i+1))
	switch zero := text[s.start:i] == "0"; {
	case zero && hex:
		s.tok, s.end = tInt, runEnd(text, i+1, isHexDigit)
	case zero && binary:
		s.tok, s.end = tBinary, runEnd(text, i+1, isBit)
	case !hex && !binary && wordBytes[at(text, i)]:
		s.tok, s.end = tIdent, wordEnd(text, i)
	default:
		s.tok, s.end = tInt, i
	}
}

func (s *scanner) scanString() {
	text, i, badEscape := s.text, s.start+1, false
	for ; i < len(text) && text[i] != '"' && !isLineEnd(text[i]); i++ {
		if text[i] == '\\' && i+1 < len(text) && !isLineEnd(text[i+1]) {
			i++
			badEscape = badEscape || strings.IndexByte(`\'"tn`, text[i]) < 0
		}
	}
	switch {
	case at(text, i) != '"':
		s.invalid(i, "this string is not closed on its line")
	case badEscape:
		s.invalid(i+1, `this string has an unknown escape; there are only \\, \', \", \t and \n`)
	default:
		s.tok, s.end = tString, i+1
	}
}

// scanCode reads `[{ ... }]`. As in llvm-tblgen, the byte after a `}` cannot itself start the `}]`.
func (s *scanner) scanCode() {
	for i := s.start + 2; i < len(s.text); i += 2 {
		brace := strings.IndexByte(s.text[i:], '}')
		if brace < 0 {
			break
		}
		i += brace
		if at(s.text, i+1) == ']' {
			s.tok, s.end = tCode, i+2
			return
		}
	}
	s.invalid(len(s.text), "this code block is never closed by '}]'")
}

func wordEnd(text string, i int) int {
	for uint(i) < uint(len(text)) && wordBytes[text[i]] {
		i++
	}
	return i
}

func runEnd(text string, i int, within func(byte) bool) int {
	for i < len(text) && within(text[i]) {
		i++
	}
	return i
}

// lineEnd returns the offset of the first CR or LF from i on, or the end of the text.
func lineEnd(text string, i int) int {
	// A window keeps the search short in a file that has only one of the two.
	const window = 256
	for ; i < len(text); i += window {
		part := text[i:min(i+window, len(text))]
		lf := strings.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		if cr := strings.IndexByte(part, '\r'); cr >= 0 {
			return i + cr
		}
		if lf >= 0 {
			return i + lf
		}
	}
	return len(text)
}

// commentEnd returns the offset after the block comment that opens at i, or -1 if it never closes.
func commentEnd(text string, i int) int {
	for depth := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			i++
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

var escapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\t`, "\t", `\n`, "\n")

// unquote returns the value of a well-formed string literal.
func unquote(literal string) string {
	text := literal[1 : len(literal)-1]
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	return escapes.Replace(text)
}

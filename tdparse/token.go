package tdparse

// A token is the kind of a lexeme.
type token uint8

const (
	tEOF     token = iota
	tInvalid       // scanner.problem says why
	tIdent
	tVarName
	tBang
	tInt
	tBinary
	tString
	tCode

	tLParen
	tRParen
	tLBracket
	tRBracket
	tLBrace
	tRBrace
	tLess
	tGreater
	tColon
	tSemicolon
	tComma
	tEqual
	tQuestion
	tMinus
	tDot
	tEllipsis
	tPaste

	tIn
	tThen
	tElse
	tTrue
	tFalse

	// These start a field.
	tField
	tBit
	tBits
	tIntType
	tStringType
	tCodeType
	tDag
	tList

	// These start a statement, or an item of a record's body.
	tLet
	tDefvar
	tAssert
	tDump

	// These start only a statement.
	tDef
	tDefm
	tClass
	tMulticlass
	tForeach
	tIf
	tDefset
	tDeftype
	tInclude
)

func (t token) isKeyword() bool           { return t >= tIn }
func (t token) startsField() bool         { return t >= tField && t <= tList }
func (t token) startsStatement() bool     { return t >= tLet }
func (t token) startsOnlyStatement() bool { return t >= tDef }

// word returns the keyword that text spells, or tIdent.
func word(text string) token {
	switch text {
	case "in":
		return tIn
	case "then":
		return tThen
	case "else":
		return tElse
	case "true":
		return tTrue
	case "false":
		return tFalse
	case "field":
		return tField
	case "bit":
		return tBit
	case "bits":
		return tBits
	case "int":
		return tIntType
	case "string":
		return tStringType
	case "code":
		return tCodeType
	case "dag":
		return tDag
	case "list":
		return tList
	case "let":
		return tLet
	case "defvar":
		return tDefvar
	case "assert":
		return tAssert
	case "dump":
		return tDump
	case "def":
		return tDef
	case "defm":
		return tDefm
	case "class":
		return tClass
	case "multiclass":
		return tMulticlass
	case "foreach":
		return tForeach
	case "if":
		return tIf
	case "defset":
		return tDefset
	case "deftype":
		return tDeftype
	case "include":
		return tInclude
	}
	return tIdent
}

// punctuation holds the tokens that are one byte long whatever follows.
var punctuation = [256]token{
	'(': tLParen, ')': tRParen, ']': tRBracket, '{': tLBrace, '}': tRBrace, '<': tLess, '>': tGreater,
	':': tColon, ';': tSemicolon, ',': tComma, '=': tEqual, '?': tQuestion,
}

// wordBytes marks the bytes of identifiers.
var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = isLetter(byte(c)) || isDigit(byte(c)) || c == '_'
	}
	return table
}()

func isLetter(c byte) bool   { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool    { return c-'0' < 10 }
func isHexDigit(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 6 }
func isBit(c byte) bool      { return c == '0' || c == '1' }
func isLineEnd(c byte) bool  { return c == '\n' || c == '\r' }
func isSpace(c byte) bool    { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

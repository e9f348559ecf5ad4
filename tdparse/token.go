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

// keywords holds the spelling of each keyword.
var keywords = [...]string{
	tIn: "in", tThen: "then", tElse: "else", tTrue: "true", tFalse: "false",
	tField: "field", tBit: "bit", tBits: "bits", tIntType: "int",
	tStringType: "string", tCodeType: "code", tDag: "dag", tList: "list",
	tLet: "let", tDefvar: "defvar", tAssert: "assert", tDump: "dump",
	tDef: "def", tDefm: "defm", tClass: "class", tMulticlass: "multiclass", tForeach: "foreach",
	tIf: "if", tDefset: "defset", tDeftype: "deftype", tInclude: "include",
}

// keywordsByInitial spares most names a comparison, where a map would hash each of them.
var keywordsByInitial = func() (table [256][]token) {
	for tok := tIn; int(tok) < len(keywords); tok++ {
		initial := keywords[tok][0]
		table[initial] = append(table[initial], tok)
	}
	return table
}()

// word returns the keyword that text spells, or tIdent.
func word(text string) token {
	for _, tok := range keywordsByInitial[text[0]] {
		if keywords[tok] == text {
			return tok
		}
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

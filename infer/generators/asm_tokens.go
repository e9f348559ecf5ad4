package generators

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An asmVariant is an AsmParserVariant: one syntax that the assembler reads.
type asmVariant struct {
	number                        int64
	name, registerPrefix, comment string
	roles                         [256]byteRole
}

// A byteRole is what a character does to the token that it meets.
type byteRole uint8

const (
	continues byteRole = iota
	separates          // ends it
	standsOut          // ends it, and is a token itself
	breaks             // ends it, and starts the next
)

func (p *Pass) readVariant(r *records.Record) *asmVariant {
	fields := []string{separates: "SeparatorCharacters", standsOut: "TokenizingCharacters", breaks: "BreakCharacters"}
	p.Require(r, append(fields, "Variant", "Name", "RegisterPrefix", "CommentDelimiter")...)
	v := &asmVariant{name: r.Text("Name"), registerPrefix: r.Text("RegisterPrefix"), comment: r.Text("CommentDelimiter")}
	v.number, _ = r.Int("Variant")
	for role, field := range fields {
		for _, c := range []byte(r.Text(field)) {
			v.roles[c] = byteRole(role)
		}
	}
	return v
}

// where names a variant in a line of help, unless it is the first.
func (v *asmVariant) where() string {
	if v.number == 0 {
		return ""
	}
	return fmt.Sprintf("this is in variant %d of the syntax\n", v.number)
}

// An asmToken is a piece of an assembly string. It is never empty.
type asmToken struct {
	text  string
	alone bool // it is a whole word, so it may be a register
}

// operand returns the name in a token that starts with $.
func (t asmToken) operand() string {
	if name, braced := strings.CutPrefix(t.text, "${"); braced {
		return strings.TrimSuffix(name, "}")
	}
	return t.text[1:]
}

// tokens cuts the text of this variant.
func (v *asmVariant) tokens(text string) (tokens []asmToken, err error) {
	tokens, startsWord := make([]asmToken, 0, 8), true
	for text != "" {
		n, role := 1, v.roles[text[0]]
		switch {
		case role == separates || role == standsOut:
		case role == continues && text[0] == '\\':
			if text = text[1:]; text == "" {
				return nil, errors.New("it ends in a lone \\")
			}
		case role == continues && strings.HasPrefix(text, "${"):
			if n = strings.IndexByte(text, '}') + 1; n == 0 {
				_, err := target.Assembly(text).Operands()
				return nil, err
			}
		default:
			n = v.wordLength(text)
			if text[:n] == "$" { // nothing follows it, so it is dropped
				text = text[1:]
				continue
			}
		}
		cutOff := n < len(text) && (v.roles[text[n]] == breaks || v.roles[text[n]] == continues && text[n] == '\\')
		if role != separates {
			tokens = append(tokens, asmToken{text[:n], startsWord && !cutOff})
		}
		text, startsWord = text[n:], role == separates || role == standsOut
	}
	return tokens, nil
}

// wordLength returns the length of the plain token that starts a text.
func (v *asmVariant) wordLength(text string) int {
	for i := 1; i < len(text); i++ {
		afterDollar := text[:i] == "$"
		if role := v.roles[text[i]]; role != continues && !(role == breaks && afterDollar) || role == continues && (text[i] == '$' || text[i] == '\\') {
			return i
		}
	}
	return len(text)
}

// placeOfSyntax returns the literal that holds the fault of an AsmString.
func (p *Pass) placeOfSyntax(r *records.Record, err error) source.Span {
	for _, o := range p.textsBehind(r, p.assignedValues(r, "AsmString")...) {
		literal, _ := o.Value().(*records.String)
		if literal == nil {
			continue
		}
		_, inVariant := target.Assembly(literal.Text).Variant(0)
		_, inOperands := target.Assembly(literal.Text).Operands()
		if strings.Contains(fmt.Sprint(errors.Join(inVariant, inOperands)), err.Error()) {
			return o.Span()
		}
	}
	return p.placeOfValue(r, "AsmString")
}

package tdparse

import (
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A mode says what `{` means after a value.
type mode bool

const (
	valueMode mode = false // it starts a slice of bits
	nameMode  mode = true  // it ends the value: in the name of a def, and to the right of `#`
)

func (p *parser) value() Expr { return p.valueIn(valueMode) }

func (p *parser) valueIn(m mode) Expr {
	first, depth := p.span(), p.depth
	for v := p.operand(); ; p.descend() {
		switch {
		case p.tok == tPaste:
			v = p.paste(first, v)
		case p.tok == tDot:
			p.next()
			sel := p.selects.New()
			sel.Value, sel.Field = v, p.ident("the name of a field")
			sel.Span, v = p.since(first), sel
		case p.tok == tLBracket:
			v = p.listSlice(first, v)
		case p.tok == tLBrace && m == valueMode && !p.peek(1).startsStatement():
			ranges := p.bitRanges()
			v = &BitSlice{Span: p.since(first), Value: v, Ranges: ranges}
		default:
			p.depth = depth
			return v
		}
	}
}

func (p *parser) operand() Expr {
	first := p.span()
	switch p.tok {
	case tIdent:
		p.next()
		if p.tok == tLess {
			return p.classRef(Ident{first})
		}
		id := p.idents.New()
		id.Span = first
		return id
	case tInt:
		return p.integer()
	case tTrue, tFalse:
		n := p.ints.New()
		n.Span = first
		if p.tok == tTrue {
			n.Value = 1
		}
		p.next()
		return n
	case tBinary:
		digits := p.spelling()[len("0b"):]
		value, err := strconv.ParseUint(digits, 2, 64)
		p.checkNumber(err)
		p.next()
		return &Binary{Span: first, Value: value, Width: len(digits)}
	case tString:
		return p.stringLiteral()
	case tCode:
		s := p.strings.New()
		*s = String{Span: first, Value: p.text[p.start+len("[{") : p.end-len("}]")], Code: true}
		p.next()
		return s
	case tQuestion:
		p.next()
		return &Unset{first}
	case tLBracket:
		list := p.listNodes.New()
		list.Elems = p.elements(tRBracket, "',' or ']'")
		if p.tok == tLess {
			list.Elem = p.typeArgument()
		}
		list.Span = p.since(first)
		return list
	case tLBrace:
		if p.peek(1).startsStatement() {
			break // it opens a body or a block
		}
		elems := p.elements(tRBrace, "',' or '}'")
		return &Bits{Span: p.since(first), Elems: elems}
	case tLParen:
		return p.dag()
	case tBang:
		return p.bang()
	}
	p.expected("a value")
	return nil
}

func (p *parser) integer() *Int {
	n := p.ints.New()
	n.Span = p.span()
	var err error
	var unsigned uint64
	switch text := p.spelling(); {
	case text[0] == '-':
		n.Value, err = strconv.ParseInt(text, 10, 64)
	case strings.HasPrefix(text, "0x"):
		unsigned, err = strconv.ParseUint(text[len("0x"):], 16, 64)
		n.Value = int64(unsigned)
	default:
		unsigned, err = strconv.ParseUint(strings.TrimPrefix(text, "+"), 10, 64)
		n.Value = int64(unsigned)
	}
	p.checkNumber(err)
	p.next()
	return n
}

func (p *parser) checkNumber(err error) {
	if err != nil {
		p.fail(diag.New(diag.Syntax, p.span(), "this number does not fit in 64 bits"))
	}
}

func (p *parser) stringLiteral() *String {
	s := p.strings.New()
	s.Span, s.Value = p.span(), unquote(p.spelling())
	p.next()
	if p.tok == tString {
		joined := []byte(s.Value)
		for ; p.tok == tString; p.next() {
			joined = append(joined, unquote(p.spelling())...)
		}
		s.Span, s.Value = p.since(s.Span), string(joined)
	}
	return s
}

// elements reads values between the current bracket and end. Only a list may have a trailing comma.
func (p *parser) elements(end token, what string) []Expr {
	open, mark := p.openBracket(), p.exprs.mark()
	for more := p.tok != end; more; more = p.accept(tComma) && (end != tRBracket || p.tok != end) {
		p.exprs.push(p.value())
	}
	p.closeBracket(end, open, what)
	return p.exprs.take(mark)
}

// classRef reads the arguments, if any, that follow the name of a class.
func (p *parser) classRef(name Ident) *ClassRef {
	ref := p.classRefs.New()
	ref.Span, ref.Name = name.Span, name
	if p.tok != tLess {
		return ref
	}
	open, mark := p.openBracket(), p.exprs.mark()
	for more := p.tok != tGreater; more; more = p.accept(tComma) {
		arg := p.value()
		if p.tok == tEqual {
			arg = p.namedArg(arg)
		}
		p.exprs.push(arg)
	}
	p.closeBracket(tGreater, open, "',' or '>'")
	ref.Span, ref.Args = p.since(name.Span), p.exprs.take(mark)
	return ref
}

func (p *parser) namedArg(name Expr) *NamedArg {
	span := name.Where()
	if quoted, ok := name.(*String); ok && span.Text() == `"`+quoted.Value+`"` {
		span.Start, span.End = span.Start+1, span.End-1
	} else if _, plain := name.(*Ident); !plain {
		p.expected("',' or '>'")
	}
	p.next()
	value := p.value()
	return &NamedArg{Span: p.since(name.Where()), Name: Ident{span}, Value: value}
}

func (p *parser) dag() *Dag {
	dag, open, mark := p.dags.New(), p.openBracket(), p.dagArgs.mark()
	if !p.atDagOperator() {
		p.expected("the operator of the dag")
	}
	dag.Operator = p.dagArg()
	if p.tok == tComma {
		p.fail(diag.New(diag.Syntax, p.span(), "the operator of a dag takes no ',' after it"))
	}
	if p.tok == tSemicolon || p.tok == tGreater || p.tok == tRBracket {
		p.expected("')'")
	}
	for more := p.tok != tRParen; more; more = p.accept(tComma) {
		p.dagArgs.push(p.dagArg())
	}
	p.closeBracket(tRParen, open, "',' or ')'")
	dag.Span, dag.Args = p.since(open), p.dagArgs.take(mark)
	return dag
}

func (p *parser) atDagOperator() bool {
	if p.tok == tBang {
		name := p.spelling()
		return name == "!cast" || name == "!getdagop" || name == "!getop"
	}
	return p.tok == tIdent || p.tok == tQuestion || p.tok == tLBracket
}

func (p *parser) dagArg() DagArg {
	arg := DagArg{Span: p.span()}
	if p.tok != tVarName {
		arg.Value = p.value()
		if !p.accept(tColon) {
			arg.Span = p.since(arg.Span)
			return arg
		}
		if p.tok != tVarName {
			p.expected("a name that starts with '$'")
		}
	}
	arg.Name = p.spelling()[len("$"):]
	p.next()
	arg.Span = p.since(arg.Span)
	return arg
}

func (p *parser) bang() *Bang {
	bang, first := p.bangs.New(), p.span()
	bang.Name = p.spelling()[len("!"):]
	p.next()
	if p.tok == tLess {
		bang.Type = p.typeArgument()
	}
	switch {
	case p.tok != tLParen:
		p.expected("'('")
	case bang.Name == "cond":
		bang.Args = p.condArms()
	case bang.Name == "switch":
		bang.Args = p.switchArms()
	default:
		bang.Args = p.elements(tRParen, "',' or ')'")
	}
	bang.Span = p.since(first)
	return bang
}

// condArms reads `(condition: value, ...)`.
func (p *parser) condArms() []Expr {
	open, mark := p.openBracket(), p.exprs.mark()
	for more := true; more; more = p.accept(tComma) && p.tok != tRParen {
		p.exprs.push(p.value())
		p.expect(tColon, "':' and the value for this condition")
		p.exprs.push(p.value())
	}
	p.closeBracket(tRParen, open, "',' or ')'")
	return p.exprs.take(mark)
}

// switchArms reads `(key, case: value, ..., default)`.
func (p *parser) switchArms() []Expr {
	open, mark := p.openBracket(), p.exprs.mark()
	p.exprs.push(p.value())
	p.expect(tComma, "',' and a case")
	for p.exprs.push(p.value()); p.accept(tColon); p.exprs.push(p.value()) {
		p.exprs.push(p.value())
		p.expect(tComma, "',' and another case or the default")
	}
	p.closeBracket(tRParen, open, "':' or ')'")
	return p.exprs.take(mark)
}

func (p *parser) paste(first source.Span, left Expr) *Paste {
	paste := p.pastes.New()
	p.next()
	paste.Left, paste.Doubled = left, p.accept(tPaste)
	if p.tok != tColon && p.tok != tSemicolon && p.tok != tLBrace {
		p.descend()
		paste.Right = p.valueIn(nameMode)
		p.depth--
	}
	paste.Span = p.since(first)
	return paste
}

func (p *parser) listSlice(first source.Span, list Expr) *ListSlice {
	slice := &ListSlice{Value: list}
	slice.Ranges, slice.Comma = p.rangesUpTo(tRBracket, "',' or ']'")
	slice.Span = p.since(first)
	return slice
}

// bitRanges reads ranges in braces or angle brackets.
func (p *parser) bitRanges() []Range {
	end, what := tRBrace, "',' or '}'"
	if p.tok == tLess {
		end, what = tGreater, "',' or '>'"
	}
	ranges, _ := p.rangesUpTo(end, what)
	return ranges
}

// rangesUpTo reads ranges between the current bracket and end. Only a slice of a list may have a
// trailing comma.
func (p *parser) rangesUpTo(end token, what string) (ranges []Range, trailingComma bool) {
	open, mark := p.openBracket(), p.ranges.mark()
	for more := true; more; more = p.accept(tComma) && (end != tRBracket || p.tok != end) {
		p.ranges.push(p.rangePiece())
	}
	trailingComma = p.prevTok == tComma
	p.closeBracket(end, open, what)
	return p.ranges.take(mark), trailingComma
}

func (p *parser) rangePiece() Range {
	r := Range{Start: p.value()}
	switch {
	case p.accept(tEllipsis) || p.accept(tMinus):
		r.End = p.value()
	case p.tok == tInt && p.text[p.start] == '-': // `7-4` is the tokens 7 and -4
		end := p.integer()
		end.Start, end.Value = end.Start+1, -end.Value
		r.End = end
	}
	return r
}

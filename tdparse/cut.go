package tdparse

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Cut is the syntax of half-typed text: the statement around a cursor, cut off there and then closed.
type Cut struct {
	Wants Wanted
	// Word is the part of the name at the cursor that is typed so far, with its `$` or `!`.
	Word source.Span
	// Stmt is the outermost statement, or nil if the text makes none. Its spans are in a file of their own,
	// in which a made-up name at Hole stands for Word. Hole is empty where no name can follow.
	Stmt Stmt
	Hole source.Span
}

// A Wanted says what kind of word can stand at a cursor.
type Wanted uint8

// The kinds of word.
const (
	NoWord       Wanted = iota // in a comment or a string, or after a value
	NameWord                   // the syntax at the hole tells of what
	DagNameWord                // $name
	OperatorWord               // !name
	TypeWord
	IncludeWord // the path of an include
)

// CutAt parses the statement around an offset as far as that offset. What follows it is not read.
func (c *Cache) CutAt(file *source.File, offset uint32) Cut {
	r := cutter{scanner: scanner{text: file.Text[:offset]}, open: []bracket{{holds: statements}}}
	start := int(offset)
	for start > 0 && wordBytes[file.Text[start-1]] {
		start--
	}
	if start > 0 && (file.Text[start-1] == '$' || file.Text[start-1] == '!') {
		start--
	}
	cut := Cut{Word: source.Span{File: file, Start: uint32(start), End: offset}}
	// A made-up last token shows whether the word lies in a comment or a string.
	r.text = file.Text[:start] + "?"
	for r.scan(); r.end < len(r.text); r.scan() {
		r.pass()
	}
	if r.tok != tQuestion {
		if r.last == tInclude && at(r.text, r.start) == '"' {
			cut.Wants, cut.Word.Start = IncludeWord, uint32(r.start+1)
		}
		return cut
	}
	var hole string
	cut.Wants, hole = r.wanted(cut.Word.Text())
	before := file.Text[r.statement:start]
	closed := source.NewFile(file.Path, before+hole+r.closing())
	cut.Hole = source.Span{File: closed, Start: uint32(len(before)), End: uint32(len(before) + len(hole))}
	for _, stmt := range parse(&Unit{File: closed, skipped: r.directives, cache: c}).Stmts {
		if stmt.Where().Contains(cut.Hole) {
			cut.Stmt = stmt
		}
	}
	return cut
}

// Alone parses a file without its includes, and with both sides of each #ifdef.
func (c *Cache) Alone(file *source.File) *Tree {
	r := cutter{scanner: scanner{text: file.Text + " "}}
	for r.scan(); r.tok != tEOF; r.scan() {
		if r.tok == tPaste {
			r.skipDirective()
		}
	}
	return parse(&Unit{File: file, skipped: r.directives, cache: c})
}

// A cutter follows the brackets and statements that are open, by tokens alone.
type cutter struct {
	scanner
	last       token
	operator   string        // the bang operator whose operands come next, if one does
	open       []bracket     // the first stands for the file
	statement  int           // where the outermost statement starts
	directives []skippedText // counted from there
}

// A bracket is one that is open, with what has been seen directly inside it.
type bracket struct {
	holds   contents
	closer  token
	owner   string // the bang operator whose operands it holds, or "multiclass"
	keyword token  // of the unfinished statement or item, or tEOF
	// These say whether the statement or item has had a ':' or an '=', and whether a dag is past its operator.
	colon, equal, operands bool
}

type contents uint8

const (
	values contents = iota
	statements
	items
	parameters
	typeArgument
)

func (t token) endsValue() bool {
	return t == tIdent || t == tVarName || t >= tInt && t <= tCode || t == tQuestion || t == tTrue || t == tFalse || tokenKinds[t] == CloseToken
}

func (r *cutter) top() *bracket { return &r.open[len(r.open)-1] }

// leaveValues gives up the brackets that an earlier statement left open, and with body also that of a record.
func (r *cutter) leaveValues(body bool) {
	for r.top().holds != statements && (body || r.top().holds != items) {
		r.open = r.open[:len(r.open)-1]
	}
}

func (r *cutter) pass() {
	if r.tok == tPaste && r.skipDirective() {
		return
	}
	top := r.top()
	if r.last.endsValue() && (r.tok == tLParen && r.operator == "" || r.tok.endsValue() && tokenKinds[r.tok] != CloseToken || r.tok == tBang || r.tok == tComma) {
		top.operands = true
	}
	switch tok := r.tok; {
	case tok.startsStatement():
		r.leaveValues(tok.startsOnlyStatement())
		if tok == tClass || tok == tMulticlass {
			r.leaveMulticlass()
		}
		if len(r.open) == 1 && r.last != tIn && r.last != tThen && r.last != tElse {
			r.statement, r.directives = r.start, nil
		}
		r.top().begin(tok)
		r.operator = ""
	case tok == tSemicolon || tok == tIn || tok == tThen:
		r.leaveValues(false)
		r.top().begin(tEOF)
	case tok == tColon:
		top.colon = true
	case tok == tEqual || tok == tComma:
		top.equal, top.colon = tok == tEqual, top.colon && top.holds != values
	case tok == tBang:
		r.operator = r.spelling()
	case tokenKinds[tok] == OpenToken:
		r.enter()
	case tokenKinds[tok] == CloseToken:
		r.leave()
	case top.holds == items && top.keyword == tEOF:
		top.begin(tField)
	}
	r.last = r.tok
}

func (b *bracket) begin(keyword token) { b.keyword, b.colon, b.equal = keyword, false, false }

// leaveMulticlass gives up a multiclass that lacks its `}`.
func (r *cutter) leaveMulticlass() {
	if i := slices.IndexFunc(r.open, func(b bracket) bool { return b.owner == "multiclass" }); i > 0 {
		r.open = r.open[:i]
	}
}

func (r *cutter) skipDirective() bool {
	name := r.text[r.end:wordEnd(r.text, r.end)]
	isDirective := slices.Contains([]string{"ifdef", "ifndef", "else", "endif", "define"}, name)
	if isDirective {
		r.end = min(lineEnd(r.text, r.end), len(r.text)-1)
		r.directives = append(r.directives, skippedText{r.start - r.statement, r.end - r.statement})
	}
	return isDirective
}

func (r *cutter) enter() {
	top, inner := r.top(), bracket{closer: r.tok + 1}
	switch {
	case r.tok == tLess && (r.last == tBang || r.last == tList):
		inner.holds = typeArgument
	case r.tok == tLParen:
		inner.owner, r.operator = r.operator, ""
	case r.tok == tLess && (top.keyword == tClass || top.keyword == tMulticlass) && !top.colon:
		inner.holds = parameters
	case r.tok != tLBrace || top.holds != statements:
	case top.keyword == tDef || top.keyword == tClass:
		inner.holds, top.keyword = items, tEOF
	case top.keyword == tEOF || top.keyword == tMulticlass || top.keyword == tDefset:
		inner.holds, inner.owner, top.keyword = statements, keywords[top.keyword], tEOF
	}
	if len(r.open) < MaxNesting {
		r.open = append(r.open, inner)
	}
}

// leave closes the nearest bracket of the token's shape. Only a `}` closes a body or a block.
func (r *cutter) leave() {
	for i := len(r.open) - 1; i > 0; i-- {
		if r.open[i].closer == r.tok {
			r.open = r.open[:i]
			return
		}
		if r.open[i].closer == tRBrace {
			return
		}
	}
}

// wanted returns what can stand at the end of the text, and a word of that kind.
func (r *cutter) wanted(word string) (Wanted, string) {
	top := r.top()
	inDag := top.closer == tRParen && top.owner == ""
	switch {
	case strings.HasPrefix(word, "$") || inDag && r.last == tColon && word == "":
		return DagNameWord, "$_"
	case top.holds == typeArgument || top.holds == parameters && (r.last == tLess || r.last == tComma) || top.holds == items && top.keyword == tEOF:
		return TypeWord, ""
	case r.last.endsValue() && (!inDag || top.operands), top.holds == statements && top.keyword == tEOF:
		return NoWord, ""
	case strings.HasPrefix(word, "!"):
		return OperatorWord, "_"
	}
	return NameWord, "_"
}

// closing returns the text that ends all that is open.
func (r *cutter) closing() string {
	var text strings.Builder
	for _, b := range slices.Backward(r.open) {
		switch {
		case b.keyword == tLet && !b.equal:
			text.WriteString("=?")
		case b.owner == "!cond" && !b.colon:
			text.WriteString(":?")
		}
		switch {
		case b.holds == statements && (b.keyword == tLet || b.keyword == tForeach):
			text.WriteString(" in def;")
		case b.keyword == tIf:
			text.WriteString(" then def;")
		case b.keyword != tEOF:
			text.WriteString(";")
		case b.owner == "multiclass":
			text.WriteString(" def;") // it may not be empty
		}
		text.WriteString(closers[b.closer])
	}
	return text.String()
}

var closers = map[token]string{tRParen: ")", tRBracket: "]", tRBrace: "}", tGreater: ">"}

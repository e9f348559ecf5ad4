package cond

import (
	"strconv"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/tdinfer/tdinfer/tdparse/lists"
)

type statement struct {
	Value chain `parser:"'return'? @@ ';'*"`
}

// A chain is operands with operators between them. Precedence is applied afterwards, which saves a rule for each level.
type chain struct {
	First operand `parser:"@@"`
	Rest  []link  `parser:"@@*"`
}

type link struct {
	Operator string  `parser:"@(Operator | '<' | '>' | '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '?' | ':')"`
	Operand  operand `parser:"@@"`
}

type operand struct {
	Prefixes []string `parser:"( @('!' | '-' | '~' | '+' | '*') | '(' @IntegerType ')' )*"`
	Number   string   `parser:"( @(Number | 'true' | 'false')"`
	Group    *chain   `parser:"| '(' @@ ')'"`
	Name     *member  `parser:"| @@ )"`
	Members  []member `parser:"( ('.' | '->') @@ )*"`
}

type member struct {
	Name string `parser:"@(Word | IntegerType)"`
	// Angle brackets hold template arguments only if a call follows.
	Template []string   `parser:"( (?= '<' (Word | IntegerType | Number | ',')+ '>' '(' ) '<' ( @(Word | IntegerType | Number) | ',' )+ '>' )?"`
	Call     *arguments `parser:"@@?"`
}

type arguments struct {
	Open bool    `parser:"@'('"`
	List []chain `parser:"( @@ ( ',' @@ )* )? ')'"`
}

var parser = sync.OnceValue(func() *participle.Parser[statement] {
	tokens := lexer.MustSimple([]lexer.SimpleRule{
		{Name: "Blank", Pattern: `\s+|//[^\n]*|/\*(?s:.*?)\*/`},
		{Name: "IntegerType", Pattern: `(?:u?int(?:8|16|32|64)_t|unsigned|int)\b`},
		{Name: "Word", Pattern: `[A-Za-z_]\w*(?:::\w+)*`},
		{Name: "Number", Pattern: `(?:0[xX][[:xdigit:]]+|0[bB][01]+|\d+)[uUlL]*`},
		{Name: "Operator", Pattern: `&&|\|\||[=!<>]=|<<|>>`},
		{Name: "Mark", Pattern: `->|\+\+|--|(?s:.)`},
	})
	return participle.MustBuild[statement](participle.Lexer(tokens), participle.Elide("Blank"), participle.UseLookahead(2))
})

// Parse reads an expression, or one statement that returns it. Any other text is one [Opaque] expression.
func Parse(code string) *Expr {
	code = strings.TrimSpace(code)
	if len(code) > MaxLength {
		return &Expr{Name: code}
	}
	parsed, err := parser().ParseString("", code)
	if err != nil {
		return &Expr{Name: code}
	}
	return parsed.Value.expr()
}

func precedence(operator string) int {
	for level, operators := range [...]string{" ? ", " : ", " || ", " && ", " | ", " ^ ", " & ", " == != ", " < <= > >= ", " << >> ", " + - "} {
		if strings.Contains(operators, " "+operator+" ") {
			return level
		}
	}
	return 11
}

func (c *chain) expr() *Expr {
	if len(lists.Filter(c.Rest, func(l link) bool { return l.Operator == "?" })) > 1 {
		return c.opaque() // these nest in a way that precedence does not give
	}
	rest := c.Rest
	var climb func(left *Expr, least int) *Expr
	climb = func(left *Expr, least int) *Expr {
		for len(rest) > 0 && precedence(rest[0].Operator) >= least {
			next := rest[0]
			rest = rest[1:]
			left = &Expr{Kind: Binary, Name: next.Operator, Args: []*Expr{left, climb(next.Operand.expr(), precedence(next.Operator)+1)}}
		}
		return left
	}
	return climb(c.First.expr(), 0)
}

// opaque spells a chain without grouping it, which would make it look like another expression.
func (c *chain) opaque() *Expr {
	words := []string{c.First.expr().operand()}
	for _, l := range c.Rest {
		words = append(words, l.Operator, l.Operand.expr().operand())
	}
	return &Expr{Name: "(" + strings.Join(words, " ") + ")"}
}

func (o *operand) expr() *Expr {
	var e *Expr
	switch {
	case o.Group != nil:
		e = o.Group.expr()
	case o.Name != nil:
		e = o.Name.expr(nil)
	default:
		e = atom(o.Number)
	}
	for _, m := range o.Members {
		e = m.expr(e)
	}
	for i := len(o.Prefixes) - 1; i >= 0; i-- {
		e = &Expr{Kind: Unary, Name: o.Prefixes[i], Args: []*Expr{e}}
		if len(e.Name) > 1 {
			e.Kind = Call
		}
	}
	return e
}

func (m *member) expr(receiver *Expr) *Expr {
	e := &Expr{Kind: Name, Name: m.Name, Receiver: receiver}
	if m.Call == nil {
		return e
	}
	e.Kind = Call
	for _, text := range m.Template {
		e.Template = append(e.Template, atom(text))
	}
	for _, arg := range m.Call.List {
		e.Args = append(e.Args, arg.expr())
	}
	return e
}

// atom reads a literal or a name.
func atom(text string) *Expr {
	switch {
	case text == "true":
		return &Expr{Kind: Number, Value: 1}
	case text == "false":
		return &Expr{Kind: Number}
	case text[0] > '9':
		return &Expr{Kind: Name, Name: text}
	}
	value, err := strconv.ParseUint(strings.TrimRight(text, "uUlL"), 0, 64)
	if err != nil {
		return &Expr{Name: text}
	}
	return &Expr{Kind: Number, Value: value, Unsigned: strings.ContainsAny(text, "uU"), Long: strings.ContainsAny(text, "lL")}
}

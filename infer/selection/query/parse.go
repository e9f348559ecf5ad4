package query

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
)

// A writtenQuery is the grammar of a query, such as `f32 fpround(f64)` or `fpround from f64 to f32`.
// It is lenient, since people copy parts of patterns, of IR and of earlier answers.
type writtenQuery struct {
	Before  []value  `parser:"( (?! Local) @@ | '(' | ')' | '<' | '>' )*"`
	Name    string   `parser:"( @(Word | Local)"`
	Loose   []item   `parser:"  @@*"`
	Clauses []clause `parser:"  @@* )?"`
	EndPos  lexer.Position
}

// A clause lists operands after ( or from, and results after ), -> or to.
type clause struct {
	Opener string `parser:"@( '(' | ')' | '->' | 'to' | 'from' )"`
	Items  []item `parser:"@@*"`
}

type item struct {
	Access *access `parser:"  @@"`
	Value  *value  `parser:"| (?! Local) @@"`
	Filler bool    `parser:"| @( Local | Binding | '<' | '>' | 'of' | 'for' | 'on' | 'with' | 'immarg' )"`
	Word   string  `parser:"| (?! 'to' | 'from') @Word"` // must be a condition code
}

// A value is a type, a chain or glue, or else an operand of a pattern whose class gives no type: GPR:$a.
type value struct {
	Type  *irtype.Syntax `parser:"  @@ Binding?"`
	Chain bool           `parser:"| @( 'ch' | 'glue' | 'flag' )"`
	Class bool           `parser:"| @Word Binding"`
}

// An access is a phrase such as "trunc to f16".
type access struct {
	Word   string        `parser:"( @('trunc' | 'truncated' | 'truncating') 'to' | @('ext' | 'anyext' | 'sext' | 'zext') 'from' | @'on' )"`
	Memory irtype.Syntax `parser:"@@"`
}

var (
	parseWritten = irtype.NewParser[writtenQuery]()
	dumped       = regexp.MustCompile(`[Cc]annot (?:yet )?select|unable to legalize|(?:^|\s)(?:` + nodeID + `)(?:[:, ]|$)|<\(`)
	accessName   = regexp.MustCompile(`(?i)load|store|atomic|gather|scatter|(?:\b|_)(?:ld|st)\b`)
)

// Parse reads a query as a person writes it: a name, with types before it, after it or in parentheses.
// A declaration or a line of a log will do too.
func Parse(text string) (selection.Query, error) {
	text = strings.TrimSpace(strings.ReplaceAll(clean(text), "MVT::", ""))
	if dumped.MatchString(text) || intrinsicUse.MatchString(text) || strings.HasPrefix(text, "%") && strings.Contains(text, "=") {
		found, err := Read(text)
		if err != nil {
			return selection.Query{}, err
		}
		if len(found.Queries) > 0 {
			return found.Queries[0], nil
		}
	}
	if len(text) > MaxParsedLine {
		return selection.Query{}, fmt.Errorf("it is longer than the limit of %d KiB", MaxParsedLine>>10)
	}
	if q, ok := readAtomic(text); ok {
		return q, nil
	}
	q, err := parseFlat(text)
	if err != nil && strings.HasPrefix(text, "(") {
		return readTree(text)
	}
	return q, err
}

// parseFlat reads one operation with its types.
func parseFlat(text string) (selection.Query, error) {
	source := strings.TrimPrefix(text, "intrinsic ")
	syntax := parseWritten(source)
	if syntax == nil {
		syntax = &writtenQuery{}
	}
	b := builder{q: selection.Query{Text: text, Name: strings.TrimPrefix(syntax.Name, "%")}}
	b.read(syntax)
	switch rest := strings.TrimLeft(source[syntax.EndPos.Offset:], " \t\r\n,:=@'\"`"); {
	case b.err != nil:
		return selection.Query{}, b.err
	case rest != "":
		return selection.Query{}, fmt.Errorf("%q is neither a name nor a type", rest)
	case b.q.Name == "":
		return selection.Query{}, errors.New("it names no node or intrinsic")
	}
	b.finish()
	return b.q, nil
}

// A builder sorts the types of a query by where they stand.
type builder struct {
	q   selection.Query
	err error // the first
	// before precede the name, loose follow it, inside stand in parentheses and after follow an arrow.
	before, loose, inside, after []irtype.Type
}

func (b *builder) read(syntax *writtenQuery) {
	for _, v := range syntax.Before {
		b.add(&b.before, v)
	}
	list := &b.loose
	b.addItems(list, syntax.Loose)
	for _, c := range syntax.Clauses {
		switch {
		case c.Opener == "from", c.Opener == "(" && list == &b.loose:
			list, b.inside = &b.inside, []irtype.Type{}
		case c.Opener == "to", c.Opener == "->", c.Opener == ")" && list == &b.inside:
			list = &b.after
		}
		b.addItems(list, c.Items)
	}
}

func (b *builder) addItems(list *[]irtype.Type, items []item) {
	for _, it := range items {
		switch {
		case it.Value != nil:
			b.add(list, *it.Value)
		case it.Access != nil && (b.inside != nil || accessName.MatchString(b.q.Name)):
			b.q.Access = selection.Access{Conversion: conversionOf(it.Access.Word), Memory: b.typeOf(&it.Access.Memory)}
		case it.Access != nil && it.Access.Word == "on": // as in `ctpop on i16`
			b.add(list, value{Type: &it.Access.Memory})
		case it.Access != nil:
			b.err = cmp.Or(b.err, fmt.Errorf("%q is not a type", it.Access.Word))
		case conditionCode.MatchString(it.Word):
			b.q.Condition = strings.ToUpper(conditionCode.FindStringSubmatch(it.Word)[1])
		case !it.Filler:
			b.err = cmp.Or(b.err, fmt.Errorf("%q is not a type", it.Word))
		}
	}
}

func conversionOf(word string) target.Conversion {
	switch {
	case word == "on":
		return ""
	case word == "ext":
		return target.AnyExtend
	case strings.HasPrefix(word, "trunc"):
		return target.Truncate
	}
	return target.Conversion(word + " from")
}

func (b *builder) typeOf(syntax *irtype.Syntax) irtype.Type {
	t, ok := syntax.Type()
	if !ok {
		b.err = cmp.Or(b.err, errors.New("a vector must have one or more integers, floating-point values or pointers"))
	}
	return t
}

func (b *builder) add(list *[]irtype.Type, v value) {
	t := irtype.Unknown
	if v.Type != nil {
		t = b.typeOf(v.Type)
	} else if v.Chain {
		t = irtype.Void
	}
	if *list == nil {
		*list = []irtype.Type{}
	}
	if t == irtype.Unknown || list == &b.inside && t != irtype.Void {
		*list = append(*list, t)
	} else {
		*list = append(*list, t.Values()...)
	}
}

// finish decides what the loose types are: whichever of results and operands is still missing.
func (b *builder) finish() {
	results, operands := b.before, b.inside
	if b.after != nil {
		results = b.after
	}
	switch {
	case results == nil && operands != nil:
		results = b.loose
	case results != nil && operands == nil:
		operands = b.loose
	default:
		b.q.Types = b.loose
	}
	// `store f32 to f16` and `load i32 from i8` name the type in memory.
	if name := strings.ToLower(b.q.Name); strings.HasSuffix(name, "store") && len(b.after) == 1 && b.after[0].IsNumeric() && len(operands) == 1 {
		results, b.q.Access = nil, selection.Access{Conversion: target.Truncate, Memory: b.after[0]}
	} else if strings.HasSuffix(name, "load") && strings.Contains(b.q.Text, " from ") && len(operands) == 1 && b.q.Access.Memory == irtype.Unknown {
		b.q.Access, operands = selection.Access{Conversion: extensionOf(name), Memory: operands[0]}, nil
	}
	b.q.Results = results
	if operands != nil {
		b.q.Operands = selection.OperandsOf(operands)
	}
}

// extensionOf returns the extension for a load from a narrower type. A fragment brings its own.
func extensionOf(name string) target.Conversion {
	if strings.TrimPrefix(name, "isd::") == "load" {
		return target.AnyExtend
	}
	return ""
}

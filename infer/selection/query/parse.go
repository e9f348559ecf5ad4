package query

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
)

var (
	dumped = regexp.MustCompile(`Cannot (?:yet )?select|(?:^|\s)(?:` + nodeID + `)(?:[:, ]|$)|<\(`)
	// operandNoise is what people copy along with an operand's type: `GPR:$a`, `:$a` and `%a`.
	operandNoise = regexp.MustCompile(`(\w*):\$\w+`)
	valueName    = regexp.MustCompile(`^%[\w.]+`)
	accessPhrase = regexp.MustCompile(`\s(trunc(?:ated|ating)? to|(?:any|s|z)?ext from|on)\s+`)
	word         = regexp.MustCompile(`^[%@]?([A-Za-z_]\w*(?:(?:::|\.)[\w$]+)*)`)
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
	if q, ok := readAtomic(text); ok {
		return q, nil
	}
	p := parser{q: selection.Query{Text: text}}
	text = operandNoise.ReplaceAllStringFunc(strings.TrimPrefix(text, "intrinsic "), func(operand string) string {
		name, _, _ := strings.Cut(operand, ":")
		if _, isType := irtype.Named(name); isType || name == "" {
			return name
		}
		return "?"
	})
	for text = p.takeAccess(text); text != ""; {
		rest, err := p.step(text)
		if err != nil {
			return selection.Query{}, err
		}
		text = rest
	}
	if p.q.Name == "" {
		return selection.Query{}, errors.New("it names no node or intrinsic")
	}
	p.finish()
	return p.q, nil
}

// A parser sorts the types of a query by where they stand.
type parser struct {
	q selection.Query
	// before precede the name, loose follow it, inside stand in parentheses and after follow an arrow.
	before, loose, inside, after []irtype.Type
	// next is the list that the next type joins, or nil while the name is still to come.
	next *[]irtype.Type
}

// takeAccess removes a phrase such as "trunc to f16".
func (p *parser) takeAccess(text string) string {
	at := accessPhrase.FindStringSubmatchIndex(text)
	if at == nil {
		return text
	}
	phrase, before := text[at[2]:at[3]], strings.ToLower(text[:at[0]])
	memory, rest, ok := irtype.Parse(text[at[1]:])
	if !ok || !strings.Contains(before, "(") && !accessName.MatchString(before) {
		return text
	}
	p.q.Access.Memory = memory
	switch {
	case strings.HasPrefix(phrase, "trunc"):
		p.q.Access.Conversion = target.Truncate
	case phrase == "ext from":
		p.q.Access.Conversion = target.AnyExtend
	case phrase != "on":
		p.q.Access.Conversion = target.Conversion(phrase)
	}
	return text[:at[0]] + rest
}

var accessName = regexp.MustCompile(`load|store|atomic|gather|scatter|(?:\b|_)(?:ld|st)\b`)

// step reads one word, type or mark.
func (p *parser) step(text string) (string, error) {
	if rest, arrow := strings.CutPrefix(text, "->"); arrow && p.next != nil {
		p.next = &p.after
		return rest, nil
	}
	if text[0] == '(' && p.next == &p.loose {
		p.next, p.inside = &p.inside, []irtype.Type{}
	}
	if text[0] == ')' && p.next == &p.inside {
		p.next = &p.after
	}
	if strings.IndexByte(" \t\r\n,:=()>'\"`", text[0]) >= 0 {
		return text[1:], nil
	}
	if name := valueName.FindString(text); name != "" && p.next != nil {
		return text[len(name):], nil
	}
	if t, rest, ok := irtype.Parse(text); ok && text[0] != '%' && !strings.HasPrefix(rest, ".") {
		p.add(t)
		return rest, nil
	}
	m := word.FindStringSubmatch(text)
	switch {
	case m == nil && text[0] == '<':
		return text[1:], nil // as in add<i32>
	case m == nil:
		return "", fmt.Errorf("%q is neither a name nor a type", text)
	case isChainOrGlue(m[1]):
		p.add(irtype.Void)
	case p.next == nil:
		p.q.Name, p.next = m[1], &p.loose
	case m[1] == "to":
		p.next = &p.after
	case m[1] == "from":
		p.next, p.inside = &p.inside, []irtype.Type{}
	case conditionCode.MatchString(m[1]):
		p.q.Condition = strings.ToUpper(conditionCode.FindStringSubmatch(m[1])[1])
	case !isFiller(m[1]):
		return "", fmt.Errorf("%q is not a type", m[1])
	}
	return text[len(m[0]):], nil
}

func isFiller(word string) bool {
	return word == "of" || word == "for" || word == "on" || word == "with" || word == "immarg"
}

func (p *parser) add(t irtype.Type) {
	list := p.next
	if list == nil {
		list = &p.before
	}
	if *list == nil {
		*list = []irtype.Type{}
	}
	if t == irtype.Unknown || list == &p.inside && t != irtype.Void {
		*list = append(*list, t)
	} else {
		*list = append(*list, t.Values()...)
	}
}

// finish decides what the loose types are: whichever of results and operands is still missing.
func (p *parser) finish() {
	results, operands := p.before, p.inside
	if p.after != nil {
		results = p.after
	}
	switch {
	case results == nil && operands != nil:
		results = p.loose
	case results != nil && operands == nil:
		operands = p.loose
	default:
		p.q.Types = p.loose
	}
	// `store f32 to f16` and `load i32 from i8` name the type in memory.
	if name := strings.ToLower(p.q.Name); strings.HasSuffix(name, "store") && len(p.after) == 1 && p.after[0].IsNumeric() && len(operands) == 1 {
		results, p.q.Access = nil, selection.Access{Conversion: target.Truncate, Memory: p.after[0]}
	} else if strings.HasSuffix(name, "load") && strings.Contains(p.q.Text, " from ") && len(operands) == 1 && p.q.Access.Memory == irtype.Unknown {
		p.q.Access, operands = selection.Access{Conversion: extensionOf(name), Memory: operands[0]}, nil
	}
	p.q.Results = results
	if operands != nil {
		p.q.Operands = selection.OperandsOf(operands)
	}
}

// extensionOf returns the extension for a load from a narrower type. A fragment brings its own.
func extensionOf(name string) target.Conversion {
	if strings.TrimPrefix(name, "isd::") == "load" {
		return target.AnyExtend
	}
	return ""
}

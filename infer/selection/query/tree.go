package query

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
)

// A tree is the grammar of a query in the manner of a pattern's source: (i32 (add (mul x, y), 1)).
type tree struct {
	Cast     string `parser:"( '(' ( @TypeName"`
	Operator string `parser:"      | @Word ) Binding?"`
	Operands []tree `parser:"  @@* ')'"`
	Type     string `parser:"| @TypeName"`
	Number   string `parser:"| @('-'? Number)"`
	Name     string `parser:"| '$'? @(Word | Local) ) Binding?"`
}

type wholeTree struct {
	Root tree   `parser:"@@"`
	Rest string `parser:"@(~'')?"`
}

var parseTree = irtype.NewParser[wholeTree]()

func readTree(text string) (selection.Query, error) {
	switch opened := strings.Count(text, "("); {
	case opened > MaxNodes:
		return selection.Query{}, fmt.Errorf("the tree passes the limit of %d nodes", MaxNodes)
	case opened != strings.Count(text, ")"):
		return selection.Query{}, errors.New("its parentheses do not balance")
	}
	if syntax := parseTree(text); syntax != nil && syntax.Rest == "" {
		root, _, ok := syntax.Root.operand()
		if ok && root.Tree != nil {
			return *root.Tree, nil
		}
	}
	return selection.Query{}, fmt.Errorf("it is no tree of operations, names, types and 64-bit numbers, or nests deeper than %d", irtype.MaxDepth)
}

// operand returns what a tree stands for, and its text.
func (t *tree) operand() (o selection.Operand, text string, ok bool) {
	switch {
	case t.Cast != "" && len(t.Operands) == 1:
		o, text, ok = t.Operands[0].operand()
		o.Type, _ = irtype.Named(t.Cast)
		text = "(" + t.Cast + " " + text + ")"
		if o.Tree != nil {
			o.Tree.Text, o.Tree.Results = text, []irtype.Type{o.Type}
		}
		return o, text, ok
	case t.Operator != "":
		q := &selection.Query{Name: t.Operator}
		var texts []string
		for _, each := range t.Operands {
			operand, text, ok := each.operand()
			if !ok {
				return o, "", false
			}
			if conditionCode.MatchString(text) {
				q.Condition, operand = strings.ToUpper(conditionCode.FindStringSubmatch(text)[1]), selection.Operand{}
			}
			q.Operands, texts = append(q.Operands, operand), append(texts, " "+text)
		}
		q.Text = "(" + t.Operator + strings.Join(texts, ",") + ")"
		return selection.Operand{Node: t.Operator, Tree: q}, q.Text, true
	case t.Number != "":
		value, err := strconv.ParseInt(t.Number, 0, 64)
		return selection.Operand{Value: strconv.FormatInt(value, 10)}, t.Number, err == nil
	case t.Name == "imm":
		return selection.Operand{Node: "Constant"}, t.Name, true
	case t.Name == "timm":
		return selection.Operand{Node: "TargetConstant"}, t.Name, true
	}
	o.Node = selection.VariableNode
	if t.Type != "?" {
		o.Type, _ = irtype.Named(t.Type)
	}
	return o, t.Type + t.Name, t.Cast == ""
}

package ide

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/resolve"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A cursor is a place in half-typed text, with the syntax around it. That syntax ends at the hole, so
// the hole is in the last argument of everything around it.
type cursor struct {
	*Catalog
	tdparse.Cut
	path    []tdparse.Node // the nodes around the hole, outermost first
	name    resolve.Name   // the hole, if a name can stand there
	purpose side
}

func (c *Catalog) cursorAt(at source.Span) *cursor {
	cur := &cursor{Catalog: c, Cut: c.syntax.CutAt(at.File, at.Start)}
	tdparse.Inspect(cur.Stmt, func(node tdparse.Node) bool {
		span := node.Where()
		around := span.Contains(cur.Hole) && span.End > cur.Hole.Start
		if around {
			cur.path = append(cur.path, node)
		}
		return around
	})
	resolve.NamesIn([]tdparse.Stmt{cur.Stmt}, func(name resolve.Name) {
		if name.Span == cur.Hole {
			cur.name = name
		}
	})
	cur.purpose = cur.findPurpose()
	return cur
}

// around returns the node that lies some steps outside the innermost one, or nil.
func (cur *cursor) around(steps int) tdparse.Node {
	if steps >= len(cur.path) {
		return nil
	}
	return cur.path[len(cur.path)-1-steps]
}

// templateAt returns the class or multiclass of the reference at an index of the path, or nil.
func (cur *cursor) templateAt(i int) tdparse.Stmt {
	return cur.index.Template(cur.path[i].(*tdparse.ClassRef), i > 0 && takesMulticlasses(cur.path[i-1], cur.path[i]))
}

func takesMulticlasses(parent, ref tdparse.Node) bool {
	switch parent := parent.(type) {
	case *tdparse.Defm:
		return true
	case *tdparse.Multiclass:
		return slices.ContainsFunc(parent.Parents, func(p *tdparse.ClassRef) bool { return p == ref })
	}
	return false
}

// parameterOf returns which parameter an argument of a reference is for, or -1.
func parameterOf(params []tdparse.Param, ref *tdparse.ClassRef, arg int) int {
	if arg >= 0 {
		if named, ok := ref.Args[arg].(*tdparse.NamedArg); ok {
			return slices.IndexFunc(params, func(p tdparse.Param) bool { return p.Name.Text() == named.Name.Text() })
		}
	}
	if arg >= len(params) {
		return -1
	}
	return arg
}

// wantedType returns the type of the value at an index of the path, or nil if it is not known.
func (cur *cursor) wantedType(i int) *tdparse.Type {
	if i <= 0 {
		return nil
	}
	switch parent := cur.path[i-1].(type) {
	case *tdparse.NamedArg:
		return cur.wantedType(i - 1)
	case *tdparse.ClassRef:
		params := resolve.Parameters(cur.templateAt(i - 1))
		if p := parameterOf(params, parent, len(parent.Args)-1); p >= 0 {
			return params[p].Type
		}
	case *tdparse.Field:
		return parent.Type
	case *tdparse.LetItem:
		if parent.Bits != nil {
			return &tdparse.Type{Kind: tdparse.IntType}
		}
		if field := cur.fieldNamed(cur.path[i-2].(tdparse.Stmt), parent.Name.Text()); field != nil {
			return field.Type
		}
	case *tdparse.List:
		if list := cur.wantedType(i - 1); list != nil {
			return list.Elem
		}
	case *tdparse.Bang:
		if parent.Name == "listconcat" || parent.Name == "if" && len(parent.Args) > 1 {
			return cur.wantedType(i - 1)
		}
	case *tdparse.Class, *tdparse.Multiclass:
		if params := resolve.Parameters(parent.(tdparse.Stmt)); len(params) > 0 && params[len(params)-1].Default == cur.path[i] {
			return params[len(params)-1].Type
		}
	}
	return nil
}

// fieldNamed finds a field of a statement. A let whose body is yet to come is taken to be for instructions.
func (cur *cursor) fieldNamed(owner tdparse.Stmt, name string) *tdparse.Field {
	if _, isLet := owner.(*tdparse.Let); isLet && cur.index.Classes["Instruction"] != nil {
		owner = cur.index.Classes["Instruction"]
	}
	return cur.index.Field(owner, name)
}

// A side says what a dag is for.
type side uint8

const (
	otherDag side = iota
	sourceDag
	resultDag
	operandList
	expansionDag // a result that lists the outs too, and operands with defaults
	aliasDag     // likewise, but for an input that is tied to an output of its class
)

var sidesOfFields = map[string]side{
	"PatternToMatch": sourceDag, "Pattern": sourceDag, "Fragments": sourceDag, "Fragment": sourceDag,
	"ResultInstrs": resultDag, "ResultInst": expansionDag, "DefaultOps": resultDag,
	"OutOperandList": operandList, "InOperandList": operandList, "MIOperandInfo": operandList, "Operands": operandList,
}

// side is the purpose, with all results as one.
func (cur *cursor) side() side {
	if cur.purpose == expansionDag || cur.purpose == aliasDag {
		return resultDag
	}
	return cur.purpose
}

// operatorOf returns what a record takes at the head of a dag around the hole, or nil.
func (cur *cursor) operatorOf(e *entry) *operator {
	if e.operator == nil || !e.traits.Any(target.IsInstruction) || cur.side() == cur.purpose {
		return e.operator
	}
	operands := lists.Filter(e.operator.declared, func(s slot) bool { return !s.implied || cur.purpose != aliasDag })
	return &operator{operands: operands, variadic: e.operator.variadic}
}

// findPurpose tells what the dags around the hole are for: by the field that they end up in, or else by their operators.
func (cur *cursor) findPurpose() side {
	found := otherDag
	for i, node := range cur.path {
		switch n := node.(type) {
		case *tdparse.LetItem:
			found = sidesOfFields[n.Name.Text()]
		case *tdparse.Field:
			found = sidesOfFields[n.Name.Text()]
		case *tdparse.ClassRef:
			found = cur.sideOfArgument(cur.templateAt(i), n, len(n.Args)-1, map[source.Span]bool{})
		case *tdparse.Dag:
			switch e := cur.byName[plainName(n.Operator.Value)]; {
			case e == nil:
			case e.name == "ins" || e.name == "outs" || e.name == "ops" && found != resultDag:
				found = operandList
			case found == otherDag && e.traits.Any(target.IsInstruction):
				found = resultDag
			case found == otherDag && (e.role == target.Set || e.traits.Any(target.IsNode|target.IsFragment|target.IsIntrinsic)):
				found = sourceDag
			}
		}
	}
	return found
}

// sideOfArgument follows an argument through the templates that pass it on.
func (c *Catalog) sideOfArgument(template tdparse.Stmt, ref *tdparse.ClassRef, arg int, seen map[source.Span]bool) (found side) {
	params := resolve.Parameters(template)
	p := parameterOf(params, ref, arg)
	if p < 0 || seen[params[p].Name.Span] {
		return otherDag
	}
	seen[params[p].Name.Span] = true
	holds := func(value tdparse.Expr) (held bool) {
		tdparse.Inspect(value, func(node tdparse.Node) bool {
			name, ok := node.(*tdparse.Ident)
			held = held || ok && name.Text() == params[p].Name.Text()
			return !held
		})
		return held
	}
	var statement tdparse.Node
	tdparse.Inspect(template, func(node tdparse.Node) bool {
		if found != otherDag {
			return false
		}
		switch n := node.(type) {
		case *tdparse.LetItem:
			if holds(n.Value) {
				found = sidesOfFields[n.Name.Text()]
			}
		case *tdparse.Field:
			if holds(n.Value) {
				found = sidesOfFields[n.Name.Text()]
			}
		case *tdparse.ClassRef:
			if i := slices.IndexFunc(n.Args, holds); i >= 0 {
				found = c.sideOfArgument(c.index.Template(n, takesMulticlasses(statement, n)), n, i, seen)
			}
		case tdparse.Stmt:
			statement = n
		}
		return true
	})
	if found == sourceDag && ref.Name.Text() == "OutPatFrag" {
		return resultDag
	}
	if found == expansionDag && ref.Name.Text() == "InstAlias" {
		return aliasDag
	}
	return found
}

// record returns the class, def or defm around the hole, or else the outermost statement.
func (cur *cursor) record() tdparse.Node {
	for _, node := range slices.Backward(cur.path) {
		switch node.(type) {
		case *tdparse.Class, *tdparse.Def, *tdparse.Defm:
			return node
		}
	}
	return cur.Stmt
}

// namedArguments returns the arguments with a $name in a piece of syntax, in the order of the text.
func namedArguments(node tdparse.Node) (named []tdparse.DagArg) {
	tdparse.Inspect(node, func(node tdparse.Node) bool {
		if dag, ok := node.(*tdparse.Dag); ok {
			for _, arg := range append([]tdparse.DagArg{dag.Operator}, dag.Args...) {
				if arg.Name != "" {
					named = append(named, arg)
				}
			}
		}
		return true
	})
	slices.SortFunc(named, func(a, b tdparse.DagArg) int { return int(a.End) - int(b.End) })
	return named
}

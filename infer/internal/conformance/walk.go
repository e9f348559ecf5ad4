package conformance

import "github.com/tdinfer/tdinfer/tdparse"

// eachUnit calls visit for a unit and each that it includes among its statements.
func eachUnit(unit *tdparse.Unit, visit func(*tdparse.Unit)) {
	visit(unit)
	walk(unit.Tree().Stmts, func(node tdparse.Node) {
		if include, ok := node.(*tdparse.Include); ok && unit.Included(include) != nil {
			eachUnit(unit.Included(include), visit)
		}
	})
}

// walk calls visit for each node and all that it holds, parents first. It leaves out names, types
// and ranges, where no edit is made.
func walk[N tdparse.Node](nodes []N, visit func(tdparse.Node)) {
	values := func(exprs ...tdparse.Expr) { walk(exprs, visit) }
	for _, each := range nodes {
		node := tdparse.Node(each)
		if node == nil {
			continue
		}
		visit(node)
		switch n := node.(type) {
		case *tdparse.Class:
			walk(n.Parents, visit)
			walk(n.Body, visit)
		case *tdparse.Def:
			walk(n.Parents, visit)
			walk(n.Body, visit)
		case *tdparse.Multiclass:
			walk(n.Parents, visit)
			walk(n.Body, visit)
		case *tdparse.Defm:
			walk(n.Parents, visit)
		case *tdparse.Let:
			walk(n.Items, visit)
			walk(n.Body, visit)
		case *tdparse.Foreach:
			values(n.Over[0].Start)
			walk(n.Body, visit)
		case *tdparse.If:
			walk(n.Then, visit)
			walk(n.Else, visit)
		case *tdparse.Defset:
			walk(n.Body, visit)
		case *tdparse.Defvar:
			values(n.Value)
		case *tdparse.Field:
			values(n.Value)
		case *tdparse.LetItem:
			values(n.Value)
		case *tdparse.NamedArg:
			values(n.Value)
		case *tdparse.ClassRef:
			values(n.Args...)
		case *tdparse.Bang:
			values(n.Args...)
		case *tdparse.List:
			values(n.Elems...)
		case *tdparse.Dag:
			values(n.Operator.Value)
			for _, arg := range n.Args {
				values(arg.Value)
			}
		}
	}
}

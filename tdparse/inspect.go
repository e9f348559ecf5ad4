package tdparse

// Inspect calls visit for node and, if that returns true, inspects each of its children in the order
// of the text. A nil node is skipped. Includes are not followed.
//
// The children are statements, items, values and types. So an *Ident is always a value, or part of the
// name of a def or defm; any other name is a field of its node. A Param, a Range and a DagArg are
// visited as their parts.
func Inspect(node Node, visit func(Node) bool) { inspector(visit).node(node) }

// Inspect inspects each statement of the tree.
func (t *Tree) Inspect(visit func(Node) bool) { inspectAll(visit, t.Stmts) }

type inspector func(Node) bool

func inspectAll[N Node](in inspector, nodes []N) {
	for _, node := range nodes {
		in.node(node)
	}
}

func (in inspector) nodes(nodes ...Node) { inspectAll(in, nodes) }

func (in inspector) params(params []Param) {
	for _, p := range params {
		in.nodes(p.Type, p.Default)
	}
}

func (in inspector) ranges(ranges []Range) {
	for _, r := range ranges {
		in.nodes(r.Start, r.End)
	}
}

func (in inspector) node(node Node) {
	if node == nil || node == (*Type)(nil) || !in(node) {
		return
	}
	switch n := node.(type) {
	case *Class:
		in.params(n.Params)
		inspectAll(in, n.Parents)
		inspectAll(in, n.Body)
	case *Def:
		in.node(n.Name)
		inspectAll(in, n.Parents)
		inspectAll(in, n.Body)
	case *Multiclass:
		in.params(n.Params)
		inspectAll(in, n.Parents)
		inspectAll(in, n.Body)
	case *Defm:
		in.node(n.Name)
		inspectAll(in, n.Parents)
	case *Let:
		inspectAll(in, n.Items)
		inspectAll(in, n.Body)
	case *Foreach:
		in.ranges(n.Over)
		inspectAll(in, n.Body)
	case *If:
		in.node(n.Cond)
		inspectAll(in, n.Then)
		inspectAll(in, n.Else)
	case *Defset:
		in.node(n.Type)
		inspectAll(in, n.Body)
	case *Defvar:
		in.node(n.Value)
	case *Deftype:
		in.node(n.Type)
	case *Assert:
		in.nodes(n.Cond, n.Message)
	case *Dump:
		in.node(n.Message)
	case *Field:
		in.nodes(n.Type, n.Value)
	case *LetItem:
		in.ranges(n.Bits)
		in.node(n.Value)
	case *Type:
		in.node(n.Elem)
	case *Bits:
		inspectAll(in, n.Elems)
	case *List:
		inspectAll(in, n.Elems)
		in.node(n.Elem)
	case *Dag:
		in.node(n.Operator.Value)
		for _, arg := range n.Args {
			in.node(arg.Value)
		}
	case *ClassRef:
		inspectAll(in, n.Args)
	case *NamedArg:
		in.node(n.Value)
	case *Bang:
		in.node(n.Type)
		inspectAll(in, n.Args)
	case *Paste:
		in.nodes(n.Left, n.Right)
	case *Select:
		in.node(n.Value)
	case *BitSlice:
		in.node(n.Value)
		in.ranges(n.Ranges)
	case *ListSlice:
		in.node(n.Value)
		in.ranges(n.Ranges)
	}
}

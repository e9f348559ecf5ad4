package infer

import "strconv"

// String prints the tree in the notation of -gen-dag-isel's comments.
func (n *Node) String() string { return string(n.Append(make([]byte, 0, 512))) }

// Append appends what String returns.
func (n *Node) Append(text []byte) []byte {
	if !n.IsLeaf() {
		text = append(text, '(')
	}
	separator := " "
	if n.Kind == Intrinsic {
		text = n.appendTypes(append(text, n.t.Symbol(n.Record).Signature.Node.Name()...))
		text = append(strconv.AppendInt(append(text, ' '), int64(n.t.IntrinsicID(n.Record)), 10), ":{ *:[iPTR] }"...)
		separator = ", "
	} else {
		text = n.appendTypes(append(text, n.Label()...))
	}
	for _, operand := range n.Operands {
		text, separator = operand.Append(append(text, separator...)), ", "
	}
	if !n.IsLeaf() {
		text = append(text, ')')
	}
	for _, predicate := range n.Predicates {
		text = appendAll(text, "<<P:Predicate_", predicate.Name(), ">>")
	}
	if n.Transform != nil {
		text = appendAll(text, "<<X:", n.Transform.Name(), ">>")
	}
	if n.Name != "" {
		text = appendAll(text, ":$", n.Name, "")
	}
	return text
}

func (n *Node) appendTypes(text []byte) []byte {
	for i, d := range n.Domains {
		if n.Types != nil {
			text = appendAll(text, ":{ *:[", n.Types[i], "] }")
		} else {
			text = appendAll(text, ":", n.t.Types.Format(d), "")
		}
	}
	return text
}

func appendAll(text []byte, a, b, c string) []byte {
	return append(append(append(text, a...), b...), c...)
}

// Brief prints a tree of a Pattern for people: `(add:i64 GPR:i64:$a, imm:i64<simm12>:$b)`.
func (n *Node) Brief() string {
	return string(n.AppendBrief(nil, func(name string) string { return name }))
}

// AppendBrief appends what Brief returns, with each name as spell gives it.
func (n *Node) AppendBrief(text []byte, spell func(name string) string) []byte {
	if len(n.Operands) > 0 {
		text = append(text, '(')
	}
	text = append(text, spell(n.Label())...)
	separator := ":"
	for _, name := range n.Types {
		text, separator = appendAll(text, separator, spell(name), ""), ","
	}
	separator = "<"
	for _, predicate := range n.Predicates {
		text, separator = appendAll(text, separator, spell(predicate.Name()), ""), ","
	}
	if len(n.Predicates) > 0 {
		text = append(text, '>')
	}
	separator = " "
	for _, operand := range n.Operands {
		text, separator = operand.AppendBrief(append(text, separator...), spell), ", "
	}
	if len(n.Operands) > 0 {
		text = append(text, ')')
	}
	if n.Name != "" {
		text = appendAll(text, ":$", spell(n.Name), "")
	}
	return text
}

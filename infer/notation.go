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

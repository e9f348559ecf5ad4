package rivals

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
)

// A binding gives, for each name of a source, the name of the same node in a source that it covers, or "".
type binding map[string]string

// bind pairs the names of two sources. It fails if wide repeats a name where narrow allows different nodes.
func bind(wide, narrow *infer.Node) (binding, bool) {
	b := binding{}
	return b, b.add(wide, narrow)
}

func (b binding) add(wide, narrow *infer.Node) bool {
	if wide.Name != "" {
		if name, repeated := b[wide.Name]; repeated {
			return name != "" && name == narrow.Name
		}
		b[wide.Name] = narrow.Name
	}
	return len(wide.Operands) == 0 || slices.EqualFunc(wide.Operands, narrow.Operands, b.add)
}

// sameResult reports whether the results of the two sources emit the same.
func (b binding) sameResult(wide, narrow *infer.Node) bool {
	if isReference(wide) || isReference(narrow) {
		return isReference(wide) && isReference(narrow) && b[wide.Name] == narrow.Name
	}
	if wide.Record != narrow.Record || wide.Value != narrow.Value {
		return false
	}
	if slices.EqualFunc(wide.Operands, narrow.Operands, b.sameResult) {
		return true
	}
	x, y := wide.Operands, narrow.Operands
	return wide.Kind == infer.Instruction && wide.Record.Bool("isCommutable") && len(x) == 2 && len(y) == 2 &&
		b.sameResult(x[0], y[1]) && b.sameResult(x[1], y[0])
}

// isReference reports whether a node of a result stands for one of the source.
func isReference(n *infer.Node) bool {
	return n.Name != "" && n.Kind != infer.Instruction && n.Kind != infer.Transform
}

package infer

import (
	"fmt"
)

// checkRootClasses notes a predicate whose code could not tell which class of node it runs on.
func checkRootClasses(f *fragment) {
	if !f.predicate.Tests() || f.unusable != "" || f.predicate.ImmediateCode != "" {
		return
	}
	for _, tree := range f.trees {
		if tree.kind == Complex {
			f.unusable = "its code needs an SDNode or a leaf at the root, not a ComplexPattern with operands"
		} else if a, b := rootClass(f.trees[0]), rootClass(tree); a != b {
			f.unusable = fmt.Sprintf("its alternatives must have roots of one SDClass, not %s and %s", a, b)
		}
	}
}

func rootClass(root *node) string {
	switch root.kind {
	case Operation:
		return root.sym.Record.Text("SDClass")
	case Intrinsic:
		return root.sym.Signature.Node.Text("SDClass")
	}
	return "SDNode"
}

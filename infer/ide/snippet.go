package ide

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/tdparse"
)

const registerTraits = target.IsRegisterClass | target.IsRegisterOperand | target.IsClassByMode | target.IsPointerClass

// A binding is a $name of a source, as a result may pass it on.
type binding struct {
	name, text string
	leaf       *entry // nil if it is no record's name
	domain     types.Domain
}

// unusedBindings returns the $names of the source that the result has not used yet, in order.
func (h *dagHole) unusedBindings() (list []binding) {
	seen := map[string]bool{}
	for _, arg := range namedArguments(h.outermostDag()) {
		seen[arg.Name] = true
	}
	for _, arg := range h.bound {
		if seen[arg.Name] {
			continue
		}
		seen[arg.Name] = true
		b := binding{name: arg.Name, text: "$" + arg.Name, domain: *h.ofArgument(arg)}
		switch arg.Value.(type) {
		case *tdparse.Ident, *tdparse.Select:
			b.text, b.leaf = arg.Value.Where().Text()+":"+b.text, h.entryOf(arg.Value)
		}
		list = append(list, b)
	}
	return list
}

// serves reports whether a binding can fill an operand: by its type, its width, and whether it is a register.
func (h *dagHole) serves(b binding, operand slot) bool {
	isComplex := b.leaf != nil && b.leaf.traits.Any(target.IsComplex)
	if len(operand.parts) > 1 || isComplex && b.leaf.width > 1 {
		return b.leaf != nil && (b.leaf.name == operand.class || isComplex && b.leaf.width == len(operand.parts))
	}
	class := h.byName[operand.class]
	switch {
	case !h.fits(b.domain, operand.domain):
		return false
	case b.leaf == nil || class == nil || isComplex || b.leaf.role == target.Formal || class.traits.Any(target.IsUnknownOperand):
		return true
	}
	return b.leaf.traits.Any(registerTraits|target.IsValueType) == class.traits.Any(registerTraits)
}

// placeholders returns a text for each required operand of an instruction: the first unused $name of the source that
// can fill it, or else its bare name. An alias binds its own, so it gets those that the instruction declares.
func (h *dagHole) placeholders(op *operator) (texts []string) {
	left := h.orderedFor(op)
	var fill func(operand slot, name string)
	fill = func(operand slot, name string) {
		switch i := slices.IndexFunc(left, func(b binding) bool { return h.serves(b, operand) }); {
		case h.purpose == aliasDag:
			texts = append(texts, strings.TrimPrefix(operand.class+":$"+name, ":"))
		case i >= 0:
			texts = append(texts, left[i].text)
			left = slices.Delete(left, i, i+1)
		case len(operand.parts) > 1:
			for _, part := range operand.parts {
				fill(part, name)
			}
		default:
			texts = append(texts, name)
		}
	}
	for _, operand := range op.required() {
		fill(operand, operand.name)
	}
	return texts
}

// orderedFor returns the unused bindings in the source's order or, if they are named after an instruction's operands, in theirs.
func (h *dagHole) orderedFor(op *operator) (named []binding) {
	for _, operand := range op.required() {
		i := slices.IndexFunc(h.unused, func(b binding) bool { return b.name == operand.name })
		if i < 0 {
			return slices.Clone(h.unused)
		}
		named = append(named, h.unused[i])
	}
	return named
}

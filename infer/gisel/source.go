package gisel

import (
	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// A place is what a generic instruction or an intrinsic says of one of its operands.
type place struct{ pointer, immediate bool }

func (j *judge) source() {
	root := j.pattern.Source
	for n := range root.All() {
		for i := range n.Domains {
			if j.rules.SkipsBFloat && j.elementOf(n, i).Name == "bf16" {
				j.skip(n, BFloat, nil, "")
			}
		}
	}
	j.instructions.Add(root.Name)
	switch {
	case root.Kind == infer.Literal:
		j.operands.Add(root.Name)
		j.needType(root, 0, false)
		j.predicates(root, nil)
	case root.IsLeaf() || root.Kind == infer.Complex:
		j.skip(root, LeafSource, root.Record, "")
	default:
		j.operation(root)
	}
}

// operation judges a node that must be matched as a generic instruction.
func (j *judge) operation(n *infer.Node) {
	operator := n.Record
	if n.Kind == infer.Intrinsic {
		operator = j.t.Symbol(n.Record).Signature.Node
	}
	equivalent := j.equivalents[operator]
	if equivalent == nil {
		j.skip(n, NoInstruction, operator, "")
	}
	if len(n.Domains) > 1 && !j.rules.SeveralResults {
		j.skip(n, SeveralResults, n.Record, "")
	}
	generic := j.generic(n, equivalent)
	for i := range n.Domains {
		j.needType(n, i, j.rules.PointerResults && placeIn(generic, "OutOperandList", i).pointer)
	}
	j.predicates(n, equivalent)

	operands, opcode := n.Operands, ""
	if generic != nil {
		opcode = generic.Name()
	}
	switch {
	case opcode == "G_CONSTANT" || opcode == "G_FCONSTANT":
		return
	case opcode == "G_FRAME_INDEX":
		if !j.rules.UniformResults {
			j.operands.Add(n.Name)
		}
		return
	case (opcode == "G_ICMP" || opcode == "G_FCMP") && len(operands) > 0 && operands[len(operands)-1].IsLeaf():
		j.condition(operands[len(operands)-1], opcode)
		operands = operands[:len(operands)-1]
	}
	for i, operand := range operands {
		switch {
		case n.Kind == infer.Intrinsic:
			j.operand(operand, j.parameter(n.Record, i))
		case opcode == "G_STORE" && j.rules.AddressFirst && equivalent != nil && equivalent.Bool("CheckMMOIsAtomic"):
			j.operand(operand, place{pointer: i == 0})
		case generic == nil: // the instruction that is yet to be declared can ask for a pointer
			j.operand(operand, place{pointer: true})
		default:
			j.operand(operand, placeIn(generic, "InOperandList", i))
		}
	}
}

// generic returns the instruction that stands for a node, or is likely to, or nil. Those for extending loads and
// convergent intrinsics take the same operands as the plain ones.
func (j *judge) generic(n *infer.Node, equivalent *records.Record) *records.Record {
	if equivalent == nil {
		return j.namesake(n.Record)
	}
	float := equivalent.Def("IfFloatingPoint")
	if float != nil && len(n.Operands) > 0 && len(n.Operands[0].Domains) > 0 && j.typeOf(n.Operands[0], 0).Float {
		return float
	}
	if equivalent.Def("I") == nil {
		j.fail(n, UnsetField, equivalent, "I")
	}
	return equivalent.Def("I")
}

func placeIn(generic *records.Record, list string, i int) place {
	if generic == nil || generic.Dag(list) == nil || i >= len(generic.Dag(list).Args) {
		return place{}
	}
	operand, _ := generic.Dag(list).Args[i].(*records.Record)
	if !derives(operand, "TypedOperand") {
		return place{}
	}
	return place{operand.Bool("IsPointer"), operand.Bool("IsImmediate")}
}

func (im *Importer) parameter(intrinsic *records.Record, i int) place {
	d := im.t.Declaration(intrinsic)
	if d.Results+i >= len(d.Slots) {
		return place{}
	}
	slot := d.Slots[d.Results+i]
	declared := slot.Declared
	if slot.Source >= 0 && im.rules.MatchedPointers {
		declared = d.Slots[slot.Source].Declared
	}
	return place{declared == "iPTR" || declared == "iPTRAny" || declared == "pAny", slot.Immediate}
}

// condition judges the last operand of a comparison.
func (j *judge) condition(n *infer.Node, opcode string) {
	field := "ICmpPredicate"
	if opcode == "G_FCMP" {
		field = "FCmpPredicate"
	}
	if !j.is(n, target.IsCondCode) {
		j.skip(n, OpenCondition, nil, "")
	} else if n.Record.Text(field) == "" && n.Name == "" {
		j.skip(n, NoCondition, n.Record, opcode)
	}
	j.operands.Add(n.Name)
}

// useName returns the name under which a rule knows an operand. Equal uses of a ComplexPattern share one.
func useName(n *infer.Node) string {
	if n.Kind != infer.Complex {
		return n.Name
	}
	name := n.Record.Name()
	for _, part := range n.Operands {
		name += ":" + part.Name
	}
	return name
}

func (j *judge) operand(n *infer.Node, at place) {
	name := useName(n)
	if _, fresh := j.operands.Add(name); !fresh && name != "" {
		return // it is only compared with the first
	}
	if len(n.Domains) != 1 {
		j.skip(n, NestedResults, n.Record, "")
		return
	}
	if j.isInline(n) {
		return
	}
	if !at.immediate {
		j.needType(n, 0, at.pointer)
	}
	switch {
	case n.Kind == infer.Complex:
		j.needMatcher(n)
		j.bindParts(n, name)
	case !n.IsLeaf():
		j.instructions.Add(n.Name)
		j.operation(n)
	case len(n.Predicates) > 0:
		j.leafPredicates(n)
	case n.Kind == infer.Literal:
	case j.is(n, target.IsRegisterClass|target.IsClassByMode|target.IsRegisterOperand|target.IsRegister|target.IsValueType):
	case j.is(n, target.IsComplex):
		j.needMatcher(n)
	case n.Record != nil && j.t.Symbol(n.Record).Role == target.ConstantVector:
		j.instructions.Add(n.Name)
		j.needType(n, 0, false)
	case n.Record == nil || j.t.Symbol(n.Record).Role != target.SrcValue:
		j.skip(n, SourceLeaf, n.Record, "")
	}
}

// isInline reports whether a generic instruction holds the operand itself, not a register with a type.
func (j *judge) isInline(n *infer.Node) bool {
	return j.isBlock(n) || isOperation(n, "timm") || j.rules.TypeOperands && n.Kind == infer.Leaf && n.Name == "" && j.is(n, target.IsValueType)
}

func (j *judge) isBlock(n *infer.Node) bool {
	if j.rules.UniformResults {
		return isOperation(n, "bb")
	}
	return n.Kind == infer.Operation && n.Record.Text("SDClass") == "BasicBlockSDNode"
}

func (j *judge) needMatcher(n *infer.Node) {
	if j.equivalents[n.Record] == nil {
		j.skip(n, NoMatcher, n.Record, "")
	}
}

func (j *judge) bindParts(n *infer.Node, use string) {
	for _, part := range n.Operands {
		if part.Name == "" {
			continue
		}
		if i, fresh := j.parts.Add(part.Name); fresh {
			j.owners = append(j.owners, use)
		} else if j.owners[i] != use {
			j.skip(part, SharedPart, n.Record, "")
		}
	}
}

func (im *Importer) typeOf(n *infer.Node, result int) types.Info {
	return im.infoOf(n.Domains[result])
}

func (im *Importer) infoOf(d types.Domain) types.Info {
	return im.t.Types.Info(im.t.Types.Entries(d).Union().Min())
}

func hasLowLevelType(info types.Info) bool { return info.Integer || info.Float || info.Vector }

func (im *Importer) elementOf(n *infer.Node, result int) types.Info {
	info := im.typeOf(n, result)
	if info.Vector {
		return im.t.Types.Info(info.Element)
	}
	return info
}

// needType requires a result to have a low-level type: that of a number, a vector or, where one is expected, a pointer.
func (j *judge) needType(n *infer.Node, result int, pointer bool) {
	info := j.typeOf(n, result)
	if !hasLowLevelType(info) && !(pointer && (info.Name == "iPTR" || info.Name == "cPTR")) {
		j.skip(n, NoType, nil, info.Name)
	}
}

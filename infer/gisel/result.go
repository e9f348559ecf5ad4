package gisel

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

func (j *judge) result() {
	root := j.pattern.Result
	switch {
	case root.Kind == infer.Instruction:
		j.rootResults(root)
		j.instruction(root)
	case root.IsLeaf() && j.classes.named(root.Record) != nil:
		j.needOperand(root, root.Name)
	default:
		j.skip(root, BareResult, nil, "")
	}
}

// rootResults judges how the result's root takes over the results of the source.
func (j *judge) rootResults(root *infer.Node) {
	inst, source := j.t.Symbol(root.Record).Instruction, j.pattern.Source
	given, wanted := inst.Outs, len(source.Domains)
	if j.rules.UniformResults {
		given += len(root.Record.List("Defs"))
	}
	unused := slices.ContainsFunc(source.Predicates, func(r *records.Record) bool { return j.t.Symbol(r).Predicate.NoUse })
	if given < wanted && (given > 0 || !unused) {
		j.skip(root, FewResults, source.Record, "")
	}
	// The out is looked up by its name, which an operand of the source may happen to have.
	if wanted == 0 && inst.Outs > 0 && !j.rules.VoidSources && j.operands.Find(inst.Operands[0].Name()) < 0 {
		j.unbound = &Obstacle{Cause{NoResult, root.Record, ""}, source}
	}
	for i := range min(inst.Outs, wanted) {
		if !isSubregister(root) && j.classes.ofOperand(inst.Operands[i].Record) == nil {
			j.skip(root, ClasslessOut, inst.Operands[i].Record, "")
		}
	}
	j.spareResults(root, wanted)
	if register := j.assignedRegister(); register != nil {
		j.skip(source, SetsRegister, register, "")
	}
}

// spareResults judges the outs that nothing uses, each of which needs a register of its own.
func (j *judge) spareResults(n *infer.Node, used int) {
	inst := j.t.Symbol(n.Record).Instruction
	if !j.rules.UniformResults && len(n.Domains) < inst.Outs {
		j.skip(n, OptionalOut, inst.Operands[inst.Outs-1].Record, "")
		return
	}
	for i := used; i < inst.Outs; i++ {
		if out := inst.Operands[i].Record; j.rules.UniformResults && derives(out, "OptionalDefOperand") {
			j.defaults(n, out, true)
		} else if i < len(n.Domains) {
			j.needType(n, i, false)
		}
	}
}

// assignedRegister returns the first physical register that the pattern names in a set or an implicit.
func (j *judge) assignedRegister() *records.Record {
	for _, tree := range j.t.Trees(j.pattern.Record, target.SourceTrees) {
		dag, _ := tree.(*records.Dag)
		if !target.HasOperator(dag, "set", "implicit") {
			continue
		}
		destinations := dag.Args
		if target.HasOperator(dag, "set") {
			destinations = destinations[:len(destinations)-1]
		}
		for _, value := range destinations {
			if r, _ := j.t.Uncast(value).(*records.Record); j.t.Traits(r).Any(target.IsRegister) {
				return r
			}
		}
	}
	return nil
}

// instruction judges the operands of an instruction to build.
func (j *judge) instruction(n *infer.Node) {
	if isSubregister(n) {
		j.subregister(n)
		return
	}
	j.fill(n)
}

// fill gives each of an instruction's ins one operand or its default.
func (j *judge) fill(n *infer.Node) {
	inst, rest := j.t.Symbol(n.Record).Instruction, n.Operands
	var compound *records.Record
	for i := inst.Outs; i < len(inst.Operands); i++ {
		slot := inst.Operands[i]
		switch {
		case slot.HasDefault && (i < inst.Required || len(rest) == 0):
			j.defaults(n, slot.Record, false)
		case len(rest) == 0:
			j.skip(n, OperandCount, nil, "")
		default:
			if first := rest[0]; compound == nil && len(slot.Parts) > 1 && !j.is(first, target.IsComplex|target.IsOperand) {
				compound = slot.Record
			}
			j.value(rest[0])
			rest = rest[1:]
		}
	}
	for _, operand := range rest {
		j.value(operand)
	}
	if len(rest) > 0 && compound != nil {
		j.skip(n, SplitOperand, compound, "")
	} else if len(rest) > 0 {
		j.skip(n, OperandCount, nil, "")
	}
}

// defaults judges the default values of an operand. Those of an out must be registers.
func (j *judge) defaults(n *infer.Node, operand *records.Record, out bool) {
	for _, value := range operand.Dag("DefaultOps").Args {
		if !j.isUsableDefault(value, out) {
			j.skip(n, BadDefault, operand, "")
		}
	}
}

func (j *judge) isUsableDefault(value records.Value, out bool) bool {
	r, dag := split(j.t.Uncast(value))
	traits := j.t.Traits(r)
	switch {
	case r == nil:
		return !out
	case !j.rules.UniformResults:
		return dag == nil && !(j.rules.TypedDefaults && traits.Any(target.IsInstruction|target.IsNode))
	case traits.Any(target.IsRegister) || r.Name() == "zero_reg":
		return true
	case out:
		return false
	case j.t.Symbol(r).Role == target.NoRegister: // an undefined register is made for it, with the type of its cast
		cast, dag := split(value)
		return dag == nil || cast == nil || hasLowLevelType(j.infoOf(j.t.Symbol(cast).Named))
	}
	return traits.Any(target.IsSubRegIndex | target.IsInstruction)
}

// value judges one operand of an instruction to build.
func (j *judge) value(n *infer.Node) {
	switch {
	case j.parts.Find(n.Name) >= 0:
	case n.IsLeaf():
		j.leaf(n)
	case isOperation(n, "imm", "fpimm"):
		j.needInstruction(n, n.Name)
	case j.isBlock(n) || isOperation(n, "timm") || j.rules.FrameIndices && isOperation(n, "tframeindex"):
		j.needOperand(n, n.Name)
	case n.Name != "" && j.rules.UniformResults:
		j.skip(n, ResultOperand, n.Record, "")
	case n.Kind == infer.Transform:
		j.transform(n)
	case n.Kind == infer.Instruction:
		j.nested(n)
	default:
		j.skip(n, ResultOperand, n.Record, "")
	}
}

func (j *judge) leaf(n *infer.Node) {
	const copied = target.IsRegisterClass | target.IsClassByMode | target.IsRegisterOperand | target.IsValueType
	uniform, named := j.rules.UniformResults, n.Name != ""
	if n.Kind == infer.Leaf && !uniform && len(n.Domains) == 1 {
		j.needType(n, 0, false)
	}
	switch {
	case n.Kind == infer.Placeholder:
		j.placeholder(n)
	case (n.Kind == infer.Literal || j.is(n, target.IsRegister|target.IsSubRegIndex)) && !(uniform && named):
	case uniform && !named && j.t.Symbol(n.Record).Role == target.NoRegister:
		if n.Record.Name() != "zero_reg" {
			j.needType(n, 0, false)
		}
	case j.is(n, target.IsComplex) && named:
		j.needMatcher(n)
		if j.operands.Find(n.Name) < 0 {
			j.fail(n, NoOperand, nil, n.Name)
		}
	case j.is(n, copied) && (named || !uniform):
		j.needOperand(n, n.Name)
	default:
		j.skip(n, ResultOperand, n.Record, "")
	}
}

// placeholder judges a name that stands alone.
func (j *judge) placeholder(n *infer.Node) {
	known := j.operands.Find(n.Name) >= 0
	if !j.rules.UniformResults {
		known = j.rules.BareNames && slices.ContainsFunc(j.pattern.Source.Operands, func(o *infer.Node) bool { return o.Name == n.Name })
	}
	if !known {
		j.skip(n, BareName, nil, "")
	}
}

func (j *judge) transform(n *infer.Node) {
	if equivalent := j.equivalents[n.Record]; equivalent == nil {
		j.skip(n, NoRenderer, n.Record, "")
	} else if equivalent.Get("RendererFn") == nil && j.unbound == nil {
		j.unbound = &Obstacle{Cause{NoFunction, equivalent, n.Record.Name()}, n}
	}
	if len(n.Operands) == 0 {
		return
	}
	if input := n.Operands[0]; readsOperand(n.Record) {
		j.needOperand(input, input.Name)
	} else {
		j.needInstruction(n, input.Name)
	}
}

// readsOperand reports whether a transform's renderer is given an operand, and not a matched instruction.
func readsOperand(transform *records.Record) bool {
	return transform.Def("Opcode") != nil && transform.Def("Opcode").Name() == "timm"
}

// nested judges an instruction whose first result is an operand of another.
func (j *judge) nested(n *infer.Node) {
	outs := j.t.Symbol(n.Record).Instruction.Outs
	switch {
	case len(n.Domains) == 0 || j.rules.SpareResults && outs == 0:
		j.skip(n, NoOut, n.Record, "")
	case len(n.Domains) > 1 && !j.rules.SpareResults:
		j.skip(n, NestedResults, n.Record, "")
	default:
		j.needType(n, 0, false)
	}
	if j.rules.SpareResults && outs > 1 {
		j.spareResults(n, 1)
	}
	j.instruction(n)
}

func (j *judge) needOperand(n *infer.Node, name string) {
	if j.unbound == nil && (name == "" || j.operands.Find(name) < 0) {
		j.unbound = &Obstacle{Cause{NoOperand, nil, name}, n}
	}
}

func (j *judge) needInstruction(n *infer.Node, name string) {
	if j.unbound == nil && j.rules.NeedsInstructions && name != "" && j.instructions.Find(name) < 0 {
		j.unbound = &Obstacle{Cause{NotMatched, n.Record, name}, n}
	}
}

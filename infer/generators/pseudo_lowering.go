package generators

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// An expansion is a pseudo-instruction and the real one that it becomes.
type expansion struct {
	*Pass
	pseudo, real instruction
}

func checkPseudoLowering(p *Pass) {
	for pseudo := range p.ownInstructions() {
		if !p.is(pseudo.Record, "PseudoInstExpansion") {
			continue
		}
		p.Require(pseudo.Record, "ResultInst")
		dag := pseudo.Dag("ResultInst")
		if dag == nil {
			continue
		}
		operator, _ := dag.Operator.(*records.Record)
		if !p.Target.Traits(operator).Any(target.IsInstruction) {
			p.Add(pseudo.Record, dag.OperatorSpan(), "a pseudo-instruction expands to an instruction, and %s is none", records.Format(dag.Operator))
			continue
		}
		expansion{p, pseudo, p.instruction(operator)}.check(dag)
	}
}

func (e expansion) check(dag *records.Dag) {
	for _, flag := range []string{"isPseudo", "isCodeGenOnly"} {
		if e.real.Bool(flag) {
			e.Add(e.pseudo.Record, dag.OperatorSpan(), "a pseudo-instruction cannot expand to %s, which has %s", e.real.Name(), flag).
				Notef(e.placeOfValue(e.real.Record, flag), "it is set here")
			return
		}
	}
	if len(dag.Args) != len(e.real.Operands) {
		e.Add(e.pseudo.Record, dag.Span(), "%s has %s, but the expansion gives %d", e.real.Name(), prose.Count(len(e.real.Operands), "operand"), len(dag.Args)).
			Notef(e.placeOfValue(e.real.Record, "OutOperandList"), "its outputs count too").
			Notef(e.placeOfValue(e.real.Record, "InOperandList"), "its inputs are listed here")
		return
	}
	if !e.Target.Release.Tables.PartsByOperand {
		e.checkInRow(dag)
		return
	}
	for i, slot := range e.real.Operands {
		switch parts, _ := dag.Args[i].(*records.Dag); {
		case parts == nil:
			if e.checkArgument(dag, i, slot, slot.Record) {
				e.checkSource(dag, i, max(1, len(slot.Parts)))
			}
		case len(parts.Args) != len(slot.Parts) || len(slot.Parts) == 0:
			e.Add(e.pseudo.Record, parts.Span(), "%s has %s, but this dag gives %d", slot.Record.Name(), prose.Count(len(slot.Parts), "part"), len(parts.Args)).
				Notef(slot.Span(), "%s has it here", e.real.Name())
		default:
			for j, part := range slot.Parts {
				if e.checkArgument(parts, j, slot, part.Record) {
					e.checkSource(parts, j, 1)
				}
			}
		}
	}
}

func (e expansion) isConstant(arg records.Value) bool {
	switch arg := arg.(type) {
	case records.Int, *records.Bits:
		return true
	case *records.Record:
		return arg.Name() == "zero_reg" || e.Target.Traits(arg).Any(target.IsRegister)
	}
	return false
}

// checkArgument checks an argument against the class that its place wants, and reports whether it passes on an operand.
func (e expansion) checkArgument(dag *records.Dag, i int, slot target.Slot, wanted *records.Record) bool {
	class, _ := dag.Args[i].(*records.Record)
	switch {
	case e.isConstant(dag.Args[i]) || wanted == nil:
	case class == nil:
		e.Add(e.pseudo.Record, dag.ArgSpan(i), "an argument of an expansion is a register, a number, or an operand with its class, as in %s:$name", wanted.Name())
	case class != wanted:
		at := dag.ArgSpan(i)
		d := e.Add(e.pseudo.Record, at, "%s takes %s here, not %s", e.real.Name(), wanted.Name(), class.Name())
		d.Notef(slot.Span(), "its operand is declared here")
		if own := e.pseudo.slot(dag.ArgName(i)); own >= 0 && e.pseudo.Operands[own].Record == wanted && strings.HasPrefix(at.Text(), class.Name()+":") {
			at.End = at.Start + uint32(len(class.Name()))
			d.Fixes = []diag.Fix{{Title: "write " + wanted.Name(), Edits: []diag.Edit{{Span: at, Text: wanted.Name()}}}}
		}
	default:
		return true
	}
	return false
}

// checkSource checks that an argument names an operand of the pseudo-instruction, with as many parts as width unless that is 0.
func (e expansion) checkSource(dag *records.Dag, i, width int) {
	own := e.pseudo.slot(dag.ArgName(i))
	if own < 0 {
		e.Add(e.pseudo.Record, dag.ArgSpan(i), "the pseudo-instruction has no operand named $%s", dag.ArgName(i)).
			Notef(e.placeOfValue(e.pseudo.Record, "InOperandList"), "its inputs are listed here").
			Help = operandsHelp(lists.Map(e.pseudo.Operands, target.Slot.Name))
	} else if slot := e.pseudo.Operands[own]; width > 0 && max(1, len(slot.Parts)) != width {
		e.Add(e.pseudo.Record, dag.ArgSpan(i), "%s takes %s here, but $%s has %d", e.real.Name(), prose.Count(width, "part"), slot.Name(), max(1, len(slot.Parts))).
			Notef(slot.Span(), "$%s is declared here", slot.Name())
	}
}

// checkInRow checks an expansion as LLVM up to 20 does. It lays the arguments in a row, with dags spread out,
// and compares by position: with the operands for classes, and with their parts for constants.
func (e expansion) checkInRow(top *records.Dag) {
	before := len(e.List)
	var constants []int
	var lay func(dag *records.Dag, start int) (width int)
	lay = func(dag *records.Dag, start int) (width int) {
		for i, arg := range dag.Args {
			at, step := start+i, 1
			if inner, ok := arg.(*records.Dag); ok {
				step = lay(inner, at)
				start += step - 1
			} else if e.isConstant(arg) {
				constants = append(constants, at)
			} else if at >= len(e.real.Operands) {
				e.Add(e.pseudo.Record, dag.ArgSpan(i), "in %s, an expansion cannot pass on an operand within or after a dag of parts", e.Target.Release)
			} else if slot := e.real.Operands[at]; e.checkArgument(dag, i, slot, slot.Record) {
				step = max(1, len(slot.Parts))
			}
			width += step
		}
		return width
	}
	lay(top, 0)
	if len(e.List) > before {
		return
	}
	at := 0
	for i, slot := range e.real.Operands {
		if !slices.Contains(constants, at) {
			e.checkSource(top, i, 0)
		}
		at += max(1, len(slot.Parts))
	}
}

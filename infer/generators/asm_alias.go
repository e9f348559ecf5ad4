package generators

import (
	"fmt"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An alias is an InstAlias whose result fits its instruction.
type alias struct {
	*records.Record
	of       instruction
	operands []aliasOperand
}

// An aliasOperand is what the result of an alias gives to an operand, or to a part of one.
type aliasOperand struct {
	slot, part int             // part is whole for the whole operand
	class      *records.Record // nil for a constant or a register
	name       string
	constant   int64
	at         source.Span
}

const whole = -1

// An argument is one of a dag.
type argument struct {
	dag   *records.Dag
	index int
}

func (a argument) value() records.Value { return a.dag.Args[a.index] }
func (a argument) name() string         { return a.dag.ArgName(a.index) }
func (a argument) span() source.Span    { return a.dag.ArgSpan(a.index) }

// An aliasReader matches the arguments of a result to the operands of its instruction, up to the first fault.
type aliasReader struct {
	*Pass
	alias
	result *records.Dag
	next   int // the argument to match
	failed bool
}

// readAlias returns an alias, or nil after it has reported why there is none.
func (p *Pass) readAlias(r *records.Record) *alias {
	p.Require(r, "ResultInst", "AsmString")
	a := aliasReader{Pass: p, alias: alias{Record: r}, result: r.Dag("ResultInst")}
	if a.result == nil {
		return nil
	}
	of, _ := a.result.Operator.(*records.Record)
	if !p.Target.Traits(of).Any(target.IsInstruction) {
		a.fault(a.result.OperatorSpan(), "the result of an alias must be an instruction, but %s is none", records.Format(a.result.Operator))
		return nil
	}
	a.of = p.instruction(of)
	a.checkNames()
	var wanted []string
	for i, slot := range a.of.Operands {
		if !a.of.isImplied(i) {
			wanted = append(wanted, slot.Record.Name()+":$"+slot.Name())
			a.readOperand(i)
		}
	}
	if !a.failed && a.next < len(a.result.Args) {
		a.fault(a.result.ArgSpan(a.next), "the alias gives %s more operands than it has", of.Name())
	}
	if !a.failed {
		return &a.alias
	}
	d := p.mendedBy(p.List[len(p.List)-1], of, "Constraints")
	d.Notef(p.placeOfValue(of, "InOperandList"), "the inputs of %s are listed here", of.Name())
	if d.Help == "" {
		d.Help = fmt.Sprintf("it takes (%s %s)", of.Name(), strings.Join(wanted, ", "))
	}
	return nil
}

// isImplied reports whether an alias leaves an operand out: it is tied to an output of the same class.
func (in instruction) isImplied(slot int) bool {
	out, tied := in.tiedOutput(slot)
	return tied && in.Operands[out.Slot].Record == in.Operands[slot].Record
}

func (a *aliasReader) fault(at source.Span, format string, args ...any) *diag.Diagnostic {
	a.failed = true
	return a.Add(a.Record, at, format, args...)
}

func (a *aliasReader) checkNames() {
	first := map[string]int{}
	for i, arg := range a.result.Args {
		name := a.result.ArgName(i)
		if _, def := arg.(*records.Record); !def || name == "" {
			continue
		}
		j, seen := first[name]
		if !seen {
			first[name] = i
		} else if a.result.Args[j] != arg {
			a.fault(a.result.ArgSpan(i), "$%s is a %s here, but a %s before", name, records.Format(arg), records.Format(a.result.Args[j])).
				Notef(a.result.ArgSpan(j), "it is first given here")
			return
		}
	}
}

// take returns the next argument, and reports if there is none.
func (a *aliasReader) take(slot int) (argument, bool) {
	if !a.failed && a.next == len(a.result.Args) {
		a.fault(a.result.Span(), "the alias gives %s no value for $%s", a.of.Name(), a.of.Operands[slot].Name())
	}
	a.next++
	return argument{a.result, a.next - 1}, !a.failed
}

func (a *aliasReader) readOperand(slot int) {
	arg, ok := a.take(slot)
	if !ok {
		return
	}
	operand := a.of.Operands[slot]
	switch inDag := a.Target.Release.MachineCode.AliasPartsInDag; {
	case inDag && len(operand.Parts) > 0:
		a.readPartsInDag(arg, slot)
	case len(operand.Parts) <= 1:
		a.give(arg, slot, whole)
	case a.mismatch(arg, operand.Record) == "" && !isNumber(arg.value()):
		a.give(arg, slot, whole)
		if !a.failed && parsesByParts(operand.Record) {
			a.splitLast(operand)
		}
	default:
		a.give(arg, slot, 0)
		for part := 1; part < len(operand.Parts); part++ {
			if arg, ok := a.take(slot); ok {
				a.give(arg, slot, part)
			}
		}
	}
}

// parsesByParts reports whether an operand has no parser of its own, so that each part is matched alone.
func parsesByParts(operand *records.Record) bool {
	class := operand.Def("ParserMatchClass")
	return class == nil || class.Text("Name") == "Imm"
}

// splitLast replaces the last operand with its parts, which are named like $mem.base.
func (a *aliasReader) splitLast(operand target.Slot) {
	last, parts := a.operands[len(a.operands)-1], operand.Record.Dag("MIOperandInfo")
	a.operands = a.operands[:len(a.operands)-1]
	for j, part := range operand.Parts {
		if last.name == "" || parts.ArgName(j) == "" {
			a.fault(last.at, "%s has no ParserMatchClass of its own, so it and each of its parts need a name", operand.Record.Name()).
				Notef(parts.Span(), "its parts are listed here")
			return
		}
		a.operands = append(a.operands, aliasOperand{slot: last.slot, part: j, class: part.Record, name: last.name + "." + parts.ArgName(j), at: last.at})
	}
}

func (a *aliasReader) readPartsInDag(arg argument, slot int) {
	operand := a.of.Operands[slot]
	parts, isDag := arg.value().(*records.Dag)
	class, _ := arg.value().(*records.Record)
	switch {
	case isDag && parts.Operator != records.Value(operand.Record):
		a.fault(parts.OperatorSpan(), "this dag gives the parts of $%s, so it must start with %s", operand.Name(), operand.Record.Name())
	case isDag && len(parts.Args) != len(operand.Parts):
		a.fault(parts.Span(), "%s has %d parts, but %d are given", operand.Record.Name(), len(operand.Parts), len(parts.Args))
	case isDag:
		for j := 0; j < len(parts.Args) && !a.failed; j++ {
			a.give(argument{parts, j}, slot, j)
		}
	case !a.Target.Traits(class).Any(target.IsOperand):
		d := a.fault(arg.span(), "$%s has parts, so it takes an Operand or a dag of them", operand.Name())
		d.ChangedIn(22, fmt.Sprintf("began to require the parts as (%s ...), not in a row", operand.Record.Name()))
		if last := a.next - 2 + len(operand.Parts); last < len(a.result.Args) && !operand.Record.Anonymous() {
			row := arg.span()
			row.End = a.result.ArgSpan(last).End
			if a.result.Span().Contains(arg.span()) && a.result.Span().Contains(a.result.ArgSpan(last)) && row.Start < row.End {
				edit := diag.Edit{Span: row, Text: "(" + operand.Record.Name() + " " + row.Text() + ")"}
				d.Fixes = []diag.Fix{{Title: "put the parts of $" + operand.Name() + " in a dag", Edits: []diag.Edit{edit}, Certain: true}}
			}
		}
	default:
		a.give(arg, slot, whole)
	}
}

func isNumber(v records.Value) bool {
	_, number := records.AsInt(v)
	return number
}

// give records an argument as the value of an operand or a part, if it fits.
func (a *aliasReader) give(arg argument, slot, part int) {
	wanted := a.of.Operands[slot].Record
	if part != whole {
		wanted = a.of.Operands[slot].Parts[part].Record
	}
	if wanted == nil {
		a.reportBadPart(a.of.Operands[slot], part)
		a.failed = true
		return
	}
	if why := a.mismatch(arg, wanted); why != "" {
		d := a.fault(arg.span(), "%s cannot stand for an operand of the class %s: %s", records.Format(arg.value()), records.Format(wanted), why)
		if class := a.Target.ClassBehind(wanted); a.Target.Class(class) != nil && !isNumber(arg.value()) {
			d.Notef(faults.FieldPlace(class, "MemberList"), "the members of %s are listed here", class.Name())
		}
		return
	}
	operand := aliasOperand{slot: slot, part: part, name: arg.name(), at: arg.span()}
	def, _ := arg.value().(*records.Record)
	_, isInt := arg.value().(records.Int)
	strict, traits := a.Target.Release.MachineCode.AliasPartsInDag, a.Target.Traits(def)
	register := traits.Any(target.IsRegister | target.IsRegisterByMode)
	fixed := def == nil || register || def.Name() == "zero_reg"
	switch {
	case fixed && operand.name != "" && (strict || isInt || register):
		d := a.fault(arg.span(), "%s is fixed, so it cannot have a name", records.Format(arg.value()))
		at := arg.span()
		at.Start = max(at.Start, at.End-uint32(len(":$"+operand.name)))
		if at.Text() == ":$"+operand.name {
			d.Fixes = []diag.Fix{{Title: "remove the name", Edits: []diag.Edit{{Span: at}}}}
		}
	case fixed:
		operand.constant, _ = records.AsInt(arg.value())
	case operand.name == "" && (strict || def == wanted):
		a.fault(arg.span(), "%s needs a name here, by which the assembly string gives its value", def.Name())
	default:
		operand.class = def
	}
	a.operands = append(a.operands, operand)
}

// mismatch says why an argument cannot be the value of an operand of a class, or returns "".
func (a *aliasReader) mismatch(arg argument, wanted *records.Record) string {
	t, strict := a.Target, a.Target.Release.MachineCode.AliasPartsInDag
	def, _ := arg.value().(*records.Record)
	if def != nil && def == wanted && !strict {
		return ""
	}
	given, class := a.Target.ClassBehind(def), a.Target.ClassBehind(wanted)
	if t.Traits(def).Any(target.IsRegister) && !strict && wanted != nil && wanted.Is(a.Records.Class("OptionalDefOperand")) {
		if parts := t.Symbol(wanted).Operand.Parts; len(parts) > 0 {
			class = parts[0].Record
		}
	}
	takesRegisters, takesValues := t.Traits(class).Any(target.IsRegisterClass|target.IsClassByMode), t.Traits(class).Any(target.IsOperand)
	_, isBit := arg.value().(records.Bit)
	switch traits := t.Traits(given); {
	case def != nil && def.Name() == "zero_reg" && (takesRegisters || !strict):
	case traits.Any(target.IsClassByMode|target.IsRegisterByMode) && takesRegisters:
	case traits.Any(target.IsRegisterClass) && t.Class(class) != nil:
		if !t.Class(class).HasSubclass(t.Class(given).Class) {
			return fmt.Sprintf("%s is no subclass of %s", given.Name(), class.Name())
		}
	case traits.Any(target.IsRegister) && t.Class(class) != nil:
		if !t.Class(class).Contains(given) {
			return "it is no member of " + class.Name()
		}
	case t.Traits(class).Any(target.IsClassByMode):
		return "that takes only a class that depends on the mode too"
	case takesRegisters:
		return "that takes a register or a register class"
	case !takesValues:
		return "that takes only itself, or nothing"
	case isNumber(arg.value()) && (strict || !isBit):
	case !traits.Any(target.IsOperand):
		return "that takes a number or an Operand"
	case !strict && given.Get("Type") != class.Get("Type"):
		return fmt.Sprintf("its type is %s, not %s", records.Format(given.Get("Type")), records.Format(class.Get("Type")))
	}
	return ""
}

package generators

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// A namelessField is a field of Inst that names no operand. Releases up to 16 give it one by position.
type namelessField struct {
	name    string
	operand target.MachineOperand
	takes   bool // an operand is left for it
	skips   bool // some were passed over on the way
}

func (p *Pass) goesByPosition() bool {
	return p.Target.Release.MachineCode.FieldsByPosition || p.Target.Record.Def("InstructionSet").Bool("useDeprecatedPositionallyEncodedOperands")
}

// namelessFields returns such fields in the order of their declarations, which is that in which they take operands.
func (p *Pass) namelessFields(in instruction, e *target.Encoding) (fields []namelessField) {
	var names []string
	for _, f := range e.Fields {
		if _, named := in.find(f.Name); !named && !e.Record.HasKeyword(f.Name) {
			names = append(names, f.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	var all []target.MachineOperand
	for i, slot := range in.Operands {
		for j := range max(1, len(slot.Parts)) {
			all = append(all, target.MachineOperand{Slot: i, Part: j})
		}
	}
	skipsNamed := p.Target.Record.Def("InstructionSet").Bool("noNamedPositionallyEncodedOperands")
	taken := func(o target.MachineOperand) bool {
		return slices.Contains(in.Unencoded, o) || skipsNamed && in.Get(in.Operands[o.Slot].Name()) != nil
	}
	next := 0
	for name := range e.Record.Fields() {
		if !slices.Contains(names, name) {
			continue
		}
		from := next
		for next < len(in.Operands) && taken(all[next]) {
			next++
		}
		field := namelessField{name: name, takes: next < len(all), skips: next > from}
		if field.takes {
			field.operand = all[next]
		}
		fields, next = append(fields, field), next+1
	}
	return fields
}

// explainPositions says which operands an older release gave to the nameless fields, since a port must keep those.
// Where each of those has a field of its own name too, the instruction is likelier new.
func (p *Pass) explainPositions(d *diag.Diagnostic, in instruction, e *target.Encoding, name string, spare []target.Slot) {
	if e.Variable || p.goesByPosition() {
		return
	}
	fields := lists.Filter(p.namelessFields(in, e), func(f namelessField) bool { return f.takes })
	if !slices.ContainsFunc(fields, func(f namelessField) bool { return p.encodingWith(in.Record, in.nameOf(f.operand)) == nil }) {
		if len(spare) == 0 {
			d.Help = strings.TrimSpace(fmt.Sprintf("%s\neach operand has its field; if the open bits of %s are fixed, give them their value with a `let`", d.Help, name))
		}
		return
	}
	var pairs, parted []string
	for i, f := range fields {
		slot := in.Operands[f.operand.Slot]
		if len(slot.Parts) < 2 || slot.PartName(0) != "" || slot.Record.Text("EncoderMethod") != "" {
			pairs = append(pairs, fmt.Sprintf("%s took $%s", f.name, in.nameOf(f.operand)))
			continue
		}
		pairs = append(pairs, fmt.Sprintf("%s took part %d of $%s", f.name, f.operand.Part, slot.Name()))
		if first := i + 1 - len(slot.Parts); f.operand.Part == len(slot.Parts)-1 && first >= 0 && fields[first].operand == (target.MachineOperand{Slot: f.operand.Slot}) {
			parts := lists.Map(fields[first:i+1], func(f namelessField) string { return "$" + f.name })
			parted = append(parted, fmt.Sprintf("\nto keep that, write (%s %s):$%s", slot.Record.Name(), strings.Join(parts, ", "), slot.Name()))
		}
	}
	d.ChangedIn(16, "stopped giving fields their operands by position; before, "+prose.Series(pairs, len(pairs), 8, "and")+strings.Join(parted, ""))
}

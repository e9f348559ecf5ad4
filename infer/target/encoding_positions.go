package target

import (
	"slices"

	"github.com/tdinfer/tdinfer/records"
)

// A NamelessField is a field of Inst that names no operand. Releases up to 16 give it one by position.
type NamelessField struct {
	Name    string
	Operand MachineOperand
	Takes   bool // an operand is left for it
	Skips   bool // some were passed over on the way
}

// GoesByPosition reports whether a [NamelessField] takes its operand.
func (t *Target) GoesByPosition() bool {
	return t.Release.MachineCode.FieldsByPosition || t.Record.Def("InstructionSet").Bool("useDeprecatedPositionallyEncodedOperands")
}

// NamelessFields returns such fields in the order of their declarations, which is that in which they take operands.
func (t *Target) NamelessFields(r *records.Record, e *Encoding) (fields []NamelessField) {
	in := t.Symbol(r).Instruction
	if in == nil {
		return nil
	}
	var names []string
	for _, f := range e.Fields {
		if _, err := in.Find("$"+f.Name, true); err != nil && !e.Record.HasKeyword(f.Name) {
			names = append(names, f.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	var all []MachineOperand
	for i, slot := range in.Operands {
		for j := range max(1, len(slot.Parts)) {
			all = append(all, MachineOperand{Slot: i, Part: j})
		}
	}
	skipsNamed := t.Record.Def("InstructionSet").Bool("noNamedPositionallyEncodedOperands")
	taken := func(o MachineOperand) bool {
		return slices.Contains(in.Unencoded, o) || skipsNamed && r.Get(in.Operands[o.Slot].Name()) != nil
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
		field := NamelessField{Name: name, Takes: next < len(all), Skips: next > from}
		if field.Takes {
			field.Operand = all[next]
		}
		fields, next = append(fields, field), next+1
	}
	return fields
}

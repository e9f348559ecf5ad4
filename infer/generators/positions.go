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

// explainPositions says which operands an older release gave to the nameless fields, since a port must keep those.
// Where each of those has a field of its own name too, the instruction is likelier new.
func (p *Pass) explainPositions(d *diag.Diagnostic, in instruction, e *target.Encoding, name string, spare []target.Slot) {
	if e.Variable || p.Target.GoesByPosition() {
		return
	}
	fields := lists.Filter(p.Target.NamelessFields(in.Record, e), func(f target.NamelessField) bool { return f.Takes })
	if !slices.ContainsFunc(fields, func(f target.NamelessField) bool { return p.encodingWith(in.Record, in.nameOf(f.Operand)) == nil }) {
		if len(spare) == 0 {
			d.Help = strings.TrimSpace(fmt.Sprintf("%s\neach operand has its field; if the open bits of %s are fixed, give them their value with a `let`", d.Help, name))
		}
		return
	}
	var pairs, parted []string
	for i, f := range fields {
		slot := in.Operands[f.Operand.Slot]
		if len(slot.Parts) < 2 || slot.PartName(0) != "" || slot.Record.Text("EncoderMethod") != "" {
			pairs = append(pairs, fmt.Sprintf("%s took $%s", f.Name, in.nameOf(f.Operand)))
			continue
		}
		pairs = append(pairs, fmt.Sprintf("%s took part %d of $%s", f.Name, f.Operand.Part, slot.Name()))
		if first := i + 1 - len(slot.Parts); f.Operand.Part == len(slot.Parts)-1 && first >= 0 && fields[first].Operand == (target.MachineOperand{Slot: f.Operand.Slot}) {
			parts := lists.Map(fields[first:i+1], func(f target.NamelessField) string { return "$" + f.Name })
			written, _, _ := strings.Cut(slot.Span().Text(), ":") // it may be a parameter
			parted = append(parted, fmt.Sprintf("\nto keep that, write (%s %s):$%s", strings.TrimSpace(written), strings.Join(parts, ", "), slot.Name()))
		}
	}
	d.ChangedIn(16, "stopped giving fields their operands by position; before, "+prose.Series(pairs, len(pairs), 8, "and")+strings.Join(parted, ""))
}

package snapshot

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
)

// A stored file may spell its encodings by field. Two more facts then say which operands the fields take.
const skipsNamedKey = "noNamedPositionallyEncodedOperands"

// respelled returns a test of whether a change is only from that spelling.
func (c *comparison) respelled() func(Change) bool {
	k := c.current.taker
	skipped := slices.ContainsFunc(c.old.Entries, func(e *Entry) bool { return e.Kind == "target" && e.fact(skipsNamedKey) != "" })
	if k == nil || c.old.taker != nil || skipped != k.t.Record.Def("InstructionSet").Bool(skipsNamedKey) {
		return func(Change) bool { return false }
	}
	byField := *k
	byField.byField = true
	return func(change Change) bool {
		if change.New.Kind == Instruction {
			return change.Old.facts == byField.factsOf(change.New.record)
		}
		facts := change.Facts()
		return len(facts) == 1 && facts[0].Key == skipsNamedKey
	}
}

// positionalFields lists the fields that name no operand, in the order of their declarations.
func (k *taker) positionalFields(inst *target.Instruction, e *target.Encoding) string {
	if !k.t.Release.MachineCode.FieldsByPosition {
		return ""
	}
	var names []string
	for name := range e.Record.Fields() {
		if slices.ContainsFunc(e.Fields, func(f target.EncodingField) bool { return strings.TrimPrefix(f.Name, "$") == name }) {
			if _, err := inst.Find("$"+name, true); err != nil {
				names = append(names, "$"+escape(name))
			}
		}
	}
	return strings.Join(names, " ")
}

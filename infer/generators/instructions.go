package generators

import (
	"iter"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// An instruction is a record with its operands.
type instruction struct {
	*records.Record
	*target.Instruction
}

func (p *Pass) instruction(r *records.Record) instruction {
	return instruction{r, p.Target.Symbol(r).Instruction}
}

// ownInstructions yields the backend's instructions, without LLVM's generic ones, until the pass is cancelled.
func (p *Pass) ownInstructions() iter.Seq[instruction] {
	return func(yield func(instruction) bool) {
		remapped := p.Records.Class("TargetSpecializedStandardPseudoInstruction") // it only lends its operands to a generic one
		for _, r := range p.Target.Instances("Instruction") {
			if r.Text("Namespace") == "TargetOpcode" || r.Is(remapped) {
				continue
			}
			if found := p.Target.Symbol(r).Faults; len(found) > 0 { // typing reports them, unless the target has no class
				p.List = append(p.List, diag.Merge(found)...)
			} else if p.Context.Err() != nil || !yield(p.instruction(r)) {
				return
			}
		}
	}
}

// slot returns the position of the operand with a name, or -1.
func (in instruction) slot(name string) int {
	return slices.IndexFunc(in.Operands, func(s target.Slot) bool { return s.Name() == name })
}

// find returns the operand, or the named part of one, that a field of that name stands for.
func (in instruction) find(name string) (target.MachineOperand, bool) {
	for i, slot := range in.Operands {
		if slot.Name() == name {
			return target.MachineOperand{Slot: i}, true
		}
		for j := range slot.Parts {
			if slot.PartName(j) == name {
				return target.MachineOperand{Slot: i, Part: j}, true
			}
		}
	}
	return target.MachineOperand{}, false
}

// nameOf returns the name of a part, or else that of its operand.
func (in instruction) nameOf(o target.MachineOperand) string {
	if name := in.Operands[o.Slot].PartName(o.Part); name != "" {
		return name
	}
	return in.Operands[o.Slot].Name()
}

// partner returns the name of the operand that is tied to the one of a name, or "".
func (in instruction) partner(name string) string {
	for _, tie := range slices.Backward(in.Ties) {
		switch out, input := in.nameOf(tie.Out), in.nameOf(tie.In); name {
		case out:
			return input
		case input:
			return out
		}
	}
	return ""
}

// tiedOutput returns the output to which an input of one part is tied.
func (in instruction) tiedOutput(slot int) (target.MachineOperand, bool) {
	for _, tie := range in.Ties {
		if tie.In.Slot == slot && len(in.Operands[slot].Parts) <= 1 {
			return tie.Out, true
		}
	}
	return target.MachineOperand{}, false
}

// maxTexts bounds the search for the texts behind a value.
const maxTexts = 500

// textsBehind returns the literals and the names of defs from which some values of a record are computed.
func (p *Pass) textsBehind(r *records.Record, values ...records.Origin) (texts []records.Origin) {
	seen := map[source.Span]bool{}
	for len(values) > 0 && len(seen) < maxTexts {
		chain := values[0].Chain()
		values = values[1:]
		for i, o := range chain {
			if seen[o.Span()] {
				break
			}
			seen[o.Span()] = true
			operands, last := o.Operands(), i == len(chain)-1
			_, selects := o.Syntax().(*tdparse.Select)
			_, lists := o.Syntax().(*tdparse.Bits)
			switch {
			case selects:
				values = append(values, operands...)
			case !last:
			case r.Get(o.Span().Text()) != nil: // a field that is put together from several parts
				values = append(values, p.assignedValues(r, o.Span().Text())...)
			case len(operands) == 0 || lists && !strings.ContainsAny(o.Span().Text()[1:], "{!"+letters):
				texts = append(texts, o)
			default:
				if _, slice := o.Syntax().(*tdparse.BitSlice); slice {
					operands = operands[:1]
				}
				values = append(values, operands...)
			}
		}
	}
	return texts
}

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

// assignedValues returns the values of which something is left in a field.
func (p *Pass) assignedValues(r *records.Record, field string) (values []records.Origin) {
	for _, a := range p.Records.Assignments(r, field) {
		if a.OverriddenBy == nil && a.Origin.Span().IsValid() {
			values = append(values, a.Origin)
		}
	}
	return values
}

// placeOfText returns where some text of a string field was written. If no literal spells it, or it is empty,
// the place is that of the whole value, and exact is false.
func (p *Pass) placeOfText(r *records.Record, field, text string) (at source.Span, exact bool) {
	for _, o := range p.textsBehind(r, p.assignedValues(r, field)...) {
		if _, literal := o.Syntax().(*tdparse.String); literal && text != "" {
			if i := indexWord(o.Span().Text(), text); i >= 0 {
				at = o.Span()
				at.Start += uint32(i)
				at.End = at.Start + uint32(len(text))
				return at, true
			}
		}
	}
	return p.placeOfValue(r, field), false
}

// placeOfValue returns the text in the backend that spells or computes the value of a field.
func (p *Pass) placeOfValue(r *records.Record, field string, indices ...int) source.Span {
	return faults.ValuePlace(p.Records, r, field, indices...)
}

// indexWord returns the first place of word in text where it is not the start of a longer name, or -1.
func indexWord(text, word string) int {
	const nameBytes = letters + "0123456789"
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return -1
		}
		from += i + len(word)
		if from == len(text) || !strings.Contains(nameBytes, text[from:from+1]) || !strings.Contains(nameBytes, word[len(word)-1:]) {
			return from - len(word)
		}
	}
}

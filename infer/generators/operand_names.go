package generators

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A nameReporter reports names in an AsmString or an Inst that no operand has. Either the name or the operand list
// is wrong. The list is blamed if the name has a witness: the other of the two fields uses it too, or
// the same text serves an instruction that has such an operand. Every generator then gives the same error.
type nameReporter struct {
	*Pass
	serves      map[source.Span]bool     // whether the text there serves an instruction well
	withOperand map[string][]instruction // by the name of an operand or of its part, once there is a fault
}

func newNameReporter(p *Pass) nameReporter {
	return nameReporter{p, map[source.Span]bool{}, map[string][]instruction{}}
}

// mention returns how an instruction's AsmString writes an operand, or "".
func mention(r *records.Record, name string) string {
	for _, form := range []string{"$" + name, "${" + name} {
		if indexWord(r.Text("AsmString"), form) >= 0 {
			return form
		}
	}
	return ""
}

// encodingWith returns the encoding of an instruction that has a field of that name, or nil.
func (p *Pass) encodingWith(r *records.Record, name string) *target.Encoding {
	for _, e := range p.Target.Encodings(r) {
		if slices.ContainsFunc(e.Fields, func(f target.EncodingField) bool { return fieldOperand(f) == name }) {
			return e
		}
	}
	return nil
}

// fieldOperand returns the name of the operand that a field stands for.
func fieldOperand(f target.EncodingField) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(f.Name, "$"), ".")
	return name
}

// placeOfMention returns where an AsmString has the name of an operand, without its $.
func (p *Pass) placeOfMention(r *records.Record, name string) (at source.Span, exact bool) {
	form := mention(r, name)
	at, exact = p.placeOfText(r, "AsmString", form)
	if exact {
		at.Start = at.End - uint32(len(name))
	}
	return at, exact
}

// placeOfField returns where an encoding declares the field of a name, or where its dag has that name.
func (p *Pass) placeOfField(e *target.Encoding, name string) source.Span {
	if !e.Variable {
		return e.Record.FieldSpan(name)
	}
	at := e.Fields[slices.IndexFunc(e.Fields, func(f target.EncodingField) bool { return fieldOperand(f) == name })].Span
	if !strings.Contains(at.Text(), "$"+name) { // the name is pasted in
		for _, o := range p.textsBehind(e.Record, p.assignedValues(e.Record, "Inst")...) {
			if o.Span().Text() == `"`+name+`"` {
				return o.Span()
			}
		}
	}
	return at
}

// unknown reports a name that the AsmString has, or else the Inst.
func (n nameReporter) unknown(in instruction, name string, inAssembly bool) *diag.Diagnostic {
	var printedAt, encodedAt source.Span
	exact := false
	if mention(in.Record, name) != "" || inAssembly {
		printedAt, exact = n.placeOfMention(in.Record, name)
	}
	e := n.encodingWith(in.Record, name)
	if e != nil {
		encodedAt = n.placeOfField(e, name)
	}
	if !inAssembly && !printedAt.IsValid() {
		if d := n.unsetConstant(in.Record, name); d != nil {
			return d
		}
	}
	unprinted := n.spare(in, func(name string) bool { return mention(in.Record, name) != "" })
	unencoded := n.spare(in, func(name string) bool { return n.encodingWith(in.Record, name) != nil })
	at, spare := encodedAt, unencoded
	if inAssembly {
		at, spare = printedAt, unprinted
	}
	if printedAt.IsValid() && encodedAt.IsValid() {
		spare = lists.Filter(unprinted, func(s target.Slot) bool { return slices.Contains(unencoded, s) })
	} else if !n.servesAnother(at, name, inAssembly) {
		d := n.blameName(in, name, at, inAssembly, exact, spare)
		if !inAssembly {
			n.explainPositions(d, in, e, name, spare)
		}
		return d
	}
	wanted := []string{name}
	if !printedAt.IsValid() && e != nil && !n.Target.GoesByPosition() { // the list lacks them all for one cause
		wanted = lists.Filter(n.unknownFields(in), func(other string) bool {
			return other == name || mention(in.Record, other) == "" && n.servesAnother(n.placeOfField(n.encodingWith(in.Record, other), other), other, false)
		})
	}
	d := n.Add(in.Record, n.placeOfValue(in.Record, "InOperandList"), "the instruction needs an operand named $%s", name)
	if len(wanted) > 1 {
		d.Message = "the instruction needs operands named " + operandNames(wanted)
	} else if len(spare) == 1 && (printedAt.IsValid() || len(n.unknownFields(in)) == 1) {
		d.Span, d.Help = spare[0].Span(), fmt.Sprintf("nothing there uses $%s: it may be the one to rename", spare[0].Name())
	}
	d.Code = diag.Encoding
	if printedAt.IsValid() {
		d.Code = diag.Assembly
	} else if e != nil {
		n.explainPositions(d, in, e, name, spare)
	}
	return d.Notef(printedAt, "its AsmString prints $%s", name).Notef(encodedAt, "its Inst holds %s", name)
}

// unsetConstant reports the unset value that a `let` passes on to a field of Inst, which then needs an operand. It may return nil.
func (p *Pass) unsetConstant(r *records.Record, field string) *diag.Diagnostic {
	chain := p.Records.Origin(r, field).Chain()
	if len(chain) == 0 {
		return nil
	}
	from, selects := chain[len(chain)-1].Syntax().(*tdparse.Select)
	if !selects {
		return nil
	}
	owner, _ := chain[len(chain)-1].Operands()[0].Value().(*records.Record)
	if owner == nil || p.Records.Origin(owner, from.Field.Text()).Span().IsValid() {
		return nil
	}
	d := p.Add(owner, owner.FieldSpan(from.Field.Text()), "nothing gives %s a value, but an encoding takes bits from it", from.Field.Text())
	d.Help = "set it with a `let`"
	return d.Notef(from.Where(), "it is used here")
}

func (n nameReporter) blameName(in instruction, name string, at source.Span, inAssembly, exact bool, spare []target.Slot) *diag.Diagnostic {
	var d *diag.Diagnostic
	if inAssembly {
		d = n.Add(in.Record, at, "the assembly string prints $%s, but no operand has that name", name)
	} else {
		d = n.Add(in.Record, at, "the encoding holds %s, but no operand has that name", name)
	}
	if len(spare) != 1 || !inAssembly && len(n.unknownFields(in)) > 1 {
		d.Help = operandsHelp(lists.Map(in.Operands, target.Slot.Name))
		return d.Notef(n.placeOfValue(in.Record, "InOperandList"), "the inputs are listed here")
	}
	meant := spare[0].Name()
	d.Notef(spare[0].Span(), "$%s is the only operand that it leaves out", meant)
	if inAssembly && exact {
		d.Fixes = []diag.Fix{n.renaming(in.Record, at, name, meant, n.encodingWith(in.Record, meant) != nil)}
		// One more letter, or a part after `_`, may be text to print. A digit or more letters are likelier another name.
		if suffix, runsOn := strings.CutPrefix(name, meant); runsOn && (len(suffix) == 1 && suffix[0] > '9' || strings.HasPrefix(suffix, "_")) {
			d.Fixes[0].Certain, d.Help = false, fmt.Sprintf("to print %q after it, write ${%s}%s", suffix, meant, suffix)
		}
	} else {
		d.Help = fmt.Sprintf("rename %q to %q, or the operand", name, meant)
	}
	return d
}

// unknownFields returns the names that the encodings of an instruction hold, and that no operand has.
func (n nameReporter) unknownFields(in instruction) []string {
	var names []string
	for _, e := range n.Target.Encodings(in.Record) {
		names = append(names, lists.Map(e.Fields, fieldOperand)...)
	}
	return lists.Filter(lists.Distinct(names), func(name string) bool { _, known := in.find(name); return !known && !in.HasKeyword(name) })
}

// renaming returns the fix of a name in an AsmString. It is certain if the operand must be printed, the name stands
// once, and the text is that of one record alone.
func (p *Pass) renaming(r *records.Record, at source.Span, name, meant string, needed bool) diag.Fix {
	text := r.Text("AsmString")
	once := strings.Count(text, "$"+name)+strings.Count(text, "${"+name) == 1
	alone := Shared(p, countByDef)[r.Span()] == 1
	return diag.Fix{
		Title: "write $" + meant, Edits: []diag.Edit{{Span: at, Text: meant}},
		Certain: needed && once && r.Span().Contains(at) && alone,
	}
}

// countByDef returns how many instructions and aliases each def makes.
func countByDef(t *target.Target) map[source.Span]int {
	counts := map[source.Span]int{}
	for _, r := range lists.Distinct(slices.Concat(t.Instances("Instruction"), t.Instances("InstAlias"))) {
		counts[r.Span()]++
	}
	return counts
}

func operandsHelp(names []string) string {
	if len(names) == 0 {
		return "there are no operands"
	}
	return "the operands are " + operandNames(names)
}

func operandNames(names []string) string {
	names = lists.Map(lists.Distinct(names), func(name string) string { return "$" + name })
	return prose.Series(names, len(names), 8, "and")
}

// spare returns the operands that are not used, neither themselves nor through a part or a tie.
func (n nameReporter) spare(in instruction, used func(name string) bool) []target.Slot {
	return lists.Filter(in.Operands, func(s target.Slot) bool {
		names := []string{s.Name(), in.partner(s.Name())}
		for j := range s.Parts {
			names = append(names, s.PartName(j))
		}
		return !slices.ContainsFunc(names, func(name string) bool { return name != "" && used(name) })
	})
}

// servesAnother reports whether the name at a place is also used by an instruction that has such an operand.
func (n nameReporter) servesAnother(at source.Span, name string, inAssembly bool) bool {
	if serves, known := n.serves[at]; known {
		return serves
	}
	n.serves[at] = false
	if len(n.withOperand) == 0 {
		n.listOperands()
	}
	for _, other := range n.withOperand[name] {
		if !isWrittenWith(other.Record, at) {
			continue
		}
		var place source.Span
		if inAssembly {
			place, _ = n.placeOfMention(other.Record, name)
		} else if e := n.encodingWith(other.Record, name); e != nil {
			place = n.placeOfField(e, name)
		}
		if place == at {
			n.serves[at] = true
			break
		}
	}
	return n.serves[at]
}

func (n nameReporter) listOperands() {
	for in := range n.ownInstructions() {
		for _, slot := range in.Operands {
			n.withOperand[slot.Name()] = append(n.withOperand[slot.Name()], in)
			for j := range slot.Parts {
				n.withOperand[slot.PartName(j)] = append(n.withOperand[slot.PartName(j)], in)
			}
		}
	}
}

// isWrittenWith reports whether a place is in the statement of a record, of one of its classes or of its defms.
func isWrittenWith(r *records.Record, at source.Span) bool {
	return r.Span().Contains(at) ||
		slices.ContainsFunc(r.Classes(), func(c *records.Class) bool { return c.Span().Contains(at) }) ||
		slices.ContainsFunc(r.Expansions(), func(e *records.Expansion) bool { return e.Span.Contains(at) })
}

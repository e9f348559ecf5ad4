package generators

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// checkOperands checks that each operand can be decoded from an encoding that has no DecoderMethod.
func (d *decoder) checkOperands(in instruction, e *target.Encoding) {
	if e.Variable {
		d.checkSegments(in, e)
		return
	}
	info := d.Target.Record.Def("InstructionSet")
	byPosition := info.Bool("useDeprecatedPositionallyEncodedOperands") && info.Bool("decodePositionallyEncodedOperands")
	if !d.rules.DecodesParts || byPosition {
		return
	}
	for _, slot := range in.Operands {
		class, named, method := slot.Record, len(slot.Parts) > 0 && slot.PartName(0) != "", slot.Record.Text("DecoderMethod")
		switch {
		case named && method != "":
			d.Add(in.Record, slot.Span(), "the parts of $%s have names, so %s cannot have a DecoderMethod", slot.Name(), class.Name()).
				Notef(class.FieldSpan("DecoderMethod"), "it is set here")
		case named:
			for j, part := range slot.Parts {
				d.checkOperand(in, e, slot, slot.PartName(j), part.Record)
			}
		case method == "" && (len(slot.Parts) > 1 || len(slot.Parts) == 1 && d.rules.StrictDecoder):
			report := d.Add(class, class.Head(), "%s has parts, so it needs a DecoderMethod", class.Name()).Notef(slot.Span(), "an instruction uses it here")
			if len(slot.Parts) == 1 {
				report.ChangedIn(22, "began to require that of a single part too; or remove the MIOperandInfo, which one part does not need")
				report.Fixes = d.withoutOnlyPart(class, slot.Parts[0].Record)
			} else {
				report.ChangedIn(16, "began to require that; or name the parts at each use, as in ("+class.Name()+" $base, $offset):$address")
			}
		default:
			d.checkOperand(in, e, slot, slot.Name(), class)
		}
	}
}

var partsLine = regexp.MustCompile(`(?m)^[ \t]*let MIOperandInfo\s*=[^;]*;[ \t]*\r?\n`)

// withoutOnlyPart returns the fix that makes an operand stand for itself, if its one part adds nothing to it.
func (d *decoder) withoutOnlyPart(class, part *records.Record) []diag.Fix {
	at := class.Span()
	line := partsLine.FindStringIndex(at.Text())
	if line == nil || !d.Target.Traits(part).Any(target.IsOperand) || part.Text("DecoderMethod") != "" ||
		part.Def("Type") != class.Def("Type") || part.Text("OperandType") != class.Text("OperandType") {
		return nil
	}
	at.Start, at.End = at.Start+uint32(line[0]), at.Start+uint32(line[1])
	return []diag.Fix{{Title: "remove the MIOperandInfo of " + class.Name(), Edits: []diag.Edit{{Span: at}}, Certain: true}}
}

// checkOperand checks that a field gives the value of an operand or of a part: bits of Inst, or constants.
func (d *decoder) checkOperand(in instruction, e *target.Encoding, slot target.Slot, name string, class *records.Record) {
	if !d.rules.StrictDecoder {
		return
	}
	field, partner := name, in.partner(name)
	if e.Record.Get(field) == nil {
		field = partner
	}
	switch value := e.Record.Get(field).(type) {
	case records.Bit:
		return
	case *records.Bits:
		registers := d.Target.Traits(class).Any(target.IsRegisterClass | target.IsRegisterOperand | target.IsClassByMode)
		if value.Width() == 0 && !registers && class.Text("DecoderMethod") == "" {
			at := class.Head()
			if d.Target.InHeader(at) {
				at = slot.Span()
			}
			d.Add(class, at, "%s needs a DecoderMethod, because $%s has no bits", class.Name(), name).
				Notef(e.Record.FieldSpan(field), "its field is declared here")
		}
		if value.Width() == 0 {
			return
		}
		for i := range value.Width() {
			if _, constant := value.At(i).(records.Bit); constant {
				return
			}
		}
	}
	encoded := slices.ContainsFunc(e.Fields, func(f target.EncodingField) bool { return f.Name == name || f.Name == partner })
	if !encoded && !d.Switch("ignore-non-decodable-operands", false) {
		d.reportUnencoded(in, e, slot, name, field)
	}
}

func (d *decoder) reportUnencoded(in instruction, e *target.Encoding, slot target.Slot, name, field string) {
	for _, f := range e.Fields {
		if _, named := in.find(f.Name); !named && !e.Record.HasKeyword(f.Name) {
			d.unknown(in, f.Name, false) // the same cause, as the emitter reports it
			return
		}
	}
	r := e.Record
	cause := unencoded{r.FieldSpan("Inst"), name}
	report := d.unencoded[cause]
	switch {
	case report != nil:
		report.Records = append(report.Records, in.Name())
	case r.Get(field) == nil:
		report = d.Add(in.Record, slot.Span(), "$%s cannot be decoded: the encoding has no field of that name", name).
			Notef(cause.lastAssignment, "Inst is put together here")
		report.Help = fmt.Sprintf("declare `bits<N> %s;` and put it in Inst, or tie the operand to one that is encoded", name)
	default:
		report = d.Add(r, d.placeOfLoss(r, field), "$%s cannot be decoded: no bit of Inst comes from the field %s", name, field).
			Notef(slot.Span(), "the operand is listed here").Notef(cause.lastAssignment, "Inst is put together here")
		report.Help = "Inst is " + e.String()
	}
	if report.Release == 0 {
		report.ChangedIn(22, "began to refuse such an operand; -ignore-non-decodable-operands after -gen-disassembler skips it, as before")
	}
	d.unencoded[cause] = d.mendedBy(report, in.Record, "Constraints", "DecoderMethod", "isCodeGenOnly", "isPseudo", "isAsmParserOnly")
}

// An unencoded is the operands of one name that one format leaves out.
type unencoded struct {
	lastAssignment source.Span // to Inst
	name           string
}

// placeOfLoss returns the let that overrides the use of a field in Inst, or else the declaration of the field.
func (p *Pass) placeOfLoss(r *records.Record, field string) source.Span {
	for _, a := range p.Records.Assignments(r, "Inst") {
		if a.OverriddenBy != nil && indexWord(a.Origin.Span().Text(), field) == 0 {
			return a.OverriddenBy.Span
		}
	}
	return r.FieldSpan(field)
}

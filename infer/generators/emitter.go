package generators

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// checkEmitter wants an Inst for each real instruction, and an operand for each of its fields.
func checkEmitter(p *Pass) {
	variable, names := p.hasVariableLengths(), newNameReporter(p)
	p.reversesBits()
	for in := range p.ownInstructions() {
		if in.Bool("isPseudo") {
			continue
		}
		p.Require(in.Record, "PostEncoderMethod")
		holders := []*records.Record{in.Record}
		if byMode := in.Def("EncodingInfos"); byMode != nil {
			p.checkEncodingModes(byMode)
			holders = byMode.Defs("Objects")
		}
		for _, holder := range holders {
			switch e := target.ReadEncoding(holder); {
			case !p.requireInst(holder, variable):
			case variable:
				p.checkSlices(e)
				names.checkSegments(in, e)
			default:
				names.checkFields(in, e)
			}
		}
	}
}

// checkSlices reports a slice from low to high, in the releases that crash on it.
func (p *Pass) checkSlices(e *target.Encoding) {
	for _, f := range e.Fields {
		if f.Rising && !p.Target.Release.MachineCode.RisingSlices {
			p.Add(e.Record, f.Span, "in %s, a slice must give its high bit first", p.Target.Release)
		}
	}
}

// checkEncodingModes checks the modes of an EncodingByHwMode.
func (p *Pass) checkEncodingModes(byMode *records.Record) {
	p.Target.RequireUniqueModes(byMode, &p.List)
	isDefault := func(mode *records.Record) bool { return modeOrNil(mode) == nil }
	if !p.Target.Release.MachineCode.DefaultEncodings && slices.ContainsFunc(byMode.Defs("Modes"), isDefault) {
		p.Add(byMode, byMode.Head(), "%s gives an encoding for DefaultMode, which needs LLVM 19 or later", byMode.Name())
	}
}

// hasVariableLengths reports whether some Inst is a dag, so that all must be.
func (p *Pass) hasVariableLengths() bool {
	return p.Target.Release.MachineCode.VariableLength && len(Shared(p, instructionsByLength).variable) > 0
}

// lengths holds the instructions whose Inst is a dag, and counts those with another Inst.
type lengths struct {
	variable []*records.Record
	fixed    int
}

func instructionsByLength(t *target.Target) (kinds lengths) {
	for _, r := range t.Instances("Instruction") {
		if r.Dag("Inst") != nil {
			kinds.variable = append(kinds.variable, r)
		} else if r.Get("Inst") != nil {
			kinds.fixed++
		}
	}
	return kinds
}

// classesWithInst returns the classes of the instructions that have an Inst.
func classesWithInst(t *target.Target) map[*records.Class]bool {
	classes := map[*records.Class]bool{}
	for _, r := range t.Instances("Instruction") {
		if r.Get("Inst") != nil {
			for _, class := range r.Classes() {
				classes[class] = true
			}
		}
	}
	return classes
}

// requireInst reports a record whose Inst is missing or of the wrong kind, and returns whether it is right.
func (p *Pass) requireInst(r *records.Record, variable bool) bool {
	_, bits := r.Get("Inst").(*records.Bits)
	switch {
	case variable && r.Dag("Inst") != nil || !variable && bits:
		return true
	case r.Get("Inst") == nil:
		at := r.Head()
		if parents := r.Classes(); r.Is(p.Records.Class("Instruction")) {
			// The class that the backend derives first is the place for all its instructions.
			own := slices.IndexFunc(parents, func(c *records.Class) bool { return c.Is(p.Records.Class("Instruction")) })
			if own >= 0 && !Shared(p, classesWithInst)[parents[own]] {
				at = parents[own].Span()
				at.End = at.Start + uint32(len("class"))
			}
		}
		p.mendedBy(p.Add(r, at, "an instruction that is no pseudo needs a field named Inst"), r, "isPseudo").Help = "declare its bits, as in `bits<32> Inst;`, or set isPseudo"
	case variable:
		p.reportMixedLengths(r)
	default:
		p.Add(r, r.FieldSpan("Inst"), "Inst must have a type such as bits<32>")
	}
	return false
}

// reportMixedLengths blames the rarer of the two kinds of Inst. That of r is no dag.
func (p *Pass) reportMixedLengths(r *records.Record) {
	declared := func(r *records.Record) source.Span { return p.Records.Assignments(r, "Inst")[0].Span }
	kinds := Shared(p, instructionsByLength)
	if len(kinds.variable) < kinds.fixed {
		odd := kinds.variable[0]
		p.Add(odd, declared(odd), "Inst cannot be a dag, because that of other instructions is none")
	} else {
		p.Add(r, declared(r), "Inst must be a dag, because that of other instructions is")
	}
}

// reversesBits reports whether the backend numbers bits from the other end. That takes an Inst in every encoding.
func (p *Pass) reversesBits() bool {
	info := p.Target.Record.Def("InstructionSet")
	p.Require(info, "isLittleEndianEncoding")
	if !info.Bool("isLittleEndianEncoding") {
		return false
	}
	for _, r := range p.Target.Instances("InstructionEncoding") {
		if r.Get("Namespace") == nil || r.Get("isPseudo") == nil {
			p.Add(r, r.Head(), "with isLittleEndianEncoding, %s needs the fields Namespace and isPseudo", r.Name())
		} else if r.Text("Namespace") != "TargetOpcode" && !r.Bool("isPseudo") {
			p.requireInst(r, false)
		}
	}
	return true
}

// checkSegments checks the operands that a dag names.
func (n nameReporter) checkSegments(in instruction, e *target.Encoding) {
	n.List = append(n.List, e.Faults...)
	for _, f := range e.Fields {
		_, err := in.Find(f.Name, true)
		if _, known := in.find(fieldOperand(f)); err != nil && !known && fieldOperand(f) != "" {
			n.unknown(in, fieldOperand(f), false)
		} else if err != nil {
			n.Add(e.Record, f.Span, "%v", err)
		}
	}
}

func (n nameReporter) checkFields(in instruction, e *target.Encoding) {
	rules := n.Target.Release.MachineCode
	for _, f := range e.Fields {
		if operand, named := in.find(f.Name); named && rules.ChecksUnencoded && slices.Contains(in.Unencoded, operand) && !e.Record.HasKeyword(f.Name) {
			at, _ := n.placeOfText(in.Record, "DisableEncoding", "$"+f.Name)
			n.Add(in.Record, at, "DisableEncoding names $%s, but Inst holds it", f.Name).Notef(e.Record.FieldSpan(f.Name), "the field is declared here")
		}
	}
	byPosition := n.Target.GoesByPosition()
	for _, f := range n.Target.NamelessFields(in.Record, e) {
		switch {
		case !byPosition:
			n.mendedBy(n.unknown(in, f.Name, false), in.Record, "isPseudo")
		case !f.Takes:
			// Up to 15, llvm-tblgen notices only while it skips. Otherwise it reads past its list, and writes what it finds.
			n.unknown(in, f.Name, false).Tolerated = rules.FieldsByPosition && (!f.Skips || !rules.SpareFieldIsError)
			return
		case rules.ChecksUnencoded && slices.Contains(in.Unencoded, f.Operand):
			n.unknown(in, f.Name, false)
		}
	}
}

package generators

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// checkDisassembler wants to tell all encodings of a table apart, and to find each operand in them.
func checkDisassembler(p *Pass) {
	switch p.Target.Name { // llvm-tblgen has other disassemblers for these names
	case "X86":
		p.Unchecked = true
		return
	case "WebAssembly":
		return // a list by opcode, which refuses nothing
	}
	d := decoder{
		nameReporter: newNameReporter(p), rules: p.Target.Release.MachineCode, conditions: map[*records.Record]bool{},
		variable: p.hasVariableLengths(), reversed: p.reversesBits(), tables: map[decoderTable][]*decodable{},
		unencoded: map[unencoded]*diag.Diagnostic{},
	}
	d.listModes()
	for in := range p.ownInstructions() {
		if byMode := in.Def("EncodingInfos"); byMode == nil {
			d.add(in, in.Record, d.modesFor(in.Text("DecoderNamespace"))...)
		} else {
			p.checkEncodingModes(byMode)
			for i, holder := range byMode.Defs("Objects") {
				d.add(in, holder, modeOrNil(byMode.Defs("Modes")[i]))
			}
		}
	}
	for _, r := range p.Target.Instances("AdditionalEncoding") {
		p.Require(r, "AliasOf")
		if of := r.Def("AliasOf"); of != nil {
			d.add(p.instruction(of), r, nil)
		}
	}
	p.reportConflicts(d.tables)
}

// A decoderTable holds the encodings that one call of the decoder chooses among.
type decoderTable struct {
	namespace string
	mode      *records.Record // nil for the default
	size      int64
}

// A decodable is an encoding in a table.
type decodable struct {
	holder, instruction *records.Record
	cut                 bool   // Size leaves out bits that Inst uses
	bits                string // those that the decoder insists on, least significant first
}

type decoder struct {
	nameReporter
	rules              target.MachineCodeRules
	variable, reversed bool
	modes              []*records.Record            // that some encoding depends on
	modesByNamespace   map[string][]*records.Record // likewise
	tables             map[decoderTable][]*decodable
	unencoded          map[unencoded]*diag.Diagnostic
	conditions         map[*records.Record]bool // the predicates that are checked
}

func modeOrNil(mode *records.Record) *records.Record {
	if mode.Name() == "DefaultMode" {
		return nil
	}
	return mode
}

func (d *decoder) listModes() {
	selections := d.Target.Instances("HwModeSelect")
	if !d.rules.AllSelectedModes {
		selections = lists.Map(d.Target.Instances("Instruction"), func(r *records.Record) *records.Record { return r.Def("EncodingInfos") })
	}
	d.modesByNamespace = map[string][]*records.Record{}
	for _, selection := range selections {
		if selection == nil {
			continue
		}
		for i, holder := range selection.Defs("Objects") {
			if !holder.Is(d.Records.Class("InstructionEncoding")) {
				continue
			}
			mode, namespace := modeOrNil(selection.Defs("Modes")[i]), holder.Text("DecoderNamespace")
			if !slices.Contains(d.modes, mode) {
				d.modes = append(d.modes, mode)
			}
			if !slices.Contains(d.modesByNamespace[namespace], mode) {
				d.modesByNamespace[namespace] = append(d.modesByNamespace[namespace], mode)
			}
		}
	}
}

// modesFor returns the modes whose tables get an encoding that is the same in all.
func (d *decoder) modesFor(namespace string) []*records.Record {
	modes := d.modes
	switch level, _ := d.Flag("suppress-per-hwmode-duplicates"); level {
	case "O1":
		modes = d.modesByNamespace[namespace]
	case "O2":
		modes = nil
	}
	if len(modes) == 0 {
		return []*records.Record{nil}
	}
	return modes
}

// add checks the encoding that a record holds, and puts it in the tables of some modes.
func (d *decoder) add(in instruction, holder *records.Record, modes ...*records.Record) {
	additional := holder.Is(d.Records.Class("AdditionalEncoding"))
	if in.Bool("isPseudo") && !(additional && d.rules.StrictDecoder) || in.Bool("isCodeGenOnly") || in.Bool("isAsmParserOnly") {
		return
	}
	d.Require(in.Record, "isAsmParserOnly")
	d.Require(holder, "Size")
	size, _ := holder.Int("Size")
	dag := holder.Dag("Inst") != nil
	if size == 0 && !dag && (!d.variable || d.rules.StrictDecoder) {
		return
	}
	if !d.rules.StrictDecoder && !d.requireInst(holder, dag && d.variable) {
		return
	}
	e := target.ReadEncoding(holder)
	d.List = append(d.List, e.Faults...)
	d.checkSlices(e)
	if len(e.Faults) > 0 || !strings.ContainsAny(e.Bits, "01") && (len(e.Fields) == 0 || dag && !d.rules.StrictDecoder) {
		return
	}
	d.Require(holder, "DecoderNamespace", "DecoderMethod", "Predicates")
	if holder.Text("DecoderMethod") != "" {
		d.Require(holder, "hasCompleteDecoder")
	}
	for _, predicate := range holder.Defs("Predicates") {
		if d.conditions[predicate] {
			continue
		}
		d.conditions[predicate] = true
		d.Require(predicate, "AssemblerMatcherPredicate")
		if predicate.Bool("AssemblerMatcherPredicate") {
			d.checkCondition(predicate, d.rules.NestedConditions)
		}
	}
	if holder.Text("DecoderMethod") == "" {
		d.checkOperands(in, e)
	}
	bits, fits := d.mandatoryBits(e, size)
	if !fits {
		return
	}
	if d.variable && d.rules.StrictDecoder {
		size = 0
		if d.Switch("specialize-decoders-per-bitwidth", false) {
			d.Add(d.Target.Record, d.Target.Record.Head(), "--specialize-decoders-per-bitwidth does not go with encodings of variable length")
		}
	}
	entry := &decodable{holder, in.Record, d.usedBits(e) > len(bits), bits}
	for _, mode := range modes {
		table := decoderTable{holder.Text("DecoderNamespace"), mode, size}
		d.tables[table] = append(d.tables[table], entry)
	}
}

// mandatoryBits returns the bits within Size that are not in SoftFail, unless these fields disagree.
func (d *decoder) mandatoryBits(e *target.Encoding, size int64) (string, bool) {
	bits := e.Bits
	if e.Variable {
		return bits, true
	}
	if d.reversed {
		bits = target.Reversed(bits)
	}
	width := int(min(max(size, 0), records.MaxBitsWidth) * 8)
	if !d.checkSize(e, bits, width) || !d.checkSoftFail(e, bits, width) {
		return "", false
	}
	bits = bits[:min(width, len(bits))]
	if len(e.SoftFail) == 0 {
		return bits, true
	}
	masked := []byte(bits)
	for _, i := range e.SoftFail {
		if i < len(masked) {
			masked[i] = target.Open
		}
	}
	return string(masked), true
}

// usedBits returns the number of bits up to the last that is 1 or comes from a field.
func (d *decoder) usedBits(e *target.Encoding) int {
	first, end := strings.IndexByte(e.Bits+"1", '1'), strings.LastIndexByte(e.Bits, '1')+1
	for _, f := range e.Fields {
		first, end = min(first, f.At), max(end, f.At+f.Width)
	}
	if d.reversed {
		return len(e.Bits) - first
	}
	return end
}

func (d *decoder) checkSize(e *target.Encoding, bits string, width int) bool {
	r, used := e.Record, d.usedBits(e)
	size, _ := r.Int("Size")
	switch {
	case (size < 0 || width > len(bits)) && (d.rules.StrictDecoder || r.Get("SoftFail") != nil): // before 22 a crash
		d.Add(r, d.placeOfValue(r, "Size"), "Size is %d, in bytes, but Inst has %d bits", size, len(bits)).
			Notef(d.Records.Assignments(r, "Inst")[0].Span, "Inst is declared here")
	case used > width && d.rules.StrictDecoder:
		d.Add(r, d.placeOfValue(r, "Size"), "Size is %d, in bytes, but Inst uses bits past the first %d", size, width).
			Notef(d.placeOfBit(r, "Inst", used-1), "bit %d is set here", used-1)
	default:
		return true
	}
	return false
}

func (d *decoder) checkSoftFail(e *target.Encoding, bits string, width int) bool {
	r := e.Record
	soft, isBits := r.Get("SoftFail").(*records.Bits)
	switch {
	case !isBits && !d.rules.VariableLength:
		d.Add(r, d.Records.Assignments(r, "Inst")[0].Span, "%s needs a field `bits<%d> SoftFail = 0;` beside Inst", d.Target.Release, len(bits))
		return false
	case d.rules.StrictDecoder && r.Get("SoftFail") != nil && (!isBits || soft.Width() != len(bits)):
		d.Add(r, d.Records.Assignments(r, "SoftFail")[0].Span, "SoftFail must have the type of Inst, bits<%d>", len(bits)).
			Notef(d.Records.Assignments(r, "Inst")[0].Span, "Inst is declared here").ChangedIn(22, "began to require that; a SoftFail of 0 can be left out")
		return false
	case isBits && soft.Width() < len(bits) && d.rules.VariableLength: // it is read to the end of Inst
		d.Add(r, d.Records.Assignments(r, "SoftFail")[0].Span, "SoftFail has %d bits, but needs the %d of Inst", soft.Width(), len(bits)).
			Notef(d.Records.Assignments(r, "Inst")[0].Span, "Inst is declared here")
		return false
	}
	for _, i := range e.SoftFail {
		if i >= width && d.rules.StrictDecoder {
			d.Add(r, d.placeOfBit(r, "SoftFail", i), "SoftFail sets a bit past the %d that Size gives", width).
				Notef(d.placeOfValue(r, "Size"), "Size is set here")
			return false
		}
		if i < min(width, len(bits)) && bits[i] == target.Open {
			d.Add(r, d.placeOfBit(r, "SoftFail", i), "SoftFail sets bit %d, which is neither 0 nor 1 in Inst", i).
				Notef(d.placeOfBit(r, "Inst", i), "that bit of Inst comes from here").Tolerated = !d.rules.StrictDecoder
			break
		}
	}
	return true
}

// placeOfBit returns the last assignment to one bit of a field.
func (p *Pass) placeOfBit(r *records.Record, field string, bit int) source.Span {
	for _, a := range slices.Backward(p.Records.Assignments(r, field)) {
		if a.Bits == nil || slices.Contains(a.Bits, bit) {
			return a.Span
		}
	}
	return r.Head()
}

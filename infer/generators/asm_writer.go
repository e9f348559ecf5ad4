package generators

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// checkAsmWriter wants to print each instruction, each alias that is printed, and each name of a register.
func checkAsmWriter(p *Pass) {
	writer := p.numbered("AssemblyWriters", "asmwriternum")
	if writer == nil {
		return
	}
	p.Require(writer, "AsmWriterClassName", "Variant", "PassSubtarget")
	variant, _ := writer.Int("Variant")
	names := newNameReporter(p)
	for in := range p.ownInstructions() {
		operands, err := p.variantOf(in.Record, variant).Operands()
		if err != nil {
			p.Add(in.Record, p.placeOfSyntax(in.Record, err), "bad assembly string: %v", err)
		}
		for _, operand := range operands {
			if operand.Name != "" && in.slot(operand.Name) < 0 {
				names.unknown(in, operand.Name, true)
			}
		}
	}
	for _, r := range p.Target.Instances("InstAlias") {
		p.Require(r, "EmitPriority")
		if priority, _ := r.Int("EmitPriority"); priority > 0 && p.Context.Err() == nil {
			p.checkPrintedAlias(r, variant, writer.Bool("PassSubtarget"))
		}
	}
	p.checkAltNames()
}

// numbered returns the item of one of the target's lists that a flag chooses, or nil after an error.
func (p *Pass) numbered(field, flag string) *records.Record {
	text, _ := p.Flag(flag)
	number, _ := strconv.Atoi(text)
	list := p.Defs(p.Target.Record, field)
	if number < 0 || number >= len(list) {
		p.InField(p.Target.Record, field, "the build asks for item %d of %s, counted from 0, but the list has %d", number, field, len(list))
		return nil
	}
	return list[number]
}

// variantOf returns one variant of a record's AsmString.
func (p *Pass) variantOf(r *records.Record, variant int64) target.Assembly {
	text, err := target.Assembly(r.Text("AsmString")).Variant(int(variant))
	if err != nil {
		d := p.Add(r, p.placeOfSyntax(r, err), "bad assembly string: %v", err)
		d.Tolerated, d.Help = true, "llvm-tblgen crashes on it only if it was built with assertions"
	}
	return text
}

func (p *Pass) checkPrintedAlias(r *records.Record, variant int64, testsFeatures bool) {
	a := p.readAlias(r)
	if a == nil {
		return
	}
	blanks := func(r *records.Record) int {
		text := string(p.variantOf(r, variant))
		return strings.Count(text, " ") + strings.Count(text, "\t")
	}
	if blanks(r) > blanks(a.of.Record) {
		return // it is longer than the instruction, so it is not printed
	}
	for _, operand := range a.operands {
		if operand.constant != int64(int32(operand.constant)) {
			p.Add(r, operand.at, "a constant in an alias that is printed must fit in 32 signed bits").Help = "give the alias an EmitPriority of 0"
		}
	}
	if !testsFeatures {
		return
	}
	for _, predicate := range p.Defs(r, "Predicates") {
		if predicate.Bool("AssemblerMatcherPredicate") {
			p.checkPrintedCondition(r, predicate)
		}
	}
}

func (p *Pass) checkAltNames() {
	indices := p.Target.Instances("RegAltNameIndex")
	if len(indices) < 2 {
		return
	}
	for _, r := range p.Target.Instances("Register") {
		own := p.Defs(r, "RegAltNameIndices")
		for i, index := range own {
			if i >= len(r.List("AltNames")) && slices.Index(own, index) == i && index.Name() != "NoRegAltName" {
				p.Add(r, p.placeOfValue(r, "AltNames"), "AltNames has no name for %s, which is item %d of RegAltNameIndices", index.Name(), i).
					Notef(r.FieldSpan("RegAltNameIndices"), "that is set here")
			}
		}
	}
}

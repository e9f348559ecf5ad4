package generators

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/generators/schedule"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

func checkInstrInfo(p *Pass) {
	p.addShared(p.schedules().Reading)
	p.checkNamespace()
	p.Require(p.Target.Record, "AllowRegisterRenaming")
	for in := range p.ownInstructions() {
		p.Require(in.Record, "Size", "UseNamedOperandTable", "UseLogicalOperandMappings", "Predicates")
		p.checkFlagBits(in.Record)
		for _, slot := range in.Operands {
			p.checkDescribable(in.Record, slot)
		}
	}
	if !p.Target.Release.PointerClasses {
		p.checkPointerOperands()
	}
	if p.Target.Release.Tables.VerifiesPredicates {
		p.checkAssemblerFeatures()
	}
	for _, r := range p.Target.Instances("TIIPredicate") {
		p.checkInstructionTest(r.Def("Body"), map[*records.Record]bool{})
	}
	for _, mapping := range p.Target.Instances("InstrMapping") {
		p.checkMapping(mapping)
	}
}

func (p *Pass) schedules() schedule.Faults {
	return Shared(p, func(t *target.Target) schedule.Faults { return schedule.Check(p.Context, t) })
}

// addShared reports the findings of a model that other passes report too.
func (p *Pass) addShared(list faults.List) {
	for _, d := range list {
		own := *d
		own.Records = slices.Clip(own.Records)
		p.List = append(p.List, &own)
	}
}

// checkNamespace checks the namespace of the first instruction, which llvm-tblgen takes for that of all.
func (p *Pass) checkNamespace() {
	var first *records.Record
	for in := range p.ownInstructions() {
		pseudo := in.Bool("isPseudo")
		earlier := first == nil || pseudo && !first.Bool("isPseudo") || pseudo == first.Bool("isPseudo") && in.Name() < first.Name()
		if earlier && !p.is(in.Record, target.OverrideClass) {
			first = in.Record
		}
	}
	switch {
	case p.Context.Err() != nil:
	case first == nil:
		p.Add(p.Target.Record, p.Target.Record.Head(), "target %s has no instruction of its own", p.Target.Name).
			Help = "define an Instruction whose Namespace is not TargetOpcode"
	case first.Text("Namespace") == "":
		p.Add(first, p.placeOfValue(first, "Namespace"), "%s has no Namespace, and as the first opcode it gives the namespace of all", first.Name()).
			Help = `set Namespace = "` + p.Target.Name + `" in the class of the instructions`
	}
}

func (p *Pass) is(r *records.Record, class string) bool {
	return r != nil && r.Is(p.Records.Class(class))
}

// checkFlagBits reports the first bit of TSFlags that is not known, at the field that should give it.
func (p *Pass) checkFlagBits(r *records.Record) {
	if _, known := r.Int("TSFlags"); known {
		return
	}
	flags, _ := r.Get("TSFlags").(*records.Bits)
	for bit := 0; flags != nil && bit < flags.Width(); bit++ {
		if _, known := records.AsInt(flags.At(bit)); known {
			continue
		}
		at := p.placeOfBit(r, "TSFlags", bit)
		for _, o := range p.textsBehind(r, p.assignedValues(r, "TSFlags")...) {
			if o.Span().Text() == "?" {
				at = o.Span()
			}
		}
		p.Add(r, at, "bit %d of TSFlags has no value", bit).Notef(p.placeOfBit(r, "TSFlags", bit), "it is assigned here")
		return
	}
}

// checkDescribable reports an operand whose parts cannot go into the table of operands.
func (p *Pass) checkDescribable(r *records.Record, slot target.Slot) {
	for i, part := range slot.Parts {
		if part.Record == nil {
			p.reportBadPart(slot, i)
		}
	}
	p.List = append(p.List, p.Target.PointerClassFaults(r, slot)...)
}

func (p *Pass) reportBadPart(slot target.Slot, part int) {
	p.Add(slot.Record, slot.Record.Dag("MIOperandInfo").ArgSpan(part), "a part of an operand must be a register class or an Operand")
}

// preludeRemapping is the class of the record that a remapping makes on the built-in prelude, which has no such instructions.
const preludeRemapping = "PreludePointers"

// checkPointerOperands checks that the backend says, once, which class the pointers of LLVM's own instructions have.
func (p *Pass) checkPointerOperands() {
	overrides := map[*records.Record]*records.Record{}
	var repeated *records.Record
	for _, r := range p.Target.Instances(target.OverrideClass) {
		base := r.Def("Instruction")
		if overrides[base] == nil {
			overrides[base] = r
		} else if repeated == nil || outermost(repeated) != outermost(r) {
			repeated = r
			p.Add(r, outermost(r), "the operands of %s are already remapped", base.Name()).Notef(outermost(overrides[base]), "that is done here")
		}
	}
	var left []string
	for _, r := range p.Target.Instances("StandardPseudoInstruction") {
		generic := r.Text("Namespace") == "TargetOpcode" && !p.is(r, target.OverrideClass) && len(p.Target.Symbol(r).Faults) == 0
		if generic && slices.ContainsFunc(p.instruction(cmp.Or(overrides[r], r)).Operands, func(s target.Slot) bool { return p.Target.PointerClassesOf(s) != nil }) {
			left = append(left, r.Name())
		}
	}
	if marks := p.Target.Instances(preludeRemapping); len(marks) > 1 {
		p.Add(marks[1], outermost(marks[1]), "the pointer operands are already remapped").Notef(outermost(marks[0]), "that is done here")
	} else if len(marks) == 0 && p.Records.Class(preludeRemapping) != nil {
		left = []string{"LOAD_STACK_GUARD"}
	}
	if len(left) == 0 {
		return
	}
	t := p.Target.Record
	d := p.Add(t, t.Head(), "target %s does not say which register class holds the pointers of LLVM's own instructions, such as %s", t.Name(), left[0])
	if len(overrides) > 0 {
		d.Help = "add `def : RemapPointerOperands<" + left[0] + ", CLASS>;`"
		return
	}
	d.ChangedIn(22, "began to require `defm : RemapAllTargetPseudoPointerOperands<CLASS>;`, with the class of pointers")
	d.Fixes = p.remappings()
}

// remappings returns a fix for each class that may be the one of pointers. It is certain if all addresses are in one class.
func (p *Pass) remappings() (fixes []diag.Fix) {
	const most = 3
	classes := lists.Filter(p.Target.Classes, func(c *target.RegisterClass) bool {
		return c.Record.Bool("isAllocatable") && !c.Record.Anonymous() && slices.ContainsFunc(c.Types, func(vt *records.Record) bool {
			return p.Target.Traits(vt).Any(target.IsModeSelect) || slices.Contains([]string{"i16", "i32", "i64"}, vt.Name())
		})
	})
	addresses := p.addressClasses()
	if used := lists.Filter(classes, func(c *target.RegisterClass) bool { return addresses[c.Record] }); len(used) > 0 {
		classes = used
	}
	certain := len(classes) == 1 && (len(addresses) == 0 || len(addresses) == 1 && addresses[classes[0].Record])
	root := p.Records.Start()
	end := source.Span{File: root.File, Start: uint32(len(root.File.Text)), End: uint32(len(root.File.Text))}
	newline := "\n"
	if strings.Contains(root.File.Text, "\r\n") {
		newline = "\r\n"
	}
	for _, c := range classes[:min(most, len(classes))] {
		line := "defm : RemapAllTargetPseudoPointerOperands<" + c.Record.Name() + ">;"
		fixes = append(fixes, diag.Fix{Title: "add " + line, Edits: []diag.Edit{{Span: end, Text: newline + line + newline}}, Certain: certain})
	}
	return fixes
}

// addressClasses returns the classes of the registers to which the patterns of loads and stores give their addresses.
func (p *Pass) addressClasses() map[*records.Record]bool {
	classes := map[*records.Record]bool{}
	for pattern := range p.Types.Stream() {
		address := pattern.Source.Address()
		if address == nil {
			continue
		}
		for _, slot := range pattern.SlotsFrom(address) {
			for _, part := range append([]target.Operand{*slot.Operand}, slot.Parts...) {
				class := p.Target.ClassBehind(part.Record)
				if p.Target.Traits(class).Any(target.IsRegisterClass | target.IsClassByMode | target.IsPointerClass) {
					classes[class] = true
				}
			}
		}
	}
	return classes
}

// checkInstructionTest checks an MCStatement or MCInstPredicate, and all within it.
func (p *Pass) checkInstructionTest(r *records.Record, seen map[*records.Record]bool) {
	if r == nil || seen[r] {
		return
	}
	seen[r] = true
	if classes := r.Classes(); len(classes) == 1 && slices.Contains([]string{"MCStatement", "MCInstPredicate"}, classes[0].Name()) {
		p.Add(r, r.Head(), "%s is a bare %s, which stands for no code", r.Name(), classes[0].Name())
	}
	for _, inner := range slices.Concat(r.Defs("Cases"), r.Defs("Predicates"), []*records.Record{r.Def("CaseStmt"), r.Def("DefaultCase"), r.Def("Pred")}) {
		p.checkInstructionTest(inner, seen)
	}
}

package generators

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/infer/target/registers"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// maxLanes is how many sub-register indices llvm-tblgen gives a lane. It lets one more pass than a mask has bits.
const maxLanes = 65

// checkRegisterInfo checks what only this generator reads. Package registers has checked the classes and the hierarchy.
func checkRegisterInfo(p *Pass) {
	for _, r := range p.Target.Instances("Register") {
		p.Require(r, "Namespace", "DwarfNumbers", "DwarfAlias")
	}
	bank := p.Target.Registers
	evaluate := bank.Sets(&p.List, nil)
	for _, r := range p.Target.Instances("CalleeSavedRegs") {
		for _, field := range []string{"SaveList", "OtherPreserved"} {
			if field == "OtherPreserved" && r.Dag(field) == nil {
				continue
			}
			for _, member := range evaluate(r.Get(field), r) {
				if !p.Target.Traits(member).Any(target.IsRegister) {
					p.Add(r, placeInDag(r, field, member), "%s is no register, so it cannot be saved", member.Name())
					break
				}
			}
		}
	}
	if !slices.ContainsFunc(bank.Classes, func(c *registers.Class) bool {
		return c.HasReal() && c.Record.Bool("isAllocatable") && c.Record.Bool("GeneratePressureSet")
	}) {
		first := bank.Classes[0].Record
		field := map[bool]string{true: "GeneratePressureSet", false: "isAllocatable"}[first.Bool("isAllocatable")]
		p.InField(first, field, "some register class must have real registers, be allocatable and generate a pressure set")
	}
	if p.Target.Release.NeedsEveryMode {
		p.requireDefaultTypes()
	}
	bank.CheckWeights(&p.List)
	if len(p.Target.Instances("SubRegIndex")) > maxLanes {
		if leaves := bank.LeafIndices(); len(leaves) > maxLanes {
			last := slices.MaxFunc(leaves, func(a, b *records.Record) int { return a.ID() - b.ID() })
			p.Add(last, last.Head(), "%d sub-register indices need a lane of their own, but a lane mask has 64 bits", len(leaves))
		}
	}
}

// requireDefaultTypes reports a type of a register class that leaves out the default mode.
func (p *Pass) requireDefaultTypes() {
	for _, class := range p.Target.Classes {
		for _, vt := range class.Types {
			if p.Target.Traits(vt).Any(target.IsModeSelect) && !slices.Contains(vt.Defs("Modes"), p.Records.Def("DefaultMode")) {
				p.Add(vt, p.placeOfValue(vt, "Modes"), "in %s, the type of a register class needs an entry for DefaultMode", p.Target.Release)
			}
		}
	}
}

// placeInDag returns the first argument in a field's dag that is a record, or else the place of the field.
func placeInDag(r *records.Record, field string, wanted *records.Record) source.Span {
	for dag := range records.Within[*records.Dag](r.Get(field)) {
		if i := slices.Index(dag.Args, records.Value(wanted)); i >= 0 {
			return dag.ArgSpan(i)
		}
	}
	return faults.FieldPlace(r, field)
}

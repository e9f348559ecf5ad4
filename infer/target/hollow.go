package target

import (
	"slices"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// hollowClasses returns a fault for each class that r stands for and that has no real register.
// Such a class may be declared, as X86's classes of upper halves are, but no pattern may use it.
func (t *Target) hollowClasses(r *records.Record) []*diag.Diagnostic {
	if t.Traits(r).Any(IsRegisterOperand) {
		r = r.Def("RegClass")
	}
	classes := []*records.Record{r}
	if t.Traits(r).Any(IsClassByMode) {
		classes = r.Defs("Objects")
	}
	var found faults
	for _, def := range classes {
		switch class := t.classes[def]; {
		case class == nil || slices.ContainsFunc(class.members, t.registers.isReal):
		case len(class.members) > 0:
			found.inField(def, "MemberList", "a pattern uses %s, but all of its registers are artificial", def.Name())
		case !t.registers.faulty:
			found.inField(def, "MemberList", "a pattern uses %s, but it has no registers", def.Name())
		}
	}
	return found
}

// isReal reports whether a register is not artificial. A tuple is as its first member is.
func (b *registerBank) isReal(r register) bool {
	for b.record(r) == nil {
		r = b.tuples[int(r)-len(b.all)].members[0]
	}
	return !b.record(r).Bool("isArtificial")
}

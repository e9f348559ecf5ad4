package records

import "github.com/tdinfer/tdinfer/tdparse/diag"

func (x *runner) runDef(s *defStep, record *Record) {
	record.expansion = x.expansion
	var name Value
	switch {
	case s.name != nil:
		text := x.evalName(s.name, s.origin.node)
		name, record.name = text, text.Text
	case x.anonymous[s.number] == nil:
		record.number = s.number
	default:
		record.number = x.takeNumber()
	}
	x.define(x.startOverridden(s, name), record)
	x.releaseBuilder()
}

// define finishes a def and registers it.
func (x *runner) define(b *builder, record *Record) {
	var name *symbol
	if !record.Anonymous() {
		name = x.intern(record.name)
		if name.def != nil {
			if record.expansion.inAnonymousDefm() && name.def.origin == record.origin {
				return // a loop repeats an anonymous defm, and llvm-tblgen keeps the first copy
			}
			// A def that repeats itself has a wrong variable in its name, so other names are missing.
			x.failedUnnamed = x.failedUnnamed || name.def.origin == record.origin && x.defmName == nil
			d := diag.New(diag.Record, record.Head(), "def %s is already defined", record.name)
			first := name.def.Head()
			panic(&failure{diagnostic: d.Notef(first, "the first definition is here"), redefinition: first.Start == d.Span.Start})
		}
	}
	x.resolveFields(b, record, allVisible)
	x.requireConstants(b)
	for _, set := range x.defsets {
		if !record.ancestry.typ.isA(set.elem) {
			x.fail(record.origin.node, "defset %s holds %s, which this def is not", set.node.Name.Text(), set.elem)
		}
		set.items = append(set.items, record)
	}
	x.register(record)
	if name != nil {
		x.noteDefined(name.hash)
		overwrite(x.registry, &name.def, record)
	}
}

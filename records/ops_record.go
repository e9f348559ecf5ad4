package records

import (
	"slices"
	"strconv"
)

func (x *evaluator) cast(f *form, v Value) Value {
	switch f.typ.kind {
	case stringKind:
		if record, ok := v.(*Record); ok {
			return x.newString(record.Name(), false)
		}
		if n, ok := AsInt(v); ok {
			var room [20]byte
			return x.computedString(strconv.AppendInt(room[:0], n, 10), false)
		}
	case recordKind:
		name, ok := v.(*String)
		if !ok {
			break
		}
		record := x.lookUp(name.Text)
		switch {
		case record == nil && x.final:
			x.failUnknown(f.node, valueNames, name.Text, (*symbol).isDef)
		case record == nil:
			return nil
		case !record.ancestry.typ.isA(f.typ):
			x.fail(f.node, "%s is of type %s, not %s", name.Text, &record.ancestry.typ, f.typ)
		}
		return record
	}
	return x.convert(v, f.typ)
}

// lookUp returns the record of that name that this stage can see, or nil.
func (x *evaluator) lookUp(name string) *Record {
	if !x.inRecord() && !x.final && x.follows(LookupsInRecords) {
		return nil
	}
	x.spend(len(name) / 64)
	record := x.def(name)
	if record != nil && record.id < x.visibleEarly {
		return record
	}
	x.late++
	if record != nil && record.id < x.visible {
		return record
	}
	if x.building != nil && x.building.record.Name() == name {
		x.building.record.shape = &shape{ancestry: x.building.ancestry}
		return x.building.record
	}
	return nil
}

func (x *evaluator) exists(f *form, v Value) Value {
	name, ok := v.(*String)
	if !ok {
		return nil
	}
	record := x.lookUp(name.Text)
	if record == nil && !x.final {
		return nil
	}
	if record == nil {
		x.requireNotPoisoned(valueNames, name.Text)
	}
	return boolToInt(record != nil && record.ancestry.typ.isA(f.tested))
}

func (x *evaluator) instancesNamed(f *form, v Value) Value {
	source, ok := v.(*String)
	if !ok || (x.inRecord() || x.argument) && !x.final {
		return nil
	}
	x.late++
	x.use(anyInstances)
	x.use(instancesHash(f.typ.elem.classes[0]))
	x.spend(len(x.records)/8 + len(x.poisonedParents)*len(x.classes))
	if x.mayLack(f.typ.elem.classes[0]) {
		panic(&failure{})
	}
	pattern := x.regexp(f, source.Text)
	found := slices.DeleteFunc(x.instancesOf(f.typ.elem.classes[0]), func(record *Record) bool {
		return record.id >= x.visible || !x.matches(pattern, record.Name())
	})
	slices.SortFunc(found, CompareNames)
	items := make([]Value, len(found))
	for i, record := range found {
		items[i] = record
	}
	return x.newList(f.typ.elem, items)
}

// isA decides from the static type where it can.
func (x *evaluator) isA(v Value, tested *valueType) Value {
	if isUnset(v) {
		return nil
	}
	own := typeOf(v)
	if own.convertsTo(tested) {
		return Int(1)
	}
	if own.kind|tested.kind == recordKind && !isConstant(v) && (tested.isA(own) || !x.follows(StaticIsA)) {
		return nil
	}
	return Int(0)
}

// selectField reads a field of a finished record, if that field is constant.
func (x *evaluator) selectField(f *form, v Value) Value {
	record, ok := v.(*Record)
	if !ok {
		return nil
	}
	if record.layout == nil {
		x.fail(f.node, "%s reads its own field %s through its name; write the field alone", record.Name(), f.field.text)
	}
	if slot := f.last.find(record.layout, f.field); slot >= 0 {
		if field := record.at(slot); isConstant(field) {
			return field
		}
	}
	return nil
}

package target

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/infer/target/registers"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A RegisterClass is a class with its types. Only those, and which registers it holds, affect typing.
type RegisterClass struct {
	*registers.Class
	Types  []*records.Record // RegTypes, as written
	Domain types.Domain
}

// Class returns the register class that a record defines, or nil.
func (t *Target) Class(r *records.Record) *RegisterClass { return t.classes[r] }

// readClassTypes returns the types that are legal in each mode.
func (t *Target) readClassTypes(found *faults.List) types.Entries {
	t.classes = map[*records.Record]*RegisterClass{}
	var all []*records.Record
	for _, r := range t.Instances("RegisterClass") {
		class := &RegisterClass{Types: found.Defs(r, "RegTypes")}
		if len(class.Types) == 0 {
			found.Add(r, r.Head(), "the register class %s has no types", r.Name())
		}
		for _, vt := range class.Types {
			if t.valueTypes[vt] == nil {
				found.InField(r, "RegTypes", "%s is no value type", vt.Name())
			} else {
				all = append(all, vt)
			}
		}
		t.Classes = append(t.Classes, class)
		t.classes[r] = class
	}
	all = lists.Distinct(all)
	slices.SortFunc(all, t.compareTypes)
	var legal types.Entries
	for _, vt := range all {
		legal = legal.Append(t.valueTypes[vt].entries)
	}
	return legal
}

func (t *Target) readRegisters(found *faults.List) {
	if len(t.Classes) == 0 {
		found.Add(t.Record, t.Record.Head(), "target %s has no register class", t.Name).Missing = NoClass
	}
	t.Registers = registers.Read(t.Records, t.Release.Registers, t.Release.CompareNames, t.typeSize, found)
	for _, class := range t.Registers.Classes {
		t.classes[class.Record].Class = class
	}
}

// typeSize returns the size of a value type, and whether a register class can take that as its own.
func (t *Target) typeSize(vt *records.Record) (bits int, usable bool) {
	entries := t.valueTypes[vt].entries
	first := entries[0].Types.Min()
	info := t.Types.Info(first)
	if entries.Modes() != 1<<types.DefaultMode && t.Release.ChecksClassSize {
		return info.Bits, false
	}
	if t.Release.ShortSizeTable && (strings.HasSuffix(info.Name, "Any") || info.Name == "token" || info.Name == "Metadata") {
		return 0, false
	}
	sizeless := info.Bits <= 0 && !strings.HasSuffix(info.Name, "ref")
	return info.Bits, t.HasFixedSize(first) && (!sizeless || !t.Release.SizelessUntyped || t.Release.Older)
}

// ClassBehind returns the class of a RegisterOperand, and any other record as it is.
func (t *Target) ClassBehind(r *records.Record) *records.Record {
	if t.Traits(r).Any(IsRegisterOperand) {
		return r.Def("RegClass")
	}
	return r
}

// classesOf returns the register classes that a record stands for: none, one, or one for each hardware mode.
func (t *Target) classesOf(r *records.Record) (classes []*registers.Class) {
	r = t.ClassBehind(r)
	defs := []*records.Record{r}
	if t.Traits(r).Any(IsClassByMode) {
		defs = r.Defs("Objects")
	}
	for _, def := range defs {
		if class := t.classes[def]; class != nil {
			classes = append(classes, class.Class)
		}
	}
	return classes
}

// useFaults returns the faults of a class or register operand that llvm-tblgen meets only when it needs the types.
func (t *Target) useFaults(r *records.Record) (found faults.List) {
	if class := t.ClassBehind(r); t.Traits(class).Any(IsClassByMode) {
		t.classDomain(class, &found)
	}
	for _, class := range t.classesOf(r) {
		t.Registers.CheckUse(class, &found)
	}
	return found
}

// DisjointClasses reports whether two records, which may be nil, stand for classes that share no register.
func (t *Target) DisjointClasses(a, b *records.Record) bool {
	x, y := t.classesOf(a), t.classesOf(b)
	return x != nil && y != nil && !slices.ContainsFunc(x, func(c *registers.Class) bool { return slices.ContainsFunc(y, c.Overlaps) })
}

// registerTypes returns the types of all classes that hold a register, sorted.
func (t *Target) registerTypes(r *records.Record) []*records.Record {
	var list []*records.Record
	for _, class := range t.Classes {
		if class.Contains(r) {
			list = append(list, class.Types...)
		}
	}
	slices.SortFunc(list, t.compareTypes)
	return slices.Compact(list)
}

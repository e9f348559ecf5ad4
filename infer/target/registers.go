package target

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
)

// A RegisterClass is a class with its types. Only those, and which registers it holds, affect typing.
type RegisterClass struct {
	Record *records.Record
	Types  []*records.Record // RegTypes, as written
	Domain types.Domain

	members []register // sorted
}

// readClassTypes returns the types that are legal in each mode.
func (t *Target) readClassTypes(found *faults) types.Entries {
	t.classes = map[*records.Record]*RegisterClass{}
	var all []*records.Record
	seen := map[*records.Record]bool{}
	for _, r := range t.Instances("RegisterClass") {
		class := &RegisterClass{Record: r, Types: found.defs(r, "RegTypes")}
		if len(class.Types) == 0 {
			found.add(r, r.Head(), "the register class %s has no types", r.Name())
		}
		for _, vt := range class.Types {
			if t.valueTypes[vt] == nil {
				found.inField(r, "RegTypes", "%s is no value type", vt.Name())
			} else if !seen[vt] {
				seen[vt] = true
				all = append(all, vt)
			}
		}
		t.Classes = append(t.Classes, class)
		t.classes[r] = class
	}
	if len(t.Classes) == 0 {
		found.add(t.Record, t.Record.Head(), "target %s has no register class", t.Name)
	}
	slices.SortFunc(all, t.compareTypes)
	var legal types.Entries
	for _, vt := range all {
		legal = legal.Append(t.valueTypes[vt].entries)
	}
	return legal
}

func (t *Target) readRegisters(found *faults) {
	bank, before := newRegisterBank(t, found), len(*found)
	for _, r := range t.Instances("RegisterTuples") {
		bank.expand(r)
	}
	for _, class := range t.Classes {
		class.members = slices.Clone(bank.expand(class.Record))
		slices.Sort(class.members)
		t.checkClass(class, bank, found)
	}
	bank.faulty = len(*found) > before
	t.registers = bank
}

func (t *Target) checkClass(class *RegisterClass, bank *registerBank, found *faults) {
	r := class.Record
	found.require(r, "Namespace", "Size", "CopyCost", "isAllocatable", "AllocationPriority")
	for _, member := range class.members {
		if def := bank.record(member); def != nil && !t.Traits(def).Any(IsRegister) {
			found.inField(r, "MemberList", "%s is a member of %s, but is no register", def.Name(), r.Name())
		}
	}
	for _, order := range r.List("AltOrders") {
		for _, member := range bank.evaluate(order, r) {
			if !class.has(member) {
				found.inField(r, "AltOrders", "%s is in AltOrders, but is no member of %s", bank.name(member), r.Name())
				break
			}
		}
	}
	if priority, _ := r.Int("AllocationPriority"); priority < 0 || priority > int64(t.Release.MaxPriority) {
		found.inField(r, "AllocationPriority", "AllocationPriority must be from 0 to %d, not %d", t.Release.MaxPriority, priority)
	}
	if cost, _ := r.Int("CopyCost"); cost > 255 && t.Release.ByteCopyCost {
		found.inField(r, "CopyCost", "CopyCost must be at most 255, not %d", cost)
	}
	if !hasDefaultMode(r.Def("RegInfos")) {
		found.require(r, "Alignment")
	}
	if size, _ := r.Int("Size"); size == 0 && !hasDefaultMode(r.Def("RegInfos")) && !t.givesClassSize(class.Types[0]) {
		found.add(r, r.Head(), "%s needs a Size or RegInfos, because its first type, %s, has no one size", r.Name(), class.Types[0].Name())
	}
}

// givesClassSize reports whether a class can take its size from a value type.
func (t *Target) givesClassSize(vt *records.Record) bool {
	entries := t.valueTypes[vt].entries
	if entries.Modes() != 1<<types.DefaultMode {
		return !t.Release.ChecksClassSize
	}
	info := t.Types.Info(entries[0].Types.Min())
	sizeless := info.Bits <= 0 && !strings.HasSuffix(info.Name, "ref")
	return info.Bits != garbageBits && (!sizeless || !t.Release.SizelessUntyped || t.Release.Older)
}

func hasDefaultMode(modeSelect *records.Record) bool {
	return modeSelect != nil && slices.ContainsFunc(modeSelect.Defs("Modes"), isDefaultMode)
}

func isDefaultMode(mode *records.Record) bool { return mode.Name() == "DefaultMode" }

func (c *RegisterClass) has(member register) bool {
	_, ok := slices.BinarySearch(c.members, member)
	return ok
}

// Contains reports whether the class holds a register.
func (c *RegisterClass) Contains(r *records.Record) bool { return c.has(register(r.ID())) }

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

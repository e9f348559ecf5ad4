package target

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// A spillClass is a register class as the inference of subclasses sees it.
type spillClass struct {
	*RegisterClass
	size, alignment int64
	real            bool
}

// A split is some members of a class, of which llvm-tblgen makes a subclass.
type split struct {
	members []register
	reason  string // what sets them apart
}

// auditSubclasses reports the classes on whose subclasses llvm-tblgen crashes. It makes a subclass of the
// registers that have something in common, and takes its types from a class above it. A class without an
// alignment, or without a real register, is above none.
func (t *Target) auditSubclasses(x *indexing, found *faults) *conflict {
	classes := make([]spillClass, len(t.Classes))
	for i, class := range t.Classes {
		classes[i] = t.spillClass(class)
	}
	for _, class := range classes {
		if class.real && class.alignment != 0 || len(class.members) == 0 {
			continue
		}
		for s := range x.splits(class, classes) {
			if len(s.members) > 0 && !x.hasHome(s.members, class, classes) {
				reportSplit(class, s, found)
				break
			}
			if c := x.spend(len(class.members), x.nodeOf(class.members[0])); c != nil {
				return c
			}
		}
	}
	return nil
}

func reportSplit(class spillClass, s split, found *faults) {
	r := class.Record
	if class.real {
		found.add(r, r.Head(), "%s needs an alignment other than 0, because only some of its registers %s", r.Name(), s.reason).
			Help = "llvm-tblgen makes a subclass of those registers, and crashes on it"
	} else {
		found.add(r, r.Head(), "%s has only artificial registers, and some of them %s", r.Name(), s.reason).
			Help = "llvm-tblgen makes a subclass of those registers, and crashes on it; give both classes one size and alignment"
	}
}

func (t *Target) spillClass(class *RegisterClass) spillClass {
	c, r := spillClass{RegisterClass: class, real: slices.ContainsFunc(class.members, t.registers.isReal)}, class.Record
	c.size, _ = r.Int("Size")
	c.alignment, _ = r.Int("Alignment")
	if vt := t.valueTypes[class.Types[0]]; c.size == 0 && len(vt.entries) > 0 {
		c.size = int64(t.Types.Info(vt.entries[0].Types.Min()).Bits)
	}
	if byMode := r.Def("RegInfos"); hasDefaultMode(byMode) {
		i := slices.IndexFunc(byMode.Defs("Modes"), isDefaultMode)
		if infos := byMode.Defs("Objects"); i < len(infos) {
			c.size, _ = infos[i].Int("SpillSize")
			c.alignment, _ = infos[i].Int("SpillAlignment")
		}
	}
	return c
}

func compareSpills(a, b spillClass) int {
	return cmp.Or(cmp.Compare(a.size, b.size), cmp.Compare(a.alignment, b.alignment))
}

// splits yields the subclasses that take the size and alignment of a class.
func (x *indexing) splits(class spillClass, classes []spillClass) iter.Seq[split] {
	return func(yield func(split) bool) {
		for _, other := range classes {
			if (class.real || other.real) && compareSpills(class, other) >= 0 &&
				!yield(split{filter(class.members, other.has), "are also in " + other.Record.Name()}) {
				return
			}
		}
		holders, subs := map[indexID][]register{}, map[indexID]map[register]register{}
		real := map[indexID]bool{}
		for _, r := range class.members {
			if id := x.nodeOf(r); !x.nodes[id].artificial {
				for _, sub := range x.below[id] {
					if holders[sub.index] == nil {
						subs[sub.index] = map[register]register{}
					}
					holders[sub.index], subs[sub.index][r] = append(holders[sub.index], r), x.nodes[sub.node].register
					real[sub.index] = real[sub.index] || x.inferred[sub.index].real || !x.nodes[sub.node].artificial
				}
			}
		}
		for _, index := range slices.Sorted(maps.Keys(holders)) {
			if len(holders[index]) < len(class.members) {
				if real[index] && !yield(split{holders[index], "have the sub-register index " + x.indexName(index)}) {
					return
				}
				continue
			}
			for _, other := range classes {
				within := filter(class.members, func(r register) bool { return other.real && other.has(subs[index][r]) })
				if !yield(split{within, "have their " + x.indexName(index) + " in " + other.Record.Name()}) {
					return
				}
			}
		}
	}
}

// hasHome reports whether a subclass of from is declared already, or has a declared class above it.
func (x *indexing) hasHome(members []register, from spillClass, classes []spillClass) bool {
	return len(members) == len(from.members) && from.real || slices.ContainsFunc(classes, func(c spillClass) bool {
		x.work += len(members)
		same := compareSpills(c, from) == 0 && len(c.members) == len(members)
		above := compareSpills(c, from) <= 0 && c.alignment != 0 && from.alignment%c.alignment == 0
		return c.real && (same || above) && !slices.ContainsFunc(members, func(r register) bool { return !c.has(r) })
	})
}

func filter(set []register, keep func(register) bool) []register {
	return slices.DeleteFunc(slices.Clone(set), func(r register) bool { return !keep(r) })
}

package registers

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A split is some members of a class, of which llvm-tblgen makes a subclass.
type split struct {
	members []register
	reason  string // what sets them apart
}

// checkSubclasses reports the classes on whose subclasses llvm-tblgen crashes. It makes a subclass of the
// registers that have something in common, and takes its types from a class above it. A class without an
// alignment, or without a real register, is above none.
func (x *indexer) checkSubclasses(found *faults.List) *conflict {
	classes := slices.SortedFunc(slices.Values(x.bank.Classes), func(a, b *Class) int {
		return cmp.Or(compareSpills(a, b), len(b.members)-len(a.members), records.CompareNamesBytewise(a.Record, b.Record))
	})
	for _, class := range classes {
		if class.real && class.SpillAlignment != 0 || len(class.members) == 0 {
			continue
		}
		for s := range x.splits(class, classes) {
			if len(s.members) > 0 && !x.hasSuperclass(s.members, class, classes) {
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

func reportSplit(class *Class, s split, found *faults.List) {
	r := class.Record
	if class.real {
		found.Add(r, r.Head(), "%s needs an alignment other than 0, because only some of its registers %s", r.Name(), s.reason).
			Help = "llvm-tblgen makes a subclass of those registers, and crashes on it"
	} else {
		found.Add(r, r.Head(), "%s has only artificial registers, and some of them %s", r.Name(), s.reason).
			Help = "llvm-tblgen makes a subclass of those registers, and crashes on it; give both classes one size and alignment"
	}
}

func compareSpills(a, b *Class) int {
	return cmp.Or(cmp.Compare(a.SpillSize, b.SpillSize), cmp.Compare(a.SpillAlignment, b.SpillAlignment))
}

// splits yields the subclasses that take the size and alignment of a class.
func (x *indexer) splits(class *Class, classes []*Class) iter.Seq[split] {
	return func(yield func(split) bool) {
		for _, other := range classes {
			if (class.real || other.real) && compareSpills(class, other) >= 0 &&
				!yield(split{lists.Filter(class.members, other.has), "are also in " + other.Record.Name()}) {
				return
			}
		}
		uses := x.indexUses(class)
		for _, index := range slices.Sorted(maps.Keys(uses)) {
			use := uses[index]
			if len(use.subs) < len(class.members) {
				holders := lists.Filter(class.members, func(r register) bool { return use.subs[r] != nil })
				if use.real && !yield(split{holders, "have a sub-register like " + use.example}) {
					return
				}
				continue
			}
			for _, other := range classes {
				within := lists.Filter(class.members, func(r register) bool { return other.real && other.has(use.subs[r].register) })
				if !yield(split{within, "have a sub-register like " + use.example + " in " + other.Record.Name()}) {
					return
				}
			}
		}
	}
}

// An indexUse is what the real members of a class have under one index.
type indexUse struct {
	subs    map[register]*node
	real    bool
	example string
}

func (x *indexer) indexUses(class *Class) map[indexID]*indexUse {
	uses := map[indexID]*indexUse{}
	for _, r := range class.members {
		id := x.nodeOf(r)
		if x.nodes[id].artificial {
			continue
		}
		for _, m := range slices.Concat(x.subRegs[id], x.spanned[id]) {
			sub := &x.nodes[m.node]
			if uses[m.index] == nil {
				real := int(m.index) < len(x.inferred) && x.inferred[m.index].real
				uses[m.index] = &indexUse{map[register]*node{}, real, x.nodes[id].name + "'s " + sub.name}
			}
			use := uses[m.index]
			use.subs[r], use.real = sub, use.real || !sub.artificial
			x.work += storeCost
		}
	}
	return uses
}

// hasSuperclass reports whether a subclass of from is declared already, or has a declared class above it.
func (x *indexer) hasSuperclass(members []register, from *Class, classes []*Class) bool {
	if len(members) == len(from.members) && from.real {
		return true
	}
	x.work += 2 * len(members) * len(classes)
	next := slices.IndexFunc(classes, func(c *Class) bool { return compareSpills(c, from) > 0 })
	if next < 0 {
		next = len(classes)
	}
	for _, c := range classes[:next] {
		same := compareSpills(c, from) == 0 && len(c.members) == len(members)
		if (same && c.real || c.canContain(from)) && c.hasAll(members) {
			return true
		}
	}
	// Of the later classes only the first looks back, and only until it meets one that it does not hold.
	return next < len(classes) && classes[next].canContain(from) && classes[next].hasAll(members) &&
		!slices.ContainsFunc(classes[:next], func(c *Class) bool {
			return compareSpills(c, from) == 0 && len(c.members) <= len(members) && !classes[next].hasAll(c.members)
		})
}

// canContain reports whether the size and alignment of a class let it be above another.
func (c *Class) canContain(sub *Class) bool {
	return c.real && c.SpillAlignment != 0 && sub.SpillAlignment%c.SpillAlignment == 0 && c.SpillSize <= sub.SpillSize
}

func (c *Class) hasAll(members []register) bool {
	return !slices.ContainsFunc(members, func(r register) bool { return !c.has(r) })
}

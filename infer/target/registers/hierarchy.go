package registers

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A hierarchy is what a backend writes about its sub-registers. It affects no type, but can fail a build.
type hierarchy struct {
	nodes    []node   // the declared registers in the order of their definitions, then the tuples
	order    []nodeID // the order in which they get their indices, on which the verdict can depend
	indices  []declaredIndex
	composed map[[2]indexID]indexID // by ComposedOf
	ids      sparseMap[register, nodeID]
	bank     *Bank
}

// A nodeID is a register's place in a hierarchy.
type nodeID int32

// An indexID numbers a sub-register index: the declared ones by name, and then the inferred ones.
type indexID int32

// A node is a register or a tuple.
type node struct {
	def      *records.Record // for a tuple, its RegisterTuples
	register register
	name     string
	members  []member

	tuple, covered, artificial bool
	aliased                    bool // it names another in its Aliases, or is named there
	position                   int64
	// excluded leaves out a register whose fault has been reported, and those that contain it.
	excluded bool
}

// A member is a sub-register under an index.
type member struct {
	index indexID
	node  nodeID
}

type declaredIndex struct {
	def   *records.Record
	parts []indexID // by CoveringSubRegIndices
}

// A hierarchyReader numbers records, and reports the faults that one record has by itself.
type hierarchyReader struct {
	*hierarchy
	found    *faults.List
	indexIDs map[*records.Record]indexID
	unserved map[source.Span]int // see placeOfIndices
}

func (b *Bank) readHierarchy(found *faults.List) *hierarchy {
	l := hierarchyReader{&hierarchy{bank: b}, found, map[*records.Record]indexID{}, map[source.Span]int{}}
	l.readIndices(slices.SortedFunc(slices.Values(b.set.Instances(b.set.Class("SubRegIndex"))), records.CompareNames))
	defs := b.set.Instances(b.set.Class("Register"))
	ids := &l.ids
	ids.clear()
	for i, r := range defs {
		ids.set(register(r.ID()), nodeID(i))
	}
	l.nodes = make([]node, 0, len(defs)+len(b.tuples))
	for _, r := range defs {
		n := node{def: r, register: register(r.ID()), name: r.Name(), covered: r.Bool("CoveredBySubRegs"), artificial: r.Bool("isArtificial")}
		n.position, _ = r.Int("PositionOrder")
		subs := found.Defs(r, "SubRegs")
		indices, ok := l.indicesOf(r, len(subs))
		for i, index := range indices {
			n.members = append(n.members, member{index, l.nodeOf(register(subs[i].ID()))})
		}
		n.excluded = !ok
		l.nodes = append(l.nodes, n)
	}
	for i, r := range defs {
		for _, other := range r.Defs("Aliases") {
			l.nodes[i].aliased, l.nodes[l.nodeOf(register(other.ID()))].aliased = true, true
		}
	}
	var last *records.Record
	var indices []indexID
	for i, made := range b.tuples {
		if made.def != last {
			last = made.def
			indices, _ = l.indicesOf(last, len(made.members))
		}
		n := node{def: made.def, register: register(len(b.all) + i), name: made.name, tuple: true, covered: true, excluded: indices == nil}
		n.members = make([]member, len(indices))
		for j, index := range indices {
			n.members[j] = member{index, l.nodeOf(made.members[j])}
		}
		if first, ok := ids.get(made.members[0]); ok {
			n.artificial, n.position = l.nodes[first].artificial, l.nodes[first].position
		}
		ids.set(n.register, nodeID(len(l.nodes)))
		l.nodes = append(l.nodes, n)
	}
	l.sort()
	return l.hierarchy
}

func (l *hierarchy) nodeOf(r register) nodeID {
	id, _ := l.ids.get(r)
	return id
}

func (l hierarchyReader) readIndices(defs []*records.Record) {
	for i, r := range defs {
		l.indexIDs[r] = indexID(i)
	}
	l.composed = map[[2]indexID]indexID{}
	for i, r := range defs {
		l.found.Require(r, "Size", "Offset")
		switch pair := l.indexList(r, "ComposedOf"); len(pair) {
		case 0:
		case 2:
			if other, taken := l.composed[[2]indexID(pair)]; taken {
				l.found.Add(r, r.Head(), "%s is composed of the same indices as %s", r.Name(), defs[other].Name()).
					Notef(defs[other].Head(), "%s is defined here", defs[other].Name())
			} else {
				l.composed[[2]indexID(pair)] = indexID(i)
			}
		default:
			l.found.InField(r, "ComposedOf", "an index is composed of an outer and an inner index, but %s lists %d", r.Name(), len(pair))
		}
		parts := l.indexList(r, "CoveringSubRegIndices")
		if len(parts) == 1 {
			l.found.InField(r, "CoveringSubRegIndices", "%s is covered by a single index; list all of its parts, or none", r.Name())
			parts = nil
		}
		l.indices = append(l.indices, declaredIndex{r, parts})
	}
}

func (l hierarchyReader) indexList(r *records.Record, field string) []indexID {
	var list []indexID
	for _, def := range l.found.Defs(r, field) {
		list = append(list, l.indexIDs[def])
	}
	return list
}

// placeOfIndices returns the text to change if r has not one index for each sub-register: the `let` that gives the
// indices, or else the class that should, if that serves several registers and none of them well. Otherwise it is r.
func (l hierarchyReader) placeOfIndices(r *records.Record) source.Span {
	giver := func(r *records.Record) source.Span {
		at := faults.FieldPlace(r, "SubRegIndices")
		for _, class := range slices.Backward(r.Classes()) {
			if at == r.Head() && class.HasField("SubRegIndices") && class.Span().File == r.Span().File {
				return class.Syntax().Name.Span
			}
		}
		return at
	}
	if len(l.unserved) == 0 {
		for _, other := range l.bank.set.Instances(l.bank.set.Class("Register")) {
			at := giver(other)
			if len(other.List("SubRegs")) == len(other.List("SubRegIndices")) {
				l.unserved[at] = math.MinInt32
			}
			l.unserved[at]++
		}
	}
	if at := giver(r); l.unserved[at] > 1 {
		return at
	}
	return r.Head()
}

// indicesOf returns the indices that r gives to so many sub-registers, if each has one to itself.
func (l hierarchyReader) indicesOf(r *records.Record, count int) (list []indexID, ok bool) {
	list = l.indexList(r, "SubRegIndices")
	if len(list) != count {
		d := l.found.Add(r, l.placeOfIndices(r), "this register has %d SubRegs but %d SubRegIndices", count, len(list))
		classes := lists.Filter(r.Classes(), func(c *records.Class) bool { return c.HasField("SubRegs") })
		if len(classes) > 0 && count == 0 && len(l.bank.set.Assignments(r, "SubRegs")) < 2 {
			d.Notef(classes[len(classes)-1].Syntax().Name.Span, "its class does not set SubRegs")
		}
		return nil, false
	}
	sorted := slices.Sorted(slices.Values(list))
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			l.found.Add(r, r.Head(), "%s uses the index %s twice", r.Name(), l.indices[sorted[i]].def.Name())
			return nil, false
		}
	}
	return list, true
}

// sort puts the registers before the tuples, which follow the names of their definitions.
func (l *hierarchy) sort() {
	keys := make([]string, len(l.nodes))
	l.order = make([]nodeID, len(l.nodes))
	for i := range l.nodes {
		l.order[i], keys[i] = nodeID(i), nameKey(l.nodes[i].name)
	}
	slices.SortFunc(l.order, func(x, y nodeID) int {
		switch a, b := &l.nodes[x], &l.nodes[y]; {
		case a.tuple != b.tuple:
			return cmp.Compare(x, y)
		case a.tuple && a.def != b.def:
			return l.bank.compareNames(a.def, b.def)
		default:
			return cmp.Or(cmp.Compare(a.position, b.position), strings.Compare(keys[x], keys[y]), cmp.Compare(x, y))
		}
	})
}

// nameKey orders register names by how many words and numbers they have, then by the words, then by the numbers.
func nameKey(name string) string {
	var wordSpace, numberSpace [256]byte
	words, numbers, runs := wordSpace[:4], numberSpace[:0], uint32(0)
	for start, end := 0, 0; start < len(name); start = end {
		digits := name[start]-'0' < 10
		for end < len(name) && name[end]-'0' < 10 == digits {
			end++
		}
		runs++
		if digits {
			numbers = append(append(numbers, byte(end-start)), name[start:end]...)
		} else {
			words = append(append(words, name[start:end]...), 0)
		}
	}
	binary.BigEndian.PutUint32(words, runs)
	return string(words) + string(numbers)
}

// LeafIndices returns the declared sub-register indices that are known to need a lane of their own,
// since nothing lies below them. Inferred indices may need more.
func (b *Bank) LeafIndices() (leaves []*records.Record) {
	view := *b
	view.set = b.set.Unrecorded()
	h := view.readHierarchy(new(faults.List))
	inner := map[indexID]bool{}
	for pair, composed := range h.composed {
		inner[pair[0]], inner[composed] = true, true
	}
	for _, n := range h.nodes {
		for _, m := range n.members {
			inner[m.index] = inner[m.index] || len(h.nodes[m.node].members) > 0
		}
	}
	for i, index := range h.indices {
		if !inner[indexID(i)] && len(index.parts) == 0 {
			leaves = append(leaves, index.def)
		}
	}
	return leaves
}

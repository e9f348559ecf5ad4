// Package coverage makes the table of operations by types for one subtarget of a backend, and has llc settle the cells
// that no pattern covers.
//
// The table comes from the records and from a search of the backend's C++, so it cannot tell whether a hole is expanded,
// lowered or a crash. [LLC.Settle] finds that out by compiling a small function for each.
package coverage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/cxx"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Status is what the files say of a cell.
type Status string

// The statuses. The first that applies is given.
const (
	Pattern        Status = "pattern"
	MissingFeature Status = "missing-feature"
	InCxx          Status = "c++" // which names the operation, or has the last word on a pattern's predicates
	Hole           Status = "hole"
)

// A Cell is one operation on some types.
type Cell struct {
	Group Group
	// Operation is the name of a node or fragment, or that of an intrinsic in IR.
	Operation string
	// Types holds the one type, those from and to which the operation converts, or an intrinsic's overloads.
	Types  []irtype.Type
	Status Status
	// Need is what the best of the patterns needs.
	selection.Need
	// Patterns holds those that give the status, and Mentions the C++ that names the operation if none applies.
	Patterns []*infer.Pattern
	Mentions []cxx.Mention
	// Conditional says that each of the patterns has C++ test the node or its operands.
	Conditional bool
	Trial

	family    *family // with word, for a generic operation
	word      string
	intrinsic signature
	// lacksType says that the subtarget has no registers for one of the types.
	lacksType bool
}

// Name returns the operation with its types, in letters that any file may have in its name.
func (c *Cell) Name() string {
	name := strings.Join(append([]string{c.Operation}, lists.Map(c.Types, irtype.Type.Mangled)...), ".")
	return strings.Join(strings.FieldsFunc(name, isOdd), "_")
}

// Place returns the row and the column of a generic operation's cell. A second type is a part of the row, by its element.
func (c *Cell) Place() (row string, column irtype.Type) {
	switch from, to := c.Types[0], c.Types[len(c.Types)-1]; {
	case len(c.Types) == 1:
		return c.Operation, from
	case strings.HasSuffix(c.Operation, "load"):
		return c.Operation + " from " + string(from.Element()), to
	case c.Operation == "sign_extend_inreg":
		return c.Operation + " from " + string(to), from
	case c.Operation == "bitcast" && to.IsVector():
		return c.Operation + " to <" + string(to.Element()) + ">", from
	default:
		return c.Operation + " to " + string(to.Element()), from
	}
}

// call returns that of an intrinsic's cell, or nil if the records do not tell how to write one.
func (c *Cell) call() *Call {
	return c.intrinsic.call(c.Types, cmp.Or(c.Patterns...))
}

// writer returns what writes the cell's function, or nil.
func (c *Cell) writer() func(*function) {
	if c.family != nil {
		return func(f *function) { c.family.write(f, c.word, c.Types[0], c.Types[len(c.Types)-1]) }
	}
	if call := c.call(); call != nil {
		return call.write
	}
	return nil
}

// A Table is the cells of one subtarget.
type Table struct {
	Backend   string
	Subtarget selection.Subtarget
	// Types holds those of the generic operations, in the order of the columns.
	Types []irtype.Type
	// Cells are in the order of their groups, and then of their operations and types.
	Cells []*Cell
	// Settled says that llc has run, with Flags.
	Settled bool
	Flags   []string
	*selection.Survey

	index *selection.Index
	// lacking holds the features that the subtarget needs to have registers for a type.
	lacking map[irtype.Type][]string
}

// New makes the table for a subtarget. Its triple and its CPU default to the backend's usual ones.
func New(t *target.Target, index *selection.Index, on selection.Subtarget) *Table {
	on.Triple, on.Complete = cmp.Or(on.Triple, index.Triple()), true
	legal, all := columns(t)
	table := &Table{Backend: t.Name, Subtarget: on, Types: all, Cells: genericCells(legal, all), index: index, lacking: map[irtype.Type][]string{}}
	var nodes []string
	for _, c := range table.Cells {
		nodes = append(nodes, lists.Map(c.queries(), func(q selection.Query) string { return q.Name })...)
	}
	table.Survey = index.Survey(on, lists.Distinct(nodes))

	for _, c := range table.Cells {
		table.fillGeneric(c)
	}
	table.findLackingTypes()
	for _, c := range table.Cells {
		table.requireTypes(c, c.Types)
	}
	for _, r := range table.Intrinsics {
		table.addIntrinsic(signature{t.Declaration(r), r})
	}
	return table
}

// IR returns a module with the function of each cell, or "" if one has none.
func (t *Table) IR(cells ...*Cell) string {
	writers := lists.Map(cells, (*Cell).writer)
	if slices.ContainsFunc(writers, func(write func(*function)) bool { return write == nil }) {
		return ""
	}
	return module(t.Subtarget.Triple, writers...)
}

// choose gives a cell the status that the best of some patterns earns, and reports whether any subtarget can use one.
func (t *Table) choose(c *Cell, patterns []*infer.Pattern) bool {
	cost := func(need selection.Need) int { return 2*len(need.Features) + min(len(need.Assumptions), 1) }
	for _, p := range patterns {
		need := t.Need(p)
		if need.Unmet || c.Patterns != nil && cost(need) > cost(c.Need) || t.IsDead(p) {
			continue
		}
		if c.Patterns == nil || cost(need) < cost(c.Need) {
			c.Need, c.Patterns = need, nil
		}
		c.Patterns = append(c.Patterns, p)
	}
	switch {
	case c.Patterns == nil:
		return false
	case len(c.Features) > 0:
		c.Status = MissingFeature
	case len(c.Assumptions) > 0:
		c.Status = InCxx
	default:
		c.Status = Pattern
	}
	return true
}

func (t *Table) fillGeneric(c *Cell) {
	var uses []selection.Use
	queries := c.queries()
	for _, q := range queries {
		uses = append(uses, t.OfNode(q)...)
	}
	if t.choose(c, lists.Map(uses, func(use selection.Use) *infer.Pattern { return use.Pattern })) && c.Status == Pattern {
		c.Conditional = !slices.ContainsFunc(uses, func(use selection.Use) bool {
			return len(use.Conditions) == 0 && slices.Contains(c.Patterns, use.Pattern)
		})
		return
	}
	for _, q := range queries {
		if found := t.Mentions(q); len(found) > 0 {
			c.Mentions = found
		}
	}
	c.fallBack()
}

func (c *Cell) fallBack() {
	c.Status = cmp.Or(c.Status, Hole)
	if c.Status == Hole && len(c.Mentions) > 0 {
		c.Status = InCxx
	}
}

// findLackingTypes finds the vector types on which no arithmetic has a pattern without some feature.
func (t *Table) findLackingTypes() {
	usable := map[irtype.Type]bool{}
	for _, c := range t.Cells {
		if each := c.Types[0]; c.Group == Arithmetic && each.IsVector() && c.Patterns != nil {
			usable[each] = usable[each] || c.Status != MissingFeature
			if t.lacking[each] == nil {
				t.lacking[each] = c.Features
			}
		}
	}
	maps.DeleteFunc(t.lacking, func(each irtype.Type, _ []string) bool { return usable[each] })

	// A subtarget that can use no scalable vector also lacks those for which C++ does all the arithmetic.
	scalable := lists.Filter(t.Types, irtype.Type.IsScalable)
	at := slices.IndexFunc(scalable, func(each irtype.Type) bool { return t.lacking[each] != nil })
	if at >= 0 && !slices.ContainsFunc(scalable, func(each irtype.Type) bool { return usable[each] }) {
		for _, each := range lists.Filter(scalable, func(each irtype.Type) bool { return t.lacking[each] == nil }) {
			t.lacking[each] = t.lacking[scalable[at]]
		}
	}
}

// requireTypes makes a cell lack what any of some types lacks.
func (t *Table) requireTypes(c *Cell, types []irtype.Type) {
	for _, each := range types {
		if t.lacking[each] != nil && c.Status != MissingFeature {
			c.Status, c.Features = MissingFeature, t.lacking[each]
		}
		c.lacksType = c.lacksType || t.lacking[each] != nil
	}
}

// addIntrinsic adds a cell for each overload that has a pattern, or else one for the intrinsic as a whole.
func (t *Table) addIntrinsic(s signature) {
	var cells []*Cell
	name, byTypes := target.IntrinsicName(s.record), map[string][]*infer.Pattern{}
	for _, p := range t.OfIntrinsic(s.record) {
		types := s.overloads(p)
		key := irtype.Join(types)
		if byTypes[key] == nil {
			cells = append(cells, &Cell{Group: Intrinsics, Operation: name, Types: types, intrinsic: s})
		}
		byTypes[key] = append(byTypes[key], p)
	}
	cells = lists.Filter(cells, func(c *Cell) bool { return t.choose(c, byTypes[irtype.Join(c.Types)]) })
	if len(cells) == 0 {
		c := &Cell{Group: Intrinsics, Operation: name, intrinsic: s, Mentions: t.Mentions(selection.Query{Name: s.record.Name()})}
		if c.Features = t.NamesakeOff(name); c.Features != nil || len(byTypes) > 0 {
			c.Status, c.Unmet = MissingFeature, c.Features == nil
		}
		c.fallBack()
		cells = append(cells, c)
	}
	for _, c := range lists.Filter(cells, func(c *Cell) bool { return c.Status != MissingFeature }) {
		t.requireTypes(c, slices.Concat(c.Types, lists.Map(s.Slots, func(slot target.DeclaredType) irtype.Type { return slot.Declared })))
	}
	t.Cells = append(t.Cells, cells...)
}

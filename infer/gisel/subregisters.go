package gisel

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/registers"
	"github.com/tdinfer/tdinfer/records"
)

// The instructions whose operands have no class of their own, so that it must be inferred.
const (
	copyToClass = "COPY_TO_REGCLASS"
	extract     = "EXTRACT_SUBREG"
	insert      = "INSERT_SUBREG"
	widen       = "SUBREG_TO_REG"
	sequence    = "REG_SEQUENCE"
)

func isSubregister(n *infer.Node) bool {
	switch n.Record.Name() {
	case copyToClass, extract, insert, widen, sequence:
		return len(n.Operands) >= 2
	}
	return false
}

// indexOf returns the last operand, which is the index of those instructions that take one.
func indexOf(n *infer.Node) *infer.Node { return n.Operands[len(n.Operands)-1] }

func (j *judge) subregister(n *infer.Node) {
	root := n == j.pattern.Result
	switch n.Record.Name() {
	case copyToClass:
		j.value(n.Operands[0])
		if root || j.rules.UniformResults {
			j.needClass(n, n.Operands[1])
		}
	case extract:
		j.extraction(n)
	case sequence:
		j.sequence(n)
	default:
		j.fill(n)
		j.needClass(n, n.Operands[len(n.Operands)-2])
		if j.wholeOf(n) == nil {
			j.needIndex(n)
			j.skip(n, NoWhole, indexOf(n).Record, n.Types[0])
		}
	}
}

// needIndex fails on a leaf that stands for the index of n, but is another record.
func (j *judge) needIndex(n *infer.Node) {
	if index := indexOf(n); !j.rules.ChecksIndices && index.Kind == infer.Leaf && !j.is(index, target.IsSubRegIndex) {
		j.fail(index, NoIndex, index.Record, n.Record.Name())
	}
}

func (j *judge) extraction(n *infer.Node) {
	value, index := n.Operands[0], n.Operands[1]
	if !j.is(index, target.IsSubRegIndex) {
		if j.classOf(value) != nil {
			j.needIndex(n)
		}
		j.skip(index, ComputedIndex, n.Record, "")
		return
	}
	if value.Kind == infer.Instruction {
		j.nested(value)
	} else if value.IsLeaf() && !(j.rules.BareNames && j.parts.Find(value.Name) >= 0) {
		j.needOperand(value, value.Name)
	}
	from := j.needClass(n, value)
	if from == nil {
		return
	}
	switch part := j.classes.part(from, index.Record); {
	case part.class == nil && n != j.pattern.Result && !j.rules.UniformResults:
		// Those releases go on with a class that they did not find, and the outcome is a matter of chance.
	case part.class == nil:
		j.skip(n, NoPart, index.Record, from.name)
	case value.IsLeaf() && !part.whole:
		j.skip(n, PartialClass, index.Record, from.name)
	}
}

func (j *judge) sequence(n *infer.Node) {
	whole := j.needClass(n, n.Operands[0])
	for i := 1; i < len(n.Operands); i += 2 {
		j.value(n.Operands[i])
	}
	// For a later index that the class lacks, llvm-tblgen goes on with the class of the part before.
	if len(n.Operands) > 2 && j.classes.lacks(whole, n.Operands[2].Record) {
		j.fail(n.Operands[2], NoPart, n.Operands[2].Record, whole.name)
	}
}

// needClass returns the register class of an operand of user, or nil if that is an obstacle.
func (j *judge) needClass(user, operand *infer.Node) *class {
	c := j.classOf(operand)
	if c == nil {
		j.skip(operand, NoClass, user.Record, "")
	}
	return c
}

// classOf returns the register class that a node of a result is known to have, or nil.
func (j *judge) classOf(n *infer.Node) *class {
	if n.IsLeaf() {
		return j.classes.named(n.Record)
	}
	if n.Kind != infer.Instruction || len(n.Domains) == 0 {
		return nil
	}
	inst := j.t.Symbol(n.Record).Instruction
	if inst.Outs == 0 || !j.rules.SpareResults && (len(n.Domains) > 1 || inst.Outs > 1) {
		return nil
	}
	if !isSubregister(n) {
		return j.classes.ofOperand(inst.Operands[0].Record)
	}
	switch name := n.Record.Name(); {
	case name == sequence:
		return j.classes.named(n.Operands[0].Record)
	case name == copyToClass:
		return j.classes.named(n.Operands[1].Record)
	case name == widen && !j.rules.UniformResults:
		return nil
	case name == extract && j.rules.UniformResults:
		if from := j.classOf(n.Operands[0]); from != nil {
			return j.classes.part(from, n.Operands[1].Record).class
		}
		return nil
	}
	return j.wholeOf(n)
}

// wholeOf returns the class of a register that has the type of n and the sub-register that n names.
func (j *judge) wholeOf(n *infer.Node) *class {
	if n.Record.Name() == insert {
		if c := j.classOf(n.Operands[0]); c != nil {
			return c
		}
	}
	return j.classes.whole(n, indexOf(n).Record)
}

// A class is a register class, declared or inferred.
type class struct {
	name      string
	registers registers.Subset
}

// A part is the class of the sub-registers that a class has under one index, which is nil if there are none.
type part struct {
	class *class
	whole bool // every register of the class has one
}

// classes remembers what has been inferred of register classes.
type classes struct {
	t        *target.Target
	declared map[*records.Record]*class
	parts    map[partKey]part
	wholes   map[wholeKey]*class
}

type partKey struct {
	from  *class
	index *records.Record
}

type wholeKey struct {
	valueType string
	index     *records.Record
}

func newClasses(t *target.Target) *classes {
	c := &classes{t, map[*records.Record]*class{}, map[partKey]part{}, map[wholeKey]*class{}}
	for _, each := range t.Classes {
		c.declared[each.Record] = &class{each.Record.Name(), each.Subset()}
	}
	return c
}

// named returns the class that a leaf names, unless that depends on the mode.
func (c *classes) named(r *records.Record) *class { return c.declared[c.t.ClassBehind(r)] }

// ofOperand returns the class of an instruction's operand, in the first mode that it lists.
func (c *classes) ofOperand(r *records.Record) *class {
	r = c.t.ClassBehind(r)
	if c.t.Traits(r).Any(target.IsClassByMode) && len(r.Defs("Objects")) > 0 {
		r = r.Defs("Objects")[0]
	}
	return c.declared[r]
}

func (c *classes) part(from *class, index *records.Record) part {
	found, known := c.parts[partKey{from, index}]
	if !known {
		if subs, whole := c.t.Registers.SubRegisters(from.registers, index); subs.Len() > 0 {
			found = part{&class{index.Name() + " of " + from.name, subs}, whole}
		}
		c.parts[partKey{from, index}] = found
	}
	return found
}

// lacks reports whether a class, which may be nil, has no part under a record that is an index.
func (c *classes) lacks(from *class, index *records.Record) bool {
	return from != nil && c.t.Traits(index).Any(target.IsSubRegIndex) && c.part(from, index).class == nil
}

// whole returns the largest allocatable class that has an index and, in every mode, the type of n.
func (c *classes) whole(n *infer.Node, index *records.Record) *class {
	key := wholeKey{n.Types[0], index}
	largest, known := c.wholes[key]
	if known {
		return largest
	}
	for _, each := range c.t.Classes {
		holders, like := c.t.Registers.Holders(each.Class, index)
		if holders.Len() == 0 || !like.Allocatable() || largest != nil && holders.Len() <= largest.registers.Len() {
			continue
		}
		if slices.ContainsFunc(like.Record.Defs("RegTypes"), func(vt *records.Record) bool { return c.t.Symbol(vt).Named == n.Domains[0] }) {
			largest = &class{like.Record.Name(), holders}
		}
	}
	c.wholes[key] = largest
	return largest
}

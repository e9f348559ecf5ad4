package infer

import (
	"cmp"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// Complexity returns the size of the source plus the record's AddedComplexity. LLVM tries the highest first.
func (p *Pattern) Complexity() int { return p.Source.size() + p.AddedComplexity() }

// AddedComplexity returns the field of that name.
func (p *Pattern) AddedComplexity() int {
	added, _ := p.Record.Int("AddedComplexity")
	return int(int32(added))
}

// What the parts of a source add to its complexity.
const (
	nodeSize      = 3
	literalSize   = nodeSize + 2
	predicateSize = 1 // however many test the node
)

func (n *Node) size() int {
	switch {
	case n.Kind == Literal:
		return literalSize + n.predicateSize()
	case n.t.Traits(n.Record).Any(target.IsComplex):
		stated, _ := n.Record.Int("Complexity")
		if stated == -1 {
			return nodeSize + nodeSize*n.t.Symbol(n.Record).Width
		}
		return nodeSize + int(stated)
	}
	size := nodeSize + n.predicateSize()
	if n.Kind == Intrinsic {
		size += literalSize // its number
	}
	for _, operand := range n.Operands {
		size += operand.operandSize()
	}
	return size
}

func (n *Node) operandSize() int {
	switch {
	case n.Kind == Literal:
		return literalSize
	case !n.IsLeaf() && (len(n.Types) == 0 || n.Types[0] == "Other"):
		return 0
	case !n.IsLeaf() || n.t.Traits(n.Record).Any(target.IsComplex):
		return n.size()
	case n.role() == target.ConstantVector:
		return nodeSize + predicateSize
	}
	return n.predicateSize()
}

func (n *Node) predicateSize() int { return min(len(n.Predicates), 1) * predicateSize }

func (n *Node) role() target.Role {
	if n.Record == nil {
		return target.NoRole
	}
	return n.t.Symbol(n.Record).Role
}

// A Priority is all that decides when LLVM tries a pattern. It keeps no tree alive.
type Priority struct {
	Complexity int
	// Cost counts the instructions of the result, and ten more for each with a custom inserter.
	Cost int
	// CodeSize sums that field of the result's instructions.
	CodeSize int
	// Split says that llvm-tblgen makes a copy of the pattern for each hardware mode.
	Split bool

	vector, float        bool // the type of the root
	own                  bool // the pattern is an instruction's
	alternative, variant int32
	record               *records.Record
	release              *target.Release
}

// Priority returns the pattern's place in the order of matching.
func (p *Pattern) Priority() Priority {
	t := p.Source.t
	priority := Priority{
		Complexity: p.Complexity(), Split: t.Release.SplitsModes && p.Modes > 1, own: p.own,
		alternative: int32(p.Alternative), variant: int32(p.Variant), record: p.Record, release: &t.Release,
	}
	if len(p.Source.Domains) > 0 {
		info := t.Types.Info(t.Types.Entries(p.Source.Domains[0]).Union().Min())
		priority.vector, priority.float = info.Vector, info.Float
	}
	priority.addCost(p.Result)
	return priority
}

func (a *Priority) addCost(n *Node) {
	if n.Kind == Instruction {
		instruction := n.t.Symbol(n.Record).Instruction
		a.Cost, a.CodeSize = a.Cost+instruction.Cost, a.CodeSize+instruction.CodeSize
	}
	for _, operand := range n.Operands {
		a.addCost(operand)
	}
}

// A Criterion is one step of comparing priorities.
type Criterion uint8

// The criteria, in the order in which they apply.
const (
	ByType       Criterion = iota // scalars before vectors, then integers before floats; such patterns never compete
	ByComplexity                  // the higher first
	ByCost                        // the lower first
	ByCodeSize                    // the lower first
	BySplit                       // a pattern that is the same in all hardware modes first
	ByVariant                     // a source as it is written before a variant
	ByDefinition                  // the record that is defined first
	// Variants and split patterns are numbered anew, in the order in which llvm-tblgen lists patterns:
	ByOwner       // those of instructions, by definition, before those of Pats
	ByName        // Pats by name, in the release's order of names
	ByAlternative // within one record
)

// Compare is negative if LLVM tries a before b, and positive if after.
func (a *Priority) Compare(b *Priority) int {
	order, _ := a.Decide(b)
	return order
}

// Decide returns what Compare does, and the criterion that decides.
func (a *Priority) Decide(b *Priority) (int, Criterion) {
	renumbered := a.Split || a.variant > 0
	switch {
	case a.vector != b.vector:
		return firstIf(b.vector), ByType
	case a.float != b.float:
		return firstIf(b.float), ByType
	case a.Complexity != b.Complexity:
		return cmp.Compare(b.Complexity, a.Complexity), ByComplexity
	case a.Cost != b.Cost:
		return cmp.Compare(a.Cost, b.Cost), ByCost
	case a.CodeSize != b.CodeSize:
		return cmp.Compare(a.CodeSize, b.CodeSize), ByCodeSize
	case a.Split != b.Split:
		return firstIf(b.Split), BySplit
	case (a.variant > 0) != (b.variant > 0):
		return firstIf(b.variant > 0), ByVariant
	case !renumbered && a.record != b.record:
		return cmp.Compare(a.record.ID(), b.record.ID()), ByDefinition
	}
	return a.decideByList(b)
}

// decideByList compares by the order in which llvm-tblgen lists the patterns as written.
func (a *Priority) decideByList(b *Priority) (int, Criterion) {
	switch {
	case a.own != b.own:
		return firstIf(a.own), ByOwner
	case a.record == b.record:
		return cmp.Or(cmp.Compare(a.alternative, b.alternative), cmp.Compare(a.variant, b.variant)), ByAlternative
	case a.own:
		return cmp.Compare(a.record.ID(), b.record.ID()), ByDefinition
	}
	return a.release.CompareNames(a.record, b.record), ByName
}

func firstIf(first bool) int {
	if first {
		return -1
	}
	return 1
}

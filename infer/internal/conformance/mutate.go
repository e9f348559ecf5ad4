package conformance

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Kind is a way to edit a backend.
type Kind string

// The kinds of edit.
const (
	DropCast         Kind = "drop-cast"         // (i32 x) becomes x
	AddCast          Kind = "add-cast"          // x becomes (i32 x)
	ChangeType       Kind = "change-type"       // in a dag or a template argument
	AddTypeToClass   Kind = "add-type-to-class" // in the type list of a register class
	AddClass         Kind = "add-class"         // a register class of some type, after another
	DeleteConstraint Kind = "delete-constraint" // of a type profile
	RenameOperand    Kind = "rename-operand"
	DropOperand      Kind = "drop-operand"
	SwapOperands     Kind = "swap-operands"
	ChangeOperator   Kind = "change-operator" // to another node, fragment, instruction or intrinsic
	ChangeLeaf       Kind = "change-leaf"     // to another class, operand, register and so on
	EnlargeLiteral   Kind = "enlarge-literal"
	FlipFlag         Kind = "flip-flag"       // mayLoad and its like
	OperandList      Kind = "operand-list"    // an entry of outs, ins or ops is dropped, changed or added
	ImplicitDefs     Kind = "implicit-defs"   // a register is put first in Defs, or taken out
	ChangeProfile    Kind = "change-profile"  // a count, an index, a constraint or a property of a node
	ChangeFragment   Kind = "change-fragment" // a fragment becomes another in a template argument
	ChangeIntrinsic  Kind = "change-intrinsic"
	ChangeMode       Kind = "change-mode"
	SubRegisters     Kind = "sub-registers" // a part, an index or a stride of a register or a tuple
	ChangeIndex      Kind = "change-index"  // a sub-register index becomes another, mostly in a pattern
)

// A Mutant is a backend with one edit.
type Mutant struct {
	Kind        Kind
	Span        source.Span // what is replaced, in the original file
	Replacement string
	Statement   source.Span // around Span, for the edits of [NewBuildMutator]
}

// Path returns the path of the edited file.
func (m Mutant) Path() string { return m.Span.Path() }

// Line returns the line on which the edit starts.
func (m Mutant) Line() int { return m.Span.Position().Line }

// Text returns the whole text of the edited file.
func (m Mutant) Text() string {
	return m.Span.File.Text[:m.Span.Start] + m.Replacement + m.Span.File.Text[m.Span.End:]
}

// Apply returns the input with the edit made.
func (m Mutant) Apply(in Input) Input { return in.With(m.Path(), m.Text()) }

func (m Mutant) String() string {
	return fmt.Sprintf("%s: %s: %q becomes %q", m.Span.Location(), m.Kind, m.Span.Text(), m.Replacement)
}

// A site is a place that can be edited, and a way to draw its new text.
type site struct {
	span, statement source.Span
	rewrite         func(*rand.Rand) string
}

// A Mutator makes one-place edits of a backend. It is safe for concurrent use.
type Mutator struct {
	sites map[Kind][]site
}

// NewMutator finds the places to edit in a backend that passes its check: those in the files
// beside its root, and the declarations of the intrinsics that those files name.
func NewMutator(b *check.Backend) *Mutator {
	f := newSiteFinder(b.Records)
	var headers []*tdparse.Unit
	for unit := range b.Program.Root.Units() {
		if isBeside(unit.File, b.Root) {
			unit.Tree().Inspect(f.inspect)
		} else {
			headers = append(headers, unit)
		}
	}
	for _, unit := range headers {
		unit.Tree().Inspect(func(node tdparse.Node) bool {
			if def, ok := node.(*tdparse.Def); ok && def.Name != nil && f.usedIntrinsics[def.Name.Where().Text()] {
				tdparse.Inspect(def, f.inspect)
			}
			return true
		})
	}
	return &Mutator{sites: f.sites}
}

// isBeside reports whether a file is in the folder of a root, or below it.
func isBeside(file *source.File, root string) bool {
	return strings.HasPrefix(file.Path, filepath.Dir(root)+string(filepath.Separator))
}

// Kinds returns the kinds of edit for which the backend has a place.
func (m *Mutator) Kinds() []Kind { return slices.Sorted(maps.Keys(m.sites)) }

// Mutant returns the edit that a seed stands for, drawn evenly from the given kinds, or from all
// if none is given. It reports false if the backend has no place for any of them.
func (m *Mutator) Mutant(seed uint64, kinds ...Kind) (Mutant, bool) {
	possible := slices.DeleteFunc(m.Kinds(), func(kind Kind) bool { return len(kinds) > 0 && !slices.Contains(kinds, kind) })
	random := rand.New(rand.NewPCG(seed, 0))
	const attempts = 100 // a draw may give the old text again
	for i := 0; i < attempts && len(possible) > 0; i++ {
		kind := pick(random, possible...)
		at := pick(random, m.sites[kind]...)
		if text := at.rewrite(random); text != at.span.Text() {
			return Mutant{Kind: kind, Span: at.span, Replacement: text, Statement: at.statement}, true
		}
	}
	return Mutant{}, false
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

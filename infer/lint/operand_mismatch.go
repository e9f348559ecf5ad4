package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/ranges"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

func operandMismatch() Check {
	var gathered gathering[recordsByRoot]
	return Check{
		Codes: []diag.Code{diag.OperandMismatch},
		Sieve: func(dry *Pass) sieve {
			byRoot := gathered.add(recordsByRoot{})
			return func(_ int, patterns []*infer.Pattern) concern {
				excesses := excessFinder{Pass: dry}
				for _, p := range patterns {
					byRoot.add(p)
					checkOperands(dry, p, &excesses)
				}
				if !dry.takeFindings() && excesses.list == nil {
					return cleared
				}
				return suspect
			}
		},
		Run: func(pass *Pass) {
			excesses := excessFinder{Pass: pass}
			for p := range pass.Patterns() {
				checkOperands(pass, p, &excesses)
			}
			excesses.report(gathered.all)
		},
	}
}

func checkOperands(pass *Pass, p *infer.Pattern, excesses *excessFinder) {
	for n := range p.Result.All() {
		if n.Kind != infer.Instruction {
			continue
		}
		n.EachFill(func(slot target.Slot, class *target.Operand, value *infer.Node) {
			f := &fill{pass, p, n.Record, slot, class.Record, value, sourceOf(p, value)}
			f.checkKind()
			if value.Kind == infer.Literal {
				f.checkLiteral()
			} else if value.Kind == infer.Operation || value.IsLeaf() {
				f.checkRange(excesses)
			}
		})
	}
}

// A fill is a value that a result gives to an operand of an instruction.
type fill struct {
	*Pass
	pattern     *infer.Pattern
	instruction *records.Record
	slot        target.Slot
	class       *records.Record // the slot's, or that of one of its parts
	value       *infer.Node
	from        binding // without a node if the value has none
}

// A binding is the node of a source that gives a name its value: operand index of parent, which is nil for the root.
type binding struct {
	node, parent *infer.Node
	index        int
}

func (b binding) isImmArg() bool { return b.parent != nil && b.parent.IsImmArg(b.index) }

func bindingOf(name string, at binding) binding {
	if at.node.Name == name {
		return at
	}
	for i, operand := range at.node.Operands {
		if found := bindingOf(name, binding{operand, at.node, i}); found.node != nil {
			return found
		}
	}
	return binding{}
}

// sourceOf returns the node that a value of the result is taken from, unless a ComplexPattern makes it.
func sourceOf(p *infer.Pattern, value *infer.Node) binding {
	if value.Name == "" {
		return binding{}
	}
	b := bindingOf(value.Name, binding{node: p.Source})
	if b.parent != nil && b.parent.Kind == infer.Complex {
		return binding{}
	}
	return b
}

func (f *fill) wantsRegister() bool {
	traits := f.Target.Traits(f.class)
	return traits.Any(target.IsRegisterClass|target.IsClassByMode) ||
		traits.Any(target.IsRegisterOperand) && f.class.Text("OperandType") == "OPERAND_REGISTER"
}

func (f *fill) wantsConstant() bool {
	traits := f.Target.Traits(f.class)
	return traits.Any(target.IsOperand) && len(f.Target.Symbol(f.class).Operand.Parts) == 0 &&
		(f.class.Text("OperandType") == "OPERAND_IMMEDIATE" || traits.Any(target.IsFragment) && f.class.Text("ImmediateCode") != "")
}

// constant describes the value if it is sure to be a constant in the instruction that is built.
func (f *fill) constant() string {
	if f.value.Kind == infer.Literal {
		return "the constant " + f.value.Label()
	}
	b := f.from
	switch {
	case b.node == nil:
	case b.node.Opcode() == "ISD::TargetConstant" || isPlainConstant(f.value) && b.node.IsImmediate():
		return "the constant $" + f.value.Name
	case b.node.IsLeaf() && b.isImmArg() && !f.Target.Traits(b.node.Record).Any(target.IsComplex):
		return fmt.Sprintf("the constant $%s, an ImmArg of %s", f.value.Name, b.parent.Label())
	}
	return ""
}

// register describes the value if it is sure to be a register.
func (f *fill) register() string {
	if f.value.Kind == infer.Instruction {
		return "the register that " + f.value.Label() + " defines"
	}
	b := f.from
	if b.node == nil || b.isImmArg() {
		return ""
	}
	if isPlainConstant(b.node) && f.value.IsLeaf() {
		return fmt.Sprintf("$%s in a register, as the result does not call it %s:$%[1]s", f.value.Name, nameOf(b.node))
	}
	// A target's own node may hold a target constant anywhere, and so may a few of LLVM's where a pattern names only a type.
	if b.parent == nil || b.node.Kind != infer.Leaf || len(b.node.Predicates) > 0 || !isGeneric(b.parent) {
		return ""
	}
	traits := f.Target.Traits(b.node.Record)
	if traits.Any(target.IsRegisterClass|target.IsClassByMode|target.IsRegisterOperand) || traits.Any(target.IsValueType) && takesAnyValue(b) {
		return "the register $" + f.value.Name
	}
	return ""
}

// isGeneric reports whether a node comes from the program, and not from the target's lowering.
func isGeneric(n *infer.Node) bool {
	return n == nil || n.Kind == infer.Intrinsic || strings.HasPrefix(n.Opcode(), "ISD::")
}

// takesAnyValue reports whether a program can put any value of the type at a place, unlike at a lane's index or a shift's count.
func takesAnyValue(b binding) bool {
	if b.parent == nil || b.parent.Kind == infer.Intrinsic {
		return true
	}
	switch strings.TrimPrefix(b.parent.Opcode(), "ISD::") {
	case "ADD", "SUB", "MUL", "SDIV", "UDIV", "SREM", "UREM", "MULHS", "MULHU", "AND", "OR", "XOR", "ADDC", "ADDE", "SUBC", "SUBE",
		"SMIN", "SMAX", "UMIN", "UMAX", "SETCC", "SELECT", "STORE":
		return true
	}
	return false
}

func (f *fill) checkKind() {
	var wanted, given string
	if f.wantsRegister() {
		wanted, given = "a register", f.constant()
	} else if f.wantsConstant() {
		wanted, given = "a constant", f.register()
	}
	if given != "" {
		f.report(true, f.value, "%s takes %s, but is given %s", f.operand(), wanted, given)
	}
}

func (f *fill) operand() string { return "$" + f.slot.Name() + " of " + f.instruction.Name() }

// checkLiteral compares a literal with the operand's own leaf. Where only a field is narrower, it is mostly encoded on purpose.
func (f *fill) checkLiteral() {
	if !f.Target.Traits(f.class).Any(target.IsFragment) {
		return
	}
	width := f.value.Bits()
	if held, own := f.Target.OwnLeaf(f.class, width); own && width > 0 && width <= 64 && !held.Has(f.value.Value<<(64-width)>>(64-width)) {
		f.report(true, f.value, "%s holds %s, but is given %d", f.operand(), held, f.value.Value)
	}
}

// checkRange compares the values that are sure to match with those that the operand may hold.
func (f *fill) checkRange(excesses *excessFinder) {
	b := f.from
	if b.node == nil || !b.node.IsImmediate() {
		return
	}
	n, width := b.node, b.node.Bits()
	plain := len(n.Predicates) == 0
	if width == 0 || width > 64 || plain && !takesAnyValue(b) {
		return
	}
	held, own := f.Target.OwnLeaf(f.class, width)
	own = own && leafOf(n) != f.class // else only the field can disagree with the leaf
	certain := own && !plain && isGeneric(b.parent)
	if !certain && !f.WantsLikely(diag.OperandMismatch) || f.isTestedAbove(n) {
		return
	}
	values, holds, what := n.Values().Sure.And(f.meaningful(b)), held, ""
	if own {
		what = "holds " + holds.String()
	} else {
		bits := f.Target.FieldWidth(f.instruction, f.slot)
		// A leaf that allows nearly a whole word says that the instruction can be extended, and one
		// with no more values than the field has, that the opcode supplies the upper bits.
		word := width
		if bits < 32 {
			word = min(width, 32)
		}
		if bits == 0 || bits >= word || plain && bits >= 32 || !plain && (!ranges.Signed(word-2).Covers(values) || values.Extent() < 1<<bits) {
			return
		}
		holds, what = ranges.Signed(bits).Or(ranges.Unsigned(bits)), "is encoded in "+prose.Count(bits, "bit")
	}
	if values = values.Without(holds); !values.Empty() && !(plain && isBounded(b)) {
		excesses.list = append(excesses.list, excess{*f, n, values, what, certain})
	}
}

// meaningful returns the constants that can reach selection at a place. LLVM folds a lane or a shift beyond the end
// to undef, reduces the count of a rotation, and drops an operation that a constant makes trivial.
func (f *fill) meaningful(b binding) ranges.Set {
	if b.parent == nil || b.index != len(b.parent.Operands)-1 {
		return ranges.All()
	}
	whole := f.typeInfo(b.parent.Operands[0])
	switch b.parent.Opcode() {
	case "ISD::EXTRACT_VECTOR_ELT", "ISD::INSERT_VECTOR_ELT":
		if !whole.Scalable {
			return ranges.Between(0, int64(whole.Count)-1)
		}
	case "ISD::SHL", "ISD::SRL", "ISD::SRA", "ISD::ROTL", "ISD::ROTR":
		return ranges.Between(1, int64(whole.Bits)-1)
	case "ISD::ADD", "ISD::SUB", "ISD::OR", "ISD::XOR":
		return ranges.All().Without(ranges.Between(0, 0))
	case "ISD::AND":
		return ranges.All().Without(ranges.Between(-1, 0))
	}
	return ranges.All()
}

// isBounded reports whether the declaration of an intrinsic gives an operand a range, which IR must keep to.
func isBounded(b binding) bool {
	return b.parent != nil && slices.ContainsFunc(b.parent.Record.Defs("IntrProperties"), func(property *records.Record) bool {
		number, _ := property.Int("ArgNo")
		return property.Get("Upper") != nil && int(number) == b.index+1
	})
}

// isTestedAbove reports whether the C++ of an outer node may limit a node's value.
func (f *fill) isTestedAbove(n *infer.Node) bool {
	readsOperands := func(r *records.Record) bool {
		p := f.Target.Symbol(r).Predicate
		return p.UsesOperands || strings.Contains(p.Code, "Operand") || strings.Contains(p.Code, "(N")
	}
	for above := range f.pattern.Source.All() {
		if above != n && slices.ContainsFunc(above.Predicates, readsOperands) && slices.Contains(slices.Collect(above.All()), n) {
			return true
		}
	}
	return false
}

func (f *fill) report(certain bool, at *infer.Node, format string, args ...any) {
	r := f.pattern.Record
	d := diag.New(diag.OperandMismatch, f.at(r, at), format, args...)
	d.Notef(f.slot.Span(), "$%s is declared here", f.slot.Name())
	found := report{Diagnostic: d, record: r, likely: !certain}
	if at != f.value { // a leaf of the source, which is often an argument
		found.node = at
	}
	if !certain && len(at.Predicates) == 0 {
		d.Help, found.habit = "match it with a leaf that tests its range", at.Label()
	}
	f.add(found)
}

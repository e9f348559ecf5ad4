package infer

import (
	"slices"

	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// A Reason is the kind of rule behind a step.
type Reason uint8

// The reasons, with the meaning of a step's Record.
const (
	Copied             Reason = iota // the node starts as a copy of From, such as a node of a fragment's body
	WrittenCast                      // Record is the value type
	Declared                         // Record is the leaf's class, type, register, operand or ComplexPattern
	IntegerLiteral                   // a literal is an integer
	Constraint                       // Record is an SDTypeConstraint of the node At
	IntrinsicType                    // Record is an LLVMType of the intrinsic At
	InstructionOperand               // Record is the class of an operand of the instruction At
	ImplicitDef                      // Record is the first register in the Defs of the instruction At
	InsertedInto                     // INSERT_SUBREG has the type of its first operand
	FragmentRoot                     // the root of the fragment Record takes the casts on its use, From
	Destination                      // an instruction's result starts as the destination From of its set
	SameName                         // From has the same name
	RootExchange                     // From is the root on the other side of the pattern
	Forced                           // an instruction's result that nothing decides takes its first type
)

// A Step is one change of the domain of one result.
// If Before is unknown and the rule only filters, the step seeded the result with legal types.
type Step struct {
	Node          *Node
	Result        int
	Before, After types.Domain
	Reason        Reason
	// At is the node whose rule made the step, and Record the record behind the rule. Either may be nil.
	At     *Node
	Record *records.Record
	// From and FromResult are the other variable of a rule that has two.
	From       *Node
	FromResult int
	// Within is the record or fragment that was being typed.
	Within *records.Record
}

// Span returns where the rule was written: a cast, a constraint, or else the node that has the rule.
func (st Step) Span() source.Span {
	switch st.Reason {
	case WrittenCast:
		if casts := st.Node.Casts(); len(casts) > 0 {
			i := slices.IndexFunc(casts, func(cast *records.Dag) bool { return cast.Operator == st.Record })
			return casts[max(i, 0)].OperatorSpan()
		}
	case Constraint:
		if span := constraintSpan(st.At, st.Record); span.IsValid() {
			return span
		}
	}
	if st.At != nil {
		return st.At.Span()
	}
	return st.Node.Span()
}

// constraintSpan finds a constraint in the list of a node's profile. The record's own place will not
// do, because equal constraints share one record.
func constraintSpan(n *Node, constraint *records.Record) source.Span {
	if list, ok := n.t.Symbol(n.Record).Profile.Record.Get("Constraints").(*records.List); ok {
		if i := slices.Index(list.Items, records.Value(constraint)); i >= 0 {
			return list.ItemSpan(i)
		}
	}
	return source.Span{}
}

// A tracedStep is a step with the record that was being typed.
type tracedStep struct {
	step
	within *records.Record
}

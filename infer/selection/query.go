// Package selection says which patterns of a backend select an operation.
//
// An operation is known by the name that C++ gives it, such as ISD::FP_TO_FP16 or
// Intrinsic::arm_neon_vmaxs, since several records may stand for one opcode. An [Index] notes which
// records name each operation, so a question solves only those again. A pattern selects an operation
// if its root is that operation; what C++ does before or instead of the patterns is only cited.
package selection

import (
	"fmt"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/features"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A Query asks about one operation. Whatever it leaves out matches anything.
type Query struct {
	Text string // how to show the query
	// Name is an intrinsic, with or without its overload suffix, or a node or fragment in any spelling.
	Name   string
	Origin Origin

	// Results and Operands leave out chains, glue and an intrinsic's ID. Each is nil if not given.
	Results  []irtype.Type
	Operands []Operand
	// Types are those that were given without a position.
	Types     []irtype.Type
	Access    Access
	Condition string // a condition code, such as SETOLT

	// Failure is the stage in which a log says that the compiler gave up.
	Failure Stage
	// OneOfSeveral says that the log does not tell whether this operation is the one that failed.
	OneOfSeveral bool
	// Incidental says that the operation is arithmetic beside intrinsics or atomics, and is of interest only if it fails.
	Incidental bool
	Subtarget  Subtarget

	// assumed holds, for a part of a tree, the conditions of the patterns that cover the parts before it.
	assumed []*features.Condition
}

// String shows every part of a query, so that only equal ones are shown alike.
func (q *Query) String() string {
	if q == nil {
		return ""
	}
	return fmt.Sprint(*q)
}

// An Origin says where a query comes from, and so how strictly its types are to be read.
type Origin uint8

// The origins.
const (
	Written  Origin = iota // by a person
	Declared               // in IR, whose types have not been legalized
	Logged                 // as a node in a log, which may have more operands than a pattern shows
)

// A Stage is a part of code generation.
type Stage uint8

// The stages.
const (
	NoStage Stage = iota
	Legalization
	Selection
	GlobalSelection // by GlobalISel
	GlobalLegalization
	GlobalMapping // to register banks
)

// An Operand is what is known of one operand.
type Operand struct {
	Type irtype.Type
	// Node is the name that a log prints for the node that gives the operand.
	Node string
	// Value is the number of a constant, in decimal.
	Value string
	// Variable says that it is no constant, where Node is not known.
	Variable bool
	// Tree is the operation that gives the operand, if more is known of it than its name.
	Tree *Query
}

// VariableNode is the Node of an operand that is only a value in a register.
const VariableNode = "CopyFromReg"

// An Access is what is known of how a node reads or writes memory.
type Access struct {
	Conversion target.Conversion
	Memory     irtype.Type // for a query, the whole type in memory
	Bits       int         // its size, if only that is known
	Indexed    bool        // the address is incremented or decremented
	Ordering   string      // as in IR: monotonic, acquire, release, acq_rel or seq_cst
	// AddressSpace is a number in decimal.
	AddressSpace string
}

func (q *Query) operandTypes() []irtype.Type {
	return lists.Map(q.Operands, func(o Operand) irtype.Type { return o.Type })
}

// OperandsOf returns operands of which only the types are known.
func OperandsOf(list []irtype.Type) []Operand {
	return lists.Map(list, func(t irtype.Type) Operand { return Operand{Type: t} })
}

// isTyped reports whether the query asks for less than the operation as a whole.
func (q *Query) isTyped() bool {
	return len(q.Results)+len(q.Operands)+len(q.Types) > 0 || q.Access != Access{} || q.Condition != ""
}

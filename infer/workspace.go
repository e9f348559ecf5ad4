package infer

import (
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A workspace is what all steps of the work on one record share.
//
// The first fault ends that work: every later step checks ok, or is harmless.
type workspace struct {
	t       *target.Target
	algebra *types.Algebra
	library library
	arena   arena
	tracing bool // a query has asked for the trace
	trace   []tracedStep

	record              *records.Record
	fault               *fault
	size, depth, visits int // counted against the limits
}

func (w *workspace) ok() bool { return w.fault == nil }

// fail records a fault at a node, unless there is one already, and returns it for more detail.
func (w *workspace) fail(kind FailureKind, at *node, format string, args ...any) *fault {
	if !w.ok() {
		return &fault{}
	}
	w.fault = &fault{Failure: Failure{Kind: kind, Message: fmt.Sprintf(format, args...)}, node: at}
	return w.fault
}

// malformed records a fault in the text at a site, for which there is no node.
func (w *workspace) malformed(at Site, format string, args ...any) *fault {
	f := w.fail(Malformed, nil, format, args...)
	f.Span = at.Span()
	return f
}

// usable reports whether a symbol's declaration is sound. If not, its faults stand for the record's.
func (w *workspace) usable(sym *target.Symbol) bool {
	if len(sym.Faults) > 0 {
		w.blockOn(sym.Record).causes = sym.Faults
	}
	return len(sym.Faults) == 0
}

func (w *workspace) blockOn(declaration *records.Record) *fault {
	return w.fail(Blocked, nil, "%s cannot be used until its own error is mended", declaration.Name()).declaredBy(declaration)
}

// requireFields fails if the record has one of the fields but leaves it unset.
func (w *workspace) requireFields(fields ...string) {
	for _, field := range fields {
		if _, unset := w.record.Get(field).(records.Unset); unset {
			w.fail(Malformed, nil, "%s must have a value", field).Span = faults.FieldPlace(w.record, field)
		}
	}
}

// hasValue reports whether an operand has a result for its parent to constrain.
func (w *workspace) hasValue(operand, parent *node) bool {
	if len(operand.types) == 0 {
		w.rejectVoidOperand(operand, parent)
	}
	return len(operand.types) > 0
}

func (w *workspace) rejectVoidOperand(operand, parent *node) {
	w.fail(Malformed, operand, "%s has no result, so it cannot be an operand of %s", operand.label(), parent.label()).declaredBy(operand.record())
}

func (w *workspace) requireSameTypes(n, earlier *node) {
	if !slices.EqualFunc(n.types, earlier.types, w.algebra.Equal) {
		w.fail(Contradiction, n, "$%s has other types here than elsewhere in the pattern", n.name).other = earlier
	}
}

// failTyping records a fault that has no message, because its cause lies in the steps.
func (w *workspace) failTyping(kind FailureKind, at *node) *fault { return w.fail(kind, at, "") }

// reportOpen fails if the trees are ambiguous, and reports whether they are.
func (w *workspace) reportOpen(trees []*node) bool {
	var open []*node
	for _, tree := range trees {
		tree.find(func(n *node) bool {
			if n.isOpen() {
				open = append(open, n)
			}
			return false
		})
	}
	if open != nil {
		w.failTyping(Ambiguous, open[0]).open = lists.Distinct(open)
	}
	return open != nil
}

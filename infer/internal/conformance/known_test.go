package conformance

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/diag"
)

// knownRejections are the errors that tdinfer reports on purpose although llvm-tblgen may pass.
// No difference in the other direction is accepted.
var knownRejections = []struct{ message, reason string }{
	{"has an out with default values", "llvm-tblgen writes past the end of the node's results, and crashes or not by luck"},
	{"is commutative or associative, so it needs two operands", "llvm-tblgen reads an operand that is not there, and crashes or not by luck"},
}

func isKnown(c Comparison) bool {
	return c.Ours != nil && !slices.ContainsFunc(diag.Split(c.Ours), func(d *diag.Diagnostic) bool {
		for _, known := range knownRejections {
			if strings.Contains(d.Message, known.message) {
				return false
			}
		}
		return true
	})
}

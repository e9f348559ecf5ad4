package query

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/infer/target"
)

var (
	conditionCode = regexp.MustCompile(`(?i)^(?:ISD::)?(set(?:[ou]?(?:eq|ne|[gl][te])|o|uo|true2?|false2?))$`)

	conversion = regexp.MustCompile(`\b(trunc to|(?:any|s|z)ext from) (\w+)`)
	indexing   = regexp.MustCompile(`<(?:pre|post)-(?:inc|dec)>`)
	ordering   = regexp.MustCompile(`[( ](monotonic|acquire|release|acq_rel|seq_cst) `)
	// The size is `(s32) from` in bits, and in older releases `4 from` or `LD4[` in bytes.
	sizeInBits  = regexp.MustCompile(`\([sif](\d+)\)(?: from| into| on|,|\))`)
	sizeInBytes = regexp.MustCompile(`\b(?:LDST|LD|ST)(\d+)\[|(?:load|store|monotonic|acquire|release|acq_rel|seq_cst) (\d+)(?: from| into| on|,|\))`)
	memoryStart = regexp.MustCompile(`<\((?:[\w"-]+ )*(?:load|store)\b`)
	spaceNumber = regexp.MustCompile(`, addrspace (\d+)`)
)

// readAccess reads the memory operand that a log prints with a node.
func readAccess(details string) selection.Access {
	a := selection.Access{Indexed: indexing.MatchString(details)}
	if m := conversion.FindStringSubmatch(details); m != nil {
		a.Conversion, a.Memory = target.Conversion(m[1]), irtype.Type(m[2])
	}
	if m := ordering.FindStringSubmatch(details); m != nil {
		a.Ordering = m[1]
	}
	if m := sizeInBits.FindStringSubmatch(details); m != nil {
		a.Bits = size(m[1])
	} else if m := sizeInBytes.FindStringSubmatch(details); m != nil {
		a.Bits = 8 * size(m[1]+m[2])
	}
	if m := spaceNumber.FindStringSubmatch(details); m != nil {
		a.AddressSpace = m[1]
	} else if memoryStart.MatchString(details) && strings.Contains(details, ">") {
		a.AddressSpace = "0"
	}
	return a
}

// size returns a number, or 0 for one that no memory access can have.
func size(digits string) int {
	n, err := strconv.ParseUint(digits, 10, 24)
	if err != nil {
		return 0
	}
	return int(n)
}

package query

import (
	"fmt"
	"strings"
)

// The limits on a log or IR. Lines that cannot name an operation are only skimmed, which is far quicker
// than parsing them, and count towards the first two alone.
const (
	MaxInput      = 256 << 20 // bytes of one file
	MaxLines      = 8_000_000
	MaxParsedLine = 64 << 10 // bytes
	MaxParsed     = 8 << 20  // bytes
	MaxOperations = 5000     // different ones
	// MaxNodes bounds a tree that is written as a query, and the nodes that are read below a failure.
	MaxNodes = 200
	// MaxCalls bounds the calls of one intrinsic, with different constants, that are asked about.
	MaxCalls = 64
)

// A reader holds what is left of the limits for one text.
type reader struct {
	parsed int
	err    error // the first limit that was passed
}

// mayParse reports whether a line may still be parsed, and counts it.
func (r *reader) mayParse(line string) bool {
	switch r.parsed += len(line); {
	case len(line) > MaxParsedLine:
		r.refuse("the line that starts %.40q is longer than the limit of %d KiB", strings.TrimSpace(line), MaxParsedLine>>10)
	case r.parsed > MaxParsed:
		r.refuse("its lines with operations are more than the limit of %d MiB", MaxParsed>>20)
	}
	return r.err == nil
}

// hasRoomFor reports whether so many operations may be asked about.
func (r *reader) hasRoomFor(operations int) bool {
	if operations > MaxOperations {
		r.refuse("it has more than the limit of %d different operations", MaxOperations)
	}
	return r.err == nil
}

func (r *reader) refuse(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

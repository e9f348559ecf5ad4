package target

import (
	"math"
	"strings"
	"sync"

	"github.com/tdinfer/tdinfer/infer/target/ranges"
	"github.com/tdinfer/tdinfer/records"
)

// leafRanges remembers what the code of leaves accepts. Many leaves have the same code.
type leafRanges struct {
	mu    sync.Mutex
	code  map[string]*ranges.Code
	known map[sizedCode]ranges.Range
}

type sizedCode struct {
	text  string
	width int
}

// Accepts returns the constants of a type with some bits that pass a fragment's own predicate.
// All is unknown if the size is not from 1 to 64.
func (t *Target) Accepts(fragment *records.Record, width int) ranges.Range {
	p := t.Symbol(fragment).Predicate
	switch {
	case p == nil || width < 1 || width > 64 || p.ImmediateType == "APFloat" || p.NoUse || p.OneUse || p.Code != "" && p.ImmediateCode != "":
		return ranges.Unknown()
	case !p.Tests():
		return ranges.Exactly(ranges.Signed(width))
	case p.ImmediateType == "APInt" && strings.Count(p.ImmediateCode, "Imm") != strings.Count(p.ImmediateCode, "Imm."):
		return ranges.Unknown() // its operators are not those of integers
	}
	key, l := sizedCode{p.Code + p.ImmediateCode, width}, t.leaves
	l.mu.Lock()
	defer l.mu.Unlock()
	r, known := l.known[key]
	if !known {
		if l.code[key.text] == nil {
			l.code[key.text] = ranges.Read(key.text)
		}
		r = l.code[key.text].Accepts(width)
		l.known[key] = r
	}
	return r
}

// OwnLeaf returns the constants of a type with some bits that an operand may accept where it serves as a leaf, which are
// those that it is meant to hold. It reports false for an operand that is no leaf, or that converts what it matches.
func (t *Target) OwnLeaf(operand *records.Record, width int) (ranges.Set, bool) {
	if !t.Traits(operand).Any(IsFragment) || !t.Symbol(operand).Predicate.HasCode() {
		return ranges.All(), false
	}
	if transform := operand.Def("OperandTransform"); transform != nil && transform.Text("XFormFunction") != "" {
		return ranges.All(), false
	}
	held := t.Accepts(operand, width).Possible
	// An i8 that may be 255 has the bits of -1. A leaf without an upper bound, such as Imm >= 0, means its sign.
	if meant := t.Accepts(operand, 64).Sure; width > 0 && width < 64 && !meant.Has(math.MaxInt64) {
		held = held.Or(meant.AsSigned(width))
	}
	return held, true
}

// FieldWidth returns how many bits of an operand's value reach an instruction's encoding, up to the highest.
// It is 0 if none do, or if C++ encodes the operand. The field holds a signed or an unsigned value of that width.
func (t *Target) FieldWidth(instruction *records.Record, slot Slot) (width int) {
	if slot.Record.Text("EncoderMethod") != "" || instruction.Text("PostEncoderMethod") != "" || len(slot.Parts) > 0 {
		return 0
	}
	for _, encoding := range t.Encodings(instruction) {
		for _, field := range encoding.Fields {
			if field.Name == slot.Name() {
				width = max(width, field.From+field.Width)
			}
		}
	}
	return width
}

package records

// Bits is a vector of bits, each known, unset or an expression.
type Bits struct {
	traits
	width int
	word  uint64  // the value, if elems is nil
	elems []Value // bit 0 first; nil if all are known and those above 63 are zero
}

// A bitOf is one bit of a value that is not known yet.
type bitOf struct {
	traits
	of    Value
	index int
}

// Width returns the number of bits.
func (b *Bits) Width() int { return b.width }

// At returns bit i, counted from the least significant.
func (b *Bits) At(i int) Value {
	if b.elems != nil && i < len(b.elems) {
		return b.elems[i]
	}
	return Bit(b.word>>i&1 != 0)
}

// bitsCache shares the narrow constants that most encodings are made of.
type bitsCache struct {
	known [9][256]*Bits
	unset [65]*Bits
}

// knownBits returns the low bits of word.
func (x *evaluator) knownBits(width int, word uint64) *Bits {
	word &= 1<<width - 1
	if width >= len(x.bits.known) {
		return &Bits{width: width, word: word}
	}
	cached := &x.bits.known[width][word]
	if *cached == nil {
		*cached = &Bits{width: width, word: word}
	}
	return *cached
}

func (x *evaluator) unsetBits(width int) *Bits {
	if width >= len(x.bits.unset) {
		return x.expandBits(Unset{}, width)
	}
	if x.bits.unset[width] == nil {
		x.bits.unset[width] = x.expandBits(Unset{}, width)
	}
	return x.bits.unset[width]
}

// newBits returns the vector of elems, which it copies if it cannot pack them.
func (x *evaluator) newBits(elems []Value) *Bits {
	var word uint64
	for i, elem := range elems {
		bit, known := elem.(Bit)
		if !known || bool(bit) && i >= 64 {
			return x.computedBits(elems)
		}
		word |= uint64(boolToInt(bool(bit))) << i
	}
	return x.knownBits(len(elems), word)
}

// expandBits returns v as a vector with an element for each bit.
func (x *evaluator) expandBits(v Value, width int) *Bits {
	if b, ok := v.(*Bits); ok && b.width == width {
		return b
	}
	var room [64]Value
	return x.newBits(appendBits(room[:0], v, width))
}

func appendBits(elems []Value, v Value, width int) []Value {
	if b, ok := v.(*Bits); ok && len(b.elems) == width {
		return append(elems, b.elems...)
	}
	for i := range width {
		elems = append(elems, bitAt(v, i))
	}
	return elems
}

// bitAt returns bit i of any value that stands for a number.
func bitAt(v Value, i int) Value {
	switch n := v.(type) {
	case Bit, Unset, *bitOf:
		return v
	case *Bits:
		return n.At(i)
	case Int:
		return Bit(uint64(n)>>i&1 != 0)
	}
	if e, isExpr := v.(*expr); typeOf(v).kind == bitKind && (!isExpr || e.op != opCond) {
		return v
	}
	t := traitsOf(v)
	t.flags |= stuck
	t.depth++
	share(v)
	return &bitOf{traits: t, of: v, index: i}
}

// evalBits evaluates each bit. In a finished record, a bit that comes out unset keeps
// the expression that it had before fields were read: that is how encodings name operands.
func (x *evaluator) evalBits(b *Bits) Value {
	var room [64]Value
	var vector, evaluated Value // neighbouring bits mostly come from one vector
	elems, changed := room[:0], false
	x.spend(len(b.elems))
	for _, elem := range b.elems {
		result := elem
		switch e := elem.(type) {
		case Bit, Unset:
			elems = append(elems, elem)
			continue
		case *bitOf:
			if e.of != vector {
				vector, evaluated = e.of, x.eval(e.of)
			}
			if evaluated != vector {
				result = bitAt(evaluated, e.index)
			}
		default:
			result = bitAt(x.eval(elem), 0)
		}
		if isUnset(result) && x.building != nil {
			result = elem
			if traitsOf(elem).flags&(hasVariable|hasLocal) != 0 {
				result = bitAt(x.evalEarly(elem), 0)
			}
		}
		changed = changed || result != elem
		elems = append(elems, result)
	}
	if !changed {
		return b
	}
	return x.newBits(elems)
}

// FieldBit tells which bit of which field a bit of a finished record stands for, if it has stayed unset.
func FieldBit(bit Value) (field string, index int, ok bool) {
	if b, isBitOf := bit.(*bitOf); isBitOf {
		bit, index = b.of, b.index
	}
	ref, ok := bit.(*fieldRef)
	if !ok {
		return "", 0, false
	}
	return ref.name.text, index, true
}

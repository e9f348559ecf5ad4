// Package ranges models the values that an immediate may have: as exact sets, and as bounds on those that
// a leaf's C++ accepts. A value is an int64, sign-extended from its type, as an ImmLeaf sees it.
package ranges

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// A Set is a set of integers. The zero Set is empty, and a Set never changes.
type Set struct {
	runs []run // rising and apart; both ends of each are members
}

// A run is those values of an interval whose count of trailing zeros is the number of a bit in zeros.
// That keeps multiples of powers of two exact under every operation. The count of 0 is taken to be 63.
type run struct {
	low, high int64
	zeros     uint64
}

const anyZeros = math.MaxUint64

// Between returns the values from low to high.
func Between(low, high int64) Set { return Set{}.with(run{low, high, anyZeros}) }

// All returns every value.
func All() Set { return Between(math.MinInt64, math.MaxInt64) }

// Signed returns the values of a signed integer of some bits.
func Signed(width int) Set {
	if width <= 0 {
		return Between(0, 0)
	}
	width = min(width, 64)
	return Between(-1<<(width-1), 1<<(width-1)-1)
}

// Unsigned returns the values of an unsigned integer of some bits. With 64, those from 2^63 on are negative.
func Unsigned(width int) Set {
	if width >= 64 {
		return All()
	}
	return Between(0, 1<<max(width, 0)-1)
}

// Aligned returns the multiples of 2^shift.
func Aligned(shift int) Set {
	return Set{}.with(run{math.MinInt64, math.MaxInt64, anyZeros << min(shift, 63)})
}

func (r run) has(v int64) bool {
	return r.low <= v && v <= r.high && r.zeros>>min(bits.TrailingZeros64(uint64(v)), 63)&1 != 0
}

// with appends a run that lies above all of s, and may reuse the storage of s.
func (s Set) with(r run) Set {
	if r.low > r.high || r.zeros == 0 {
		return s
	}
	tight := run{math.MaxInt64, math.MinInt64, r.zeros}
	if r.has(r.low) && r.has(r.high) {
		tight = r
	} else {
		for k := range 64 { // the members nearest to the ends are among the two multiples of 2^k inside each
			step := int64(1) << k
			first, last := (r.low+step-1)&-step, r.high&-step
			for _, v := range [...]int64{first, first + step, last, last - step} {
				if r.has(v) {
					tight.low, tight.high = min(tight.low, v), max(tight.high, v)
				}
			}
		}
	}
	if tight.low > tight.high {
		return s
	}
	if n := len(s.runs) - 1; n >= 0 && s.runs[n].zeros == tight.zeros && uint64(tight.low-s.runs[n].high) == tight.step() {
		s.runs[n].high = tight.high
		return s
	}
	return Set{append(s.runs, tight)}
}

// step returns the distance between the members of a run of multiples, or 0 for any other run.
func (r run) step() uint64 {
	if lowest := r.zeros & -r.zeros; r.zeros == -lowest {
		return lowest
	}
	return 0
}

// combine applies an operation on bits to two sets, between each two neighbouring ends of their runs.
func combine(a, b Set, operate func(a, b uint64) uint64) (out Set) {
	zerosFrom := func(runs *[]run, v int64) (zeros uint64, until int64) {
		for len(*runs) > 0 && (*runs)[0].high < v {
			*runs = (*runs)[1:]
		}
		switch {
		case len(*runs) == 0:
			return 0, math.MaxInt64
		case (*runs)[0].low > v:
			return 0, (*runs)[0].low - 1
		}
		return (*runs)[0].zeros, (*runs)[0].high
	}
	for low := int64(math.MinInt64); ; {
		inA, endA := zerosFrom(&a.runs, low)
		inB, endB := zerosFrom(&b.runs, low)
		high := min(endA, endB)
		out = out.with(run{low, high, operate(inA, inB)})
		if high == math.MaxInt64 {
			return out
		}
		low = high + 1
	}
}

// And returns the values of both sets.
func (s Set) And(other Set) Set { return combine(s, other, func(a, b uint64) uint64 { return a & b }) }

// Or returns the values of either set.
func (s Set) Or(other Set) Set { return combine(s, other, func(a, b uint64) uint64 { return a | b }) }

// Without returns the values of s that other lacks.
func (s Set) Without(other Set) Set {
	return combine(s, other, func(a, b uint64) uint64 { return a &^ b })
}

// Empty reports whether the set has no value.
func (s Set) Empty() bool { return len(s.runs) == 0 }

// Has reports whether a value is in the set.
func (s Set) Has(v int64) bool {
	return slices.ContainsFunc(s.runs, func(r run) bool { return r.has(v) })
}

// Covers reports whether the set has every value of another.
func (s Set) Covers(other Set) bool { return other.Without(s).Empty() }

// Example returns the least value that is not negative, or else the greatest, unless the set is empty.
func (s Set) Example() (int64, bool) {
	if above := s.And(Between(0, math.MaxInt64)); !above.Empty() {
		return above.runs[0].low, true
	}
	if s.Empty() {
		return 0, false
	}
	return s.runs[len(s.runs)-1].high, true
}

// Extent returns the distance from the least value to the greatest.
func (s Set) Extent() uint64 {
	if s.Empty() {
		return 0
	}
	return uint64(s.runs[len(s.runs)-1].high - s.runs[0].low)
}

// plus adds a number to every value, with wrapping. It fails where that would leave multiples out of step.
func (s Set) plus(n int64) (out Set, ok bool) {
	kept := min(bits.TrailingZeros64(uint64(n)), 63)
	for _, r := range s.runs {
		if r.low == r.high {
			r.zeros = anyZeros
		}
		if rest := int64(r.zeros) >> kept; rest != 0 && rest != -1 {
			return Set{}, false
		}
		r.low, r.high = r.low+n, r.high+n
		out = out.Or(r.wrapped())
	}
	return out, true
}

// AsSigned returns the members that fit a width from 1 to 63 without a sign, as those bits read with one.
func (s Set) AsSigned(width int) Set {
	upper, _ := s.And(Unsigned(width)).Without(Signed(width)).plus(-1 << width)
	return s.And(Unsigned(width)).And(Signed(width)).Or(upper)
}

// negated returns the negatives of the values, with wrapping.
func (s Set) negated() (out Set) {
	for _, r := range s.runs {
		out = out.Or(run{-r.high, -r.low, r.zeros}.wrapped())
	}
	return out
}

// wrapped returns the members of a run that may pass through the greatest value on to the least.
func (r run) wrapped() Set {
	if r.low <= r.high {
		return Set{}.with(r)
	}
	return Set{}.with(run{math.MinInt64, r.high, r.zeros}).with(run{r.low, math.MaxInt64, r.zeros})
}

// String describes the set, as in "-8 to 7" or "0, 4 to 60 in steps of 4".
func (s Set) String() string {
	var parts []string
	for _, r := range s.runs {
		text := fmt.Sprintf("%d to %d", r.low, r.high)
		switch step := r.step(); {
		case r.low == r.high:
			text = strconv.FormatInt(r.low, 10)
		case step == 0:
			text = "some of " + text
		case step > 1:
			text += fmt.Sprintf(" in steps of %d", step)
		}
		parts = append(parts, text)
	}
	if parts == nil {
		return "nothing"
	}
	return strings.Join(parts, ", ")
}

// A Range bounds the values that pass a test, of which some part may be unknown.
type Range struct {
	Sure     Set // these pass
	Possible Set // no others do
}

// Exactly returns the range of a test that is known in full.
func Exactly(s Set) Range { return Range{s, s} }

// Unknown returns the range of a test of which nothing is known.
func Unknown() Range { return Range{Possible: All()} }

// Exact reports whether the test is known in full.
func (r Range) Exact() bool { return r.Sure.Covers(r.Possible) }

// And returns the range of the values that pass both tests.
func (r Range) And(other Range) Range {
	return Range{r.Sure.And(other.Sure), r.Possible.And(other.Possible)}
}

// Or returns the range of the values that pass either test.
func (r Range) Or(other Range) Range {
	return Range{r.Sure.Or(other.Sure), r.Possible.Or(other.Possible)}
}

// Not returns the range of the values that fail the test.
func (r Range) Not() Range { return Range{All().Without(r.Possible), All().Without(r.Sure)} }

// Covers reports whether every value that passes another test is sure to pass this one.
func (r Range) Covers(other Range) bool { return r.Sure.Covers(other.Possible) }

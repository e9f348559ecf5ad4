package ranges

import (
	"math"
	"math/rand/v2"
	"testing"
)

var leaves = []struct {
	code           string
	width          int
	sure, possible string // possible is "" if it is the same
}{
	{"return N->getAPIntValue().isIntN(4) || Imm.isSignedIntN(2);", 32, "-2 to 15", ""},
	{"return isInt<6>(Imm);", 32, "-32 to 31", ""},
	{"return isUInt<16>(Imm);", 16, "0 to 32767", ""},
	{"return isUInt<16>(N->getZExtValue());", 16, "-32768 to 32767", ""},
	{"return isUInt<32>(N->getZExtValue());", 64, "0 to 4294967295", ""},
	{"return isInt<8>(N->getZExtValue());", 32, "0 to 127", ""},
	{"return Imm != 0 && isShiftedInt<3, 2>(Imm);", 64, "-16 to -4 in steps of 4, 4 to 12 in steps of 4", ""},
	{"return isShiftedUInt<2, 4>(-Imm);", 64, "-48 to 0 in steps of 16", ""},
	{"return isUInt<2>(Imm - 1) || isUIntN(1, ~Imm);", 32, "-2 to -1, 1 to 4", ""},
	{"return (uint64_t)Imm < (1 << 3);", 32, "0 to 7", ""},
	{"return (uint32_t)Imm > 0xfffffffd;", 32, "-2 to -1", ""},
	{"return Imm < 0x80000000 && Imm > -2;", 64, "-1 to 2147483647", ""},
	{"return Imm == (Imm & 0x1f);", 32, "0 to 31", ""},
	{"return Imm % 4 == 0 && Imm >= -4 && !(Imm & 1) && 9 > Imm;", 32, "-4 to 8 in steps of 4", ""},
	{"// small\nuint32_t v = (uint32_t)N->getZExtValue();\nreturn -v <= 11;", 32, "-11 to 0", ""},
	{"if (Subtarget->is64Bit()) return isUInt<6>(Imm); return isUInt<5>(Imm);", 64, "0 to 31", "0 to 63"},
	{"return isUInt<4>(Imm) && isPowerOf2_32(Imm);", 32, "nothing", "0 to 15"},
	{"return (uint8_t)Imm < 4;", 16, "nothing", "-32768 to 32767"},
	{"return isShiftedInt<2, 2>(Imm + 1);", 8, "nothing", "-128 to 127"},
	{"return Imm > 4 && Imm < 3;", 32, "nothing", ""},
	{"Imm = -Imm; return Imm == 1;", 8, "nothing", "-128 to 127"},
}

func TestAccepts(t *testing.T) {
	for _, c := range leaves {
		if c.possible == "" {
			c.possible = c.sure
		}
		if r := Read(c.code).Accepts(c.width); r.Sure.String() != c.sure || r.Possible.String() != c.possible {
			t.Errorf("%s accepts %v and perhaps %v, want %s and %s", c.code, r.Sure, r.Possible, c.sure, c.possible)
		}
	}
}

// TestSets compares random sets with the tests that they stand for, near 0 and near both ends.
func TestSets(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	value := func() int64 { return random.Int64N(64) - 32 + random.Int64N(2)*math.MinInt64 }
	var draw func(depth int) (Set, func(int64) bool)
	draw = func(depth int) (Set, func(int64) bool) {
		low, high, shift := value(), value(), random.IntN(5)
		if depth == 0 && shift < 2 {
			return Between(low, high), func(v int64) bool { return low <= v && v <= high }
		} else if depth == 0 {
			return Aligned(shift), func(v int64) bool { return v%(1<<shift) == 0 }
		}
		a, inA := draw(depth - 1)
		b, inB := draw(depth - 1)
		switch moved, ok := a.plus(low); {
		case shift == 0 && ok:
			return moved, func(v int64) bool { return inA(v - low) }
		case shift == 1:
			return a.negated(), func(v int64) bool { return inA(-v) }
		case shift == 2:
			return a.And(b), func(v int64) bool { return inA(v) && inB(v) }
		case shift == 3:
			return a.Without(b), func(v int64) bool { return inA(v) && !inB(v) }
		}
		return a.Or(b), func(v int64) bool { return inA(v) || inB(v) }
	}
	for range 2000 {
		s, has := draw(3)
		if v, ok := s.Example(); ok == s.Empty() || ok && !has(v) {
			t.Fatalf("%v has the example %d, %t", s, v, ok)
		}
		for range 100 {
			if v := value(); s.Has(v) != has(v) {
				t.Fatalf("%v is wrong about %d", s, v)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range leaves {
		f.Add(c.code, c.width-1)
	}
	f.Add("int v = -Imm; if (a) return isShiftedInt<3, 2>(v + 4); return (uint8_t)v % 4 == 0;", 8)
	f.Fuzz(func(t *testing.T, code string, width int) {
		if r := Read(code).Accepts(width&63 + 1); !r.Possible.Covers(r.Sure) {
			t.Errorf("%q is sure of %v, but allows only %v", code, r.Sure, r.Possible)
		}
	})
}

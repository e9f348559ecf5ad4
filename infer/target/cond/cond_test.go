package cond

import (
	"reflect"
	"strings"
	"testing"
)

var spellings = map[string]string{
	"Subtarget->hasA() || !ST.hasB() && c":           "Subtarget.hasA() || ((!ST.hasB()) && c)",
	"return isShiftedInt<5, 2>(Imm); // why":         "isShiftedInt<5, 2>(Imm)",
	"Imm < 8 && Imm > (4)":                           "(Imm < 8) && (Imm > 4)",
	"Imm < 8 || Imm >= -0x10":                        "(Imm < 8) || (Imm >= (-16))",
	"(uint64_t)Imm < 1ULL << 3":                      "uint64_t(Imm) < (1ULL << 3)",
	"((unsigned)(Imm - 1) & 3) == 0":                 "(unsigned(Imm - 1) & 3) == 0",
	"(int(Imm)) - 1 - 2 * 3":                         "(int(Imm) - 1) - (2 * 3)",
	"MF->getInfo<Info>()->getMode().IEEE != A::B(x)": "MF.getInfo<Info>().getMode().IEEE != A::B(x)",
	"a && b ? c || d : false":                        "(a && b) ? ((c || d) : 0)",
	"!(a ? b : c ? d : -e)":                          "!(a ? b : c ? d : (-e))",
	"!((a ? b : c) ? d : -e)":                        "!((a ? (b : c)) ? (d : (-e)))",
}

func TestParse(t *testing.T) {
	for code, want := range spellings {
		if e := Parse(code); e.Kind == Opaque || e.String() != want {
			t.Errorf("%s is read as %s (kind %d), want %s", code, e, e.Kind, want)
		}
	}
}

func TestOpaque(t *testing.T) {
	for _, code := range []string{
		"", "if (a) return b; return c;", "a = 1", "a ? b : c ? d : e", "1.5 < a", "--a", "99999999999999999999", `f("a")`,
		strings.Repeat("(", 900) + "a", strings.Repeat("f(", 900), strings.Repeat("a || ", MaxLength) + "a",
	} {
		if e := Parse(code); e.Kind != Opaque {
			t.Errorf("%.40s is read as %.40s", code, e)
		}
	}
}

func FuzzParse(f *testing.F) {
	for code := range spellings {
		f.Add(code)
	}
	f.Add("return !a->b<1, c>((int)d, 2u) || e >= -3;")
	f.Fuzz(func(t *testing.T, code string) {
		e := Parse(code)
		if e.String() == "" && strings.TrimSpace(code) != "" {
			t.Errorf("%q is read as nothing", code)
		}
		if other := Parse(e.String()); other.Kind != Opaque && other.String() == e.String() && !reflect.DeepEqual(e, other) {
			t.Errorf("%q shares the spelling %s with another expression", code, e)
		}
		if wrapped := Parse("return ((" + code + "\n)); // why"); e.Kind != Opaque && wrapped.Kind != Opaque && !strings.Contains(code, "return") && !reflect.DeepEqual(e, wrapped) {
			t.Errorf("%q is read as %s, but in parentheses as %s", code, e, wrapped)
		}
	})
}

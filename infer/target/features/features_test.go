package features

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
)

func load(t *testing.T) (*Model, func(names string) *Condition) {
	program, err := tdparse.Load("testdata/features.td", tdparse.Config{})
	if err != nil {
		t.Fatal(err)
	}
	set := records.Expand(program)
	m := New(set)
	return m, func(names string) *Condition {
		var predicates []*records.Record
		for name := range strings.FieldsSeq(names) {
			predicates = append(predicates, set.Def(name))
		}
		return m.Of(predicates...)
	}
}

func TestImpliesAndExcludes(t *testing.T) {
	m, of := load(t)
	for _, c := range []struct {
		a, b                        string
		implies, provides, excludes bool
	}{
		{"HasWide", "HasVec", true, true, false},
		{"HasVec", "HasWide", false, false, false},
		{"HasWide", "NoVec", false, false, true},
		{"NoVec VecOrMul", "HasMul", true, true, false},
		{"HasMul", "", true, true, false},
		{"Usable", "HasVec", true, true, false},
		{"HasVec", "Usable", false, true, false},
		{"Sm80", "Sm70", true, true, false},
		{"Sm70", "Sm80", false, false, false},
		{"Sm80", "Below70", false, false, true},
	} {
		a, b := of(c.a), of(c.b)
		if a.Implies(b) != c.implies || a.Provides(b) != c.provides || a.Excludes(b) != c.excludes {
			t.Errorf("%+v: got %t, %t, %t", c, a.Implies(b), a.Provides(b), a.Excludes(b))
		}
	}
	wide := m.set.Def("WideMode")
	if !m.OfMode(wide).Implies(of("HasVec")) || !m.OfMode(nil, wide).Excludes(of("HasWide")) || !m.OfMode(m.set.Def("OldMode")).Excludes(of("HasWide")) {
		t.Error("a mode does not stand for its features")
	}
}

func TestSubtarget(t *testing.T) {
	m, of := load(t)
	for _, c := range []struct {
		cpu, attributes, predicates string
		holds                       Truth
		missing                     string
	}{
		{"big", "", "HasVec", True, ""},
		{"big", "-vec", "HasWide", False, "wide"},
		{"", "", "HasVec HasWide HasMul", False, "wide mul"},
		{"", "+vec", "HasVec HasMul", False, "mul"},
		{"", "", "NoVec VecOrMul", False, "mul"},
		{"", "+wide", "NoVec", False, "impossible"},
		{"", "", "Usable", False, "vec"},
		{"", "+vec", "Usable", Unknown, ""},
		{"", "", "Is64", Unknown, ""},
		{"", "-64bit", "Is64", False, "64bit"},
	} {
		s, err := m.Subtarget(c.cpu, c.attributes)
		missing, possible := s.Missing(of(c.predicates))
		var names []string
		for _, r := range missing {
			names = append(names, r.Text("Name"))
		}
		if !possible {
			names = []string{"impossible"}
		}
		if holds := s.Holds(of(c.predicates)); err != nil || holds != c.holds || strings.Join(names, " ") != c.missing {
			t.Errorf("%+v: got %d, %v, %v", c, holds, names, err)
		}
	}
	if _, err := m.Subtarget("", "+wyde"); err == nil || !strings.Contains(err.Error(), "did you mean wide") {
		t.Errorf("a misspelt feature gives %v", err)
	}
}

func TestImpliesAgreesWithTruthTables(t *testing.T) {
	m, _ := load(t)
	var code func(t *rapid.T, depth int) string
	code = func(t *rapid.T, depth int) string {
		sign := rapid.SampledFrom([]string{"", "!"}).Draw(t, "sign")
		if depth == 0 {
			return sign + "ST->has" + rapid.SampledFrom([]string{"Vec", "Wide", "Mul"}).Draw(t, "feature") + "()"
		}
		return sign + "(" + code(t, depth-1) + rapid.SampledFrom([]string{"&&", "||"}).Draw(t, "operator") + code(t, depth-1) + ")"
	}
	rapid.Check(t, func(t *rapid.T) {
		a, b, want := m.OfCode(code(t, 2)), m.OfCode(code(t, 2)), true
		for _, attributes := range []string{"", "vec", "wide", "mul", "vec,mul", "wide,mul"} {
			s, _ := m.Subtarget("", attributes)
			want = want && s.Holds(a) <= s.Holds(b)
		}
		if a.Implies(b) != want {
			t.Fatalf("Implies is not %t", want)
		}
	})
}

func TestGetters(t *testing.T) {
	plain, _ := load(t)
	m := NewWithGetters(plain.set, map[string]string{
		"isVecUsable": "hasVec() || HasMul && isStreaming()", "hasMul": "Mul", "loops": "loops()",
		"getVersion": "getFull() / 10", "getFull": "Version",
	})
	s, _ := m.Subtarget("", "")
	for code, want := range map[string]string{
		"ST->isVecUsable()":                 "vec;",
		"ST->hasMul() && ST->loops()":       "mul;loops()",
		"ST->getVersion() >= 2":             "v2;",
		"ST->isStreaming() || ST->hasMul()": "mul;",
	} {
		missing, _ := s.Missing(m.OfCode(code))
		if got := missing[0].Text("Name") + ";" + strings.Join(s.With(missing...).Assumptions(m.OfCode(code)), " "); got != want {
			t.Errorf("%s needs %s, want %s", code, got, want)
		}
	}
}

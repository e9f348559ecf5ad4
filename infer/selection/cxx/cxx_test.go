package cxx

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const lowering = `void setup() {
  if (Subtarget.hasVector() &&
      !Subtarget.isSmall()) {
    if (Subtarget.hasOther())
      other();
    // A comment between statements.
    addRegisterClass(MVT::v4i32, &VR);
  } else {
    addRegisterClass(MVT::i32, &GPR); // not ISD::ADD
  }
  if (Subtarget.hasWide())
    for (MVT VT : WideTypes)
      addRegisterClass(VT, &Toy::WRRegClass);
  for (auto Op : {ISD::SDIV, ISD::UDIV}) {
    auto How = Custom;
    setOperationAction(Op, VT, How);
  }
  use(MVT::v4i32, ISD::ADDC, /* ISD::ADD */ MyISD::ADD);
  switch (ID) {
  case ISD::ADD:
  case ISD::SUB: {
    return node(MyISD::SUM); // not MyISD::OLD
  }
  case ISD::MUL:
    return node(MyISD::PRODUCT);
  }
}`

func sourcesOf(t *testing.T, code string) *Sources {
	dir := t.TempDir()
	for name, text := range map[string]string{"ToySubtarget.cpp": code, "Info.td": "ISD::ADD"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return Read(dir)
}

func TestSearch(t *testing.T) {
	s := sourcesOf(t, strings.ReplaceAll(lowering, "\n", "\r\n"))
	found := s.Find("ISD::ADD")
	if len(found) != 1 || found[0].Text() != "case ISD::ADD:" {
		t.Fatalf("found %v", found)
	}
	if got := found[0].Opcodes(); !slices.Equal(got, []string{"ISD::ADD", "MyISD::SUM"}) {
		t.Errorf("the case names %v", got)
	}
	for valueType, want := range map[string][]string{"v4i32": {"Subtarget.hasVector() && !Subtarget.isSmall()"}, "i32": nil} {
		if got := s.Registrations(valueType); len(got) != 1 || !slices.Equal(got[0].Conditions, want) {
			t.Errorf("%s is registered by %v", valueType, got)
		}
	}
	if got := s.RegistrationsOfClass("WR"); len(got) != 1 || !slices.Equal(got[0].Conditions, []string{"Subtarget.hasWide()"}) {
		t.Errorf("WR is registered by %v", got)
	}
	if got := s.Find("ISD::UDIV")[0].Statement(); !strings.HasSuffix(got, "setOperationAction(Op, VT, How)") {
		t.Errorf("the loop is %q", got)
	}
}

func TestLimits(t *testing.T) {
	code := "void f() {\n  if (" + strings.Repeat("a", maxStatement) + ") {\n" + strings.Repeat("    addRegisterClass(MVT::i32, &GPR);\n", 2*maxRegistrations)
	if got := sourcesOf(t, code).Registrations("i32"); len(got) != maxRegistrations || got[0].Conditions[0] != "" {
		t.Errorf("%d registrations, the first under %.20q", len(got), got[0].Conditions)
	}
}

// FuzzSearch holds that no C++ panics, and that each line found has the name.
func FuzzSearch(f *testing.F) {
	f.Add(lowering)
	f.Add("bool hasWide() const { return Wide && hasVector(); }\ncase ISD::ADD:")
	f.Fuzz(func(t *testing.T, code string) {
		s := sourcesOf(t, code)
		s.Getters()
		s.RegistersByName()
		s.RefusesLibraryCalls()
		s.Registrations("v4i32")
		s.RegistrationsOfClass("WR")
		for _, m := range slices.Concat(s.Find("ISD::ADD"), s.Find("ISD::UDIV")) {
			if !strings.Contains(m.Text(), "ISD::") {
				t.Errorf("found %q in %q, with %v", m.Text(), m.Statement(), m.Opcodes())
			}
			m.Statement()
			m.Opcodes()
			m.Enclosing("if")
		}
	})
}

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

func TestSearch(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"Lowering.cpp": strings.ReplaceAll(lowering, "\n", "\r\n"), "Info.td": "ISD::ADD"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s := Read(dir)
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
}

package target

import (
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/records"
)

func TestEncoding(t *testing.T) {
	set := records.Expand(loadText(t, `
def ascend; def descend; def operand; def slice;
def Fixed {
  bits<12> Inst; bits<12> SoftFail = 2; bits<3> rd; bits<4> imm; bit s;
  let Inst{11-10} = 0b10; let Inst{9-7} = rd; let Inst{6-5} = imm{3-2}; let Inst{4} = s; let Inst{1-0} = 0b01;
}
def Variable { dag Inst = (ascend (descend 0b110, (operand "$a", 3)), (slice "$m.b", 4, 7)); }
def Number { dag Inst = (ascend 3); }
def Huge { dag Inst = (operand "$a", 1000000000000); }
`))
	for name, want := range map[string]string{
		"Fixed":    "10 rd{2-0} imm{3-2} s{0} ??01 [SoftFail 1]",
		"Variable": "m.b{7-4} 110 a{2-0}",
	} {
		if e := ReadEncoding(set.Def(name)); e.String() != want || len(e.Faults) > 0 {
			t.Errorf("%s is %s with faults %v, want %s", name, e, e.Faults, want)
		}
	}
	for _, name := range []string{"Number", "Huge"} {
		if e := ReadEncoding(set.Def(name)); len(e.Faults) != 1 {
			t.Errorf("%s has the faults %v, want one", name, e.Faults)
		}
	}
}

func TestAssembly(t *testing.T) {
	for text, want := range map[Assembly]string{
		`mov{l} {$a, ${b:x}|${b}, $a} $$ \{`: `mov ${b}, $a $$ \{ = b a`,
		"a {b|c":                             "fault", "a ${b": "fault", "a ${b:}": "fault", "a $ b": "fault", `a \q`: "fault",
	} {
		variant, err := text.Variant(1)
		operands, operandErr := variant.Operands()
		got := string(variant) + " ="
		for _, operand := range operands {
			got += " " + operand.Name
		}
		if err != nil || operandErr != nil {
			got = "fault"
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func FuzzAssembly(f *testing.F) {
	f.Add(`mov{l} {$a, ${b:x}|${b}, $a} $$ \{`, 1)
	f.Add("a\t{b|{c}|\\}$d} ${e.f}\\n${g:}{h", 2)
	f.Fuzz(func(t *testing.T, text string, n int) {
		variant, _ := Assembly(text).Variant(n)
		operands, _ := variant.Operands()
		for _, operand := range operands {
			if !strings.Contains(string(variant), operand.Text) {
				t.Errorf("%q does not hold %q", variant, operand.Text)
			}
		}
	})
}

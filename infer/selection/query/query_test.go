package query

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
)

// show prints the parts of a query that are set.
func show(q selection.Query) string {
	text := q.Name
	if q.Results != nil {
		text += " results[" + irtype.Join(q.Results) + "]"
	}
	if q.Operands != nil {
		var operands []string
		for _, o := range q.Operands {
			operands = append(operands, strings.TrimSpace(irtype.Join([]irtype.Type{o.Type})+" "+o.Node+" "+o.Value))
		}
		text += " operands[" + strings.Join(operands, ", ") + "]"
	}
	if len(q.Types) > 0 {
		text += " types[" + irtype.Join(q.Types) + "]"
	}
	return strings.TrimSpace(text + q.Access.String() + " " + q.Condition)
}

var writtenQueries = []struct{ text, want string }{
	{"ISD::FP_TO_FP16", "ISD::FP_TO_FP16"},
	{"%llvm.arm.neon.vpadals", "llvm.arm.neon.vpadals"},
	{"intrinsic %llvm.x86.aesni.aesenc", "llvm.x86.aesni.aesenc"},
	{"@llvm.ctpop.v4i32", "llvm.ctpop.v4i32"},
	{"fadd v4f32", "fadd types[v4f32]"},
	{"fadd:v4f32", "fadd types[v4f32]"},
	{"fadd<v4f32>", "fadd types[v4f32]"},
	{"fadd <vscale x 4 x float>", "fadd types[nxv4f32]"},
	{"sext i64, i32", "sext types[i64, i32]"},
	{"fpround(f64)", "fpround operands[f64]"},
	{"fpround(double) -> float", "fpround results[f32] operands[f64]"},
	{"fpround f64 -> f32", "fpround results[f32] operands[f64]"},
	{"fpround f64 to f32", "fpround results[f32] operands[f64]"},
	{"fpround from f64 to f32", "fpround results[f32] operands[f64]"},
	{"f32 fpround(f64)", "fpround results[f32] operands[f64]"},
	{"fpround f32 (f64)", "fpround results[f32] operands[f64]"},
	{"fpround(f64): f32", "fpround results[f32] operands[f64]"},
	{"f32 = fp_round f64", "fp_round results[f32] operands[f64]"},
	{"i32 = fp_to_fp16", "fp_to_fp16 results[i32]"},
	{"i64,ch = AtomicLoadNand", "AtomicLoadNand results[i64]"},
	{"(i32 (shl GPR:$a, i8:$b))", "shl results[i32] operands[?, i8]"},
	{"(i32 (shl :$a, i8:$b))", "shl results[i32] operands[i8]"},
	{"GPR:$d = %ISD::ADD <4xi32>", "ISD::ADD results[?] operands[v4i32]"},
	{"fpround to f32 from f64", "fpround results[f32] operands[f64]"},
	{"setcc i32 setult", "setcc types[i32] SETULT"},
	{"store f32 trunc to f16", "store types[f32] trunc to f16"},
	{"store f32 to f16", "store operands[f32] trunc to f16"},
	{"store void (i32, iPTR) trunc to i8", "store results[] operands[i32, iPTR] trunc to i8"},
	{"i32 = load, sext from i8", "load results[i32] sext from i8"},
	{"sextload i32 from i8", "sextload results[i32] on i8"},
	{"atomic_swap on i16", "atomic_swap on i16"},
	{"ctpop on i16", "ctpop types[i16]"},
	{"atomicrmw nand i64", "ATOMIC_LOAD_NAND on i64"},
	{"llvm.demo()", "llvm.demo operands[]"},
	{"<4 x i32> @llvm.demo(<8 x i16> %a, ptr %p)", "llvm.demo results[v4i32] operands[v8i16, p0]"},
	{"declare {i32, i1} @llvm.demo.i32(i32 immarg)", "llvm.demo.i32 results[i32, i1] operands[i32]"},
	{"t5: i32 = ctpop Constant:i32<7>", "ctpop results[i32] operands[i32 Constant 7]"},
	{"ch = store<(store (s16) into %ir.p), trunc to f16> t0, t1, t2, undef:i32", "store results[] operands[?, ?] trunc to f16"},
}

func TestParse(t *testing.T) {
	for _, c := range writtenQueries {
		if q, err := Parse(c.text); err != nil || show(q) != c.want {
			t.Errorf("%s: got %s (%v), want %s", c.text, show(q), err, c.want)
		}
	}
	for _, text := range []string{"", "i32", "add banana", "add <4 x", "add [", "add <2 x void>", "add i32 trunc to i8", "add " + strings.Repeat("{", 1000)} {
		if q, err := Parse(text); err == nil {
			t.Errorf("%q was read as %s", text, show(q))
		}
	}
}

func TestRead(t *testing.T) {
	inputs, err := os.ReadDir(filepath.Join("testdata", "input"))
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, input := range inputs {
		text, err := os.ReadFile(filepath.Join("testdata", "input", input.Name()))
		if err != nil {
			t.Fatal(err)
		}
		found, err := Read(string(text))
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&out, "%s: backend %q, complaint %q\n", input.Name(), found.Backend, found.Message)
		for _, q := range found.Queries {
			a := q.Access
			fmt.Fprintf(&out, "  %s\n    %s; stage %d", q.Text, show(q), q.Failure)
			if a != (selection.Access{}) {
				fmt.Fprintf(&out, "; %d bits, indexed %t, ordering %q, space %q", a.Bits, a.Indexed, a.Ordering, a.AddressSpace)
			}
			out.WriteString("\n")
		}
	}
	goldie.New(t).Assert(t, "read", []byte(out.String()))
}

func TestPastedTextReadsAsTheOriginal(t *testing.T) {
	const log = "LLVM ERROR: Cannot select: t5: i64 = sdiv t2, t4\n  t2: i64 = mul t0, t1\n  t4: i64 = Constant<3>\n"
	for _, paste := range []*strings.Replacer{
		strings.NewReplacer(" ", "\u00a0"),
		strings.NewReplacer(" ", "\u202f", ",", ",\u200b"),
		strings.NewReplacer("\n", "\x00\n"),
	} {
		text := paste.Replace(log)
		found, err := Read(text)
		if err != nil || len(found.Queries) != 1 || show(found.Queries[0]) != "sdiv results[i64] operands[i64 mul, i64 Constant 3]" {
			t.Errorf("%q was read as %+v, %v", text, found, err)
		}
		text = paste.Replace("fadd <4 x float>, i32\n")
		if q, err := Parse(text); err != nil || show(q) != "fadd types[v4f32, i32]" {
			t.Errorf("%q was read as %s, %v", text, show(q), err)
		}
	}
}

func TestText(t *testing.T) {
	if text, err := Text(strings.NewReader("\xff\xfeo\x00k\x00")); text != "ok" || err != nil {
		t.Errorf("UTF-16 was read as %q, %v", text, err)
	}
	if text, err := Text(strings.NewReader("\xe9t\xe9")); text != "\xe9t\xe9" || err != nil {
		t.Errorf("Latin-1 was read as %q, %v", text, err)
	}
	if _, err := Text(strings.NewReader("BC\xc0\xde")); err == nil || !strings.Contains(err.Error(), "llvm-dis") {
		t.Errorf("bitcode gave %v", err)
	}
}

func TestNumbersInTrees(t *testing.T) {
	for text, want := range map[string]string{
		"0, x": "0 CopyFromReg", "-1 imm": "-1 Constant", "0x10, 0x1f, 0xFF, 0b11, a": "16 31 255 3 CopyFromReg", "1e5": "", "0x, f": "", "2x": "",
	} {
		q, _ := Parse("(add (undef), " + text + ")")
		var got []string
		for _, o := range q.Operands {
			got = append(got, o.Node+o.Value)
		}
		if rest := strings.TrimPrefix(strings.Join(got, " "), "undef "); rest != want {
			t.Errorf("%s is read as %q, want %q", text, rest, want)
		}
	}
}

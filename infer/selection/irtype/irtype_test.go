package irtype

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Type{
		"i7": "i7", "bfloat": "bf16", "nxv2f64": "nxv2f64", "<4 x float>": "v4f32", "<vscale x 16 x i1>": "nxv16i1",
		"ptr": "p0", "ptr addrspace(3)": "p3", "<2 x ptr addrspace(1)>": "v2p1", "i8 addrspace(1)**": "p0", "%struct.s*": "p0",
		"{ <2 x i64>, { half } }": "{v2i64, {f16}}", "<{ i8, i32 }>": "{i8, i32}", "[2 x double]": "[2 x f64]", "%named": Unknown,
		`target("riscv.vector.tuple", <vscale x 4 x i8>, 3)`: "riscv_nxv4i8x3",
	} {
		if got, rest, ok := Parse(text + " %x"); !ok || got != want || rest != " %x" {
			t.Errorf("%s: got %q before %q (%t), want %q", text, got, rest, ok, want)
		}
	}
	for _, text := range []string{"", "i0", "v4", "f33", "<0 x i8>", "<4 x i32", "<2 x void>", "{i32", strings.Repeat("[1 x ", 1<<16)} {
		if got, _, ok := Parse(text); ok {
			t.Errorf("%.20s was read as %q", text, got)
		}
	}
}

func TestParseSuffix(t *testing.T) {
	for suffix, want := range map[string]string{
		"": "|", ".v4i32.nxv8bf16": "v4i32, nxv8bf16|", ".p0.v2p1": "p0, v2p1|", ".p0i8.p1v4f32.i64": "p0, p1, i64|",
		".p0s_struct.names.i32": "p0, i32|", ".sl_v4f32i32s.a2i8": "{v4f32, i32}, [2 x i8]|", ".sl_p0sl_i1ss": "{p0, {i1}}|",
		".triscv.vector.tuple_nxv8i8_2t.p0": "riscv_nxv8i8x2, p0|", ".taarch64.svcountt": "aarch64svcount|",
		".i32.x": "i32|x", ".i32x": "|i32x", ".i32.": "i32|.",
	} {
		if list, unparsed := ParseSuffix(suffix); Join(list)+"|"+unparsed != want {
			t.Errorf("%s: got %s|%s, want %s", suffix, Join(list), unparsed, want)
		}
	}
}

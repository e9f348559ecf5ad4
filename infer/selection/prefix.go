package selection

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// architectures holds what no record does about LLVM's prefixes of intrinsics: what people call
// the target, and how its triples start.
var architectures = map[string]struct{ name, triple string }{
	"aarch64":   {"AArch64", "aarch64"},
	"amdgcn":    {"AMDGPU", "amdgcn"},
	"arm":       {"32-bit ARM", "armv8a"},
	"bpf":       {"BPF", "bpf"},
	"dx":        {"DirectX", "dxil"},
	"hexagon":   {"Hexagon", "hexagon"},
	"loongarch": {"LoongArch", "loongarch64"},
	"mips":      {"Mips", "mips"},
	"nvvm":      {"NVPTX", "nvptx64"},
	"ppc":       {"PowerPC", "powerpc64"},
	"r600":      {"R600", "r600"},
	"riscv":     {"RISC-V", "riscv64"},
	"s390":      {"SystemZ", "s390x"},
	"spv":       {"SPIR-V", "spirv64"},
	"ve":        {"VE", "ve"},
	"wasm":      {"WebAssembly", "wasm32"},
	"x86":       {"X86", "x86_64"},
	"xcore":     {"XCore", "xcore"},
}

// findOwnPrefix returns the prefix of the backend's intrinsics: its name if LLVM has such a prefix, else
// that which its patterns use most or, if they use none, that of the header which is named after it.
func (x *Index) findOwnPrefix() string {
	own, uses := normalize(x.t.Name), map[string]int{}
	if _, isPrefix := architectures[own]; isPrefix { // even if it shares more patterns with a sibling
		return own
	}
	for _, r := range x.t.Instances("Intrinsic") {
		if prefix := r.Text("TargetPrefix"); prefix != "" && len(x.users[x.namedBy(r)[0]]) > 0 {
			uses[prefix]++
		}
	}
	if len(uses) == 0 {
		return cmp.Or(cmp.Or(x.prefixesInHeader(x.t.Name)...), own)
	}
	for _, prefix := range slices.Sorted(maps.Keys(uses)) {
		if uses[prefix] > uses[own] {
			own = prefix
		}
	}
	return own
}

// prefixesInHeader returns the prefixes of the intrinsics that LLVM declares in Intrinsics<name>.td.
func (x *Index) prefixesInHeader(name string) (prefixes []string) {
	for _, r := range x.t.Instances("Intrinsic") {
		if filepath.Base(r.Span().Path()) == "Intrinsics"+name+".td" {
			prefixes = append(prefixes, r.Text("TargetPrefix"))
		}
	}
	return slices.Compact(prefixes)
}

// isOfOtherTarget reports whether an intrinsic belongs to another target.
func (x *Index) isOfOtherTarget(intrinsic *records.Record) bool {
	prefix := intrinsic.Text("TargetPrefix")
	return prefix != "" && normalize(prefix) != normalize(x.t.Name) && prefix != x.ownPrefix()
}

// counterparts returns the backend's own intrinsics that are named like another target's.
func (x *Index) counterparts(foreign *records.Record) []string {
	tail := strings.TrimPrefix(target.IntrinsicName(foreign), "llvm."+foreign.Text("TargetPrefix"))
	if name := "llvm." + x.ownPrefix() + tail; x.intrinsics()[name] != nil {
		return []string{name}
	}
	return nil
}

// HasName reports whether a name, such as that in the name of a selection pass, is the backend's.
func (x *Index) HasName(name string) bool {
	return strings.HasPrefix(normalize(name), normalize(x.t.Name)) || name == architectures[x.ownPrefix()].name ||
		slices.Contains(x.prefixesInHeader(name), x.ownPrefix())
}

package selection

import (
	"maps"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target"
	"github.com/tdinfer/tdinfer/records"
)

// An owner is the backend that a prefix of intrinsics belongs to.
type owner struct {
	target string // the name of its Target record
	known  string // what people call it
	arch   string // the start of a triple for it
}

var owners = map[string]owner{
	"aarch64":   {"AArch64", "AArch64", "aarch64"},
	"amdgcn":    {"AMDGPU", "AMDGPU", "amdgcn"},
	"arm":       {"ARM", "32-bit ARM", "armv7"},
	"bpf":       {"BPF", "BPF", "bpf"},
	"dx":        {"DirectX", "DirectX", "dxil"},
	"hexagon":   {"Hexagon", "Hexagon", "hexagon"},
	"loongarch": {"LoongArch", "LoongArch", "loongarch64"},
	"mips":      {"Mips", "Mips", "mips"},
	"nvvm":      {"NVPTX", "NVPTX", "nvptx64"},
	"ppc":       {"PPC", "PowerPC", "powerpc64"},
	"r600":      {"R600", "R600", "r600"},
	"riscv":     {"RISCV", "RISC-V", "riscv64"},
	"s390":      {"SystemZ", "SystemZ", "s390x"},
	"spv":       {"SPIRV", "SPIR-V", "spirv64"},
	"ve":        {"VE", "VE", "ve"},
	"wasm":      {"WebAssembly", "WebAssembly", "wasm32"},
	"x86":       {"X86", "X86", "x86_64"},
	"xcore":     {"XCore", "XCore", "xcore"},
}

// findOwnPrefix returns the prefix of the backend's intrinsics: that which LLVM gives a target of its
// name, or else that which its patterns use most.
func (x *Index) findOwnPrefix() string {
	for prefix, o := range owners {
		if o.target == x.t.Name {
			return prefix
		}
	}
	uses := map[string]int{}
	for operation := range x.users {
		if name, isIntrinsic := strings.CutPrefix(operation, intrinsicScope); isIntrinsic {
			if r := x.t.Records.Def("int_" + name); r != nil && r.Text("TargetPrefix") != "" {
				uses[r.Text("TargetPrefix")]++
			}
		}
	}
	most := fold(x.t.Name)
	for _, prefix := range slices.Sorted(maps.Keys(uses)) {
		if uses[prefix] > uses[most] {
			most = prefix
		}
	}
	return most
}

// isForeign reports whether an intrinsic belongs to another target.
func (x *Index) isForeign(intrinsic *records.Record) bool {
	prefix := intrinsic.Text("TargetPrefix")
	return prefix != "" && fold(prefix) != fold(x.t.Name) && prefix != x.ownPrefix()
}

// counterparts returns the backend's own intrinsics that are named like another target's.
func (x *Index) counterparts(foreign *records.Record) []string {
	tail := strings.TrimPrefix(target.IntrinsicName(foreign), "llvm."+foreign.Text("TargetPrefix"))
	if name := "llvm." + x.ownPrefix() + tail; x.intrinsics()[name] != nil {
		return []string{name}
	}
	return nil
}

// IsCalled reports whether a name, such as that in the name of a selection pass, is the backend's.
func (x *Index) IsCalled(name string) bool {
	own, other := fold(x.t.Name), fold(name)
	return strings.HasPrefix(other, own) || other == fold(owners[x.ownPrefix()].known) || own == "r600" && other == "amdgpu"
}

package port

import "strings"

// A change is what one release did to a name of LLVM's headers.
type change struct {
	release int
	old     string
	new     string // if it was renamed, and means the same
	advice  string // if it was removed
	// rewrite ports the uses of a removed name, where there is one way to.
	rewrite func(*editor, []use)
	// kept says that the headers or the grammar still know the name, so an error at it does not call it missing.
	kept bool
}

// changes is the one table of the names that releases renamed or removed, oldest first.
// It leaves out the intrinsics of single targets.
func changes() (all []change) {
	const (
		byName  = "operands are matched to the fields of an encoding by name alone"
		pointer = "pointers are opaque, so write llvm_ptr_ty or llvm_anyptr_ty"
		order   = "{|_monotonic|_acquire|_release|_acq_rel|_seq_cst}"
		update  = "atomic_{swap|cmp_swap|load_add|load_sub|load_and|load_clr|load_or|load_xor|load_nand|load_min|load_max|load_umin|load_umax}"
	)
	// Braces list alternatives, which stand in the same order in both names.
	for _, c := range []change{
		{release: 15, old: "GCCBuiltin", new: "ClangBuiltin"},
		{release: 15, old: "int_experimental_vector_{extract|insert}", new: "int_vector_{extract|insert}"},
		{release: 16, old: "int_flt_rounds", new: "int_get_rounding"},
		{release: 16, old: "SDTMemBarrier", advice: "write the node's own SDTypeProfile, or match membarrier"},
		{release: 17, old: "{decode|noNamed|useDeprecated}PositionallyEncodedOperands", advice: byName, rewrite: (*editor).removeLets},
		{release: 17, old: "{LLVMPointerType|LLVMPointerTo|LLVMPointerToElt|LLVMAnyPointerToElt}", advice: pointer},
		{release: 17, old: "llvm_{ptrptr|descriptor|ptrx86mmx}_ty", advice: pointer},
		{release: 18, old: "ResourceCycles", new: "ReleaseAtCycles"},
		{release: 18, old: "StartAtCycles", new: "AcquireAtCycles"},
		{release: 18, old: "GICombinerHelper", advice: "derive from GICombiner, and rewrite the combiner's C++ for a match table"},
		{release: 18, old: "atomic_store_{8|16|32|64}_{monotonic|acquire|release|acq_rel|seq_cst}", advice: "write a fragment that sets IsAtomic and the ordering; the value now comes before the address"},
		{release: 19, old: update + "_{8|16|32|64}" + order, new: update + "_i{8|16|32|64}" + order},
		{release: 19, old: "int_experimental_vector_{reverse|splice|interleave2|deinterleave2}", new: "int_vector_{reverse|splice|interleave2|deinterleave2}"},
		{release: 19, old: "int_experimental_patchpoint_i64", advice: "int_experimental_patchpoint takes any type of result"},
		{release: 19, old: "FlagVT", new: "Glue"},
		{release: 20, old: "iPTRAny", new: "pAny"},
		{release: 20, old: "int_experimental_stepvector", new: "int_stepvector"},
		{release: 20, old: "SDNPWant{Root|Parent}", advice: "a ComplexPattern sets WantsRoot or WantsParent instead", rewrite: (*editor).setWants},
		{release: 20, old: "implicit", advice: "the instruction's Defs alone list such registers", rewrite: (*editor).removeElements, kept: true},
		{release: 21, old: "atomic_load_az_{8|16}", advice: "write azext for az, which matches only a load that extends, or nonext for one of the result's own width"},
		{release: 21, old: "LLVMHalfElementsVectorType", advice: "write LLVMOneNthElementsVectorType, with 2 as its second argument"},
		{release: 22, old: "int_experimental_vector_partial_reduce_add", new: "int_vector_partial_reduce_add"},
		{release: 22, old: "{int_|}vector_splice", advice: "write the name with _left or _right, by the sign of the offset"},
		{release: 22, old: "DisableEncoding", advice: "the disassembler goes by Constraints", rewrite: (*editor).removeLets},
		{release: 22, old: "!{get|set}op", new: "!{get|set}dagop", kept: true},
	} {
		news := alternatives(c.new)
		for i, old := range alternatives(c.old) {
			c.old, c.new = old, news[i%len(news)]
			all = append(all, c)
		}
	}
	return all
}

func alternatives(pattern string) (names []string) {
	head, rest, found := strings.Cut(pattern, "{")
	if !found {
		return []string{pattern}
	}
	choices, rest, _ := strings.Cut(rest, "}")
	tails := alternatives(rest)
	for choice := range strings.SplitSeq(choices, "|") {
		for _, tail := range tails {
			names = append(names, head+choice+tail)
		}
	}
	return names
}

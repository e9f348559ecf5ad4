package heap

import (
	"runtime"
	"syscall"
)

// preferHugePages saves the page faults that are otherwise a fifth of a small check. It reserves
// address space without touching it, marks it, and hands it back for the allocator to fill.
func preferHugePages() {
	_ = syscall.Madvise(make([]byte, 256<<20), syscall.MADV_HUGEPAGE) // only a hint, which a kernel may decline
	runtime.GC()
}

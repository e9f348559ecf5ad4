package heap

import (
	"runtime/debug"
	"syscall"
)

// preferHugePages asks Linux to back the next part of the heap with huge pages, as faults on small ones take a
// quarter of a check's time. The block is never touched, and the runtime then uses its addresses again.
func preferHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // it is only advice
	debug.FreeOSMemory()
}

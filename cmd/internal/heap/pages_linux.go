package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preparePages spares a check the faults on the next part of its heap, which would take a fifth of its time.
// It asks for huge pages, and has a processor that expansion leaves idle fetch them just before they are used.
// Both are only advice to Linux, and change no contents.
func preparePages(size int) {
	// Under a tight limit on address space the runtime would end the process, so ask for more than it will.
	room, refused := unix.Mmap(-1, 0, 2*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if refused != nil || unix.Munmap(room) != nil {
		return
	}
	// The runtime leaves the block mapped, and uses its addresses again, lowest first.
	block := untouched(size)
	start := uintptr(unsafe.Pointer(&block[0]))
	_ = unix.Madvise(block, unix.MADV_HUGEPAGE)
	debug.FreeOSMemory()
	if runtime.GOMAXPROCS(0) > 1 {
		go followHeap(start, start+uintptr(size), heapSize())
	}
}

// untouched allocates without clearing. make would clear the whole block if its first page had been used before.
func untouched(size int) []byte {
	var block strings.Builder
	block.Grow(size)
	block.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(block.String()), size)
}

// followHeap keeps the pages from start on a little ahead of the heap, until that reaches end or stops growing.
func followHeap(start, end, sizeAtStart uintptr) {
	const (
		hugePage = 2 << 20
		lead     = 1 << 20 // about what a check allocates in two rounds
		patience = 100     // rounds
	)
	for next, waited := start, 0; next < end && waited < patience; {
		if next+sizeAtStart > start+heapSize()+lead {
			time.Sleep(time.Millisecond)
			waited++
			continue
		}
		length := hugePage - next%hugePage
		if _, _, refused := unix.Syscall(unix.SYS_MADVISE, next, length, unix.MADV_POPULATE_WRITE); refused != 0 {
			return
		}
		next, waited = next+length, 0
	}
}

// heapSize returns the bytes of address space that the heap occupies.
func heapSize() uintptr {
	sizes := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}}
	metrics.Read(sizes)
	return uintptr(sizes[0].Value.Uint64() + sizes[1].Value.Uint64())
}

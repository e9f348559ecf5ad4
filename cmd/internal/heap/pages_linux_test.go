package heap

import (
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func TestBlockOnUsedPagesStaysUntouched(t *testing.T) {
	const size = 64 << 20
	runtime.KeepAlive(make([]byte, size/8)) // the block will start on these pages
	runtime.GC()
	block := untouched(size)
	pages := make([]byte, size/unix.Getpagesize())
	if _, _, refused := unix.Syscall(unix.SYS_MINCORE, uintptr(unsafe.Pointer(&block[0])), size, uintptr(unsafe.Pointer(&pages[0]))); refused != 0 {
		t.Skip(refused)
	}
	if pages[len(pages)-1]&1 != 0 {
		t.Error("the block's last page is in memory")
	}
}

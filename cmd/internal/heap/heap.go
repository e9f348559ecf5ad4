// Package heap paces the garbage collector for a command. Libraries leave it alone.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollection is above what the largest real backend allocates. Most of that is
	// records, which stay alive, so an earlier collection would cost time and free little.
	firstCollection = 512 << 20

	// softLimit makes the collector work harder before the input's limits are reached.
	softLimit = 2500 << 20

	runtimeMinimum = 4 << 20 // the heap at which the collector first runs, at 100 percent
)

// PaceForOneRun suits a process that checks once and exits. GOGC and GOMEMLIMIT override it.
func PaceForOneRun() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetMemoryLimit(softLimit)
	usual := debug.SetGCPercent(100 * firstCollection / runtimeMinimum)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// residentPercent leaves room for two checks of the whole backend between collections.
	residentPercent = 200

	// pause is how long the user must have stopped typing before a collection is worth starting.
	pause = 150 * time.Millisecond
)

// PaceForResidence suits a process that checks after each edit. The heap stays within three times
// what is alive. Call idle after each check: it has the garbage collected while nobody waits, so
// that the next check need not. GOGC and GOMEMLIMIT override it.
func PaceForResidence() (idle func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	debug.SetGCPercent(residentPercent)
	timer := time.AfterFunc(pause, collectIfWorthIt)
	timer.Stop()
	return func() { timer.Reset(pause) }
}

func collectIfWorthIt() {
	sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sizes)
	if live, held := sizes[0].Value.Uint64(), sizes[1].Value.Uint64(); held > live+live/2 {
		runtime.GC()
	}
}

package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func percent() uint64 {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestOnlyTheFirstCollectionIsPutOff(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	usual := percent()
	PaceForOneRun()
	if percent() <= usual {
		t.Fatalf("the collector is at %d percent", percent())
	}
	for range 1000 {
		runtime.GC()
		if percent() == usual {
			return
		}
	}
	t.Errorf("the collector stays at %d percent", percent())
}

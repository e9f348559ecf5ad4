package parallel

import (
	"fmt"
	"iter"
	"strings"
	"sync/atomic"
	"testing"
)

func TestEachGivesEveryIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 31, 32, 33, 1000} {
		seen := make([]atomic.Int32, n)
		Each(n, 32, func(indices iter.Seq[int]) {
			for i := range indices {
				seen[i].Add(1)
			}
		})
		for i := range seen {
			if times := seen[i].Load(); times != 1 {
				t.Fatalf("of %d indices, %d came %d times", n, i, times)
			}
		}
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "worker failed") || !strings.Contains(got, "parallel_test.go") {
			t.Errorf("recovered %q, want the worker's message and stack", got)
		}
	}()
	Each(10, 1, func(iter.Seq[int]) { panic("worker failed") })
}

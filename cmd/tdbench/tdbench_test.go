package main

import (
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/generators/cmake"
	"github.com/tdinfer/tdinfer/tdparse/diag"
)

func TestTable(t *testing.T) {
	goldie.New(t).Assert(t, "table", []byte(table([]row{
		{"A", cost{1, 2, 10}, cost{2, 2, 40}, cost{wall: 1}},
		{"B", cost{1, 1, 30}, cost{8, 9, 30}, cost{wall: 4}},
	})))
}

func TestBuildRow(t *testing.T) {
	runs := []cmake.Run{{Generator: "emitter"}, {Generator: "fast-isel"}, {Generator: "subtarget"}}
	const want = "| A | 3 | 0.25 / 10.0 | 40x | 2 | 7.0 | 28x |\n"
	if got := buildRow("A", runs, []cost{{cpu: 2}, {cpu: 3}, {cpu: 5}}, cost{cpu: 0.25}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMedian(t *testing.T) {
	if odd, even := medianCost([]cost{{wall: 9}, {wall: 1}, {wall: 2}}).wall, medianCost([]cost{{wall: 3}, {wall: 1}}).wall; odd != 2 || even != 2 {
		t.Errorf("got %v and %v, want 2", odd, even)
	}
}

func TestGeneratedBackendsFailWhereTheySay(t *testing.T) {
	inputs, err := generatedInputs(t.TempDir(), 40)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []int{0, 0, 2, 10} {
		backend, err := check.File(t.Context(), inputs[i].root, check.Options{})
		if err != nil {
			t.Fatal(err)
		}
		failing := 0
		for _, d := range diag.Split(backend.Err()) {
			failing += max(1, len(d.Records))
		}
		if failing != want {
			t.Errorf("%s: %d fail: %v", inputs[i].name, failing, backend.Err())
		}
	}
}

func TestPercentile(t *testing.T) {
	var samples []cost
	for i := range 40 {
		samples = append(samples, cost{wall: float64(40 - i)})
	}
	if many, one := percentile(samples, 95), percentile(samples[:1], 95); many != 38 || one != 40 {
		t.Errorf("got %v and %v, want 38 and 40", many, one)
	}
}

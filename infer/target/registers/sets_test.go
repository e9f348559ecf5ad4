package registers

import (
	"slices"
	"testing"
)

func TestRearrange(t *testing.T) {
	set := []register{0, 1, 2, 3, 4}
	for _, c := range []struct {
		operator string
		n        int
		want     []register
	}{
		{"shl", 2, []register{2, 3, 4}}, {"shl", 9, nil},
		{"trunc", 2, []register{0, 1}}, {"trunc", 9, set},
		{"rotl", 1, []register{1, 2, 3, 4, 0}}, {"rotl", -6, []register{4, 0, 1, 2, 3}}, {"rotr", 7, []register{3, 4, 0, 1, 2}},
		{"decimate", 2, []register{0, 2, 4}}, {"decimate", 9, []register{0}},
	} {
		if got, problem := rearrange(c.operator, set, c.n); problem != "" || !slices.Equal(got, c.want) {
			t.Errorf("%s by %d gives %v %s, want %v", c.operator, c.n, got, problem, c.want)
		}
	}
}

func TestInterleaveSkipsExhaustedSets(t *testing.T) {
	if got := interleave([][]register{{0}, {1, 3, 5}, {2, 4}}); !slices.Equal(got, []register{0, 1, 2, 3, 4, 5}) {
		t.Errorf("got %v", got)
	}
}

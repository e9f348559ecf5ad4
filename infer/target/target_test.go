package target

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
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

func TestTypesDescribedByName(t *testing.T) {
	for name, want := range map[string]string{
		"i32":      "i32: integer true, float false, 0 of i32, scalable false",
		"nxv2bf16": "nxv2bf16: integer false, float true, 2 of bf16, scalable true",
		"v16i8":    "v16i8: integer true, float false, 16 of i8, scalable false",
		"i64x8":    "i64x8: integer false, float false, 0 of i64x8, scalable false",
		"vAny":     "vAny: integer false, float false, 0 of vAny, scalable false",
		"FlagVT":   "Glue: integer false, float false, 0 of FlagVT, scalable false",
	} {
		info, element := describeByName(name)
		got := fmt.Sprintf("%s: integer %t, float %t, %d of %s, scalable %t", info.Name, info.Integer, info.Float, info.Count, element, info.Scalable)
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNamesNumberInOrderOfAppearance(t *testing.T) {
	var names Names
	rapid.Check(t, func(t *rapid.T) {
		names.Reset()
		var model []string
		for _, name := range rapid.SliceOfN(rapid.StringMatching(`[a-h]{2}`), 40, 120).Draw(t, "names") {
			known := slices.Contains(model, name)
			if !known {
				model = append(model, name)
			}
			if i, fresh := names.Add(name); fresh == known || i != slices.Index(model, name) {
				t.Fatalf("%s gets %d, fresh %t, after %v", name, i, fresh, model)
			}
		}
	})
}

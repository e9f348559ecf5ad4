package target

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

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

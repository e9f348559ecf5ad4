package records_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/records"
)

func namesWithin(value records.Value, until string) string {
	names := ""
	for r := range records.Within[*records.Record](value) {
		names += r.Name()
		if r.Name() == until {
			break
		}
	}
	return names
}

func TestWithinFollowsTheOrderWritten(t *testing.T) {
	r := mustExpand(t, "def a; def b; def c; defvar twice = (b c); def R { list<dag> L = [(a twice, 1, twice), (c a, [a])]; }").Def("R")
	for until, want := range map[string]string{"": "abcbccaa", "c": "abc"} {
		if got := namesWithin(r.Get("L"), until); got != want {
			t.Errorf("until %q: got %s, want %s", until, got, want)
		}
	}
	if got := namesWithin(r.Get("Absent"), ""); got != "" {
		t.Errorf("got %s in a field that does not exist", got)
	}
}

func TestWithinEntersTheSharedPartsOfAHugeTreeOnce(t *testing.T) {
	const levels = 20
	text := "def a; def b; def z; defvar d0 = (b);"
	for i := range levels {
		text += fmt.Sprintf("defvar d%d = (a d%d, d%[2]d);", i+1, i)
	}
	r := mustExpand(t, text+fmt.Sprintf("def R { dag D = (a d%d, z); }", levels)).Def("R")
	if got, want := namesWithin(r.Get("D"), ""), strings.Repeat("a", levels+1)+"bz"; got != want {
		t.Errorf("got %.50s, want %s", got, want)
	}
}

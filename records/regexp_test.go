package records_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMatchAgreesWithTheRegexpPackage(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "ab", "B", "[Bb]", "(ab)", "(a|b)", "(ba)?", "b*", "a+", "a{0}", ".", "^", "$", "a|b"})
	rapid.Check(t, func(r *rapid.T) {
		pattern := strings.Join(rapid.SliceOfN(piece, 1, 4).Draw(r, "pattern"), "")
		text := rapid.StringMatching("[abB]{0,5}").Draw(r, "text")
		got := mustExpand(t, fmt.Sprintf("def A { bit matched = !match(%q, %q); }", text, pattern)).Def("A").Bool("matched")
		if want := regexp.MustCompilePOSIX(pattern).MatchString(text); got != want {
			r.Fatalf("!match gives %v", got)
		}
	})
}

func TestManySearchesOfALargeClassStayWithinTheLimit(t *testing.T) {
	set := mustExpand(t, `class Pseudo;
		foreach i = 0...19999 in def PseudoVSLIDE_#i#_MASK_TIED : Pseudo;
		foreach i = 100...199 in def Found#i { int count = !size(!instances<Pseudo>("^PseudoVSLIDE_" # i # ".*_MASK")); }`)
	if count, _ := set.Def("Found123").Int("count"); count != 111 {
		t.Errorf("found %d", count)
	}
}

package schedule

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// FuzzMatch holds the search over sorted names to matching each name by itself.
func FuzzMatch(f *testing.F) {
	var files source.Store
	files.SetOverlay("names.td", `foreach a = ["A", "B", "AB", "V"] in foreach b = ["", "_", "8", "16"] in foreach c = ["", "r", "rr"] in def a#b#c;`)
	program, err := tdparse.Load("names.td", tdparse.Config{Files: &files})
	if err != nil {
		f.Fatal(err)
	}
	all := records.Expand(program).Records()
	random, pieces := rand.New(rand.NewPCG(1, 1)), strings.Fields(`A B V? (8|16) [A-Z]+ .* r* $ _ | [^r] (r|_){2} ^`)
	f.Add("A[Rr]")
	f.Add("[^\x00-\U0010FFFF]")
	for range 300 {
		f.Add(strings.Join(lists.Map(make([]int, 1+random.IntN(4)), func(int) string { return pieces[random.IntN(len(pieces))] }), ""))
	}
	f.Fuzz(func(t *testing.T, expression string) {
		index := newNameIndex(all)
		found, valid := index.match(expression)
		if !valid {
			return
		}
		parsed, _ := records.ParseRegexp(expression)
		anchor := "^"
		if strings.HasPrefix(expression, "^") {
			anchor = ""
		}
		one := regexp.MustCompile(anchor + "(?:" + parsed.String() + ")")
		if want := lists.Filter(index.sorted, func(r *records.Record) bool { return one.MatchString(r.Name()) }); !slices.Equal(found, want) {
			t.Errorf("%q matches %s, want %s", expression, names(found), names(want))
		}
	})
}

func TestRepeatedAnchor(t *testing.T) {
	for expression, want := range map[string]bool{"^?A": false, "^*A": false, "^{0}A": false, "A|^+B": false, "(^)?A": true, "[^?]A": true, `\^?A`: true} {
		if _, valid := newNameIndex(nil).match(expression); valid != want {
			t.Errorf("%s is valid: %t, want %t", expression, valid, want)
		}
	}
}

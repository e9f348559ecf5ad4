package records_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
)

func languageFiles(t testing.TB) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("testdata/language/*.td")
	if err != nil || len(paths) == 0 {
		t.Fatal("no language files", err)
	}
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[strings.TrimSuffix(filepath.Base(path), ".td")] = string(text)
	}
	return texts
}

func TestLanguage(t *testing.T) {
	for name, text := range languageFiles(t) {
		t.Run(name, func(t *testing.T) {
			var out bytes.Buffer
			if err := mustExpand(t, text).WriteText(&out, nil); err != nil {
				t.Fatal(err)
			}
			goldie.New(t, goldie.WithFixtureDir("testdata/language")).Assert(t, name, out.Bytes())
		})
	}
}

func TestLanguageAgreesWithTblgen(t *testing.T) {
	for name, text := range languageFiles(t) {
		t.Run(name, func(t *testing.T) {
			theirs, accepted := dumpJSON(t, text)
			if !accepted {
				t.Fatal("llvm-tblgen rejects the file")
			}
			var ours bytes.Buffer
			if err := mustExpand(t, text).WriteJSON(&ours, nil); err != nil {
				t.Fatal(err)
			}
			if got, want := contents(t, ours.Bytes()), contents(t, theirs); !slices.Equal(got, want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}

var unstable = regexp.MustCompile(`anonymous_\d+|"!locs":\[[^\]]*\]`)

// contents returns each record's JSON without locations and anonymous numbers, sorted.
func contents(t *testing.T, dump []byte) (list []string) {
	t.Helper()
	var byName map[string]json.RawMessage
	if err := json.Unmarshal(dump, &byName); err != nil {
		t.Fatal(err)
	}
	for name, record := range byName {
		if !strings.HasPrefix(name, "!") {
			list = append(list, unstable.ReplaceAllString(string(record), ""))
		}
	}
	slices.Sort(list)
	return list
}

package query

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// FuzzRead covers logs and IR: no text may panic, give a nameless query, or depend on its line ends.
func FuzzRead(f *testing.F) {
	paths, err := filepath.Glob(filepath.Join("testdata", "input", "*"))
	if err != nil || len(paths) == 0 {
		f.Fatal("no seeds", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		found, _ := Read(text) // past a limit, it finds nothing
		for _, q := range found.Queries {
			if q.Name == "" || q.Text == "" {
				t.Errorf("a query lacks its name or text: %+v", q)
			}
		}
		if windows, _ := Read(strings.ReplaceAll(text, "\n", "\r\n")); !reflect.DeepEqual(found, windows) {
			t.Errorf("with LF %+v, but with CRLF %+v", found, windows)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, c := range writtenQueries {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if q, err := Parse(text); err == nil && (q.Name == "" || q.Text == "") {
			t.Errorf("a query lacks its name or text: %+v", q)
		}
	})
}

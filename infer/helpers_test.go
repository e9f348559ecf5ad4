package infer_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/infer/explain"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func TestMain(m *testing.M) {
	tdtest.UsePreludeOnly()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// writeRoot writes a backend that extends testdata/Toy.td, and returns its path.
func writeRoot(t *testing.T, text string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "case.td")
	if err := os.WriteFile(root, []byte("include \"Toy.td\"\n"+text), 0o644); err != nil {
		t.Fatal(err)
	}
	return root
}

// checkToy checks a backend that extends testdata/Toy.td, on the built-in prelude.
func checkToy(t *testing.T, text string) (*records.Set, *infer.Result) {
	t.Helper()
	b := must(check.File(t.Context(), writeRoot(t, text), check.Options{IncludeDirs: []string{"testdata"}}))
	if b.Types == nil {
		t.Fatal(b.Err())
	}
	return b.Records, b.Types
}

func diagnose(t *testing.T, result *infer.Result) []*diag.Diagnostic {
	return must(explain.Diagnostics(t.Context(), result))
}

package records_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse"
	"github.com/tdinfer/tdinfer/tdparse/source"
	"github.com/tdinfer/tdinfer/testdata/tdtest"
)

func load(t testing.TB, text string) *tdparse.Program {
	t.Helper()
	files := new(source.Store)
	files.SetOverlay("test.td", text)
	program, err := tdparse.Load("test.td", tdparse.Config{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func expand(t testing.TB, text string) *records.Set {
	t.Helper()
	return records.Expand(load(t, text))
}

func mustExpand(t testing.TB, text string) *records.Set {
	t.Helper()
	set := expand(t, text)
	if err := set.Err(); err != nil {
		t.Fatal(err)
	}
	return set
}

// dumpJSON returns what llvm-tblgen makes of text, and whether it accepts it.
func dumpJSON(t *testing.T, text string) ([]byte, bool) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.td")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	command := exec.Command(tdtest.Program(t, "llvm-tblgen", 22), "--dump-json", path)
	command.Stdout = &out
	err := command.Run()
	return out.Bytes(), err == nil
}
